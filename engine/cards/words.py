"""Comparing words as players do, ignoring case, accents and articles."""

import re
import unicodedata
from typing import Literal

Language = Literal["fr", "en"]
LANGUAGES: tuple[Language, ...] = ("fr", "en")

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "’": "'", "‘": "'", "ʼ": "'"})
_BLANKS = "\u034f\u115f\u1160\u2800\u3164\uffa0"  # invisible, although Unicode classes them as visible characters
_JOINER = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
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


def visible(text: str) -> str:
    """The text on one line, in NFC form, without the invisible characters that come with a pasted name."""
    kept = ""
    for character in unicodedata.normalize("NFC", text):
        category = unicodedata.category(character)
        # Emoji, flags and some scripts are spelt with joiners.
        is_spelling = category == "Cf" and _JOINER.match(character) and kept[-1:] >= "\u0600"
        if is_spelling or not (category == "Cf" or character in _BLANKS):
            kept += " " if category == "Cc" else character
    return " ".join(kept.split()) if any(unicodedata.category(it)[0] in "LNPS" for it in kept) else ""
