"""Opening the referee with a progress display, which appears only if there is something to wait for."""

import sys
from typing import Any

from api.cli.output import tell
from api.services.referee import Referee
from api.settings import Settings
from api.translations import say
from engine.cards.words import Language


def open_referee(settings: Settings) -> Referee:
    display = _Display(settings.language)
    try:
        return Referee.open(settings, display.show)
    finally:
        display.close()


class _Display:
    """Bars in a terminal, and a line for each step in a log."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._bars: Any = None
        self._steps: dict[str, object] = {}

    def show(self, step: str, fraction: float) -> None:
        if not self._steps and (fraction == 1 or (step == "download" and fraction == 0)):
            return  # over at once, or about to fail with a line of its own
        if not self._steps:
            self._start()
        if step not in self._steps:
            label = say(f"preparing.{step}", self._language)
            self._steps[step] = self._bars.add_task(label, total=1) if self._bars else tell(f"{label}…")  # type: ignore[func-returns-value]
        if self._bars:
            self._bars.update(self._steps[step], completed=fraction)

    def close(self) -> None:
        if self._bars:
            self._bars.stop()

    def _start(self) -> None:
        tell(say("preparing.notice", self._language))
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress, SpinnerColumn

            self._bars = Progress(SpinnerColumn(), *Progress.get_default_columns(), console=Console(stderr=True))
            self._bars.start()
