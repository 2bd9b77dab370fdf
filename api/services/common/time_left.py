"""How long the rest of a job should take, from the pace of its last half minute."""

import time
from collections import deque
from collections.abc import Callable

from api.translations import say
from engine.cards.words import Language

_WINDOW = 30  # seconds of history, kept short because a connection's speed changes
_SETTLING = 3


class TimeLeft:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._step = clock, ""
        self._recent: deque[tuple[float, float]] = deque()
        self._seconds_each: float | None = None

    def note(self, step: str, done: float) -> None:
        """Records progress, in any unit. Zero resets the estimate, since a resumed download jumps ahead from zero."""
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
        """The time left in words. None until the step's speed is known, and once nothing is `left`."""
        if self._seconds_each is None or left <= 0:
            return None
        if (seconds := left * self._seconds_each) < 90:
            return say("progress.seconds_left", language, count=max(5, 5 * round(seconds / 5)))
        return say("progress.minutes_left", language, count=round(seconds / 60))
