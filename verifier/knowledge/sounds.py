"""How a written word sounds, closely enough to hear "couto" as "couteau", to count syllables and to find rhymes.

Soundex and its kin drop the vowels that all three need, and the pronouncing dictionaries are large or copyleft. So
these are the ordinary rules of reading, applied in order. A capital is a sound that later rules must leave alone.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from engine.cards.words import Language, fold

_Sound = str | Callable[[re.Match[str]], str]

_FRENCH: tuple[tuple[str, _Sound], ...] = (
    # E is é or è, Q is eu, U is ou; A, I and O are the nasal vowels; X is ch, N is gn, and Y ends "ail".
    ("œu?", "eu"),
    ("ç", "S"),
    ("[éèêë]", "E"),
    ("ï", "J"),
    (r"\b([cdlmst])es\b", r"\1E"),
    (r"\b(\w*vi|our|\w*bu|o|cactu|tenni|maJ|iri|atla|cassi|couscou|chip|hummu|houmou)s\b", r"\1S"),
    (r"\b(yaour|shor|ki|spo|baske|swea|toas|gadge|magne|foo|gran?i|hui)t(?=s?\b)", r"\1T"),
    (r"\b(sli|cli|ketchu|cra|zi|po|cha|chi)p(?=s?\b)", r"\1P"),
    (r"\b(f|m|v|hiv|am|sup|las|cuill|post|revolv)er(?=s?\b)", r"\1Er"),
    (r"\b(cutt|blend|toast|scoot|\w*burg|box|roll|stick|sneak|shak|crack|fly|mix)er(?=s?\b)", r"\1Qr"),
    (r"\b(cl)ef(?=s?\b)", r"\1E"),
    (r"\b(out|fus|pers|sourc|gent)il(?=s?\b)", r"\1i"),
    (r"\b(\w*nd|kleen|sil|lat)ex\b", r"\1EkS"),
    ("oign", "ogn"),
    ("poE", "poi"),
    ("ph", "f"),
    ("ch(?=[lr])", "k"),
    ("s?ch|sh", "X"),
    (r"(?<=[nr])c(?=s?\b)|(?<=n)gt?(?=s?\b)(?<!ing)|gt(?=s?\b)|(?<=om)b\b", ""),
    ("s?c(?=[eEiyJ])", "S"),
    ("c?qu?|ck?", "k"),
    ("gu(?=[eEiy])", "G"),
    ("ge(?=[ao])|g(?=[eEiy])", "j"),
    ("gn", "N"),
    ("(?<!s)tion", "Sion"),
    ("(?<=[aeEiouyJ])s(?=[aeEiouyJ])", "z"),
    ("h", ""),
    (r"(?<=\w\w)[sx]\b", ""),
    (r"(?<=\w)e[rztd]\b", "E"),
    (r"(?<=\w\w)[tdpz]\b", ""),
    (r"\b([mv]i)lle\b", r"\1le"),
    (r"(?:eu|ue)il(?:l|\b)", "QY"),
    (r"eil(?:l|\b)", "EY"),
    (r"(a|ou)il(?:l|\b)", r"\1Y"),
    ("ill", "iY"),
    ("oy(?=[aeEiou])", "oiY"),
    ("ay(?=[aeEiou])", "aiY"),
    (r"(?<!f)um\b", "oM"),
    (r"(?<=[iEY])en\b", "I"),
    ("oin(?![aeEiouyn])", "wI"),
    ("(?:[ae]?i|y|(?<![aeo])u)[nm](?![aeEiouyQnm])", "I"),
    ("[ae][nm](?![aeEiouyQnm])", "A"),
    ("o[nm](?![aeEiouyQnm])", "O"),
    ("e?au", "o"),
    ("ou|oo", "U"),
    ("oi", "wa"),
    ("[ae][iy]", "E"),
    ("eu", "Q"),
    (r"e(?=x|[bdfgklmnprstST](?:\b|[bdfgkmnpstST])|ll|r[lr])", "E"),
    ("x", "ks"),
    ("[yJ]", "i"),
    ("[SGTPM]", lambda letter: letter[0].lower()),
    (r"(\w)\1", r"\1"),
)
_ENGLISH: tuple[tuple[str, _Sound], ...] = (
    # A, E, I, O and U say their names, W ends "cow", Y ends "boy", R is "er", and Q is a vowel with several readings.
    # X is sh, C is ch and T is th.
    (r"(?:(?<=[sxz])|(?<=[cs]h))es\b", "Rs"),
    (r"(?<=[cg])es\b", "eRs"),
    (r"(?<=\w[^aeiou\W])es\b", "e+"),  # + holds the plural's place, so that the silent-e rules apply
    (r"\bk(?=n)|\bw(?=r)|(?<=m)b\b|(?<=w)h", ""),
    ("ph", "f"),
    ("t?ch", "C"),
    ("sh|ti(?=on)", "X"),
    ("th", "T"),
    ("eigh", "A"),
    ("igh", "I"),
    ("[ao]ugh", "Q"),
    ("s?c(?=[eiy])", "s"),
    ("ck?", "k"),
    ("qu?", "kw"),
    ("gu(?=[eiy])", "g"),
    (r"d?g(?=e\b)", "j"),
    ("x", "ks"),
    (r"(?<=[^aeiouAEIOU\W])le\b", "Rl"),
    (r"ow\b|ow(?=[ln])|ea(?=[dr])|oo(?=[dkt])|ou(?=[prl])|oe\b|o(?=ve\b)", "Q"),
    (r"\b(\w)ie\b", r"\1I"),
    ("a[iy]", "A"),
    (r"e[ea]|ie|ey\b", "E"),
    ("oa", "O"),
    (r"oo|ew|ue\b|ui(?=[ts])", "U"),
    ("o[uw]", "W"),
    ("o[iy]", "Y"),
    (r"a[uw]|a(?=ll\b|lk)", "o"),
    (r"([aeiou])(?=[^aeiouy\W](?:er?\b|Rl))", lambda vowel: vowel[1].upper()),
    (r"\b([^aeiouAEIOUWYQ\W]+)y\b", r"\1I"),
    (r"\b([^aeiouAEIOUWYQ\W]+)e\b", r"\1E"),
    (r"[yi]\b", "E"),
    (r"o\b", "O"),
    (r"(?<=[^aeiouAEIOUWYQ\W])y", "i"),
    (r"(?<=\w\w)e\b|e(?=Rs)", ""),
    (r"(?<=\w{3})[ao]r(?=s?\b)|[eiu]r(?![aeiouEr])", "R"),
    (r"z|\+", "s"),
    (r"(\w)\1", r"\1"),
)
_VOWELS: dict[Language, str] = {"fr": "aeiouEQUAIO", "en": "aeiouAEIOUWYQR"}
_MUTE_E = re.compile(r"(?<=\w\w)e\b")


def sounds(text: str, language: Language) -> str:
    """A phonetic spelling, one character per sound. Spaces and line breaks are kept, so lists can be batched."""
    heard = _read(text, language)
    return _MUTE_E.sub("", heard) if language == "fr" else heard


def sound_key(text: str, language: Language) -> str:
    """A phonetic key that two spellings of a word share, even if a child leaves out accents and spaces."""
    heard = sounds(text, language).replace(" ", "")
    if language == "en":
        return re.sub(r"(?<=\w\w)s$", "", heard, flags=re.MULTILINE)
    return re.sub(r"(\w)\1", r"\1", heard.replace("e", "E").replace("Y", "i").replace("N", "ni").replace("w", "U"))


def sound_of(letters: str) -> str:
    """The French sound that a teacher writes as [ch] or [on]."""
    if letters[-1] in "bcdfgjklpqrstvxzhç" or letters in ("m", "n", "gn"):
        return sounds(f"{letters}a", "fr")[:-1]  # add a vowel, as a final consonant would be silent
    return sounds(letters, "fr")


@lru_cache(8192)
def syllables(text: str, language: Language) -> tuple[int, range]:
    """The spoken syllable count, and the range of defensible counts: French schools also count ba-na-ne."""
    vowels = _VOWELS[language]
    if language == "fr":
        heard = re.sub(f"u(?=i)|(?<![bdfgkptv][lr])[iuU](?=[{vowels}])(?!e\\b)", "w", _read(text, "fr"))
        written = sum(sound in vowels for sound in heard)
        spoken = written - len(_MUTE_E.findall(heard))
        return spoken, range(max(1, spoken - _MUTE_E.sub("", heard).count("e")), written + 1)
    heard = sounds(text, "en")
    count = len(re.findall(f"[{vowels}]", heard))
    # The e of "notebook" is silent and that of "camera" is not; "radio" has two vowels in a row, and "onion" one.
    doubts = len(re.findall(r"[aeiou][^aeiou\W]e\w|i[aou]|[aeo]ire?\b", fold(text)))
    silent = len(re.findall(r"[aiou][^aeiou\W]e[^aeiounrlt\W][aeioulr]|nion|[sct]h?ion", fold(text)))
    return count - silent, range(max(1, count - max(doubts, silent)), count + 1)


def rhyme(one: str, other: str, language: Language) -> bool | None:
    """Whether two words rhyme, or None if their spelling does not tell."""
    first, second = (_rime(sounds(text, language).rpartition(" ")[2], language) for text in (one, other))
    if language == "en" and "Q" in first + second:
        consonants = {re.sub(f"[{_VOWELS['en']}]", "", rime.replace("R", "r")) for rime in (first, second)}
        return (fold(one)[-3:] == fold(other)[-3:] or None) if len(consonants) == 1 else False
    return first == second


def _rime(heard: str, language: Language) -> str:
    """The sounds from the last vowel on. In English a weak ending, as in "hammer", takes the vowel before too."""
    vowels = _VOWELS[language]
    weak = re.search(f"[{vowels}][^{vowels}]+(?:Rl?|[aE]|[eio][nt]|ing)$", heard) if language == "en" else None
    found = weak or re.search(f"[{vowels}][^{vowels}]*$", heard)
    return found[0] if found else heard


def _read(text: str, language: Language) -> str:
    kept = "éèêëïçœ" if language == "fr" else ""
    heard = re.sub(r"[^\w\n]+", " ", unicodedata.normalize("NFC", text).lower())
    heard = re.sub(r"[^\x00-\x7f]", lambda letter: letter[0] if letter[0] in kept else fold(letter[0]), heard)
    for pattern, sound in _rules(language):
        heard = pattern.sub(sound, heard)
    return heard.strip(" ")


@cache
def _rules(language: Language) -> list[tuple[re.Pattern[str], _Sound]]:
    return [(re.compile(pattern), sound) for pattern, sound in (_FRENCH if language == "fr" else _ENGLISH)]
