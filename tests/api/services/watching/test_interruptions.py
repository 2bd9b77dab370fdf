"""A camera that is lost, covered or changed, and a model that is late or slow."""

import dataclasses
import threading

import numpy as np
import pytest

from api.capture.source import Frame
from api.simulator.clip import Clip
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from tests.api.services.watching.tables import (
    BESIDE,
    CAMERA,
    SPOT,
    detector,
    face,
    film,
    of_kind,
    open_watch,
    story,
    watched,
)
from verifier.imaging.geometry import Box
from verifier.track.advice import Advice
from verifier.track.events import Advised, CardRead, Moved, Observed, Placed


@pytest.fixture(scope="module")
def frames():
    script = Script()
    script.place(0.2, 0, drawn_object("apple"), script.card(face(), SPOT))
    return list(film(script, seconds=3))


def test_what_was_put_down_while_the_camera_was_lost_is_found_afterwards(referee, frames):
    back = [dataclasses.replace(frames[14], resumed=True), *frames[15:]]
    events = watched(referee, [frames[0], *back])
    assert story(events) == ["apple"]
    assert of_kind(events, Placed)[0].time > back[0].time


def test_a_covered_lens_scores_nothing_and_gets_advice(referee, frames):
    dark = [Frame(np.full_like(frames[0].rgb, 5), 3 + step / 8) for step in range(12)]
    again = [dataclasses.replace(frame, time=frame.time + 2.5) for frame in frames[16:]]
    events = watched(referee, [*frames, *dark, *again])
    assert story(events) == ["apple"]
    assert [event.advice for event in of_kind(events, Advised)] == [Advice.DARK]


def test_a_new_picture_size_starts_afresh(referee, frames):
    smaller = [dataclasses.replace(frame, rgb=frame.rgb[::2, ::2].copy()) for frame in frames[16:]]
    assert story(watched(referee, [frames[0], *smaller])) == []


@pytest.mark.parametrize("shape", [(2, 2), (17, 31), (640, 9), (481, 271)])
def test_any_size_of_noise_is_watched_without_failing(referee, shape):
    noise = np.random.default_rng(0).integers(0, 256, (8, *shape, 3), dtype=np.uint8)
    assert story(watched(referee, (Frame(rgb, number / 8) for number, rgb in enumerate(noise)))) == []


def test_an_object_placed_before_the_model_is_ready_is_judged_later(referee, frames):
    with open_watch(referee) as watch:
        watch.referee = None
        (placed,) = of_kind([event for frame in frames for event in watch.feed(frame)], Placed)
        watch.referee = referee
        (observed,) = of_kind(watch.finish(), Observed)
    assert placed.placement.verdict is None
    assert (observed.placement.id, observed.placement.verdict.seen.thing) == (placed.placement.id, "apple")


def test_live_frames_do_not_wait_for_the_model(referee, frames, monkeypatch):
    go, observe = threading.Event(), referee.observer.observe
    monkeypatch.setattr(referee.observer, "observe", lambda *given, **named: go.wait(60) and observe(*given, **named))
    with open_watch(referee, live=True) as watch:
        assert story([event for frame in frames for event in watch.feed(frame)]) == []
        go.set()
        assert story(watch.finish()) == ["apple"]


def test_a_picture_that_stays_blurred_gets_advice_and_no_event(referee):
    script = Script()
    script.scenery(drawn_object("calculator"), SPOT)
    script.trouble("refocus", 0.3)
    events = watched(referee, film(script, seconds=5))
    assert (story(events), [event.advice for event in of_kind(events, Advised)]) == ([], [Advice.BLURRED])


def test_what_is_put_down_before_the_detector_is_ready_is_found_then(referee, frames):
    with open_watch(referee, detector=None) as watch:
        assert story([event for frame in frames for event in watch.feed(frame)]) == []
        watch.detector = detector()
        assert story(watch.finish()) == ["apple"]


def test_an_object_from_before_an_interruption_is_known_and_sliding_it_reads_its_card(referee):
    script = Script()
    script.card(face(5), SPOT)
    script.nudge(0.4, script.scenery(drawn_object("apple"), SPOT, size=230), (190, 0))
    clip = film(script)
    with open_watch(referee) as watch:
        there, gone = watch.expect([Box(250, 130, 160, 160), Box(600, 300, 90, 90)])
        events = [*(event for frame in clip for event in watch.feed(frame)), *watch.finish()]
    assert story(events) == []
    assert {event.id for event in of_kind(events, Moved)} == {there} != {gone}
    assert [(it.placement.id, it.placement.card.card_id) for it in of_kind(events, CardRead)] == [(there, 5)]


@pytest.mark.parametrize(("aim", "cloth"), [((700, 700), "oak"), ((1400, 300), "oak"), ((1400, 300), "felt")])
def test_a_camera_that_is_moved_a_long_way_gets_advice_and_no_false_event(referee, aim, cloth):
    script = Script()
    for number, spot in enumerate([SPOT, BESIDE, (600, 930), (1250, 200), (1600, 420), (1150, 450)]):
        script.card(face(number + 1), (spot[0] - 120, spot[1]))
        script.scenery(drawn_object(("banana", "calculator", "lemon")[number % 3]), spot)
    script.place(3.2, 1, drawn_object("apple"), (aim[0] + 280, aim[1] - 130))
    moved = Clip(script, dataclasses.replace(CAMERA, aim=aim), cloth, script.end + 0.9)
    events = watched(referee, [*film(script, cloth, seconds=1), *list(moved)[8:]])
    assert story(events) == ["apple"]
    assert [event.advice for event in of_kind(events, Advised)] == [Advice.MOVED]
