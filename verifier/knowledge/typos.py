"""Tells a typing or phonetic mistake from a real word that is merely not in the vocabulary."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from engine.cards.words import LANGUAGES, Language, fold
from verifier.knowledge.dictionary import is_spelt_rightly
from verifier.knowledge.lexicon import DATA, singular
from verifier.knowledge.sounds import sound_key

_WORD = re.compile(r"[^\W_]+")


class Speller:
    def __init__(self, traits: Iterable[str], names: Iterable[str]) -> None:
        """The words of the traits and of the names of things are taken to be spelt rightly."""
        self._written = sorted({word for trait in traits for word in _WORD.findall(trait)})
        self._traits = set(map(fold, self._written))
        lines = (DATA / "ordinary_words.txt").read_text(encoding="utf-8").splitlines()
        texts = (*self._traits, *names, *(line for line in lines if not line.startswith("#")))
        self._ordinary = set(singular(" ".join(texts)).split())

    def mendings(self, text: str) -> list[str]:
        """Candidate corrections, nearest first: the folded text with one unknown word replaced by a trait's word."""
        written = _WORD.findall(text.lower())
        words = list(map(fold, written))
        found = [
            (slips, meant, at)
            for at, word in enumerate(written)
            if len(word) > 2 and singular(word) not in self._ordinary
            for slips, meant in self._near(word)
        ]
        return [" ".join([*words[:at], meant, *words[at + 1 :]]) for _, meant, at in sorted(found)]

    def _near(self, written: str) -> Iterator[tuple[float, str]]:
        word = fold(written)
        for meant in self._traits:
            if (
                meant[0] == word[:1]
                and len(meant) > 3
                and (slips := _slips(word, meant)) <= (1 if len(word) < 9 else 2)
            ):
                yield slips, meant
        alike = [
            meant for language in LANGUAGES for meant in self._sounds[language].get(sound_key(written, language), ())
        ]
        if alike and not any(is_spelt_rightly(written, language, everyday=True) for language in LANGUAGES):
            yield from ((0.9, meant) for meant in alike)

    @cached_property
    def _sounds(self) -> dict[Language, dict[str, list[str]]]:
        index: dict[Language, dict[str, list[str]]] = {language: {} for language in LANGUAGES}
        for language in LANGUAGES:
            for key, word in zip(sound_key("\n".join(self._written), language).split("\n"), self._written, strict=True):
                index[language].setdefault(key, []).append(fold(word))
        return index


def _slips(typed: str, word: str) -> float:
    """The edit distance, with a discount for the likeliest slips: two letters swapped, then one dropped or added."""
    from jellyfish import damerau_levenshtein_distance

    slips: int = damerau_levenshtein_distance(typed, word)
    return slips if slips != 1 else 0.5 if sorted(typed) == sorted(word) else 0.75 if len(typed) != len(word) else 1
