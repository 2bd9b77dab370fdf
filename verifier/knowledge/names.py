"""Names as people say them: familiar, misspelt, dressed up with adjectives, or in the other language."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from engine.cards.words import LANGUAGES, Language, fold, without_article
from verifier.knowledge.dictionary import is_spelt_rightly
from verifier.knowledge.lexicon import Lexicon, Thing, name_keys, shipped_rows, singular, split_list
from verifier.knowledge.sounds import sound_key
from verifier.knowledge.yardsticks import Yardstick

_FILLERS = {
    *("super", "mega", "tres", "bel", "bon", "bonne", "vrai", "vraie", "magnifique", "simple", "autre", "gro", "ptit"),
    *("very", "real", "good", "great", "amazing", "awesome", "ordinary", "other", "own", "dark", "pale", "fonce"),
    "clair",
}
_POSSESSIVE = re.compile(r"\w+(?:['’]s|s['’])")
_COMPLEMENT = {
    "fr": re.compile(r" (?:de |d['’]|[àa] |en |pour )?(.+)"),
    "en": re.compile(r" (?:of|for|with|from) (.+)"),
}


class Standing(Enum):
    KNOWN = auto()
    """A name of the things in `Name.things`."""
    FOREIGN = auto()
    """A name of those things, but in the other language."""
    OTHER = auto()
    """A real word, for something that the lexicon does not list."""
    VAGUE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Name:
    text: str
    """The name without its article and adjectives, and with its spelling corrected."""
    standing: Standing
    things: tuple[Thing, ...] = ()
    arguable: tuple[Thing, ...] = ()
    misspelt: bool = False

    def fits(self, likely: Sequence[Thing]) -> bool:
        return any(thing in likely for thing in (*self.things, *self.arguable))


class Names:
    def __init__(
        self,
        lexicon: Lexicon,
        familiar: Sequence[Mapping[str, str]],
        broad: Mapping[tuple[Language, str], str],
        yardsticks: Sequence[Yardstick],
        is_adjective: Callable[[str], bool],
    ) -> None:
        self._lexicon, self._familiar_rows, self._broad = lexicon, familiar, broad
        self._yardsticks, self._is_adjective = yardsticks, is_adjective
        self._familiar = cache(self._index_familiar)
        self._yardstick_index = cache(self._index_yardsticks)
        self._others = cache(_list_others)
        self._by_sound = cache(self._index_sounds)

    def read(self, said: str, language: Language, likely: Sequence[Thing] = ()) -> Name:
        """Interprets a player's name. Misspellings are matched mainly against `likely`, the picture's top things."""
        cores = list(self.cores(said, language))
        exact = [name for core in cores if (name := self.exactly(core, language))]
        if fitting := next((name for name in exact if name.fits(likely)), None):
            return fitting
        foreign = None if exact else self._foreign(cores, language)
        if foreign and foreign.fits(likely):
            return foreign
        spellings = self._spellings(likely, language)
        for core in cores:
            if same := spellings.get(sound_key(core, language)):
                return self._corrected(same, language)
        if exact:
            # Keys ignore spaces and plurals, so a slip such as "knive" can match the name of another thing.
            near = _nearest(exact[0].text, list(spellings.values()), language)
            slip = near and exact[0].standing is Standing.KNOWN and not self._is_word(exact[0], language)
            return self._corrected(near, language) if near and slip else exact[0]
        return (
            self._compound(cores[-1], language, likely, spellings)
            or self._guessed(cores, language, list(spellings.values()))
            or foreign
            or Name(cores[-1], Standing.UNKNOWN)
        )

    def exactly(self, noun: str, language: Language) -> Name | None:
        """Looks a name up with no guessing, but ignoring its case, accents, spaces and number."""
        lexicon, broad = self._lexicon, self._broad.get((language, singular(noun)))
        if broad == "":
            return Name(noun, Standing.VAGUE)
        familiar = next(filter(None, map(self._familiar(language).get, name_keys(noun))), ())
        things = tuple(dict.fromkeys((*lexicon.named(noun, language), *familiar)))
        arguable = [*lexicon.named(noun, language, arguably=True)]
        if broad:
            arguable += [thing for thing in lexicon.things if broad in thing.is_ or broad in thing.may_be]
        if not (things or arguable):
            return None
        return Name(noun, Standing.KNOWN, things, tuple(thing for thing in arguable if thing not in things))

    def yardstick(self, noun: str, language: Language) -> Yardstick | None:
        return next(filter(None, map(self._yardstick_index(language).get, name_keys(noun))), None)

    def is_other(self, noun: str, language: Language) -> bool:
        """Whether the noun names something that nobody carries to the table: an ant, a bank, the moon."""
        return bool(self.yardstick(noun, language)) or not self._others(language).isdisjoint(name_keys(noun))

    def respelt(self, noun: str, language: Language) -> str | None:
        """The name that sounds like this word, if the word is not a real one."""
        same = self._by_sound(language).get(sound_key(noun, language))
        return same if same and not is_spelt_rightly(noun, language) else None

    def cores(self, said: str, language: Language) -> Iterator[str]:
        """Yields the name with one adjective fewer each time, so that "a red apple" does not count for R."""
        words = without_article(said, language).split()
        yield " ".join(words)
        while len(words) > 1:
            if self._is_dressing(words[0]):
                words = words[1:]
            elif language == "fr" and self._is_dressing(words[-1]) and len(words[-2]) > 2:
                words = words[:-1]
            else:
                return
            yield " ".join(words)

    def _is_word(self, name: Name, language: Language) -> bool:
        listed = (word for thing in name.things for word in thing.names[language])
        familiar = (word for row in self._familiar_rows for word in split_list(row[language]))
        return fold(name.text) in map(fold, (*listed, *familiar)) or is_spelt_rightly(name.text, language)

    def _is_dressing(self, word: str) -> bool:
        return fold(word) in _FILLERS or bool(_POSSESSIVE.fullmatch(word)) or self._is_adjective(word)

    def _foreign(self, cores: Sequence[str], language: Language) -> Name | None:
        other = next(other for other in LANGUAGES if other != language)
        for core in cores:
            things = self._lexicon.named(core, other)
            # A brand belongs to neither language and a loan word to both, so neither counts as foreign.
            common_noun = any(name.islower() for thing in things for name in _spelt_like(core, thing, other))
            if common_noun and not is_spelt_rightly(core, language, everyday=True):
                return Name(core, Standing.FOREIGN, tuple(things))
        return None

    def _compound(
        self, noun: str, language: Language, likely: Sequence[Thing], spellings: Mapping[str, str]
    ) -> Name | None:
        """Reads an unlisted compound whose head noun is listed: "la chaussette de papa", "milk carton"."""
        for head, rest, leads in _splits(noun, language):
            same = spellings.get(sound_key(head, language))
            if not (name := self.exactly(head, language) or (self._corrected(same, language) if same else None)):
                continue
            other = self.exactly(rest, language)
            both = tuple(thing for thing in (*name.things, *name.arguable) if other and thing in other.things)
            if any(thing in likely for thing in both):
                return Name(noun, Standing.KNOWN, both)
            # A word before the head noun must not give the name a different initial.
            if (name.fits(likely) or name.standing is Standing.VAGUE) and (leads or fold(head)[:1] == fold(noun)[:1]):
                return name
            # "Une pomme d'arrosoir" is no apple, but a box of mints is a box.
            literal = both or any("container" in thing.is_ for thing in name.things)
            if other and literal and not name.fits(likely) and not other.fits(likely):
                return replace(name, text=noun)
        return None

    def _guessed(self, cores: Sequence[str], language: Language, spellings: Sequence[str]) -> Name | None:
        for core in cores:
            if self.is_other(core, language):
                return Name(core, Standing.OTHER)
            if same := self.respelt(core, language):
                return self._corrected(same, language)
            near = _nearest(core, spellings, language)
            # The English list holds misspellings among its rare words.
            if near and not is_spelt_rightly(core, language, everyday=language == "en"):
                return self._corrected(near, language)
            if near and _is_another_word(fold(core), fold(near)):
                return Name(core, Standing.OTHER)
        return None

    def _corrected(self, spelling: str, language: Language) -> Name:
        return replace(self.exactly(spelling, language) or Name(spelling, Standing.OTHER), misspelt=True)

    def _spellings(self, things: Sequence[Thing], language: Language) -> dict[str, str]:
        """Every name of these things, by its sound."""
        names = [name for thing in things for name in (*thing.names[language], *thing.arguable[language])]
        ids = {thing.id for thing in things}
        rows = (row for row in self._familiar_rows if not ids.isdisjoint(row["things"].split()))
        return _by_sound([*names, *(name for row in rows for name in split_list(row[language]))], language)

    def _index_familiar(self, language: Language) -> dict[str, list[Thing]]:
        index: dict[str, list[Thing]] = defaultdict(list)
        for row in self._familiar_rows:
            for name in split_list(row[language]):
                index[name_keys(name)[0]] += [self._lexicon[thing] for thing in row["things"].split()]
        return dict(index)

    def _index_yardsticks(self, language: Language) -> dict[str, Yardstick]:
        return {name_keys(name)[0]: stick for stick in self._yardsticks for name in stick.names[language]}

    def _index_sounds(self, language: Language) -> dict[str, str]:
        """Everyday names by sound. Rare ones are left out: among thousands, any noise would match something."""
        named: list[Thing | Yardstick] = [*sorted(self._lexicon.things, key=lambda thing: -thing.common)]
        return _by_sound([thing.names[language][0] for thing in (*named, *self._yardsticks)], language)


def _list_others(language: Language) -> set[str]:
    return {name_keys(name)[0] for row in shipped_rows("other_things.csv") for name in split_list(row[language])}


def _by_sound(names: Sequence[str], language: Language) -> dict[str, str]:
    """Indexes names by their sound key, keeping the first name for each."""
    index: dict[str, str] = {}
    keys = sound_key("\n".join(" ".join(name.split()) for name in names), language).split("\n")
    for key, name in zip(keys, names, strict=False):
        if key:
            index.setdefault(key, name)
    return index


def _splits(noun: str, language: Language) -> Iterator[tuple[str, str, bool]]:
    """Yields each split into a head noun and the rest, longest head first, and whether the head comes first."""
    spaces = [found.start() for found in re.finditer(" ", noun)]
    for space in reversed(spaces):
        if complement := _COMPLEMENT[language].fullmatch(noun[space:]):
            yield noun[:space], complement[1], True
    if language == "en":
        yield from ((noun[space + 1 :], noun[:space], False) for space in spaces)


def _spelt_like(noun: str, thing: Thing, language: Language) -> list[str]:
    return [name for name in thing.names[language] if name_keys(name)[0] in name_keys(noun)]


def _nearest(typed: str, spellings: Sequence[str], language: Language) -> str | None:
    """The closest spelling within one edit, in writing or by sound, or within two for a long word."""
    from jellyfish import damerau_levenshtein_distance as distance
    from jellyfish import metaphone

    written, heard = name_keys(typed)[0], sound_key(typed, language)

    def slips(name: str) -> float:
        key = name_keys(name)[0]
        found: float = min(distance(written, key), distance(heard, sound_key(name, language)))
        if language == "en" and len(metaphone(key)) > 2 and metaphone(written) == metaphone(key):
            found = min(found, 1)
        longest = max(len(written), len(key))
        return found if found <= (0 if longest < 3 else 1 if longest < 8 else 2) else float("inf")

    nearest = min(spellings, key=slips, default=None)
    return nearest if nearest and slips(nearest) < float("inf") else None


def _is_another_word(word: str, name: str) -> bool:
    """Whether the word is distinct, as "tomme" is from "pomme". "Bale" may be "ball", and "chausse" "chaussure"."""
    skeletons = {re.sub(r"(.)\1", r"\1", re.sub("[aeiouyh ]", "", singular(text))) for text in (word, name)}
    return len(skeletons) > 1 and not (word.startswith(name) or name.startswith(word))
