"""Splitting an evening's photos into games, by when they were taken."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from engine.game.setup import MAX_PLAYERS, MIN_PLAYERS

PAUSE = timedelta(minutes=10)
"""A longer gap between photos starts a new game. A game lasts about 15 minutes (R1), and its photos take a few."""
_TIME_IN_NAME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)\D{1,8}(\d\d?)[-_.h]?(\d\d)[-_.]?(\d\d)\s?(?:([ap])\.?\s?m\b)?",
    re.IGNORECASE,
)


def time_in_name(name: str) -> datetime | None:
    """Messengers drop a photo's time, and write when it was sent in its name: "… 2026-12-20 at 6.00.10 PM"."""
    if not (written := _TIME_IN_NAME.search(name)):
        return None
    year, month, day, hour, minute, second = map(int, written.groups()[:6])
    if half := written[7]:
        hour = hour % 12 + 12 * (half.lower() == "p")
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def game_numbers(times: Sequence[datetime | None], folders: Sequence[str | None] = ()) -> list[int]:
    """Each photo's game, from 1 in order of time. Where there are several, the undated photos make a last one.

    `folders` names the player in whose folder each photo came, if any.
    """
    games = _by_folder(times, folders) if any(folders) else _by_time(times)
    last = max(filter(None, games), default=1)
    return [1] * len(times) if last == 1 else [game or last + 1 for game in games]


def _between_pauses(times: Sequence[datetime | None]) -> list[int | None]:
    dated = sorted({time for time in times if time})
    game_at = dict.fromkeys(dated[:1], 1)
    for before, time in pairwise(dated):
        game_at[time] = game_at[before] + (time - before > PAUSE)
    return [game_at[time] if time else None for time in times]


def _by_time(times: Sequence[datetime | None]) -> Sequence[int | None]:
    sizes = Counter(filter(None, games := _between_pauses(times)))
    # A game has at least two players. If most photos stand alone in time, they are a collection, not an evening.
    return [1] * len(times) if 2 * sum(size == 1 for size in sizes.values()) > sizes.total() else games


def _by_folder(times: Sequence[datetime | None], folders: Sequence[str | None]) -> Sequence[int | None]:
    """Phones' clocks may disagree, so photos are split only if a player has two sittings, or players are too many."""
    own = {
        player: _between_pauses([time if it == player else None for time, it in zip(times, folders, strict=True)])
        for player in filter(None, folders)
    }
    sittings = {max(filter(None, games)) for games in own.values() if any(games)}
    games = _between_pauses(times)
    seats = Counter(game for game, _ in {it for it in zip(games, folders, strict=True) if all(it)})
    shared = sum(count >= MIN_PLAYERS for count in seats.values())
    if sittings <= {1} and len(own) <= MAX_PLAYERS:
        return [1] * len(times)
    if shared < len(seats) and len(sittings) == 1 and MIN_PLAYERS <= len(own) <= MAX_PLAYERS:
        # Someone seems to have played alone, yet all played equally often: a clock is wrong, so go by order.
        return [own[player][at] if player else None for at, player in enumerate(folders)]
    return games if shared > 1 else [1] * len(times)
