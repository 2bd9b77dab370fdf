"""How long the rest of a job should take, from the pace of its last half minute."""

import time
from collections import deque
from collections.abc import Callable

from api.translations import say
from engine.cards.words import Language

_WINDOW = 30  # seconds: a connection's speed changes
_SETTLING = 3


class TimeLeft:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._step = clock, ""
        self._recent: deque[tuple[float, float]] = deque()
        self._seconds_each: float | None = None

    def note(self, step: str, done: float) -> None:
        """`done` is in any unit. Zero starts afresh, since a download that resumes jumps from there to where it was."""
        now, recent = self._clock(), self._recent
        if step != self._step or not done:
            self._step, self._seconds_each = step, None
            recent.clear()
        if done:
            recent.append((now, done))
            while len(recent) > 2 and now - recent[1][0] > _WINDOW:
                recent.popleft()
            then, before = recent[0]
            if now - then >= _SETTLING and done > before:
                self._seconds_each = (now - then) / (done - before)

    def text(self, left: float, language: Language) -> str | None:
        """None until the step has a pace, and once nothing is `left`."""
        if self._seconds_each is None or left <= 0:
            return None
        if (seconds := left * self._seconds_each) < 90:
            return say("progress.seconds_left", language, count=max(5, 5 * round(seconds / 5)))
        return say("progress.minutes_left", language, count=round(seconds / 60))
