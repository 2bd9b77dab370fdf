"""A look's findings, from scripted maps and no model."""

from types import SimpleNamespace

import numpy as np
import pytest

from models.finders.readout import BODY, CARD, HAND, KINDS, OBJECT, TABLE, Maps
from verifier.detect.feature_map import FeatureMap
from verifier.detect.search import Search
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region
from verifier.track.change import Change
from verifier.track.compared_maps import ComparedMaps
from verifier.track.decision import ANSWERS, HELD, NEW, NEW_CARD, OLD, PUSHED
from verifier.track.findings import Cause, KnownThing
from verifier.track.settings import PLAINLY_NEW
from verifier.track.view import View

SIDE, CELL = 200, 5
FRAME, MIDDLE = Box(40, 40, SIDE, SIDE), Box(110, 110, 60, 60)
APPLE, MUG, SKIN = 1, 2, 3


class BoxFiller:
    """A segmenter whose every mask is the box that it was given."""

    def encode(self, rgb):
        return None

    def segment(self, embedding, prompt):
        (left, top, _), (right, bottom, _) = prompt[0], prompt[-1]
        y, x = (np.mgrid[:56, :56] + 0.5) / 56
        return np.where((left < x) & (x < right) & (top < y) & (y < bottom), 5, -5)[None].astype(np.float32), [0.9]


class Picture:
    def __init__(self):
        shape = (SIDE // CELL,) * 2
        self.kinds, self.answers, self.looks = np.full(shape, TABLE), np.full(shape, OLD), np.zeros(shape, int)

    def show(self, box, answer, look=APPLE, kind=OBJECT):
        cells = box.intersection(FRAME).moved(-FRAME.x, -FRAME.y).scaled(1 / CELL).slices
        self.kinds[cells], self.answers[cells], self.looks[cells] = kind, answer, look

    def search(self, rgb):
        plain, looks = np.zeros(self.kinds.shape, np.float32), np.eye(4, dtype=np.float32)[self.looks]
        maps = Maps(np.eye(KINDS, dtype=np.float32)[self.kinds], plain, plain, 3 * looks, looks[::2, ::2])
        return Search(BoxFiller(), rgb, FeatureMap(FRAME, maps))


class Table:
    def __init__(self):
        self.before, self.now, self.known = Picture(), Picture(), []
        self.still_for = np.full((280, 280), 0.15, np.float32)

    def knows(self, box, is_card=False):
        self.known.append(KnownThing(len(self.known) + 1, Region.of_box(box), is_card, is_card))

    def change(self):
        view = View.of(np.zeros((280, 280, 3), np.uint8), 0)
        changed = view.mask(Region(FRAME, (self.before.answers != OLD) | (self.now.answers != OLD)))
        compared = SimpleNamespace(foreground=changed)
        scene = SimpleNamespace(view=view, compared=compared, still_for=self.still_for, still=self.still_for > 0.1)
        searches = (it.search(view.full) for it in (self.before, self.now))
        answers = (np.eye(ANSWERS, dtype=np.float32)[it.answers] for it in (self.before, self.now))
        return Change(ComparedMaps(scene, *searches, *answers), view.mask(Region.of_box(MIDDLE)), self.known)

    def story(self):
        return [(it.cause, it.track) for it in self.change().findings() if it.cause is not Cause.PERSON]


@pytest.fixture
def table():
    return Table()


def test_what_came_is_one_object_with_its_mask_though_a_thin_neck_parts_it(table):
    table.now.show(Box(110, 110, 25, 60), NEW)
    table.now.show(Box(140, 110, 30, 60), NEW, MUG)
    (found,) = table.change().findings()
    assert found.cause is Cause.OBJECT and found.region.box.iou(MIDDLE) > 0.85 and found.probability > 0.9


def test_a_thin_thing_that_came_across_its_card_is_one_object_and_no_half_of_the_card_is_read(table):
    table.now.show(MIDDLE, NEW_CARD, MUG, CARD)
    table.now.show(Box(130, 80, 20, 45), NEW)
    table.now.show(Box(130, 155, 20, 45), NEW)
    (found,) = table.change().findings()
    assert found.is_on_paper and found.region.box.height > 100
    assert table.change().papers([]) == []


def test_what_came_elsewhere_in_the_frame_is_left_to_its_own_look(table):
    table.now.show(Box(45, 45, 40, 40), NEW)
    assert table.story() == []


def test_a_thing_that_runs_out_of_the_frame_needs_a_wider_one(table):
    table.now.show(MIDDLE, NEW)
    assert table.change().cut_off is None
    table.now.show(Box(110, 130, 200, 20), NEW)
    assert table.change().cut_off


@pytest.mark.parametrize(("seconds", "cause"), [(0.15, Cause.HIDDEN), (1, Cause.OBJECT)])
def test_a_thing_by_a_hand_must_have_been_still_for_longer(table, seconds, cause):
    table.now.show(MIDDLE, NEW)
    table.now.show(Box(0, 125, 110, 30), HELD, SKIN, HAND)
    table.still_for[:] = seconds
    assert table.story() == [(cause, None)]


def test_a_cuff_between_a_hand_and_its_sleeve_is_no_object(table):
    table.now.show(Box(0, 100, 200, 80), HELD, SKIN, BODY)
    table.now.show(MIDDLE, NEW)
    table.still_for[:] = 5
    assert table.story() == [(Cause.HIDDEN, None)]


def test_a_cable_that_leaves_the_picture_is_no_hand(table):
    table.now.show(Box(110, 110, 60, 125), NEW)
    table.now.show(Box(135, 235, 10, 5), HELD, SKIN, TABLE)
    assert table.story() == [(Cause.OBJECT, None)]


def test_what_looks_held_with_nobody_near_is_a_doubtful_object(table):
    table.now.show(MIDDLE, HELD, kind=BODY)
    (found,) = table.change().findings()
    assert found.cause is Cause.OBJECT and found.probability < PLAINLY_NEW


def test_a_known_object_leaves_unless_a_hand_hides_its_place(table):
    table.knows(MIDDLE)
    table.before.show(MIDDLE, NEW)
    assert table.story() == [(Cause.LEFT, 1)]
    table.now.show(Box(0, 110, 140, 60), HELD, SKIN, HAND)
    assert table.story() == [(Cause.HIDDEN, 1)]


def test_a_swap_is_a_removal_and_an_arrival(table):
    table.knows(MIDDLE)
    table.before.show(MIDDLE, NEW)
    table.now.show(MIDDLE, NEW, MUG)
    assert table.story() == [(Cause.LEFT, 1), (Cause.OBJECT, None)]


def test_a_pushed_object_keeps_its_track(table):
    table.knows(MIDDLE)
    table.before.show(MIDDLE, PUSHED)
    table.now.show(MIDDLE.moved(15, 0), PUSHED)
    assert table.story() == [(Cause.NUDGED, 1)]


def test_what_scenery_hid_is_not_new_and_scenery_that_is_covered_has_not_left(table):
    table.before.show(MIDDLE, NEW)
    table.now.show(MIDDLE.grown(-15), NEW, MUG)
    assert table.story() == [(Cause.LEFT, None), (Cause.NUDGED, None)]
    table.before, table.now = table.now, table.before
    assert table.story() == [(Cause.NOTHING, None), (Cause.OBJECT, None)]


def test_a_card_stays_under_an_object_that_passes_for_the_table_and_goes_when_the_table_shows(table):
    table.knows(MIDDLE, is_card=True)
    table.before.show(MIDDLE, NEW_CARD, kind=CARD)
    assert table.story() == [(Cause.LEFT, 1)]
    table.now.show(MIDDLE.grown(10), NEW, kind=TABLE)
    assert table.story() == [(Cause.OBJECT, None)]


def test_a_card_is_left_to_be_read_once_no_hand_is_on_it(table):
    table.now.show(MIDDLE, NEW_CARD, kind=CARD)
    (paper,) = table.change().papers([])
    assert paper.has_come and paper.region.box.iou(MIDDLE) > 0.7
    table.now.show(Box(0, 110, 130, 60), HELD, SKIN, HAND)
    assert (table.change().papers([]), table.story()) == ([], [(Cause.HIDDEN, None)])
