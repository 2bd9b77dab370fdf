"""The tracks, with scripted findings and no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verifier.detect.shapes import block, card
from verifier.cards.seen import SeenCard
from verifier.track.findings import Cause, Finding
from verifier.track.settings import LEAVING, UNCOVERS_WITHIN
from verifier.track.tracks import Tracks, TrackState

APPLE, MUG = np.eye(2, dtype=np.float32)


class Table:
    def __init__(self):
        self.tracks, self.time, self.story = Tracks(), 0.0, []

    def sees(self, *findings, still=True):
        happened = [*self.tracks.update(findings, self.time), *self.tracks.advance(self.time, lambda _: still)]
        self.story += [f"{it[0]} {it[1].id}" for it in happened if not isinstance(it, SeenCard)]
        return self

    def waits(self, seconds=LEAVING + 0.01):
        self.time += seconds
        return self.sees()


def arrives(x, y=0, look=APPLE, cause=Cause.OBJECT):
    return Finding(cause, block(x, y), look)


def leaves(track, x=0):
    return Finding(Cause.LEFT, block(x, 0), APPLE, track)


def shows(x, text="rouge"):
    return Finding(Cause.CARD, card(x, 0, text).region, card=card(x, 0, text))


def test_an_object_is_placed_once_it_has_rested():
    table = Table().sees(arrives(0), still=False)
    assert (table.story, table.tracks.objects[0].state) == ([], TrackState.TENTATIVE)
    assert table.waits().waits().story == ["placed 1"]


def test_an_object_that_only_paused_is_dropped():
    assert Table().sees(arrives(0), still=False).sees(leaves(1), still=False).waits().story == ["dropped 1"]


@pytest.mark.parametrize("cause", [Cause.HIDDEN, Cause.NUDGED, Cause.PERSON, Cause.NOTHING, Cause.IGNORED])
def test_nothing_else_is_a_placement(cause):
    assert Table().sees(arrives(0, cause=cause)).waits().story == []


@pytest.mark.parametrize(
    ("then", "story"),
    [
        ([], ["removed 1"]),
        ([arrives(30)], ["moved 1"]),
        ([arrives(300)], ["placed 2", "removed 1"]),
        ([arrives(30, look=MUG)], ["removed 1", "placed 2"]),
    ],
    ids=["taken", "pushed", "carried", "swapped"],
)
def test_what_becomes_of_an_object_that_leaves_its_place(then, story):
    assert Table().sees(arrives(0)).sees(leaves(1), *then).waits().story[1:] == story


def test_an_object_that_is_swapped_leaves_its_card_to_the_next():
    table = Table().sees(shows(0)).sees(arrives(0)).sees(leaves(1), arrives(5, look=MUG))
    assert table.tracks.objects[-1].card.text == "rouge"


def test_an_object_is_not_removed_while_a_look_at_its_place_still_waits():
    table = Table().sees(arrives(0)).sees(leaves(1))
    table.time += 10
    assert table.sees(still=False).sees(arrives(30)).waits().story == ["placed 1", "moved 1"]


def test_a_hidden_object_stays():
    assert Table().sees(arrives(0)).sees(Finding(Cause.HIDDEN, block(0, 0), track=1)).waits(60).story == ["placed 1"]


def test_scenery_that_is_pushed_is_no_find_and_scenery_that_is_carried_is_one():
    pushed = Table().sees(leaves(None), arrives(30)).waits()
    assert not any(track.is_find for track in pushed.tracks.objects)
    assert Table().sees(leaves(None), arrives(300)).waits().story == ["placed 2", "removed 1"]


def test_a_twin_beside_an_object_is_another_object():
    assert Table().sees(arrives(0)).sees(arrives(100)).story == ["placed 1", "placed 2"]


def test_a_card_serves_one_object():
    table = Table().sees(shows(0)).sees(arrives(0)).sees(arrives(90, look=MUG))
    assert [track.card and track.card.text for track in table.tracks.objects] == ["rouge", None]


def test_a_worse_reading_does_not_replace_a_card_but_another_card_does():
    table = Table().sees(shows(0)).sees(shows(5, None))
    assert [it.text for it in table.tracks.cards.values()] == ["rouge"]
    assert [it.text for it in table.sees(shows(5, "bleu")).tracks.cards.values()] == ["bleu"]


def test_sliding_an_object_off_its_card_reads_that_card():
    table = Table().sees(arrives(0)).sees(leaves(1), shows(0), arrives(130)).waits()
    assert table.story == ["placed 1", "card_read 1", "moved 1"]


def test_a_card_that_is_laid_later_is_not_that_of_an_object_long_gone():
    table = Table().sees(arrives(0)).sees(leaves(1)).waits().waits(UNCOVERS_WITHIN).sees(shows(0))
    assert table.story == ["placed 1", "removed 1"]


def test_a_knock_to_the_camera_moves_tracks_and_their_cards():
    table = Table().sees(shows(0)).sees(arrives(0))
    table.tracks.shift(np.array([[1.0, 0, 10], [0, 1, -5], [0, 0, 1]]))
    (track,), (moved,) = table.tracks.objects, table.tracks.cards.values()
    assert track.region.box[:2] == moved.box[:2] == (10, -5) and track.card is moved


@given(st.lists(st.tuples(st.sampled_from(["arrives", "leaves", "card", "waits"]), st.integers(0, 8)), max_size=25))
def test_no_object_is_placed_or_removed_twice_and_no_card_is_shared(script):
    table = Table()
    for action, number in script:
        known = [it.id for it in table.tracks.known]
        if action == "waits":
            table.waits(number / 4)
        elif action == "leaves" and known:
            table.sees(leaves(known[number % len(known)]))
        elif action != "leaves":
            table.sees((arrives if action == "arrives" else shows)(40 * number))
        cards = [it.card for it in table.tracks.objects if it.card and it.state is TrackState.RESTING]
        assert len(cards) == len(set(cards))
    once = [line for line in table.story if line.startswith(("placed", "removed"))]
    assert len(once) == len(set(once))
    assert all(once.index(line.replace("removed", "placed")) <= at for at, line in enumerate(once))
