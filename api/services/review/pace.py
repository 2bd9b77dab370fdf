"""How far a long job has come, and how long the rest should take."""

import time
from collections.abc import Callable
from typing import Protocol

from api.translations import say
from engine.cards.words import Language


class Gauge(Protocol):
    """Told of each step of a review: `sorting`, `judging`, `reporting`."""

    def start(self, step: str, total: int) -> None: ...

    def advance(self, is_fresh: bool = True) -> None: ...


class Pace:
    """A gauge that only counts."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self.step, self.total, self.done, self._fresh = "", 0, 0, 0
        self._began = self._last = clock()

    def start(self, step: str, total: int) -> None:
        self.step, self.total, self.done, self._fresh = step, total, 0, 0
        self._began = self._last = self._clock()

    def advance(self, is_fresh: bool = True) -> None:
        """Photos from the cache take no time, and must not make the others look quick."""
        self.done += 1
        self._fresh += is_fresh
        self._last = self._clock()
        if not self._fresh:
            self._began = self._last

    @property
    def seconds_left(self) -> float | None:
        """Not from the first photo alone, which also waits for the networks to load."""
        return (self._last - self._began) / self._fresh * (self.total - self.done) if self._fresh > 1 else None


def time_left(seconds: float, language: Language) -> str:
    if seconds < 90:
        return say("review.seconds_left", language, count=max(5, 5 * round(seconds / 5)))
    return say("review.minutes_left", language, count=round(seconds / 60))
