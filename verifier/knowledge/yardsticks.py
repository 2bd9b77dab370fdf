"""Reference objects for comparisons, which nobody carries to the table: a hand, an ant, a house."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.cards.words import LANGUAGES, Language, without_article
from verifier.knowledge.lexicon import split_list


@dataclass(frozen=True, eq=False)
class Yardstick:
    id: str
    introduced: dict[Language, str]
    names: dict[Language, tuple[str, ...]]
    cm: float
    grams: float | None

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> "Yardstick":
        names = {language: split_list(row[language]) for language in LANGUAGES}
        return cls(
            id=row["id"],
            introduced={language: names[language][0] for language in LANGUAGES},
            names={language: tuple(without_article(name, language) for name in names[language]) for language in names},
            cm=float(row["cm"]),
            grams=float(row["grams"]) if row["grams"] else None,
        )
