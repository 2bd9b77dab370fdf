"""The real networks choose the subject of real pictures, and of real cut-outs laid by our cards."""

from dataclasses import replace

import numpy as np
import pytest

from api.services.cards.deck_files import load_deck
from api.services.check.referee import load_photo
from api.simulator.faces import printed_face
from api.simulator.objects import drawn_object
from api.simulator.sprites import load_cutouts
from api.simulator.stills import spread, still_photo
from benchmarks.held import at_laptop, filmed, photographed
from corpus.photos import clip_frame
from verifier.imaging.geometry import Box
from verifier.observe.observation import PictureFault


@pytest.fixture(scope="module")
def cutouts(shared):
    return {sprite.name: sprite for sprite in load_cutouts(shared / "cutouts")}


def face(text, language):
    deck = load_deck(None, language)
    return printed_face(next(card for card in deck.cards if card.text == text), deck, language)


@pytest.mark.parametrize(
    ("photo", "outcome"),
    [("banana-by-red", "no"), ("mouse-by-yellow", "no"), ("strawberry-by-blue", "no"), ("strawberry-by-red", "yes")],
)
def test_the_drop_printed_on_a_card_is_not_the_object(referee, shared, photo, outcome):
    path = shared / "reports" / "paint-drop" / f"{photo}.jpg"
    assert referee.check(path, photo.rpartition("-")[2], "en").outcome == outcome


@pytest.mark.parametrize("language", ["fr", "en"])
def test_a_bare_card_from_close_up_is_no_object_in_either_language(referee, language):
    deck = load_deck(None, language)
    stills = (still_photo(None, printed_face(card, deck, language)).rgb[120:480, 160:640] for card in deck.cards[::12])
    assert {referee.subject_in(rgb.copy()).seen.fault for rgb in stills} == {PictureFault.CARD}


def test_a_small_red_thing_that_lies_on_the_red_drop_is_the_object(referee, cutouts):
    still = still_photo(replace(cutouts["strawberry"], size=35), face("red", "en"))
    subject = referee.subject_in(still.rgb)
    assert subject.seen.box.iou(still.pairs[0].box) > 0.6 and subject.card.text == "red"


def test_a_plain_close_up_needs_no_detector(referee):
    subject = referee.subject_in(still_photo(drawn_object("banana")).rgb, detect=pytest.fail)
    assert subject.seen.fault is None


def test_of_several_things_none_is_judged_unless_they_are_twins(referee, cutouts):
    def subject(*names):
        return referee.subject_in(
            spread([(cutouts[name], None) for name in names], size=(1000, 750), sizes=(150, 170)).rgb
        )

    several, twins = subject("strawberry", "baseball", "mouse", "scissors"), subject(*["strawberry"] * 4)
    assert (several.seen.fault, len(several.choices)) == (PictureFault.SEVERAL, 4)
    assert referee.judge.decide(several.seen, "red", "en").outcome == "unsure"
    assert referee.judge.decide(twins.seen, "red", "en").outcome == "yes"


def test_with_nothing_held_up_the_laptop_takes_nothing(referee, shared):
    for path in sorted((shared / "reports" / "nothing-held").iterdir()):
        rgb = load_photo(path).rgb
        assert not at_laptop(referee, rgb, rgb).shows_object, f"{path.name}, from the start"
        assert not at_laptop(referee, rgb, 0 * rgb).shows_object, f"{path.name}, just come into view"


def test_what_is_held_up_when_the_camera_starts_is_found(referee, shared):
    seen = [at_laptop(referee, it.rgb, it.rgb) for it in photographed()]
    assert sum(it.fault is None for it in seen) >= len(seen) - 1


def test_in_real_clips_the_held_object_is_chosen_and_not_what_stands_around(referee, shared):
    chosen = [at_laptop(referee, it.rgb, room).box.iou(Box(*point, 1, 1)) > 0 for it, point, room in filmed()]
    assert np.mean(chosen) >= 0.75


def test_a_thing_that_stood_in_the_room_is_no_find_until_it_is_brought(referee, shared):
    clip, square = shared / "footage" / "ocid-a-forwards.mp4", Box(200, 150, 260, 260).slices
    bare, with_box = (clip_frame(clip, number)[square].copy() for number in (5, 70))
    assert at_laptop(referee, with_box, bare).shows_object
    assert not at_laptop(referee, with_box, with_box).shows_object
