"""How far a long job has come, and how long the rest should take."""

import time
from collections.abc import Callable
from typing import Protocol

from api.services.common.time_left import TimeLeft
from engine.cards.words import Language


class Gauge(Protocol):
    """Told of each step of a review: `sorting`, `judging`, `reporting`."""

    def start(self, step: str, total: int) -> None: ...

    def advance(self, is_fresh: bool = True) -> None: ...


class Pace:
    """A gauge that only counts."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._left = TimeLeft(clock)
        self.start("", 0)

    def start(self, step: str, total: int) -> None:
        self.step, self.total, self.done, self._fresh = step, total, 0, 0
        self._left.note(step, 0)

    def advance(self, is_fresh: bool = True) -> None:
        """Photos from the cache take no time, and must not make the others look quick."""
        self.done += 1
        self._fresh += is_fresh
        self._left.note(self.step, self._fresh)

    def time_left(self, language: Language) -> str | None:
        return self._left.text(self.total - self.done, language)
