import numpy as np
import pytest

from verifier.imaging.geometry import Box
from verifier.table.pointing import is_crowded, set_apart, tapped
from verifier.table.spread.found import Found

WHOLE = Box(0, 0, 1000, 800)
RULER = Found(Box(100, 100, 300, 300), np.eye(30, dtype=bool))
RUBBER = Found(Box(300, 120, 60, 60), np.ones((6, 6), bool))
PLATE = Found(Box(600, 300, 300, 300), np.ones((10, 10), bool))
PEA = Found(Box(700, 400, 30, 30), np.ones((3, 3), bool))


@pytest.mark.parametrize(
    ("tap", "found"),
    [
        ((250, 250), RULER),
        ((330, 150), RUBBER),
        ((375, 150), RUBBER),
        ((715, 415), PEA),
        ((120, 380), RULER),
        ((50, 700), None),
    ],
    ids=["on it", "in another's box", "just beside it", "on a plate", "alone in its box", "the table"],
)
def test_a_tap_picks_the_nearest_object(tap, found):
    assert tapped([RULER, RUBBER, PLATE, PEA], WHOLE, *tap) is found


def test_a_crumb_does_not_make_a_crowd():
    assert [is_crowded(objects, WHOLE) for objects in ([], [PLATE, PEA], [RULER, RUBBER])] == [False, False, True]


@pytest.mark.parametrize("box", [Box(0, 0, 30, 10), Box(70, 20, 30, 60), Box(0, 0, 100, 80), Box(50, 50, 1, 1)])
def test_a_box_is_set_apart_undistorted_even_at_the_edge(box):
    rgb = np.random.default_rng(0).integers(0, 255, (80, 100, 3), np.uint8)
    square, frame = set_apart(rgb, box)
    assert square.shape == (frame.width, frame.width, 3)
    assert (square[box._replace(x=box.x - frame.x, y=box.y - frame.y).slices] == rgb[box.slices]).all()


def test_neighbours_are_hidden_outside_the_box_and_within_it():
    rgb = np.full((800, 1000, 3), 120, np.uint8)
    rgb[RUBBER.box.slices] = rgb[425:500, 100:400] = 255
    assert set_apart(rgb, RULER.box)[0].max() == 255
    assert (set_apart(rgb, RULER.box, [RUBBER])[0] == 255).mean() < 0.001
    assert rgb[RUBBER.box.slices].min() == 255
