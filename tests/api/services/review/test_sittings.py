from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.review.sittings import game_numbers


def games(minutes, folders=()):
    return game_numbers(
        [None if it is None else datetime(2026, 3, 14, 23, 30) + timedelta(minutes=it) for it in minutes], folders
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


@pytest.mark.parametrize(
    ("folders", "numbers"),
    [
        ({"A": [0, 40], "B": [1, 41]}, "12 12"),
        ({"A": [0, 40], "B": [1, 80], "C": [42, 81]}, "12 13 23"),
        ({"A": [0, 40], "B": [1, 41], "C": [2]}, "12 12 1"),
        ({"A": [0, 40], "B": [1, 41], "C": [361, 401]}, "12 12 12"),
        ({"A": [0, 1], "B": [60, 61]}, "11 11"),
        ({"A": [0], "B": [1], "C": [15], "D": [16]}, "1 1 1 1"),
        ({"A": [0, 30], "B": [1], "C": [None]}, "11 1 1"),
        ({name: [60 * (name > "D")] for name in "ABCDEFGH"}, "1 1 1 1 2 2 2 2"),
    ],
    ids=["evening", "in turn", "left early", "wrong clock", "two clocks", "slow pair", "late photo", "club"],
)
def test_an_evening_in_one_folder_a_player_is_sorted_into_games(folders, numbers):
    photos = [(player, minute) for player, minutes in folders.items() for minute in minutes]
    players, minutes = zip(*photos, strict=True)
    assert games(minutes, players) == [int(digit) for digit in numbers.replace(" ", "")]
