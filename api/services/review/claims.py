"""A claims file: each row names a photo and the card to judge it against."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from api.services.review.folders import as_typed
from api.tables import Row, TableError, read_table
from api.translations import explain
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from engine.problem import Problem
from verifier.judge.judge import check_name


@dataclass(frozen=True, slots=True)
class ClaimRow:
    row: Row
    language: Language
    path: Path | None = None
    problem: Problem | None = None
    """Why the row cannot be judged. It then has no path."""

    @property
    def photo(self) -> str:
        return self.row.raw("photo")

    @property
    def card(self) -> str:
        return self.row.raw("card")

    @property
    def name(self) -> str | None:
        return self.row["name"] or None


def read_claims(path: Path, language: Language) -> list[ClaimRow]:
    """A bad row gets a `problem`, and does not stop the others. `language` is for rows that give none."""
    rows = read_table(path, ("photo", "card"), ("language", "name", "player", "tier", "pawn"))
    if not rows:
        raise TableError("claims_empty", file=path)
    finder = _PhotoFinder(path.parent)
    return [_claim(row, finder, language) for row in rows]


def _claim(row: Row, finder: "_PhotoFinder", language: Language) -> ClaimRow:
    try:
        row.check_width()
        row.required("photo")
        parse_traits(row.required("card"))
        check_name(row["name"])
        return ClaimRow(row, row.language() or language, finder.find(row.raw("photo")))
    except TableError as error:
        return ClaimRow(row, language, problem=error)
    except Problem as error:
        return ClaimRow(row, language, problem=row.problem("table_row", cause=explain(error, language)))


class _PhotoFinder:
    """Resolves photo paths written on Windows or macOS, despite backslashes, letter case and accent encoding."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listing = lru_cache(maxsize=64)(_listing)
        self._found: dict[str, Path] = {}

    def find(self, written: str) -> Path:
        if written not in self._found:
            self._found[written] = self._search(written)
        return self._found[written]

    def _search(self, written: str) -> Path:
        if os.path.exists(self._folder / written):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            return self._folder / written
        wanted = Path(written.replace("\\", "/"))
        path = self._folder
        for part in wanted.parts:
            if os.path.exists(path / part):  # noqa: PTH110
                path /= part
            elif len(alike := self._listing(path).get(_loose(part), [])) == 1:
                path /= alike[0]
            else:
                return self._folder / wanted
        return path


def _listing(folder: Path) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    try:
        for entry in folder.iterdir():
            names.setdefault(_loose(entry.name), []).append(entry.name)
    except OSError:
        return {}
    return names


def _loose(name: str) -> str:
    return as_typed(name).casefold()
