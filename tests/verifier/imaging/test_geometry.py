import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from verifier.imaging.geometry import Box

BOXES = st.builds(Box, st.integers(-20, 40), st.integers(-20, 40), st.integers(1, 30), st.integers(1, 30))


def painted(box):
    mask = np.zeros((32, 48), bool)
    mask[box.clipped(48, 32).slices] = True
    return mask


@given(BOXES, BOXES)
def test_boxes_meet_as_their_pixels_do(one, other):
    assert np.array_equal(painted(one.intersection(other)), painted(one) & painted(other))
    assert 0 <= one.iou(other) == other.iou(one) <= one.iou(one) == 1


@given(BOXES)
def test_the_box_around_a_mask_is_tight(box):
    visible, found = box.clipped(48, 32), Box.around(painted(box))
    assert found == visible or found.area == visible.area == 0


def test_scaled_neighbours_still_touch():
    left, right = Box(1, 0, 3, 3).scaled(1.5), Box(4, 0, 3, 3).scaled(1.5)
    assert left.x + left.width == right.x
