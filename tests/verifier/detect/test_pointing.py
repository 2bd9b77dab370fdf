import numpy as np
import pytest

from verifier.detect.pointing import boxed, tapped
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

WHOLE = Box(0, 0, 1000, 800)
RULER = Region(Box(100, 100, 300, 300), np.eye(30, dtype=bool))
RUBBER = Region(Box(300, 120, 60, 60), np.ones((6, 6), bool))
PLATE = Region(Box(600, 300, 300, 300), np.ones((10, 10), bool))
PEA = Region(Box(700, 400, 30, 30), np.ones((3, 3), bool))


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


def test_a_drawn_box_picks_the_object_that_it_fits():
    assert [boxed([RULER, PLATE], box) for box in (PLATE.box.grown(15), PEA.box)] == [PLATE, None]
