"""Common-sense facts beyond the lexicon's columns: which things each row of `facts.csv` or `refinements.csv` fits."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.cards.words import LANGUAGES, Language, fold
from verifier.knowledge.lexicon import Lexicon, shipped_rows, split_list
from verifier.knowledge.paraphrases import Paraphrases
from verifier.knowledge.phrasing import forms
from verifier.knowledge.sizes import SPREAD
from verifier.knowledge.terms import Meaning, Term

Truths = NDArray[np.float32]
"""For each thing of the lexicon: 1 if something is true of it, 0 if false, and in between if it varies."""

_LIMIT = re.compile(r"(cm|grams)([<>])([\d.]+)")


class FactRow(NamedTuple):
    row: int


class Facts:
    """The table is read when a card first needs it."""

    def __init__(self, lexicon: Lexicon, properties: Sequence[Term], unlisted: Callable[[], Sequence[int]]) -> None:
        """`unlisted` gives the positions of the user's own things, of which the table says nothing."""
        self._lexicon, self._properties, self._unlisted = lexicon, properties, unlisted
        self.paraphrases = Paraphrases(self._wordings)
        self.truths = cache(self._list_truths)

    @cached_property
    def rows(self) -> list[dict[str, str]]:
        return shipped_rows("facts.csv")

    def wording(self, row: int, language: Language) -> str:
        return split_list(self.rows[row][language])[0]

    def stating(self, text: str) -> int | None:
        """The row of the fact that has this wording, or None."""
        return next((self._stated[form] for form in forms(fold(text)) if form in self._stated), None)

    @cached_property
    def _stated(self) -> dict[str, int]:
        """The row of each fact, by its wordings and by the shorter forms of its first."""
        first = {fold(self.wording(row, it)): row for row in range(len(self.rows)) for it in LANGUAGES}
        others = {
            fold(text): row for row, fact in enumerate(self.rows) for it in LANGUAGES for text in split_list(fact[it])
        }
        return {form: row for wording, row in first.items() for form in forms(wording)} | others | first

    def _wordings(self, language: Language) -> Iterator[tuple[str, FactRow | Meaning]]:
        for term in self._properties:
            yield from ((word, Meaning(term.kind, term.id)) for word in term.words[language])
        for row, fact in enumerate(self.rows):
            yield from ((wording, FactRow(row)) for wording in split_list(fact[language]))

    def _list_truths(self, row: int) -> Truths:
        truths = truths_of(self.rows[row], self._lexicon)
        if self.rows[row]["things"]:
            truths[list(self._unlisted())] = 0.5
        return truths


def truths_of(row: Mapping[str, str], lexicon: Lexicon) -> Truths:
    """Evaluates a row for every thing of the lexicon. Any of its columns may be missing."""
    truths = np.full(len(lexicon), bool(row.get("sizes")), np.float32)
    for measure, side, limit in _LIMIT.findall(row.get("sizes", "")):
        measures = np.array([getattr(thing, measure) or float(limit) for thing in lexicon.things])
        above = np.clip(0.5 + np.log(measures / float(limit)) / (2 * np.log(SPREAD)), 0, 1)
        truths *= above if side == ">" else 1 - above
    doubtful = _positions(row.get("may_be", ""), lexicon, loosely=True)
    truths[doubtful] = np.maximum(truths[doubtful], 0.5)
    truths[_positions(" ".join(f"@{name}" for name in row.get("properties", "").split()), lexicon)] = 1
    truths[_positions(row.get("things", ""), lexicon)] = 1
    truths[_positions(row.get("except", ""), lexicon)] = 0
    varying = _positions(row.get("varies", ""), lexicon)
    truths[varying] = np.minimum(truths[varying], 0.5)
    return truths


def _positions(cell: str, lexicon: Lexicon, loosely: bool = False) -> list[int]:
    """The things that a cell lists. "*" is all; "@metal" is the metal ones and, if `loosely`, those that may be."""
    words = cell.split()
    if "*" in words:
        return list(range(len(lexicon)))
    listed = [lexicon.position[word] for word in words if word[0] != "@"]
    if properties := {word[1:] for word in words if word[0] == "@"}:
        listed += [
            position
            for position, thing in enumerate(lexicon.things)
            if not properties.isdisjoint(thing.is_) or (loosely and not properties.isdisjoint(thing.may_be))
        ]
    return listed
