"""The things that people carry to the table: their names, and what is true of each kind."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine.cards.words import LANGUAGES, Language, fold, without_article
from verifier.knowledge.sizes import sizes

DATA = Path(__file__).with_name("data")

_PLURALS = ((r"ies$", "y"), (r"(?<=[osxh])es$", ""), (r"ves$", "f"), (r"ves$", "fe"), (r"aux$", "al"))


@dataclass(frozen=True, eq=False)
class Thing:
    id: str
    introduced: dict[Language, str]
    """The everyday name with its article: "une cuillère"."""
    names: dict[Language, tuple[str, ...]]
    """The names that fair players accept, the everyday name first."""
    arguable: dict[Language, tuple[str, ...]]
    looks: tuple[str, ...]
    """The captions that describe the thing, one for each of its appearances."""
    common: int
    colours: tuple[str, ...]
    is_: frozenset[str]
    may_be: frozenset[str]
    cm: float | None = None
    grams: float | None = None
    described: bool = True
    """False for a user's thing that lists no properties, so that none is ruled out."""

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> "Thing":
        names = {language: split_list(row[language]) for language in LANGUAGES}
        is_, may_be = set(row["is"].split()), set(row["may_be"].split())
        described = bool(is_ or may_be)
        cm, grams = (float(row[column]) if row[column] else None for column in ("cm", "grams"))
        for size, holds in sizes(cm, grams, is_).items():
            if holds is not False and size not in is_ | may_be:
                (is_ if holds else may_be).add(size)
        return cls(
            id=row["id"],
            introduced={language: names[language][0] for language in LANGUAGES},
            names={
                language: (without_article(first, language), *others) for language, (first, *others) in names.items()
            },
            arguable={language: split_list(row[f"arguable_{language}"]) for language in LANGUAGES},
            looks=split_list(row["looks"]),
            common=int(row["common"]),
            colours=tuple(row["colours"].split()),
            is_=frozenset(is_),
            may_be=frozenset(may_be - is_),
            cm=cm,
            grams=grams,
            described=described,
        )


class Lexicon:
    def __init__(self, things: Iterable[Thing]) -> None:
        self.things = tuple(things)
        self.position = {thing.id: position for position, thing in enumerate(self.things)}
        self._indexes: dict[Language, dict[str, tuple[list[Thing], list[Thing]]]] = {}

    def __getitem__(self, thing_id: str) -> Thing:
        return self.things[self.position[thing_id]]

    def __contains__(self, thing_id: object) -> bool:
        return thing_id in self.position

    def __len__(self) -> int:
        return len(self.things)

    def named(self, name: str, language: Language, arguably: bool = False) -> Sequence[Thing]:
        """The things of that name, whatever its article, case, accents, spaces or number."""
        index, keys = self._index(language), name_keys(without_article(name, language))
        return next((index[key][arguably] for key in keys if key in index), ())

    def _index(self, language: Language) -> dict[str, tuple[list[Thing], list[Thing]]]:
        """For each name, the things that have it, and those that arguably do."""
        if language not in self._indexes:
            index: dict[str, tuple[list[Thing], list[Thing]]] = defaultdict(lambda: ([], []))
            for thing in self.things:
                for arguably, names in enumerate((thing.names, thing.arguable)):
                    for key in set(map(_key, names[language])):
                        index[key][arguably].append(thing)
            self._indexes[language] = dict(index)
        return self._indexes[language]

    @cached_property
    def looks(self) -> tuple[tuple[int, str], ...]:
        """Every appearance, with its thing's position."""
        return tuple((position, look) for position, thing in enumerate(self.things) for look in thing.looks)


def singular(text: str) -> str:
    """A lookup key that is the same for "Ciseaux" and "ciseau". It need not be a word."""
    return " ".join(
        word[:-1] if len(word) > 3 and word[-1] in "sx" and not word.endswith(("ss", "ox")) else word
        for word in fold(text).split()
    )


def name_keys(noun: str) -> list[str]:
    """The key under which a name is indexed, then those of the singulars that it may be the plural of."""
    plain = fold(noun)
    singulars = (re.sub(plural, ending, plain) for plural, ending in _PLURALS if plain.endswith(("es", "aux")))
    return [_key(form) for form in (plain, *singulars)]


def _key(name: str) -> str:
    return singular(name).replace(" ", "")


def split_list(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split("|"))))


def shipped_rows(pattern: str) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for path in sorted(DATA.glob(pattern)):
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows.extend(csv.DictReader(file))
    return rows
