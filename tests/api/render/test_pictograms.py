from xml.etree import ElementTree

import numpy as np
import pytest

from api.render.artwork import draw_face
from api.render.faces import render_face
from api.render.pictogram_drawings import DRAWINGS, SIDE
from api.render.pictograms import is_pictured, pictogram_of, pictogram_svg
from api.render.shapes import Line
from api.services.cards.deck_files import load_deck
from engine import Card, Deck, Tier
from verifier.cards.layout import MARGIN, MARKER_SIDE, QUIET, SLOTS


def test_every_trait_but_a_letter_has_the_same_pictogram_in_both_languages():
    for french, english in zip(load_deck(None, "fr").cards, load_deck(None, "en").cards, strict=True):
        for one, other in zip(french.traits, english.traits, strict=True):
            assert pictogram_of(one.text) == pictogram_of(other.text)
            assert (pictogram_of(one.text) is None) == bool(one.letter)


@pytest.mark.parametrize(
    ("text", "pictured"),
    [("Circulaire + ROUGE", True), ("not round", False), ("opaque", False), ("B + red", False), ("for Mars", False)],
)
def test_a_card_is_pictured_by_its_meaning(text, pictured):
    assert is_pictured(Card(1, Tier.RED, text)) is pictured


def test_drawings_differ_and_stay_in_their_square():
    assert len({pictogram_svg(name) for name in DRAWINGS}) == len(DRAWINGS)
    for name, drawing in DRAWINGS.items():
        assert len(ElementTree.fromstring(pictogram_svg(name))) == len(drawing)
        for line in (part for part in drawing if isinstance(part, Line)):
            assert line.width / 2 <= np.min(line.points) <= np.max(line.points) <= SIDE - line.width / 2, name


def test_pictograms_are_printed_and_keep_away_from_the_markers():
    deck = load_deck(None, "fr")
    top, bottom = MARGIN + MARKER_SIDE + QUIET, np.array(SLOTS)[:, 0, 1].max() - QUIET
    for card in deck.cards:
        heights = [y for shape in draw_face(card, deck, "fr") if isinstance(shape, Line) for _, y in shape.points]
        assert bool(heights) == any(pictogram_of(trait.text) in DRAWINGS for trait in card.traits)
        assert all(top + 1 < y < bottom - 1 for y in heights)


def test_a_face_as_a_picture_bears_its_pictogram():
    card = Card(1, Tier.GREEN, "round")
    face = render_face(card, Deck((card,)), "en", 252)
    assert tuple(face[156, 126]) == DRAWINGS["round"][0].colour
