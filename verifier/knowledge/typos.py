"""Telling a slip of the finger from a word that is merely not prepared."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from engine.cards.words import fold
from verifier.knowledge.lexicon import DATA, singular


class Speller:
    def __init__(self, traits: Iterable[str], names: Iterable[str]) -> None:
        """The words of the traits and of the names of things are taken to be spelt rightly."""
        self._traits = {word for trait in traits for word in fold(trait).split()}
        lines = (DATA / "ordinary_words.txt").read_text(encoding="utf-8").splitlines()
        texts = (*self._traits, *names, *(line for line in lines if not line.startswith("#")))
        self._ordinary = set(singular(" ".join(texts)).split())

    def mendings(self, plain: str) -> list[str]:
        """The folded text with one odd word replaced by a trait's word, the nearest first."""
        words = plain.split()
        found = [
            (slips, meant, at)
            for at, word in enumerate(words)
            if len(word) > 2 and singular(word) not in self._ordinary
            for meant in self._traits
            if meant[0] == word[0] and len(meant) > 3 and (slips := _slips(word, meant)) <= (1 if len(word) < 9 else 2)
        ]
        return [" ".join([*words[:at], meant, *words[at + 1 :]]) for _, meant, at in sorted(found)]


def _slips(typed: str, word: str) -> float:
    """Letters added, dropped or changed. Two neighbours swapped is the likeliest slip of all."""
    if abs(len(typed) - len(word)) > 2:
        return len(word)
    if any(typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] == word for at in range(len(typed) - 1)):
        return 0.5
    if any(
        long[:at] + long[at + 1 :] == short for long, short in ((typed, word), (word, typed)) for at in range(len(long))
    ):
        return 0.75
    if len(typed) == len(word) and sum(map(str.__ne__, typed, word)) == 1:
        return 1
    edits = SequenceMatcher(None, typed, word).get_opcodes()
    return sum(max(end - start, stop - begin) for edit, start, end, begin, stop in edits if edit != "equal")
