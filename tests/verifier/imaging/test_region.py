import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

boxes = st.builds(Box, st.integers(-200, 400), st.integers(-200, 400), st.integers(40, 300), st.integers(40, 300))


@given(boxes, boxes)
def test_the_iou_of_two_full_regions_is_that_of_their_boxes(one, other):
    assert Region.of_box(one).iou(Region.of_box(other)) == pytest.approx(one.iou(other), abs=0.04)


@given(boxes)
def test_a_box_that_is_slid_into_a_picture_keeps_its_size_if_it_fits(box):
    slid = box.slid_into(bounds := Box(0, 0, 320, 200))
    assert slid.intersection(bounds) == slid and slid[2:] == (box.width, min(box.height, 200))


def test_a_coarse_mask_is_placed_in_the_pictures_pixels():
    mask = np.zeros((10, 20), bool)
    mask[2:5, 4:8] = True
    region = Region.within(Box(100, 50, 200, 100), mask)
    assert (region.box, region.area) == (Box(140, 70, 40, 30), 1200)
    assert np.array_equal(region.drawn(Box(100, 50, 200, 100), 20, 10), mask)


def test_contact_is_the_share_of_the_outline_that_is_touched():
    square = Region.of_box(Box(0, 0, 100, 100))
    assert square.contact_with(Region.of_box(Box(100, 0, 100, 100))) == pytest.approx(0.25, abs=0.03)
    assert square.contact_with(Region.of_box(Box(115, 0, 100, 100))) == 0
