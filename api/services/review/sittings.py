"""Splitting an evening's photos into games, by when they were taken."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

PAUSE = timedelta(minutes=10)
"""A game lasts about 15 minutes (R1), and its photos are taken within a few."""


def game_numbers(times: Sequence[datetime | None]) -> list[int]:
    """Each photo's game, from 1 in order of time. Where there are several, the undated photos make a last one."""
    dated = sorted({time for time in times if time})
    game_at = dict.fromkeys(dated[:1], 1)
    for before, time in pairwise(dated):
        game_at[time] = game_at[before] + (time - before > PAUSE)
    sizes = Counter(game_at[time] for time in times if time)
    # A game has two players at least. Mostly lone photos were gathered from here and there, not on one evening.
    if len(sizes) < 2 or 2 * sum(size == 1 for size in sizes.values()) > sizes.total():
        return [1] * len(times)
    return [game_at[time] if time else len(sizes) + 1 for time in times]
