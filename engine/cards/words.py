"""Comparing words as a table does: whatever their case, accents or article."""

import re
import unicodedata
from typing import Literal

Language = Literal["fr", "en"]
LANGUAGES: tuple[Language, ...] = ("fr", "en")

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "’": "'", "‘": "'", "ʼ": "'"})
_APOSTROPHE = "['’‘ʼ´`]"
_ARTICLES: dict[Language, re.Pattern[str]] = {
    "fr": re.compile(
        rf"(?:c{_APOSTROPHE}est |ce sont )?"
        rf"(?:(?:de la|une?|les?|la|des|du|[mts](?:on|a|es)|[nv]otre|ce|cet|cette|ces) |(?:de )?l(?:{_APOSTROPHE} ?| ))"
        r"(?=\w)",
        re.IGNORECASE,
    ),
    "en": re.compile(
        rf"(?:it{_APOSTROPHE}s |it is |this is )?(?:an?|the|some|my|y?our|his|her|this) (?=\w)", re.IGNORECASE
    ),
}


def fold(text: str) -> str:
    """Lower-case words, without accents, ligatures or punctuation: "L'Œuf-Dur !" gives "l oeuf dur"."""
    plain = text.lower()
    if not plain.isascii():
        decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_LIGATURES)
        plain = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(re.findall(r"[^\W_]+", plain))


def without_article(name: str, language: Language) -> str:
    """The bare name, from what a player may type: "C'est une tasse !" gives "tasse"."""
    name = " ".join(unicodedata.normalize("NFC", name).split()).strip(' "«»“”.!?')
    article = _ARTICLES[language].match(name)
    return name[article.end() :] if article else name


def initial(name: str, language: Language) -> str:
    """R4: the capital that a name starts with. The article is ignored, É counts as E and Œ as O."""
    return fold(without_article(name, language))[:1].upper()
