"""Matches a paraphrase to a fact. Every content word must be accounted for, or there is no match."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from engine.cards.words import Language, fold

Meant = TypeVar("Meant")

_EMPTY = {
    "fr": """
        un une des du de d le la les l son sa ses ton ta tes votre vos mon ma mes ce c ca cet cette il elle on tu je j
        vous nous te se s y en lui qui que qu dont ou a au aux dans pour sur par avec si quand lorsqu est etre sont
        soit peut peux peuvent pourrait pourrais pouvoir sert servent servant servir utilise utilisee utiliser utile
        fait faite faire fais objet chose quelque truc trouve trouver va aller met mettre mets tres bien facilement
        souvent generalement habituellement
    """,
    "en": """
        a an the your my our its his her some it them this that which you we one i to of for in into at on from by
        with if when is are be s can could would might will d use used uses using useful handy good make makes made
        something thing object item find found go goes put belongs very really easily often usually normally
    """,
}
_EMPTY_WORDS = {language: frozenset(words.split()) for language, words in _EMPTY.items()}
_ROLES = {
    "place": r"\b(?:(?:a|dans|pour|sur) (?:la|l|le|les|une?|son|sa|ton|ta)|aux?|(?:in|at|for|on) (?:the|an?|your)) ",
    "purpose": r"\b(?:(?:sert|servent|servant|utile) a|pour|for|used to|made to) ",
    "undergone": r"\b(?:on|se|s|etre|tu|vous|you|be|is|est)\b|^a ",
}
"""Patterns that separate the senses of a lone word: "cuts", "for cutting" and "can be cut" are three facts."""


class _Key(NamedTuple):
    stems: frozenset[str]
    role: str | None


class NearMiss(NamedTuple):
    known: str
    """The known wording that the card's text contains, among other words."""
    unexplained: str


class Paraphrases(Generic[Meant]):
    def __init__(self, wordings: Callable[[Language], Iterable[tuple[str, Meant]]]) -> None:
        self._wordings, self._index = wordings, cache(self._build)

    def meant_by(self, text: str, language: Language) -> Meant | None:
        """The fact that the text paraphrases. None if no fact matches, or if several do."""
        found = self._index(language).get(_key(text, language), {})
        return next(iter(found)) if len(found) == 1 else None

    def near_miss(self, text: str, language: Language) -> NearMiss | None:
        """The longest known wording within the text, and the leftover words, to explain why it did not match."""
        stems, index, words = _stems(text, language), self._index(language), re.findall(r"[^\W_]+", text)
        within = {key.stems: wordings for key, wordings in index.items() if key.stems < stems}

        def explained(known: frozenset[str]) -> list[bool]:
            return [_stems(word, language) <= known for word in words]

        if not (best := max(within, key=lambda known: (len(known), explained(known)), default=None)):
            return None
        rest = (word for word, is_explained in zip(words, explained(best), strict=True) if not is_explained)
        return NearMiss(min(within[best].values(), key=len), ", ".join(rest))

    def _build(self, language: Language) -> dict[_Key, dict[Meant, str]]:
        index: dict[_Key, dict[Meant, str]] = {}
        for wording, meant in self._wordings(language):
            if (key := _key(wording, language)).stems:
                index.setdefault(key, {}).setdefault(meant, wording)
        return index


def _key(text: str, language: Language) -> _Key:
    if len(stems := _stems(text, language)) != 1:
        return _Key(stems, None)
    return _Key(stems, next((role for role, words in _ROLES.items() if re.search(words, fold(text))), None))


def _stems(text: str, language: Language) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return frozenset(_stem(word, language) for word in words if fold(word) not in _EMPTY_WORDS[language])


@cache
def _stem(word: str, language: Language) -> str:
    """Accents are removed before stemming, since a card may lack them."""
    import snowballstemmer

    # A stemmer keeps its state between calls, so threads cannot share one.
    return str(snowballstemmer.stemmer({"fr": "french", "en": "english"}[language]).stemWord(fold(word)))
