"""Traits of the word itself: its letters, syllables, rhyme and gender."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from engine.cards.words import Language, fold
from verifier.knowledge.numbers import AT_LEAST, AT_MOST, LESS, MORE, NUMBER, value_of, with_numbers
from verifier.knowledge.sizes import Answer
from verifier.knowledge.sounds import rhyme, sound_of, sounds, syllables

_ANY_NUMBER = 1000
_CLASSES = {"vowel": "[aeiouy]", "consonant": "[b-df-hj-np-tv-xz]"}


class Aspect(StrEnum):
    START = "start"
    END = "end"
    CONTENT = "content"
    PLACE = "place"
    SAME_ENDS = "same_ends"
    LETTERS = "letters"
    SYLLABLES = "syllables"
    WORDS = "words"
    DOUBLE = "double"
    ACCENT = "accent"
    RHYME = "rhyme"
    GENDER = "gender"


@dataclass(frozen=True)
class Spelling:
    aspect: Aspect
    wanted: str = ""
    """Letters, "a-m", "vowel", "consonant", the word to rhyme with, "feminine" or "masculine"."""
    by_ear: bool = False
    """True if `wanted` spells a sound rather than letters."""
    counts: range = range(1, _ANY_NUMBER)
    place: int = 0
    """How many letters come before the wanted one."""

    @property
    def is_class(self) -> bool:
        return self.wanted in _CLASSES or "-" in self.wanted

    def holds_of(self, name: str, language: Language, gender: Callable[[str], str | None]) -> Answer:
        if self.aspect is Aspect.GENDER:
            found = gender(name) if language == "fr" else None
            return found == self.wanted if found else None
        if self.aspect is Aspect.RHYME:
            return rhyme(name, self.wanted, language)
        if self.aspect is Aspect.SYLLABLES:
            spoken, defensible = syllables(name, language)
            return spoken in self.counts or (None if any(count in self.counts for count in defensible) else False)
        if self.by_ear and language != "fr":
            return None  # English spelling does not determine the sound
        return self.count_in(name, language) in self.counts

    def count_in(self, name: str, language: Language) -> int:
        letters = fold(name).replace(" ", "")
        match self.aspect:
            case Aspect.LETTERS:
                return len(letters)
            case Aspect.SYLLABLES:
                return syllables(name, language)[0]
            case Aspect.WORDS:
                return len(fold(name).split())
            case Aspect.DOUBLE:
                return len(re.findall(rf"({_CLASSES.get(self.wanted, self.wanted or '[a-z]')})\1", fold(name)))
            case Aspect.SAME_ENDS:
                return int(letters[:1] == letters[-1:])
            case Aspect.ACCENT:
                return sum(mark in "\u0300\u0301\u0302" for mark in unicodedata.normalize("NFD", name))
        pattern = re.escape(sound_of(self.wanted) if self.by_ear else self.wanted)
        if self.is_class:
            pattern = _CLASSES.get(self.wanted, f"[{self.wanted}]")
        anchors = {Aspect.START: "^{}", Aspect.END: "{}$", Aspect.PLACE: "^" + "." * self.place + "{}"}
        anchored = anchors.get(self.aspect, "{}").format(pattern)
        if language == "en" and self.wanted in _CLASSES:
            letters = re.sub("^y", "j", letters)  # the y of "yo-yo" is a consonant
        return len(re.findall(anchored, sounds(name, language) if self.by_ear else letters))


_SUBJECT = re.compile(
    r"(?:(?:dont|whose|avec|with|has|a|an|son|le|un|its|the) )*(?:nom|mot|name|word)(?: (?:qui|that|which|is|est))? "
)
_IN_THE_NAME = re.compile(
    r" (?:dans (?:son|le) (?:nom|mot)|dedans|in (?:it|(?:its|the) (?:name|word))|word|name|long)$"
)
_HAS = (
    r"(?:il y a|contient|contenant|comporte|possede|avec|a|s ecrit (?:avec|en)"
    r"|contain(?:s|ing)?|has|have|with|spel(?:t|led) with)"
)
_PLACES = {
    Aspect.START: r"(?:commen[cs](?:e|ant)|debute) (?:par|avec)|(?:start|begin)(?:s|ing|ning)? (?:with|in)"
    r"|(?:premiere lettre|first letter|initiale?)(?: est| is)?",
    Aspect.END: r"(?:se )?(?:fini[ts]?|finissant|termin(?:e|ant)) (?:par|en|avec)"
    r"|(?:end(?:s|ing)?|finish(?:es)?) (?:with|in)"
    r"|(?:derniere lettre|last letter)(?: est| is)?",
    Aspect.CONTENT: rf"{_HAS}|(?:ou )?(?:l )?on (?:y )?entend|you (?:can )?hear",
}
_CLASS = r"(?P<vowel>voyelles?|vowels?)|(?P<consonant>consonnes?|consonants?)"
_PIECE = re.compile(
    rf"(?:(?:une?|an?|de) )?(?:{_CLASS})|(?:le son|the sound) (?P<sound>[a-z]{{1,4}})"
    r"|(?:(?:la|les|the|de) )?(?:lettres?|letters?|syllabe|syllable) (?P<letters>[a-z]{1,6})"
    r"|(?:une?|an?|the|de?) (?P<letter>[a-z]|ch|ou|on|sh|th|ph)|(?P<bare>[a-z]{1,4})"
)
_COUNTED = re.compile(
    rf"(?:(?:{_HAS}|de|d|en|of|fait|compte|an?) )*"
    rf"(?:(?P<before>{MORE}|{LESS}|{AT_LEAST}|{AT_MOST}|exactement|exactly) )?"
    rf"(?:(?:entre|between) )?(?P<number>{NUMBER})(?: (?:ou|or|a|to|et|and) (?P<other>{NUMBER}))?"
    r"(?: seule?)?(?: (?P<middle>or more|or fewer))?"
    rf" (?:(?P<letters>lettres?|letters?)|(?P<syllables>syllabes?|syllables?)|(?P<words>mots?|words?)|{_CLASS}"
    rf"|(?:fois )?(?:la lettre )?(?P<letter>[a-z])(?: s)?)(?: (?P<after>{AT_LEAST}|{AT_MOST}|exactement|exactly|pile))?"
)
_DOUBLE = re.compile(
    rf"(?:{_HAS} )?(?:(?:une?|an?|des) )?(?=.*double)"
    rf"(?:double )?(?:lettres?|letters?|{_CLASS}|(?P<letter>[a-z]))(?: double[es]*)?"
)
_RHYME = re.compile(r"(?:rim(?:e|ant) (?:avec|en)|rhym(?:es?|ing) with) (?:(?:le mot|the word|une?|le son) )?\w+")
_GENDER = re.compile(
    r"(?:(?:au|du|de|genre) )*(?:(?P<feminine>feminine?)|masculine?)(?: noun)?"
    r"|(?:on dit|se dit avec|precede de) (?:(?P<article>une|la)|un|le)"
)
_LIKE = re.compile(
    r"(?:comme|like|(?:par )?la meme (?:lettre|initiale) que?|(?:with |in )?the same letter as)"
    r" (?:le mot |the word )?(?!(?:toi|moi|vous|nous|you|me|us)$)(?P<word>[a-z]{2,})"
)
_BARE_VERBS = {Aspect.START: r"commence|debute|starts|begins", Aspect.END: r"finit|se termine|ends"}
_SPAN = re.compile(r"(?:(?:une|a) lett(?:re|er) )?(?:entre|between|de|from) ([a-z]) (?:et|and|a|to) ([a-z])")
_ORDINALS = ("deuxieme|seconde|2 e|2 eme|second|2 nd", "troisieme|3 e|3 eme|third|3 rd", "quatrieme|4 e|fourth|4 th")
_SAME_ENDS = re.compile(
    r"commence et (?:finit|se termine) par la meme lettre|(?:starts|begins) and ends with the same letter"
    r"|(?:the )?same first and last letters?|meme lettre au debut et a la fin"
)
_PARITY = re.compile(
    rf"(?:{_HAS} )?(?:(?:un|an) )?(?:nombre (?:pair|(?P<impair>impair)) de|(?:even|(?P<odd>odd)) number of)"
    r" (?:(?P<letters>lettres|letters)|syllabes|syllables)"
)
_LONGER = re.compile(r"(?:(?P<longer>plus long|longer)|plus court|shorter) (?:que?|than) (?:le mot |the word )?(\w+)")
_SYNONYMS = (
    (r"\b(?:plusieurs|several)\b", "au moins 2"),
    (r"^monosyllab\w+$", "1 syllable"),
    (r"^(?:avec |with )?(.+) (?:au debut|at the (?:start|beginning))$", r"starts with \1"),
    (r"^(?:avec |with )?(.+) (?:a la fin|at the end)$", r"ends with \1"),
    (r"^(?=(?:au moins|at least) \w+ [a-fh-kn-z]$)", "avec "),  # but G, L and M are units
)
_OF_WORDS = re.compile(
    r"\b(?:lettres?|letters?|syllab\w+|voyelles?|vowels?|consonnes?|consonants?|initiale?|alphabet\w*|accents?"
    r"|mot|nom|word|name|rimes?|rhymes?|spel(?:t|led|ling)|s ecrit|orthographe|prononce|pronounced)\b"
)
_OF_WRITING = re.compile(r"\b(?:dessus|sur|on it|imprim\w+|printed|written|ecrire|write|poster?|envoyer|send)\b")


def is_about_the_name(text: str) -> bool:
    """Whether the text is about the object's name. "A des lettres dessus" is about the object itself."""
    return bool(_OF_WORDS.search(fold(text))) and not _OF_WRITING.search(fold(text))


def without_subject(text: str) -> str:
    """Strips the subject: "son nom ne contient pas de S" gives "ne contient pas de S"."""
    subject = _SUBJECT.match(text)
    return re.sub(r"^(?:s['ée ]+crit|spelt|spelled) (?=sans|without)", "", text[subject.end() if subject else 0 :])


def spelling(text: str) -> Spelling | None:
    """What the text asks of the name, if it is such a trait."""
    whole = with_numbers(text)
    subject = _SUBJECT.match(whole)
    said = whole[subject.end() if subject else 0 :]
    plain = _IN_THE_NAME.sub("", said)
    of_the_name = plain != whole
    if asked := _of_the_whole_word(plain, of_the_name):
        return asked
    plain = _in_plain_words(plain)
    last_word = next(reversed(re.findall(r"[^\W\d_]+", text.lower())), "")
    if _RHYME.fullmatch(said) and last_word:
        return Spelling(Aspect.RHYME, last_word)
    if found := _GENDER.fullmatch(plain):
        return Spelling(Aspect.GENDER, "feminine" if found["feminine"] or found["article"] else "masculine")
    if found := _DOUBLE.fullmatch(plain):
        return Spelling(Aspect.DOUBLE, _class_in(found) or found["letter"] or "")
    if re.fullmatch(rf"{_HAS} (?:(?:un|des|an?) )?accents?", plain):
        return Spelling(Aspect.ACCENT)
    if of_the_name and plain in ("compose", "compound"):
        return Spelling(Aspect.WORDS, counts=range(2, _ANY_NUMBER))
    if _IN_THE_NAME.search(said) and re.search(" (?:in|dans) ", said) and _PIECE.fullmatch(plain):
        plain = f"avec {plain}"  # "un E dans le nom"
    for place, ordinal in enumerate(_ORDINALS, 1):
        opening = re.match(rf"(?:(?:dont|whose|la|sa|the|its) )*(?:{ordinal}) lett(?:re|er) (?:est |is )?", plain)
        if opening and (piece := _PIECE.fullmatch(plain[opening.end() :])) and not piece["sound"]:
            return Spelling(Aspect.PLACE, _wanted(piece), place=place)
    for aspect, verbs in _PLACES.items():
        if (verb := re.match(f"(?:{verbs}) ", plain)) and (span := _SPAN.fullmatch(plain[verb.end() :])):
            return Spelling(aspect, "-".join(sorted(span.groups()))) if aspect is not Aspect.CONTENT else None
        if (verb := re.match(f"(?:{verbs}) ", plain)) and (piece := _PIECE.fullmatch(plain[verb.end() :])):
            heard = piece["sound"] or (piece["bare"] if re.search(r"entend|hear|\[", text) else None)
            if heard:
                return Spelling(aspect, last_word if fold(last_word) == heard else heard, by_ear=True)
            # "Contains CH" is about letters, but "contains oil" is not.
            if aspect is not Aspect.CONTENT or of_the_name or len(piece["bare"] or "") < 3:
                return Spelling(aspect, _wanted(piece))
    found = _COUNTED.fullmatch(plain)
    # Alone, "2 m" is a length and "a B" a letter.
    if found and (not found["letter"] or of_the_name or re.match(f"{_HAS} .+ .", plain)):
        aspect = next((Aspect(unit) for unit in ("letters", "syllables", "words") if found[unit]), Aspect.CONTENT)
        return Spelling(aspect, _class_in(found) or found["letter"] or "", counts=_counts(found))
    return None


def _in_plain_words(plain: str) -> str:
    for pattern, words in _SYNONYMS:
        plain = re.sub(pattern, words, plain)
    return plain


def _of_the_whole_word(plain: str, of_the_name: bool) -> Spelling | None:
    """Parses the traits that concern the whole word: its two ends, its parity, or a comparison with another word."""
    if _SAME_ENDS.fullmatch(plain):
        return Spelling(Aspect.SAME_ENDS)
    if found := _PARITY.fullmatch(plain):
        counts = range(1 if found["impair"] or found["odd"] else 0, _ANY_NUMBER, 2)
        return Spelling(Aspect.LETTERS if found["letters"] else Aspect.SYLLABLES, counts=counts)
    if of_the_name and (found := _LONGER.fullmatch(plain)):
        length = len(found[2])
        return Spelling(Aspect.LETTERS, counts=range(length + 1, _ANY_NUMBER) if found["longer"] else range(length))
    for aspect, verbs in _BARE_VERBS.items():
        if (verb := re.match(f"(?:{verbs}) ", plain)) and (found := _LIKE.fullmatch(plain[verb.end() :])):
            if aspect is Aspect.END and "lett" not in plain:  # "finit comme bateau" is about the sound
                return Spelling(Aspect.RHYME, found["word"])
            return Spelling(aspect, found["word"][0 if aspect is Aspect.START else -1])
    return None


def _wanted(piece: re.Match[str]) -> str:
    return _class_in(piece) or piece["letters"] or piece["letter"] or piece["bare"]


def _class_in(found: re.Match[str]) -> str | None:
    return next((name for name in _CLASSES if found[name]), None)


def _counts(found: re.Match[str]) -> range:
    number, bound = int(value_of(found["number"])), found["before"] or found["middle"] or found["after"] or ""
    bounded = {
        MORE: range(number + 1, _ANY_NUMBER),
        AT_LEAST: range(number, _ANY_NUMBER),
        LESS: range(number),
        AT_MOST: range(number + 1),
    }
    exact = range(number, int(value_of(found["other"] or found["number"])) + 1)
    return next((counts for words, counts in bounded.items() if re.fullmatch(words, bound)), exact)
