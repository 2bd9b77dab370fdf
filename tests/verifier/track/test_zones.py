import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier.track.zones import InvalidZone, Zones, rectangle


@given(st.integers(1, 6), st.floats(0, 1), st.floats(0, 1))
def test_the_default_zones_leave_no_point_without_a_seat(count, x, y):
    assert Zones.for_seats(count).seat_at(x, y) in range(count)


def test_seats_go_clockwise_from_the_top_left():
    corners = (0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)
    assert [Zones.for_seats(4).seat_at(*corner) for corner in corners] == [0, 1, 2, 3]


def test_a_near_miss_goes_to_the_nearest_seat_and_a_far_one_to_nobody():
    zones = Zones(((), rectangle(0, 0, 0.3, 0.3)))
    assert (zones.seat_at(0.33, 0.1), zones.seat_at(0.6, 0.1)) == (1, None)


def test_only_ignored_areas_are_ignored():
    zones = Zones.for_seats(0, (rectangle(0.4, 0.4, 0.2, 0.2),))
    assert (zones.ignores(0.5, 0.5), zones.ignores(0.3, 0.5)) == (True, False)


@pytest.mark.parametrize("polygon", [((0, 0), (1, 1)), ((0, 0), (1, 0), (1, 2)), ((0, 0), (1, 0), (1, float("nan")))])
def test_a_zone_must_be_a_polygon_inside_the_picture(polygon):
    with pytest.raises(InvalidZone):
        Zones((polygon,))
