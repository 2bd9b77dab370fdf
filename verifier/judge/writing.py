"""Traits of what is written on the object, from the lines that were read on it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from engine.cards.words import fold
from engine.outcome import Outcome
from verifier.judge.cascade import Cascade, Stage
from verifier.judge.case import Case
from verifier.judge.evidence import Features
from verifier.judge.verdict import Reason
from verifier.knowledge.details import Detail, Family
from verifier.observe.instruments import Instruments
from verifier.observe.view import Contour, ObjectView
from verifier.observe.writing import Line

_READ_AS = {
    "written": r"[^\W\d_]{2,}",
    "number": r"(?<![^\W\d_])\d|\d(?![^\W\d_])",  # a 0 or a 1 inside a word is a misread letter
    "barcode": r"^(?:\d ?){6,14}$",
    "price": r"\d ?[€$£]|[€$£] ?\d",
    "date": r"\b\d\d[./-]\d\d[./-]\d\d|\b(?:19|20)\d\d\b",
    "capitals": r"[A-Z]{3,}",
}
"""The pattern that a legible line must match for each mark. For other marks, any writing is only a hint."""
_CODES = ("barcode", "qr_code")
_LEGIBLE_OR_NOT = ("written", "number")
"""The marks that can be seen to be present even when they are illegible."""
_QUOTED_LINES, _QUOTED_LENGTH = 2, 40
_NEAR_FROM = 0.7
"""A word at least this similar to the wanted one may be a misreading of it."""


@dataclass(frozen=True)
class MarkReader:
    """The evidence for a mark from OCR and from the barcode detectors."""

    mark: str
    view: ObjectView
    instruments: Instruments

    @property
    def rule(self) -> str:
        return "text" if self.mark in _LEGIBLE_OR_NOT else "code" if self.mark in (*_READ_AS, *_CODES) else "mark"

    def features(self) -> Features:
        writing = self.instruments.writing(self.view)
        found = _amount(self._lines(), _READ_AS.get(self.mark, ".")) + 2 * len(self._codes()[:1])
        return found, _amount(writing.legible), math.log1p(writing.unread)

    def outlines(self) -> tuple[Contour, ...]:
        return (*self._codes(), *(line.contour for line in self._lines()))

    def may_hold(self) -> bool:
        """A code, date or price must really be read, since both networks see one on anything with small print."""
        return self.rule != "code" or bool(self.outlines())

    def reason(self, outcome: Outcome) -> Reason | None:
        lines = self._lines() if outcome is Outcome.YES else []
        return Reason("read", {"words": _quoted(lines)}) if lines else None

    def _lines(self) -> list[Line]:
        pattern = _READ_AS.get(self.mark)
        return [it for it in self.instruments.writing(self.view).legible if pattern and re.search(pattern, it.text)]

    def _codes(self) -> tuple[Contour, ...]:
        return self.instruments.codes(self.view, square=self.mark == "qr_code") if self.mark in _CODES else ()


def given_cascade(case: Case, wanted: str, instruments: Instruments) -> Cascade:
    """A yes needs the letter, number or word to be read. A no needs what is written to be legible."""
    view = case.seen.view
    assert view

    def lines() -> list[Line]:
        return [line for line in instruments.writing(view).lines if _likeness(wanted, line.text) == 1]

    def read() -> Features:
        writing = instruments.writing(view)
        best = max((line.confidence for line in lines()), default=0)
        nearest = max((_likeness(wanted, line.text) for line in writing.lines), default=0)
        # If nothing was read, or much was left unread, the word may still be there.
        is_absent = nearest < _NEAR_FROM
        return best**4, float(is_absent), is_absent * math.log1p(writing.unread), is_absent * _amount(writing.legible)

    def captions() -> Features:
        """Adds a caption score, since the naming model can read a short word that is too blurred for OCR."""
        bearing = Detail("", Family.MARK, f'a {{}} with "{wanted}" written on it', "a {} with text written on it", "")
        is_word = len(wanted) > 1
        return (
            *read(),
            100 * float(instruments.captions(bearing, case.subject) @ case.seen.vector) if is_word else 0.0,
        )

    def explain(outcome: Outcome) -> Reason:
        legible, values = instruments.writing(view).legible, {"wanted": wanted.upper()}
        if outcome is Outcome.YES:
            return Reason("read", {"words": _quoted(lines())})
        if legible:
            return Reason(f"read_other_{outcome}", {**values, "words": _quoted(legible)})
        return Reason(f"read_nothing_{outcome}", values)

    stages = [Stage("given", read), Stage("given, captions", captions)]
    return Cascade(stages, explain, lambda: tuple(line.contour for line in lines()), lambda: bool(lines()))


def _likeness(wanted: str, text: str) -> float:
    """1 if the line contains `wanted`. OCR often loses spaces, but "tea" must not match "steam"."""
    plain = fold(text)
    if len(wanted) == 1:
        return float(wanted in plain and (wanted.isalpha() or bool(re.search(_READ_AS["number"], plain))))
    if wanted.isdigit():
        return float(wanted in re.findall(r"\d+", plain))
    joined, packed = wanted.replace(" ", ""), plain.replace(" ", "")
    if f" {wanted} " in f" {plain} " or joined == packed or (len(joined) > 4 and joined in packed):
        return 1.0
    pieces = [*plain.split(), *(packed[at : at + len(joined)] for at in range(len(packed)))]
    return min(0.99, max((SequenceMatcher(None, joined, piece).ratio() for piece in pieces), default=0))


def _amount(lines: Sequence[Line], pattern: str = r"\w") -> float:
    """log(1 + the number of matching characters that were read clearly), with the count capped at a dozen."""
    counts = (len("".join(re.findall(pattern, line.text))) * line.confidence**12 for line in lines)
    return math.log1p(min(12, sum(counts)))


def _quoted(lines: Sequence[Line]) -> str:
    clearest = sorted(lines, key=lambda line: line.confidence < 0.95)[:_QUOTED_LINES]
    texts = (line.text for line in clearest)
    return ", ".join(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}…" for text in texts)
