import dataclasses

import numpy as np
import pytest

from api.simulator.faces import text_face
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from engine.outcome import Outcome
from tests.api.services.watching.tables import DECK, SPOT, face, film, of_kind, story, watched
from verifier.track.advice import Advice
from verifier.track.events import Advised, CardRead, Placed

APPLE = drawn_object("apple")
CARD_AREA = 75 * 105


def test_a_text_card_is_remembered_and_its_word_and_colour_stay_out_of_the_verdict(referee):
    script = Script()
    card = script.lay_card(0, 0, text_face("L + red", points=3, seed=2), SPOT, angle=140)
    script.place(1.4, 0, drawn_object("lemon"), card, size=105)
    (placed,) = of_kind(watched(referee, film(script)), Placed)
    verdict = placed.placement.verdict
    assert (verdict.card, verdict.seen.colour) == ("L + red", "yellow")
    assert [trait.outcome for trait in verdict.traits] == [Outcome.YES, Outcome.NO]


def test_a_card_hidden_from_the_start_is_read_when_it_shows(referee):
    script = Script()
    apple = script.place_with_card(0, 0, APPLE, face(5), SPOT, size=230)
    script.nudge(1.7, apple, (190, 0))
    events = watched(referee, film(script))
    (placed,), (read,) = of_kind(events, Placed), of_kind(events, CardRead)
    assert story(events) == ["apple"]
    assert placed.placement.verdict.outcome is None
    assert (read.placement.id, read.placement.verdict.card) == (placed.placement.id, DECK.card(5).text)


def test_a_card_outlasts_a_hand_over_it(referee):
    script = Script()
    card = script.card(face(), SPOT)
    script.rest_hand(0, 0, SPOT, 1)
    script.place(2, 0, APPLE, card, size=200)
    (placed,) = of_kind(watched(referee, film(script)), Placed)
    assert placed.placement.card.card_id == 1


def test_a_card_that_was_taken_away_is_forgotten(referee):
    script = Script()
    script.remove(0, script.card(face(), SPOT))
    script.place(1.6, 0, APPLE, SPOT, size=200)
    events = watched(referee, film(script))
    assert story(events) == ["apple"]
    assert of_kind(events, Placed)[0].placement.card is None


def test_a_mirrored_picture_gets_advice_and_its_right_card(referee):
    script = Script()
    script.place(1.5, 0, APPLE, script.lay_card(0, 0, face(), SPOT))
    mirrored = (dataclasses.replace(frame, rgb=np.ascontiguousarray(frame.rgb[:, ::-1])) for frame in film(script))
    events = watched(referee, mirrored)
    assert Advice.MIRRORED in [event.advice for event in of_kind(events, Advised)]
    assert of_kind(events, Placed)[0].placement.verdict.card == DECK.card(1).text


def test_an_object_of_a_cards_size_is_not_taken_for_the_card_under_it(referee):
    script = Script()
    card = script.lay_card(0, 0, text_face("C + black", seed=1), SPOT, angle=0)
    script.place(1.4, 0, drawn_object("calculator"), card, size=140, angle=90, offset=(0, 22))
    events = watched(referee, film(script))
    assert story(events) == ["calculator"]
    assert of_kind(events, Placed)[0].placement.verdict.card == "C + black"


@pytest.mark.parametrize(("thing", "size", "colour"), [("toothbrush", 240, "green"), ("carrot", 115, "orange")])
def test_a_thin_object_that_comes_with_its_text_card_is_found_and_cut_out(referee, thing, size, colour):
    script = Script()
    script.place_with_card(0, 0, drawn_object(thing), text_face("C + vert", points=3), SPOT, size=size)
    clip = film(script)
    (placement,) = (event.placement for event in of_kind(watched(referee, clip), Placed))
    assert placement.box.iou(clip.truth[0].box) > 0.4
    assert placement.verdict.seen.thing == thing
    assert placement.verdict.seen.colour == colour
    assert placement.mask.sum() < 0.6 * CARD_AREA
