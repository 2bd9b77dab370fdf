"""The real networks, on close photos and on simulated spreads of real cut-outs."""

import io

import numpy as np
import pytest
from PIL import Image

from api.services.cards.deck_files import load_deck
from api.services.check.spreads import SPREAD_SIDE, SpreadReader
from api.services.common.detecting import open_detector
from api.settings import Settings
from api.simulator.faces import printed_face, text_face
from api.simulator.objects import drawn_object
from api.simulator.sprites import load_cutouts
from api.simulator.stills import spread, still_photo
from corpus.photos import claim_photos
from engine.cards.words import fold
from engine.problem import Problem
from verifier.detect.detector import Detector
from verifier.imaging.decode import Picture, decode_picture, read_picture
from verifier.judge.colours import main_colour

DECK = load_deck(None, "fr")


@pytest.fixture(scope="module")
def reader(referee):
    return SpreadReader(referee, DECK, "fr", Settings.read())


@pytest.fixture(scope="module")
def cutouts(shared):
    return {sprite.name: sprite for sprite in load_cutouts(shared / "cutouts")}


def face(number):
    return printed_face(DECK.cards[number], DECK, "fr")


def read(reader, rgb):
    return reader.read(Picture(rgb, rgb.shape[1::-1]))


def assert_read_as_laid(pairings, still):
    assert len(pairings) == len(still.pairs)
    for laid in still.pairs:
        (found,) = (p for p in pairings if (p.box.iou(laid.box) > 0.7 if laid.box else not p.observation))
        assert (found.card and fold(found.card.text)) == (laid.card and fold(laid.card))


def test_a_slanted_spread_with_a_bare_card_and_a_cardless_object(reader, cutouts):
    names = ("scissors", "strawberry", None, "phone", "bread", "mouse")
    pairs = [(cutouts.get(name), None if name == "phone" else face(17 * at)) for at, name in enumerate(names)]
    still = spread(pairs, "gingham", slant=25, sizes=(90, 140), seed=1)
    assert_read_as_laid(reader.read(decode_picture(still.jpeg(), 1600)), still)  # boxes are in full-size pixels


def test_text_cards_and_printed_ones_in_one_photo_come_in_reading_order(reader):
    faces = (text_face("C + violet", 3), face(40), text_face("épais", 1, seed=1), face(3))
    pairs = list(zip(map(drawn_object, ("apple", "banana", "mug", "scissors")), faces, strict=True))
    still = spread(pairs, "walnut", arrangement="beside", size=(1600, 1200))
    pairings = read(reader, still.rgb)
    assert_read_as_laid(pairings, still)
    assert [fold(pairing.card.text) for pairing in pairings] == [fold(pair.card) for pair in still.pairs]


def test_a_card_that_cannot_be_read_is_reported_with_its_object(reader):
    smudged = text_face("xqzvw", 1)
    smudged.rgb[40:130], smudged.rgb[280:370] = smudged.rgb[0, 0], np.roll(smudged.rgb[280:370], 25, axis=0)[::-1]
    pairs = [(drawn_object("apple"), face(1)), (drawn_object("mug"), smudged)]
    _, mug = read(reader, spread(pairs, "felt", arrangement="beside", size=(1200, 600)).rgb)
    assert mug.observation and mug.card.text is None and mug.card.advice == "unreadable"


def test_the_card_under_an_object_does_not_sway_it(reader, referee):
    still = still_photo(drawn_object("strawberry"), text_face("banane + jaune", 2), "felt")
    (seen,) = (pairing.observation for pairing in read(reader, still.rgb) if pairing.observation)
    assert referee.knowledge.lexicon.things[seen.things.argmax()].id == "strawberry"
    assert main_colour(seen) == "red"


def test_the_white_of_the_card_corrects_a_warm_lamp(reader):
    still = still_photo(drawn_object("mug"), face(5), "oak", beside=True)
    grey = still.rgb.copy()
    grey[still.mask()] = grey[still.mask()].max(axis=1, keepdims=True) // 3 + 160
    (pairing,) = read(reader, (grey * (1, 0.8, 0.55)).astype(np.uint8))
    assert main_colour(pairing.observation) == "white"


@pytest.mark.parametrize("thing", ["mug", "scissors", "computer-mouse"])
def test_a_close_photo_gives_its_one_object(reader, referee, shared, thing):
    photo = next(photo for photo in claim_photos() if thing in photo.things)
    (pairing,) = reader.read(read_picture(photo.path, SPREAD_SIDE))
    assert pairing.card is None
    assert referee.knowledge.lexicon.things[pairing.observation.things.argmax()].id in photo.things


@pytest.mark.parametrize("cloth", ["oak", "gingham", "flowers"])
def test_an_empty_table_gives_nothing(reader, cloth):
    assert read(reader, still_photo(None, None, cloth, size=(520, 390)).rgb) == []


def test_a_flower_of_the_cloth_that_the_frame_cuts_is_no_object(reader):
    assert reader.read(decode_picture(still_photo(None, None, "flowers", slant=30).jpeg())) == []


def test_a_bare_card_is_not_an_object(reader):
    (pairing,) = read(reader, still_photo(None, face(80), "linen").rgb)
    assert pairing.observation is None and pairing.card.text == DECK.cards[80].text


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (5000, 20)])
def test_a_sliver_of_a_picture_is_no_crash(reader, size):
    file = io.BytesIO()
    Image.new("RGB", size, "tan").save(file, "PNG")
    assert not any(pairing.card for pairing in reader.read(decode_picture(file.getvalue(), SPREAD_SIDE)))


def test_an_unknown_finder_is_refused():
    with pytest.raises(Problem, match="finder_unknown"):
        open_detector(Settings.read(), "sam")


def grid_of(cutouts, names, count, step, shade=1.0):
    """Real cut-outs in rows, a tenth of their length apart."""
    columns = int(count**0.5 * 1.3)
    table = Image.fromarray(
        still_photo(None, cloth="linen", size=((columns + 1) * step, (-(-count // columns) + 1) * step)).rgb
    )
    for at in range(count):
        thing = Image.fromarray((cutouts[names[at % len(names)]].rgba * (shade, shade, shade, 1)).astype(np.uint8))
        thing.thumbnail((0.9 * step, 0.9 * step))
        table.paste(
            thing,
            (at % columns * step + step - thing.width // 2, at // columns * step + step - thing.height // 2),
            thing,
        )
    return np.array(table)


def test_ten_dark_things_side_by_side_are_ten(reader, cutouts):
    assert (
        len(read(reader, grid_of(cutouts, ("mouse", "phone", "baseball", "bread", "strawberry"), 10, 240, 0.3))) == 10
    )


def test_a_photo_of_48_things_gives_them_all_and_one_past_the_limit_is_refused(reader, cutouts, monkeypatch):
    rgb = grid_of(cutouts, ("strawberry", "baseball", "mouse", "bread", "phone"), 48, 220)
    assert len(read(reader, rgb)) == 48
    monkeypatch.setattr(Detector.detect, "__defaults__", (10,))
    with pytest.raises(Problem, match="photo_too_crowded"):
        read(reader, rgb)
