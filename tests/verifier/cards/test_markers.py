from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from api.render.faces import render_face
from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_advice
from api.simulator.cloths import CLOTHS
from api.simulator.stills import card_photo, still_photo
from benchmarks.card_faces import FONTS, covered, outline_iou
from benchmarks.markers import users_deck
from verifier.cards.markers import MarkerReader
from verifier.imaging.decode import read_picture

OURS, MINE, YOURS = load_deck(None, "fr"), users_deck("mine"), users_deck("yours")
either_deck = pytest.mark.parametrize("deck", [OURS, MINE], ids=["built-in", "user's"])
SOME = range(1, 109, 12)
reader = cache(MarkerReader)


@cache
def face(deck, card_id):
    return render_face(deck.card(card_id), deck, "fr", 252)


def shot(picture, seed, **camera):
    return card_photo(np.ascontiguousarray(picture), **camera, seed=seed)


def readings(deck, rgb):
    return [(card.card_id, card.advice) for card in reader(deck).read(rgb)]


@either_deck
def test_a_card_100_pixels_wide_is_read_and_placed_at_any_rotation(deck):
    for card_id in SOME:
        rgb, corners = shot(face(deck, card_id), card_id, slant=30)
        (seen,) = reader(deck).read(rgb)
        card = deck.card(card_id)
        assert (seen.card_id, seen.text, seen.tier, seen.advice) == (card_id, card.text, card.tier, None)
        assert np.abs(seen.corners - corners).max() < 4


@either_deck
@pytest.mark.parametrize("hidden", [(0.3, 1), (0, 0.7)], ids=["top", "bottom"])
def test_one_end_is_enough(deck, hidden):
    for card_id in SOME:
        rgb, corners = shot(covered(face(deck, card_id), *hidden, np.random.default_rng(card_id)), card_id)
        (seen,) = reader(deck).read(rgb)
        assert seen.card_id == card_id
        assert outline_iou(seen.corners, corners) > 0.75


def test_one_corner_names_a_built_in_card_and_gets_advice_for_a_users():
    for deck, expected in ((OURS, (40, None)), (MINE, (None, "covered"))):
        picture = face(deck, 40).copy()
        picture[105:] = picture[:, 105:] = (90, 120, 160)
        assert readings(deck, shot(picture, 1)[0]) == [expected]


def test_a_card_printed_in_french_is_read_in_the_games_language():
    (seen,) = reader(load_deck(None, "en")).read(shot(face(OURS, 52), 0)[0])
    assert seen.text == "red + round"


@pytest.mark.parametrize(("printed", "loaded"), [(MINE, OURS), (OURS, MINE), (MINE, YOURS)], ids=range(3))
def test_the_card_of_a_deck_that_is_not_loaded_never_reads_as_another(printed, loaded):
    advice = set()
    for card_id in range(1, 109, 7):
        for camera in ({}, {"width": 60, "slant": 40, "softness": 1.0}):
            for seen in reader(loaded).read(shot(face(printed, card_id), card_id, **camera)[0]):
                assert (seen.card_id, seen.text, seen.tier) == (None, None, None)
                advice |= set() if camera else {seen.advice}
    assert advice == {"other_deck"}


@either_deck
def test_fault_14_glare_on_one_marker(deck):
    for card_id in SOME:
        glare = cv2.circle(np.zeros((352, 252), np.float32), (60, 55), 42, 255, -1)
        shiny = np.clip(face(deck, card_id) + cv2.GaussianBlur(glare, (0, 0), 8)[..., None], 0, 255).astype(np.uint8)
        assert readings(deck, shot(shiny, card_id)[0]) == [(card_id, None)]


@either_deck
def test_fault_14_a_two_pixel_margin_on_a_dark_table(deck):
    for card_id in SOME:
        cut = render_face(deck.card(card_id), deck, "fr", 100)[3:-3, 3:-3]
        assert readings(deck, np.pad(cut, ((40, 40), (40, 40), (0, 0)), constant_values=30)) == [(card_id, None)]


@either_deck
def test_fault_14_a_mirrored_picture_gets_advice_and_never_the_wrong_card(deck):
    for card_id in SOME:
        (seen,) = reader(deck).read(shot(face(deck, card_id)[:, ::-1], card_id)[0])
        assert (seen.card_id, seen.advice) == (card_id, "mirrored")
        assert "mirror" in card_advice(seen, "en")


def test_fault_14_a_card_that_is_covered_or_gone_is_no_longer_reported():
    random = np.random.default_rng(0)
    assert readings(OURS, shot(face(OURS, 1), 0)[0]) == [(1, None)]
    assert readings(OURS, shot(covered(face(OURS, 1), 0, 1, random), 0)[0]) == []
    for cloth in CLOTHS:
        assert readings(OURS, still_photo(None, None, cloth, size=(240, 240)).rgb) == []


def test_the_paper_tells_the_colour_of_the_light():
    (seen,) = reader(OURS).read((np.pad(face(OURS, 1), ((20, 20), (20, 20), (0, 0))) * (0.9, 0.8, 0.6)).astype("uint8"))
    assert seen.white == pytest.approx((229, 204, 153), abs=3)


@pytest.mark.parametrize("size", [(0, 0), (1, 1), (5, 900), (12, 12)])
def test_a_picture_too_small_for_a_marker_has_no_card(size):
    assert readings(OURS, np.zeros((*size, 3), np.uint8)) == []


def test_real_photos_without_cards_show_none(shared):
    for photo in sorted((shared / "claims" / "photos").glob("*.jpg"))[::8]:
        assert readings(OURS, read_picture(photo).rgb) == [], photo.name


def test_bold_letters_are_not_markers():
    page = Image.new("RGB", (620, 220), "white")
    for row, size in enumerate((26, 34, 48, 70)):
        ImageDraw.Draw(page).text((10, 45 * row), "C O D B G Q R 8 0 e", "black", ImageFont.truetype(FONTS[-1], size))
    assert readings(OURS, cv2.GaussianBlur(np.array(page), (0, 0), 0.7)) == []
