"""Whether a word exists at all. Each list takes a fifth of a second to load, so it is asked last."""

import re
from collections.abc import Mapping
from functools import cache

from engine.cards.words import Language

_RARE_BELOW = 100
"""The lists count words in film subtitles. Below this are obscure words, and some that slipped in from abroad."""


def is_spelt_rightly(text: str, language: Language, everyday: bool = False) -> bool:
    """`everyday` leaves out the rare words."""
    counts, least = _counts(language), _RARE_BELOW if everyday else 1
    return all(counts.get(word, 0) >= least for word in re.findall(r"[^\W_]{2,}", text.lower()) or [text])


@cache
def _counts(language: Language) -> Mapping[str, int]:
    from spellchecker import SpellChecker

    return SpellChecker(language=language).word_frequency.dictionary
