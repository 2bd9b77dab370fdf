"""One row of a table, and the values in its cells."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Final, cast

from api.tables.spellings import spellings_of, word_key
from engine.cards.deck import Tier
from engine.cards.words import LANGUAGES, Language, visible
from engine.level import Level
from engine.outcome import Outcome
from engine.problem import Problem

DISCARDED: Final = "discarded"
UNJUDGED: Final = "unjudged"
"""The verdict of one object that could not be judged, because it has no usable photo or no card."""
MISSING: Final = "missing"
"""The verdict of a row that stands for a missing photo, which may hold any number of objects."""


class TableError(Problem):
    """A table, or one of its rows, cannot be used."""


@dataclass(frozen=True)
class Row:
    """`row["card"]` is a cell's tidied text, or "" if it is absent. The value readers give None for an empty cell."""

    label: str
    number: int
    """The row's number as a spreadsheet shows it."""
    cells: Mapping[str, str]
    surplus: str = ""
    """The first text beyond the header's last column."""
    ignored: tuple[str, ...] = ()
    """The titles of the columns that were not asked for, and are filled in on this row."""
    like_total: bool = False
    """True if the row looks like a row of totals. Such rows are returned only to callers that ask for them."""

    def __getitem__(self, column: str) -> str:
        return visible(self.raw(column))

    def raw(self, column: str) -> str:
        """The cell, stripped but not normalised. Use it for file names, where the exact spaces and accents matter."""
        return self.cells.get(column, "")

    def required(self, column: str) -> str:
        if not self[column]:
            raise self.problem("table_cell_empty", column=column)
        return self[column]

    def check_width(self) -> None:
        """Refuses a row with extra cells: an unquoted comma in a typed file would otherwise silently truncate text."""
        if self.surplus:
            raise self.problem("table_surplus", value=self.surplus)

    def problem(self, code: str, /, **values: object) -> TableError:
        """An error whose sentence can name `{file}` and `{row}`."""
        return TableError(code, file=self.label, row=self.number, **values)

    def tier(self, column: str = "tier") -> Tier | None:
        with suppress(TableError):  # a tier may be given as its points, in any number format
            if tier := {it.points: it for it in Tier}.get(self.whole_number(column) or 0):
                return tier
        word = self._choice(column, "tier", tuple(Tier))
        return Tier(word) if word else None

    def verdict(self, column: str = "verdict") -> Outcome | str | None:
        """An outcome, `DISCARDED`, `UNJUDGED` or `MISSING`."""
        word = self._choice(column, "verdict", (*Outcome, DISCARDED, UNJUDGED, MISSING))
        return Outcome(word) if word in tuple(Outcome) else word

    def level(self, column: str = "level") -> Level | None:
        word = self._choice(column, "level", tuple(Level))
        return Level(word) if word else None

    def language(self, column: str = "language") -> Language | None:
        return cast(Language | None, self._choice(column, "language", LANGUAGES))

    def whole_number(self, column: str) -> int | None:
        text = unicodedata.normalize("NFKC", self[column]).replace("−", "-").replace(",", ".").lstrip("'").lower()
        if text in ("", "-", "–", "—", "na", "n/a"):
            return None
        # Three decimals are refused, since "1,000" may be one or a thousand.
        written = re.fullmatch(r"[+-]?[0-9]{1,9}(\.(?![0-9]{3}$)[0-9]{0,9})?(e\+?0?[0-9])?", text)
        if not written or not float(text).is_integer():
            raise self.problem("table_bad_number", column=column, value=self[column])
        return int(float(text))

    def _choice(self, column: str, kind: str, choices: Sequence[str]) -> str | None:
        if not self[column]:
            return None
        word = word_key(self[column])
        for choice in choices:
            if word in spellings_of(f"{kind}.{choice}"):
                return choice
        raise self.problem(f"table_bad_{kind}", value=self[column])
