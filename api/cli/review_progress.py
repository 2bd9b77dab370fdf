"""A review's progress, on standard error: a bar in a terminal, and a line now and then in a log."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from api.cli.output import tell
from api.services.review.pace import Pace
from api.translations import say
from engine.cards.words import Language

LOG_EVERY_SECONDS = 5
_BAR = 20


class ReviewProgress:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._pace = Pace()
        self._in_terminal = sys.stderr.isatty()
        self._drawn = 0
        self._logged_at = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.clear()
        if kind is KeyboardInterrupt:
            tell(say("review.resume", self._language))

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Hides the bar while something else is printed."""
        self.clear()
        yield
        self.draw()

    def start(self, step: str, total: int) -> None:
        self._pace.start(step, total)
        self._logged_at = time.monotonic()
        if self._in_terminal:
            self.draw()
        elif step == "judging":
            tell(self._words())

    def advance(self, is_fresh: bool = True) -> None:
        self._pace.advance(is_fresh)
        if self._in_terminal:
            self.draw()
        elif time.monotonic() - self._logged_at >= LOG_EVERY_SECONDS:
            self._logged_at = time.monotonic()
            tell(self._words())

    def draw(self) -> None:
        if self._in_terminal:
            full = _BAR * self._pace.done // max(1, self._pace.total)
            line = f"{'█' * full}{'░' * (_BAR - full)} {self._words()}"[: shutil.get_terminal_size().columns - 1]
            self._drawn = max(self._drawn, len(line))
            print(f"\r{line:{self._drawn}}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._drawn:
            print(f"\r{'':{self._drawn}}\r", end="", file=sys.stderr, flush=True)
            self._drawn = 0

    def _words(self) -> str:
        pace = self._pace
        words = say(f"review.step.{pace.step}", self._language, done=pace.done, total=pace.total)
        return ", ".join(filter(None, (words, pace.time_left(self._language))))
