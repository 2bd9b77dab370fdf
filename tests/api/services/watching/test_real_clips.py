"""The floor under the watcher's figures on real footage, and the clips of a camera's own faults."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from api.capture.opening import open_source
from tests.api.services.watching.tables import of_kind, story, watched
from verifier.track.advice import Advice
from verifier.track.events import Advised, Placed, Removed

TIMED = tuple(
    f"{name}-f" for name in ("orion-breakfast", "seedo-blocks", "orion-rearrange", "okami-snack", "demodiffusion-toy")
)
# The other sources, by their shorter clips: all 28 would take minutes.
OTHERS = "lfd-", "ocid-a", "okami-snack-b", "whirl-cap-", "whirl-cup-b", "videomanip-bottle"


def events_in(referee, path, every=1):
    with open_source(path) as video:
        return watched(referee, (frame for frame in video if frame.index % every == 0))


def tallied(referee, shared, scorer, clips):
    total = Counter()
    for name, truth in scorer.truths(shared / "footage").items():
        if name.startswith(clips):
            placed = of_kind(events_in(referee, shared / "footage" / name), Placed)
            total.update(scorer.tally(truth, [event.placement.box for event in placed]))
    return total


def test_real_footage_within_a_budget_of_network_calls(referee, shared, scorer, calls):
    total = tallied(referee, shared, scorer, TIMED)
    assert calls["features"] <= 140 and calls["segmenter"] <= 40 and calls["naming"] <= 16, calls
    total += tallied(referee, shared, scorer, OTHERS)
    assert total["found"] >= 0.9 * total["objects"] and total["false"] <= 2, total


def test_the_bottle_clip_has_four_placed_and_four_removed(referee, shared):
    events = events_in(referee, shared / "clips" / "bottles.mp4", every=4)
    placed, removed = of_kind(events, Placed), of_kind(events, Removed)
    assert [event.time for event in placed] == pytest.approx([13.6, 24.8, 29.2, 37.1], abs=1)
    assert [event.time for event in removed] == pytest.approx([7.2, 18.3, 18.3, 32.3], abs=1)
    # The naming model hesitates between the two, so a pixel of mask tips it.
    assert all(event.placement.verdict.seen.thing.endswith(("bottle", "jug")) for event in placed)


def test_refocusing_on_real_bottles_is_no_event(referee, shared):
    assert story(events_in(referee, shared / "reports" / "focus-bottles.mp4")) == []


@pytest.mark.parametrize("clip", ["flicker", "grey-switch", "focus-hunt", "focus-hunt-on-card", "focus-blurred-start"])
def test_a_cameras_own_changes_leave_the_true_events(referee, shared, clip):
    events = events_in(referee, shared / "reports" / f"{clip}.mp4")
    assert story(events) == ["strawberry", "scissors", "removed"]
    assert [event.time for event in of_kind(events, Placed | Removed)] == pytest.approx([3.5, 7, 9.5], abs=1.3)
    assert [event.placement.card.text for event in of_kind(events, Placed)] == ["red", "blue"]
    assert Advice.BLURRED not in [event.advice for event in of_kind(events, Advised)]


def test_the_bottle_clip_mirrored_and_backwards_has_four_placed_and_four_removed(referee, shared):
    with open_source(shared / "clips" / "bottles.mp4") as video:
        frames = [frame for frame in video if frame.index % 4 == 0]
    turned = (
        replace(frame, rgb=np.ascontiguousarray(last.rgb[:, ::-1]))
        for frame, last in zip(frames, reversed(frames), strict=True)
    )
    events = watched(referee, turned)
    assert (len(of_kind(events, Placed)), len(of_kind(events, Removed))) == (4, 4)


@pytest.mark.parametrize(
    ("clip", "expected", "cards", "advice"),
    [
        ("quick-swap", ["strawberry", "removed", "apple"], ["red", "red"], []),
        ("cloth-tugged", ["strawberry", "banana"], ["red", "yellow"], []),
        ("turns-over", ["strawberry", "banana"], ["red", "yellow"], [Advice.MOVED]),
        ("cards-laid-false-removal", ["strawberry", "baseball"], ["red", "round"], []),
        ("mirrored-words", ["strawberry", "baseball"], ["red", "round"], [Advice.MIRRORED]),
    ],
)
def test_what_others_have_reported(referee, shared, clip, expected, cards, advice):
    events = events_in(referee, shared / "reports" / f"{clip}.mp4")
    assert story(events) == expected
    assert [event.placement.card.text for event in of_kind(events, Placed)] == cards
    assert [event.advice for event in of_kind(events, Advised)] == advice
