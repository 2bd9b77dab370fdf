"""The prepared colours and properties, and what a trait's text means."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum

from engine.cards.traits import Trait
from engine.cards.words import LANGUAGES, Language, fold
from verifier.knowledge.lexicon import singular, split_list

_OPEN_ENDED = "…"
_LETTER = re.compile(
    r"(?:(?:qui )?commence par|(?:starts|begins) with)?(?: ?(?:la |the )?lett(?:re|er))?(?: an?| un)? (\w)"
)
_LEAD_IN = re.compile(
    r"(?:something|quelque chose d[e]?|object|objet|that|qui|it|is|c est|est|feels|looks|very|tres|plutot|mainly|mostly"
    r"|made (?:of|from|out of)|faite?|en|de|in|an?|une?|colou?r|couleur) "
)
_TAIL = re.compile(r" (?:to the touch|au toucher|colou?r(?:ed)?|object|thing|shaped?)$")
_MOMENT = re.compile(
    r" ?\b(?:right now|now|at the moment|currently|today|en ce moment|maintenant|actuellement|aujourd hui)\b"
)
_NEGATION = re.compile(r"(?:not|non|pas|isn t|n est pas|does not|doesn t) (.+)|ne? (.+) pas")


class Kind(StrEnum):
    LETTER = "letter"
    COLOUR = "colour"
    PROPERTY = "property"
    UNSEEABLE = "unseeable"
    FREE = "free"


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    key: str
    """The letter, the colour's or property's id, or the folded free text."""
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Term:
    id: str
    family: str
    """colour, shape, size, material, feel, look, pattern, use or unseeable."""
    words: dict[Language, tuple[str, ...]]
    looks: str = ""
    opposite: str = ""
    includes: tuple[str, ...] = ()
    """Colours that every table counts as this one."""
    near: tuple[str, ...] = ()
    """Colours that some tables count as this one."""
    swatches: tuple[str, ...] = ()
    """Typical pixels of a colour, in hexadecimal."""

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> "Term":
        return cls(
            id=row["id"],
            family=row.get("kind", "colour"),
            words={language: split_list(row[language]) for language in LANGUAGES},
            looks=row.get("looks", ""),
            opposite=row.get("opposite", ""),
            includes=split_list(row.get("includes", "")),
            near=split_list(row.get("near", "")),
            swatches=tuple(row.get("swatches", "").split()),
        )

    @property
    def label(self) -> dict[Language, str]:
        """Completes "It is …" or "C'est …"."""
        return {language: words[0].rstrip(_OPEN_ENDED) for language, words in self.words.items()}

    @property
    def kind(self) -> Kind:
        return Kind(self.family) if self.family in (Kind.COLOUR, Kind.UNSEEABLE) else Kind.PROPERTY


class Vocabulary:
    def __init__(self, terms: Iterable[Term]) -> None:
        self._as_written: dict[str, Term] = {}
        self._folded: dict[str, Term] = {}
        self._openings: dict[str, Term] = {}
        for term in terms:
            for word in (word for words in term.words.values() for word in words):
                self._as_written.setdefault(word.rstrip(_OPEN_ENDED).lower(), term)
                self._folded.setdefault(singular(word), term)
                if word.endswith(_OPEN_ENDED):
                    self._openings[f"{fold(word)} "] = term
        self._bare = {bare: term for word, term in self._folded.items() for bare in _bare_forms(word)}

    def meaning(self, text: str) -> Meaning:
        plain = fold(text)
        if letter := Trait(text).letter or ((asked := _LETTER.fullmatch(plain)) and Trait(asked[1]).letter):
            return Meaning(Kind.LETTER, letter)
        # As written first: only the accent tells "sale" from "salé".
        term = self._as_written.get(unicodedata.normalize("NFC", text).strip().lower())
        timeless = _MOMENT.sub("", plain).strip()
        if term := term or self._term(timeless):
            return Meaning(term.kind, term.id)
        for form in _bare_forms(timeless):
            if (negation := _NEGATION.fullmatch(form)) and (term := self._term(negation[1] or negation[2])):
                return Meaning(term.kind, term.id, negated=True)
        return Meaning(Kind.FREE, plain) if timeless == plain else Meaning(Kind.UNSEEABLE, "moment")

    def likely_typo(self, text: str) -> str | None:
        """The known trait that this unknown one is a slip or two away from."""
        plain = fold(text)
        if len(plain) < 3 or self.meaning(text).kind is not Kind.FREE:
            return None
        allowed = 1 if len(plain) < 9 else 2
        candidates = [
            (slips, word)
            for word in self._as_written
            if fold(word)[0] == plain[0] and len(word) > 3 and (slips := _slips(plain, fold(word))) <= allowed
        ]
        return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None

    def _term(self, plain: str) -> Term | None:
        for form in _bare_forms(plain):
            key = singular(form)
            opening = next((term for opening, term in self._openings.items() if form.startswith(opening)), None)
            if term := self._folded.get(key) or self._bare.get(key) or opening:
                return term
        return None


def _bare_forms(plain: str) -> Iterator[str]:
    """ "is made of wood", then "made of wood", then "wood"."""
    yield plain
    plain = _TAIL.sub("", plain)
    yield plain
    while lead_in := _LEAD_IN.match(plain):
        plain = plain[lead_in.end() :]
        yield plain


def _slips(typed: str, word: str) -> int:
    """Letters added, dropped or changed; two neighbours swapped count as one."""
    if any(typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] == word for at in range(len(typed) - 1)):
        return 1
    edits = SequenceMatcher(None, typed, word).get_opcodes()
    return sum(max(end - start, stop - begin) for edit, start, end, begin, stop in edits if edit != "equal")
