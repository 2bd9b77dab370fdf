"""The display of a model's preparation, which appears only if there is something to wait for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from api.cli.output import tell
from api.services.check.referee import Referee
from api.services.common.time_left import TimeLeft
from api.settings import Settings
from api.translations import say
from engine.cards.words import Language
from models.encoder import Progress

_LONG_STEPS = ("download", "convert")
"""Prefixes of the names of the slow steps."""


def open_referee(settings: Settings) -> Referee:
    with progress_display(settings.language) as progress:
        return Referee.open(settings, progress)


@contextmanager
def progress_display(language: Language) -> Iterator[Progress]:
    """Shows progress as bars in a terminal, and as plain lines in a log or after the block has ended."""
    display = _Display(language, draws_bars=sys.stderr.isatty())
    try:
        yield display.show
    finally:
        display.close()


class _Display:
    def __init__(self, language: Language, draws_bars: bool) -> None:
        self._language = language
        self._draws_bars = draws_bars
        self._bars: Any = None
        self._steps: list[str] = []
        self._is_late, self._tenths, self._left = False, 0, TimeLeft()

    def show(self, step: str, fraction: float) -> None:
        if step not in self._steps:
            if fraction == 1 or (step.startswith("download") and fraction == 0):
                return  # the step is already done, or may be about to fail with its own message
            self._begin(step)
        if self._bars:
            self._left.note(step, fraction)
            left = self._left.text(1 - fraction, self._language) or ""
            self._bars.update(self._bars.task_ids[self._steps.index(step)], completed=fraction, left=left)
        elif self._is_late and step.startswith("download") and 0 < (tenths := int(10 * fraction)) != self._tenths:
            self._tenths = tenths
            tell(f"{say(f'preparing.{step}', self._language)}… {10 * tenths} %")

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars, self._draws_bars, self._is_late = None, False, True

    def _begin(self, step: str) -> None:
        if step.startswith(_LONG_STEPS) and not any(earlier.startswith(_LONG_STEPS) for earlier in self._steps):
            tell(say("preparing.notice", self._language))
        self._steps.append(step)
        label = say(f"preparing.{step}", self._language)
        if not self._draws_bars:
            tell(f"{label}…")
            return
        self._bars = self._bars or _start_bars()
        for earlier in self._bars.task_ids:
            self._bars.update(earlier, completed=1, left="")
        self._bars.add_task(label, total=1, left="")


def _start_bars() -> Any:
    from rich import progress
    from rich.console import Console

    columns = progress.SpinnerColumn(), "{task.description}", progress.BarColumn(), progress.TaskProgressColumn()
    bars = progress.Progress(
        *columns,
        "{task.fields[left]}",
        console=Console(stderr=True),
        redirect_stdout=False,
    )
    bars.start()
    return bars
