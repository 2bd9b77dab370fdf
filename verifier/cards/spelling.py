"""Scores the OCR output of a line against the words that cards are known to carry."""

import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from engine.cards.words import LANGUAGES, Language, fold
from models.ocr import OTHER, Transcript
from verifier.knowledge.dictionary import is_spelt_rightly
from verifier.knowledge.knowledge import Knowledge

MAX_DOUBT = 5.0
"""How much less likely than the best spelling a known word may be, in nats."""
BLUR = 0.65  # below this mean character probability, a line is too blurred to match to any word
MAX_POINTS_DOUBT = 7.0
LETTER_SHARE = 0.65  # a lone letter's minimum probability; below it, `benchmarks.card_text` shows wrong letters

_SYMBOLS = " " + string.ascii_lowercase + string.digits + OTHER  # the space stands for all that separates letters
_LOOK_ALIKES = {"0": "o", "1": "il", "l": "i", "i": "l1", "5": "s", "8": "b", "2": "z", "6": "g"}
_LOOK_ALIKE_ODDS = 0.3
_LONE_LOOK_ALIKES = {"0": "O", "1": "I", "l": "I", "|": "I", "5": "S", "8": "B", "2": "Z", "6": "G", "×": "X"}
_POINT_WORDS = ("point", "points")
_POINTS = {f"{points}{word}": points for points in (1, 2, 3) for word in (*_POINT_WORDS, "pt", "pts")}


@dataclass(frozen=True, eq=False)
class LineReading:
    transcript: Transcript

    @cached_property
    def _steps(self) -> NDArray[np.intp]:
        """The steps at which a new character is read."""
        best = self.transcript.odds.argmax(axis=1)
        return np.flatnonzero((best != 0) & (best != np.append(0, best[:-1])))

    @cached_property
    def text(self) -> str:
        columns = self.transcript.odds[self._steps].argmax(axis=1)
        return " ".join("".join(self.transcript.characters[column] for column in columns).split())

    @cached_property
    def key(self) -> str:
        return key(self.text)

    @cached_property
    def confidence(self) -> float:
        """The mean probability of the line's characters."""
        if not self.key or OTHER in self.text:
            return 0.0
        return float(self._symbols[self._steps].max(axis=1).mean())

    @property
    def weakest(self) -> float:
        """The probability of the line's least certain character."""
        return float(self._symbols[self._steps].max(axis=1).min(initial=1))

    @cached_property
    def letter(self) -> str | None:
        """The capital, if this is one lone letter. Alone, a 0 is an O and a 1 is an I."""
        if len(self.key) > 1 or not self.text:
            return None
        odds = self.transcript.odds[:, 1:].sum(axis=0) @ _capitals(self.transcript.characters)[1:]
        clear = odds[:26].max() > LETTER_SHARE * max(odds.sum(), 0.85)
        return string.ascii_uppercase[odds[:26].argmax()] if clear else None

    @property
    def figure(self) -> int | None:
        """1, 2 or 3, if the line is that digit alone."""
        return int(self.key) if self.key in ("1", "2", "3") and self.confidence > BLUR else None

    @cached_property
    def points(self) -> int | None:
        """1, 2 or 3, if this says "3 POINTS" or the like."""
        if len(self.key) < 3 or not (self.key[0].isdigit() or self.key[0] in "il"):
            return None
        doubts = self.doubts(list(_POINTS))
        word = list(_POINTS)[int(doubts.argmin())]
        limit = MAX_POINTS_DOUBT if len(word) > 4 else MAX_DOUBT / 2
        if re.match(r"\d\d|[04-9]", self.key):
            return None
        if doubts.min() < limit:
            return _POINTS[word]
        is_scrawl = self.key[0].isdigit() and get_close_matches(self.key[1:], _POINT_WORDS, 1, 0.65)
        return int(self.key[0]) if is_scrawl and not is_in_dictionary(self.text[1:]) else None

    def doubts(self, keys: Sequence[str]) -> NDArray[np.float64]:
        """How much less likely each of these is than the best spelling, in nats."""
        odds = self._symbols.copy()
        for seen, printed in _LOOK_ALIKES.items():
            for symbol in printed:
                odds[:, _SYMBOLS.index(symbol)] += _LOOK_ALIKE_ODDS * self._symbols[:, _SYMBOLS.index(seen)]
        best = np.log(self._symbols.max(axis=1)).sum()
        return np.array([best - _log_likelihood(odds, candidate) for candidate in keys])

    def split(self) -> list["LineReading"]:
        """The parts on either side of a plus sign."""
        odds, characters = self.transcript.odds, self.transcript.characters
        cuts = np.flatnonzero(odds.argmax(axis=1) == characters.index("+"))
        parts = [odds[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(odds)], strict=True)]
        return [part for part in (LineReading(Transcript(part, characters)) for part in parts) if part.key]

    @classmethod
    def joined(cls, lines: Sequence["LineReading"]) -> "LineReading":
        characters = lines[0].transcript.characters
        space = np.eye(1, len(characters), characters.index(" "), np.float32)
        return cls(Transcript(np.concatenate([o for line in lines for o in (line.transcript.odds, space)]), characters))

    @cached_property
    def _symbols(self) -> NDArray[np.float64]:
        return np.asarray(self.transcript.odds @ _folding(self.transcript.characters), np.float64)


class KnownTraits:
    """The colours and properties in both languages, and the traits of the loaded deck."""

    def __init__(self, knowledge: Knowledge, language: Language, others: Iterable[str] = ()) -> None:
        terms = (*knowledge.colours.values(), *knowledge.properties.values())
        languages = sorted(LANGUAGES, key=lambda other: other != language)
        words = [word.rstrip("…") for other in languages for term in terms for word in term.words[other]]
        materials = (term.label[other] for term in terms if term.family == "material" for other in languages)
        words += [*(material.split()[-1] for material in materials), *others]
        self._by_key = {key(word): word for word in reversed(words) if len(key(word)) > 1}
        cuts = [(word, space.start()) for word in words for space in re.finditer(" ", word)]
        self._parts = {key(part) for word, cut in cuts for part in (word[:cut], word[cut:])}

    def __contains__(self, spelled: object) -> bool:
        return spelled in self._by_key

    def match(self, spelling: LineReading) -> str | None:
        """The known trait that the line says, give or take a slip."""
        if spelling.key in self._by_key:
            return self._by_key[spelling.key]
        plain = spelling.key.replace("0", "o").replace("1", "i")
        near = get_close_matches(plain, self._by_key, 6, 0.55) if len(plain) > 2 and spelling.confidence > BLUR else []
        if not near:
            return None
        doubts = spelling.doubts(near)
        limit = MAX_DOUBT + max(0, len(plain) - 7)  # long words are seldom one letter apart
        if doubts.min() < limit:
            return self._by_key[near[int(doubts.argmin())]]
        # The OCR confidently reads a handwritten U as a V, so one wrong letter is allowed if the result is no word.
        slips = [it for it in near if len(it) == len(plain) > 3 and sum(map(str.__ne__, it, plain)) == 1]
        return self._by_key[slips[0]] if len(slips) == 1 and not is_in_dictionary(spelling.text) else None

    def is_unfinished(self, text: str) -> bool:
        """Whether these words only open or end a known trait, as "made of" and "a liquid" do."""
        return key(text) in self._parts and key(text) not in self._by_key


def key(text: str) -> str:
    """The text folded for comparison, without spaces, since the OCR drops and invents them."""
    return fold(text).replace(" ", "")


def is_in_dictionary(text: str) -> bool:
    return any(is_spelt_rightly(text, language) for language in LANGUAGES)


@cache
def _folding(characters: tuple[str, ...]) -> NDArray[np.float64]:
    """A matrix that sums the probabilities of É, é, E and e, and so on."""
    symbols = (OTHER if character == OTHER else key(character)[:1] or " " for character in characters)
    return np.eye(len(_SYMBOLS))[[_SYMBOLS.find(symbol) for symbol in symbols]]


@cache
def _capitals(characters: tuple[str, ...]) -> NDArray[np.float64]:
    """A matrix from characters to the 26 capitals, plus a column for all other signs. Spaces are ignored."""
    capitals = (_LONE_LOOK_ALIKES.get(character) or key(character).upper() or "?" for character in characters)
    table = np.eye(27)[[string.ascii_uppercase.find(capital) if len(capital) == 1 else -1 for capital in capitals]]
    table[characters.index(" ")] = 0
    table[[key(character) == "a" and character.islower() for character in characters]] = np.eye(27)[-1]  # may be a Q
    table[-1] *= 0.3  # thousands of characters share this column, and some look just like a capital
    return table


def _log_likelihood(odds: NDArray[np.float64], text: str) -> float:
    """The CTC forward algorithm: the log-probability of the text, summed over all its alignments."""
    states = np.zeros(2 * len(text) + 1, int)
    states[1::2] = [_SYMBOLS.find(symbol) for symbol in text]
    may_skip = (states[2:] != states[:-2]).astype(float)
    reached = np.zeros(len(states))
    reached[0] = 1
    for step in odds[:, states]:
        before = reached.copy()
        reached[1:] += before[:-1]
        reached[2:] += before[:-2] * may_skip
        reached *= step
    return float(np.log(reached[-2:].sum() + 1e-300))
