from dataclasses import replace

import cv2
import numpy as np
import pytest

from api.simulator.objects import drawn_object
from api.simulator.script import Script
from engine.outcome import Outcome
from tests.api.services.watching.tables import BESIDE, DECK, SPOT, face, film, of_kind, story, watched
from verifier.track.events import Doubted, Moved, Placed, Removed
from verifier.track.zones import Zones, rectangle

APPLE, BANANA = drawn_object("apple"), drawn_object("banana")


def test_an_object_is_placed_once_and_removed_once_whatever_happens_to_it_between(referee):
    script = Script()
    apple = script.place(1.6, 0, APPLE, script.lay_card(0, 0, face(), SPOT))
    script.nudge(3.3, apple, (18, -12), 10)
    script.rest_hand(4.9, 0, SPOT, 1.5)
    script.remove(7.6, apple, with_card=True)
    clip = film(script, "gingham")
    events = watched(referee, clip)
    assert story(events) == ["apple", "removed"]
    (placed,), (removed,), truth = of_kind(events, Placed), of_kind(events, Removed), clip.truth[0]
    assert truth.hand_left - 0.2 < placed.time < truth.hand_left + 1
    assert truth.touched - 0.15 < placed.placement.laid < truth.hand_left
    assert placed.placement.box.iou(truth.box) > 0.85
    assert placed.placement.card.text == DECK.card(1).text
    assert removed.id == of_kind(events, Moved)[0].id == placed.placement.id


def test_scenery_cards_discards_pawns_and_a_bump_are_no_placements(referee):
    script = Script()
    script.scenery(BANANA, (850, 950))
    script.piles((700, 580))
    script.lay_card(0, 0, face(), SPOT)
    script.discard(1.3, 0, (160, 700))
    script.bump(2.6)
    script.pawn(0, (600, 900), at=3)
    assert story(watched(referee, film(script, "linen"))) == []


def test_light_is_not_taken_for_an_object(referee):
    script = Script()
    card = script.card(face(), SPOT)
    script.lamp(0.3, 1 / 1.4)
    script.exposure(1, 1.4, seconds=30 / 8)
    script.shadow(3.5, SPOT, seconds=2, radius=140)
    script.place(5.5, 0, APPLE, card)
    clip = film(script)
    events = watched(referee, clip)
    assert story(events) == ["apple"]
    assert of_kind(events, Placed)[0].time > clip.truth[0].touched


def test_a_hand_of_the_tables_colour_is_waited_for(referee):
    for seed in range(4):  # each has another skin
        script = Script(seed=seed)
        script.scenery(APPLE, SPOT)
        script.rest_hand(0, 0, (SPOT[0] + 40, SPOT[1]), 1.6)
        assert story(watched(referee, film(script, "walnut" if seed % 2 else "oak"))) == []


def test_an_object_is_judged_while_another_player_is_still_moving(referee):
    script = Script()
    script.place(0, 0, APPLE, script.card(face(), (250, 800)))
    script.rest_hand(0, 1, (850, 700), 2)
    (placed,) = of_kind(watched(referee, film(script, seconds=2.2)), Placed)
    assert placed.time < 2


def test_an_object_that_touches_another_is_its_own_placement(referee):
    script = Script()
    script.place(0, 0, APPLE, SPOT)
    script.place(1.6, 0, drawn_object("lemon"), (SPOT[0] + 115, SPOT[1]), angle=0)
    clip = film(script, "felt")
    events = watched(referee, clip)
    assert story(events) == ["apple", "lemon"]
    assert of_kind(events, Placed)[1].placement.box.iou(clip.truth[1].box) > 0.8


@pytest.mark.parametrize("thing", ["spoon", "pencil", "key"])
def test_a_thin_object_is_found_on_a_cards_print(referee, thing):
    script = Script()
    script.place(0, 0, drawn_object(thing), script.card(face(), SPOT), size=135, angle=70)
    clip = film(script)
    (placed,) = of_kind(watched(referee, clip), Placed)
    assert placed.placement.box.iou(clip.truth[0].box) > 0.5


def test_seats_ignored_areas_and_a_fixed_card(referee):
    script = Script()
    script.place(0, 0, APPLE, SPOT)
    script.place(0, 1, BANANA, BESIDE)
    zones = Zones.for_seats(2, ignored=(rectangle(0, 0, 0.5, 1),))
    (placed,) = of_kind(watched(referee, film(script), zones=zones, card="B + yellow"), Placed)
    assert (placed.placement.seat, placed.placement.verdict.outcome) == (1, Outcome.YES)


@pytest.mark.parametrize("kind", ["refocus", "flicker", "grey", "glare", "bystander"])
def test_a_trouble_that_comes_as_an_object_lands_and_then_goes_adds_no_event(referee, kind):
    script = Script()
    script.scenery(BANANA, BESIDE)
    script.place(0.2, 0, APPLE, script.card(face(), SPOT))
    script.trouble(kind, 0.9, 1.5)
    events = of_kind(watched(referee, film(script, "gingham", seconds=4)), Placed | Removed)
    assert [event.placement.card.card_id for event in events] == [1]


def test_a_hand_that_stays_beside_an_object_does_not_hold_it_up(referee):
    script = Script()
    script.place(0, 0, APPLE, SPOT)
    script.rest_hand(0.6, 0, (SPOT[0] - 170, SPOT[1]), 5)
    assert story(watched(referee, film(script, seconds=3))) == ["apple"]


def test_a_small_thing_on_no_card_is_not_dropped_without_a_word(referee):
    script = Script()
    script.place(0, 0, drawn_object("lemon"), SPOT, size=26)
    clip = film(script)
    (told,) = of_kind(watched(referee, clip), Placed | Doubted)
    assert told.placement.box.iou(clip.truth[0].box) > 0.5


def test_a_reflection_in_a_polished_table_is_no_second_object(referee):
    script = Script()
    script.place(0, 0, APPLE, (SPOT[0], 680), size=150)
    clip = film(script, "walnut")
    bare, box = clip.frame(0).rgb.astype(np.float32), clip.truth[0].box
    foot = box.y + box.height

    def polished(frame):
        rgb, rows = frame.rgb.astype(np.float32), min(foot, len(bare) - foot)
        rgb[foot : foot + rows] += 0.35 * cv2.GaussianBlur((rgb - bare)[:foot][::-1][:rows], (0, 0), 1.5)
        return replace(frame, rgb=rgb.clip(0, 255).astype(np.uint8))

    (placed,) = of_kind(watched(referee, map(polished, clip)), Placed | Doubted)
    assert placed.placement.box.intersection(box).area > 0.9 * box.area
