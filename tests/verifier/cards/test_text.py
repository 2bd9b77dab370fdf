import numpy as np
import pytest

from api.services.cards import card_readers
from api.services.decks import load_deck
from benchmarks.card_scenes import STYLES, Camera, covered, overlap, photograph, table, text_face
from engine.cards.deck import Tier
from verifier.knowledge.knowledge import Knowledge

EXAMPLE = ["3 POINTS", "C", "VIOLET"]


@pytest.fixture(scope="module")
def reader():
    return card_readers(load_deck(None, "fr"), "fr", Knowledge(), threads=1).text


def photo(lines, points=3, style="plain", angle=30, change=lambda face, random: face):
    random = np.random.default_rng(7)
    return photograph(change(text_face(lines, points, random, style), random), Camera(), random, angle)


@pytest.mark.parametrize(("style", "angle"), list(zip(STYLES, range(10, 360, 60), strict=True)))
def test_the_rulebooks_card_is_read_in_any_style_at_any_rotation(reader, style, angle):
    rgb, corners = photo(EXAMPLE, style=style, angle=angle)
    (card,) = reader.read(rgb)
    assert (card.text, card.tier, card.read_by) == ("C + violet", Tier.RED, "text")
    assert overlap(card.corners, corners) > 0.6


@pytest.mark.parametrize(
    ("lines", "points", "text"),
    [
        (["1 POINT", "ÉPAIS"], 1, "épais"),
        (["1 POINT", "O"], 1, "O"),
        (["3 POINTS", "BLANC", "BLEU"], 3, "blanc + bleu"),
        (["2 POINTS", "T", "GONFLABLE"], 2, "T + gonflable"),
    ],
)
def test_letters_colours_properties_and_free_text(reader, lines, points, text):
    assert [card.text for card in reader.read(photo(lines, points)[0])] == [text]


def test_a_card_with_one_trait_covered_is_not_read_as_the_other_alone(reader):
    rgb, _ = photo(EXAMPLE, change=lambda face, random: covered(face, 0.64, 1, random))
    assert [(card.text, card.advice) for card in reader.read(rgb)] == [(None, "covered")]


def test_a_part_of_a_known_trait_is_not_read_as_a_trait(reader):
    assert [card.text for card in reader.read(photo(["2 POINTS", "ROUGE", "PEUT CONTENIR"], 2)[0])] == [None]


def test_a_mirrored_card_is_read_with_advice(reader):
    (card,) = reader.read(np.ascontiguousarray(photo(EXAMPLE)[0][:, ::-1]))
    assert (card.text, card.advice) == ("C + violet", "mirrored")


def test_a_label_a_bare_table_and_a_sliver_are_no_cards(reader):
    bare = table(np.random.default_rng(3), 240).clip(0, 255).astype(np.uint8)
    assert [reader.read(rgb) for rgb in (photo(["VITAMIN", "C"])[0], bare, bare[:3])] == [[], [], []]
