"""How long the current step of a preparation will still take."""

import math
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
        self._seconds: float | None = None

    def note(self, step: str, fraction: float) -> None:
        """Zero is left out: a download that resumes jumps from there to where it was."""
        now, recent = self._clock(), self._recent
        if step != self._step or not fraction:
            self._step, self._seconds = step, None
            recent.clear()
        if fraction:
            recent.append((now, fraction))
            while len(recent) > 2 and now - recent[1][0] > _WINDOW:
                recent.popleft()
            then, before = recent[0]
            if now - then >= _SETTLING and fraction > before:
                self._seconds = (1 - fraction) * (now - then) / (fraction - before)

    def text(self, language: Language) -> str | None:
        if (seconds := self._seconds) is None:
            return None
        key = "preparing.minutes_left" if seconds >= 60 else "preparing.seconds_left"
        return say(key, language, step=say(f"preparing.{self._step}", language), minutes=math.ceil(seconds / 60))
