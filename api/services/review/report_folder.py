"""A report's folder. A new report replaces the last one, but never a file that someone wrote or corrected."""

import hashlib
import itertools
import re
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from api.storage.files import write_whole
from engine.problem import Problem

_OUR_MARK = '<meta name="generator" content="referee review">'
_SHEET = re.compile(r'<meta name="score-sheet" content="([0-9a-f]{64}) (scores[-a-z0-9]*\.csv)">')


class ReportFolder:
    def __init__(self, path: Path) -> None:
        """Fails now, rather than after the photos have been judged."""
        self.path = path
        try:
            path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
        except FileExistsError:
            raise Problem("review_report_is_file", file=path) from None
        except OSError as error:
            raise Problem("review_report_unwritable", folder=path, cause=error.strerror) from error
        self.page = self._free("report", ".html", lambda file: _OUR_MARK in _head(file))
        self._earlier_sheets = {name: digest for digest, name in _SHEET.findall(_head(self.page))}

    def write_sheet(self, stem: str, data: bytes) -> Path:
        path = self._free(stem, ".csv", lambda file: self._is_untouched(file) or _content(file) == data)
        write_whole(path, data)
        return path

    @contextmanager
    def writing_page(self) -> Iterator[TextIO]:
        draft = self.page.with_name(f".{self.page.name}.part")
        try:
            with draft.open("w", encoding="utf-8", errors="replace") as file:
                yield file
            draft.replace(self.page)
        finally:
            draft.unlink(missing_ok=True)

    def remove_stale_sheets(self, current: Collection[str]) -> None:
        for name in self._earlier_sheets:
            if name not in current and self._is_untouched(self.path / name):
                (self.path / name).unlink()

    def _free(self, stem: str, suffix: str, may_replace: Callable[[Path], bool]) -> Path:
        names = itertools.chain([stem], (f"{stem}-v{number}" for number in itertools.count(2)))
        files = (self.path / f"{name}{suffix}" for name in names)
        return next(file for file in files if not file.exists() or may_replace(file))

    def _is_untouched(self, file: Path) -> bool:
        return hashlib.sha256(_content(file)).hexdigest() == self._earlier_sheets.get(file.name)


def _head(file: Path) -> str:
    return _content(file, 1 << 16).decode(errors="replace")


def _content(file: Path, limit: int = -1) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(limit)
    except OSError:
        return b""
