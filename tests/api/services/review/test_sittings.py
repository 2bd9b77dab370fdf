from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.review.sittings import game_numbers


def games(minutes):
    return game_numbers(
        [None if it is None else datetime(2026, 3, 14, 23, 30) + timedelta(minutes=it) for it in minutes]
    )


@pytest.mark.parametrize(
    ("minutes", "numbers"),
    [
        ([], []),
        ([0, 8, 16, None], [1, 1, 1, 1]),
        ([29, 0, 31, 2], [2, 1, 2, 1]),
        ([0, 1, 40, 41, None], [1, 1, 2, 2, 3]),
        ([0, 5000, 90000], [1, 1, 1]),
    ],
)
def test_a_pause_starts_another_game(minutes, numbers):
    assert games(minutes) == numbers


@given(st.lists(st.integers(0, 200), min_size=1))
def test_games_are_numbered_from_one_in_order_of_time(minutes):
    numbers = [number for _, number in sorted(zip(minutes, games(minutes), strict=True))]
    assert numbers == sorted(numbers)
    assert set(numbers) == set(range(1, numbers[-1] + 1))
