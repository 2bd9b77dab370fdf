"""The vocabulary of prepared (listed) colours and properties, and the lookup of a trait's text in it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from engine.cards.traits import Trait
from engine.cards.words import LANGUAGES, Language, fold
from verifier.knowledge.lexicon import singular, split_list
from verifier.knowledge.phrasing import denied, forms, letter_asked, timeless
from verifier.knowledge.typos import Speller

_VISIBLE_REFINEMENTS = ("loop_handle", "stopper", "pen_cap", "keys", "tartan")
_OPEN_ENDED = "…"
_PARTICIPLE = re.compile(r"ée?s?$")
_ARTICLE = re.compile(r"(?:an?|une?) ", re.IGNORECASE)
_BETWEEN_TRAITS = re.compile(r" *[,;/&] *| (?:et|and) ", re.IGNORECASE)
_AFTER_LETTER = re.compile(r"(?<=^[B-Z]) ")  # "A" may be an article


class TermKind(StrEnum):
    LETTER = "letter"
    COLOUR = "colour"
    PROPERTY = "property"
    UNSEEABLE = "unseeable"
    FREE = "free"


@dataclass(frozen=True)
class Meaning:
    kind: TermKind
    key: str
    """The letter, the colour's or property's id, or the folded free text."""
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Term:
    id: str
    family: str
    """colour, shape, part, size, material, feel, look, pattern, use, refinement or unseeable."""
    words: dict[Language, tuple[str, ...]]
    looks: str = ""
    opposite: str = ""
    includes: tuple[str, ...] = ()
    """The colours that all players count as this one."""
    near: tuple[str, ...] = ()
    """The colours that some players count as this one."""
    swatches: tuple[str, ...] = ()
    """Typical pixels of a colour, in hexadecimal."""
    antonyms: tuple[str, ...] = ()
    """Words, in any language, for lacking the property: "opaque" for transparent."""
    within: str = ""
    """The wider property that a refinement implies: whatever is spherical is round."""
    tone: str = ""
    """Either "light" or "dark", for a colour that always has that tone."""

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> "Term":
        return cls(
            id=row["id"],
            family=row.get("kind", "refinement" if "within" in row else "colour"),
            words={language: split_list(row[language]) for language in LANGUAGES},
            looks=row.get("looks", ""),
            opposite=row.get("opposite", ""),
            includes=split_list(row.get("includes", "")),
            near=split_list(row.get("near", "")),
            swatches=tuple(row.get("swatches", "").split()),
            antonyms=tuple(word for language in LANGUAGES for word in split_list(row.get(f"not_{language}", ""))),
            within=row.get("within", ""),
            tone=row.get("tone", ""),
        )

    @property
    def label(self) -> dict[Language, str]:
        """The words that complete "It is …" or "C'est …"."""
        return {language: words[0].rstrip(_OPEN_ENDED) for language, words in self.words.items()}

    @property
    def pixel_colour(self) -> str:
        """The colour to look for in pixels. Gold and silver have no swatches, so they use their nearest colour."""
        return self.id if self.swatches else self.near[0]

    @property
    def is_visible(self) -> bool:
        """Whether the term is looked for on the object, by its row in `details/`, with the lexicon as a prior."""
        return self.family in ("part", "pattern", "look") or self.id in _VISIBLE_REFINEMENTS

    @property
    def kind(self) -> TermKind:
        return TermKind(self.family) if self.family in (TermKind.COLOUR, TermKind.UNSEEABLE) else TermKind.PROPERTY


class Vocabulary:
    def __init__(self, terms: Iterable[Term], names: Callable[[], Iterable[str]] = tuple) -> None:
        """`names` returns the names of things, which are never typos. It is called only for an unknown text."""
        self._names, terms = names, list(terms)
        self.visible = {term.id for term in terms if term.is_visible}
        self._as_written: dict[str, Meaning] = {}
        self._openings: dict[str, Meaning] = {}
        for term in terms:
            words = [(word, False) for words in term.words.values() for word in words]
            for word, negated in (*words, *((word, True) for word in term.antonyms)):
                meaning = Meaning(term.kind, term.id, negated)
                self._as_written.setdefault(word.rstrip(_OPEN_ENDED).lower(), meaning)
                if word.endswith(_OPEN_ENDED):
                    self._openings[f"{fold(word)} "] = meaning

    def meaning(self, text: str) -> Meaning:
        plain = fold(text)
        if letter := Trait(text).letter or Trait(letter_asked(plain) or "").letter:
            return Meaning(TermKind.LETTER, letter)
        # Try the text as written first, since only the accent tells "sale" from "salé".
        written = unicodedata.normalize("NFC", text).strip().lower()
        if meaning := self._as_written.get(written):
            return meaning
        always = timeless(plain)
        meaning = self._known(always, written)
        if not meaning and (rest := denied(always)) and (meaning := self._known(rest, written)):
            return Meaning(meaning.kind, meaning.key, not meaning.negated)
        return meaning or (Meaning(TermKind.FREE, plain) if always == plain else Meaning(TermKind.UNSEEABLE, "moment"))

    def lists(self, text: str) -> bool:
        """Whether this exact text is in the vocabulary."""
        return text in self._as_written

    def likely_typo(self, text: str) -> str | None:
        """The known trait that this unknown one is a slip or two away from."""
        if self.meaning(text).kind is not TermKind.FREE:
            return None
        mendings = self._speller.mendings(text)
        known = (mended for mended in mendings if self.meaning(mended).kind not in (TermKind.FREE, TermKind.LETTER))
        mended = min(known, key=lambda mended: self.meaning(mended).kind is TermKind.UNSEEABLE, default=None)
        return next((word for word in self._as_written if fold(word) == mended), mended)

    def traits_within(self, text: str) -> tuple[str, ...]:
        """The two known traits of "C, violet" or "round and red", whose writer left out the plus sign."""
        if self.meaning(text).kind is TermKind.FREE:
            for parts in (_BETWEEN_TRAITS.split(text), _AFTER_LETTER.split(text)):
                if len(parts) == 2 and all(
                    fold(part) and self.meaning(part).kind is not TermKind.FREE for part in parts
                ):
                    return tuple(parts)
        return ()

    def _known(self, plain: str, written: str) -> Meaning | None:
        candidates = list(forms(plain))
        for form in candidates:
            spelt = self._index.get(form) or self._index.get(singular(form), [])
            if entries := [(word, meaning) for word, meaning in spelt if not _is_other_form(written, word)]:
                accented = (meaning for word, meaning in entries if not word.isascii() and word in written)
                return next(accented, entries[0][1])
        begun = (meaning for form in candidates for start, meaning in self._openings.items() if form.startswith(start))
        return next(begun, None)

    @cached_property
    def _index(self) -> dict[str, list[tuple[str, Meaning]]]:
        """Each word under its folded spelling, and after those under its looser forms."""
        index: dict[str, list[tuple[str, Meaning]]] = {}
        for word, meaning in sorted(self._as_written.items(), key=lambda entry: not entry[0].isascii()):
            index.setdefault(fold(word), []).append((word, meaning))
        for word, meaning in self._as_written.items():
            if meaning.kind is TermKind.UNSEEABLE:  # "fait maison" says nothing of "maison"
                continue
            article = _ARTICLE.match(word)
            for form in (*forms(fold(word)), fold(word[article.end() :] if article else word)):
                # One word keeps its s, or "clean" would mean "cleans".
                index.setdefault(singular(form) if " " in form else form, [(word, meaning)])
        return index

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._as_written, self._names())


def _is_other_form(written: str, word: str) -> bool:
    """Whether a match without accents confuses two forms: "cassé" is not "casse", nor "qui vole" "volé"."""
    if _PARTICIPLE.search(word):
        return written == f"qui {fold(word)}"
    return bool(_PARTICIPLE.search(written)) and word.endswith("e")
