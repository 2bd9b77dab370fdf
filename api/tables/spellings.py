"""The many ways to write a column's name, a tier or a verdict."""

import re
from functools import cache

from api.translations import catalogue
from engine.cards.words import LANGUAGES, fold, visible


@cache
def spellings_of(key: str) -> tuple[str, ...]:
    """The words that mean `key` in either language, from the translations."""
    lists = (catalogue(language).get(f"table.{key}", "") for language in LANGUAGES)
    return tuple(word_key(word) for words in lists for word in words.split("|") if word)


def word_key(text: str) -> str:
    """A word without its case, accents or bracketed remark; a sign such as "?" stays as it is."""
    text = visible(text)
    return fold(re.sub(r"\([^()]*\)", " ", text)).replace(" ", "") or text.strip().rstrip("\ufe0f")
