"""The floor under the watcher's figures on real footage, and the clips of a camera's own faults."""

from collections import Counter

import pytest

from api.capture.opening import open_source
from tests.api.services.watching.tables import of_kind, story, watched
from verifier.track.advice import Advice
from verifier.track.events import Advised, Placed, Removed

# Every source, and the shorter clips of each: all 28 would take minutes.
CLIPS = (
    "lfd-",
    "ocid-a",
    "okami-",
    "whirl-cap-f",
    "orion-chips-f",
    "orion-boat-1-f",
    "videomanip-bottle",
    "seedo-blocks-f",
)


def events_in(referee, path, every=1):
    with open_source(path) as video:
        return watched(referee, (frame for frame in video if frame.index % every == 0))


def test_real_footage(referee, shared, scorer):
    total = Counter()
    for name, truth in scorer.truths(shared / "footage").items():
        if name.startswith(CLIPS):
            placed = of_kind(events_in(referee, shared / "footage" / name), Placed)
            total.update(scorer.tally(truth, [event.placement.box for event in placed]))
    assert total["found"] >= 0.9 * total["objects"] and total["false"] <= 2, total


def test_the_bottle_clip_has_four_placed_and_four_removed(referee, shared):
    events = events_in(referee, shared / "clips" / "bottles.mp4", every=4)
    placed, removed = of_kind(events, Placed), of_kind(events, Removed)
    assert [event.time for event in placed] == pytest.approx([13.6, 24.8, 29.2, 37.1], abs=1)
    assert [event.time for event in removed] == pytest.approx([7.2, 18.3, 18.3, 32.3], abs=1)
    assert all("bottle" in event.placement.verdict.seen.thing for event in placed)


def test_refocusing_on_real_bottles_is_no_event(referee, shared):
    assert story(events_in(referee, shared / "reports" / "focus-bottles.mp4")) == []


@pytest.mark.parametrize("clip", ["flicker", "grey-switch", "focus-hunt", "focus-hunt-on-card", "focus-blurred-start"])
def test_a_cameras_own_changes_leave_the_true_events(referee, shared, clip):
    events = events_in(referee, shared / "reports" / f"{clip}.mp4")
    assert story(events) == ["strawberry", "scissors", "removed"]
    assert [event.time for event in of_kind(events, Placed | Removed)] == pytest.approx([3.5, 7, 9.5], abs=1.3)
    assert [event.placement.card.text for event in of_kind(events, Placed)] == ["red", "blue"]
    assert Advice.BLURRED not in [event.advice for event in of_kind(events, Advised)]
