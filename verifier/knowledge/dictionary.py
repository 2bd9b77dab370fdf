"""Checks whether a word exists. Each word list takes a fifth of a second to load, so callers check here last."""

import re
from collections.abc import Mapping
from functools import cache

from engine.cards.words import Language

_RARE_BELOW = 100
"""The word count in film subtitles below which a word is obscure, or has slipped in from another language."""


def is_spelt_rightly(text: str, language: Language, everyday: bool = False) -> bool:
    """`everyday` leaves out the rare words."""
    counts, least = _counts(language), _RARE_BELOW if everyday else 1
    return all(counts.get(word, 0) >= least for word in re.findall(r"[^\W_]{2,}", text.lower()) or [text])


@cache
def _counts(language: Language) -> Mapping[str, int]:
    from spellchecker import SpellChecker

    return SpellChecker(language=language).word_frequency.dictionary
