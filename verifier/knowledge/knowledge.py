"""Everything that is known before looking: the shipped tables, overlaid with a user's own things."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache

from engine.cards.words import LANGUAGES, fold, without_article
from engine.problem import Problem
from verifier.knowledge.lexicon import Lexicon, Thing, shipped_rows, singular, split_list
from verifier.knowledge.terms import Kind, Term, Vocabulary

LEXICON_COLUMNS = (
    *("id", "en", "fr", "arguable_en", "arguable_fr", "looks"),
    *("common", "cm", "grams", "colours", "is", "may_be"),
)


class InvalidThing(Problem):
    """A row of the user's lexicon cannot be used."""


class Knowledge:
    def __init__(self, additions: Iterable[tuple[str, Mapping[str, str]]] = ()) -> None:
        """Each addition is where it stands, for error messages, and its cells."""
        colour_rows, property_rows = shipped_rows("colours.csv"), shipped_rows("properties.csv")
        terms = [Term.from_row(row) for row in (*colour_rows, *property_rows)]
        self.colours = {term.id: term for term in terms if term.kind is Kind.COLOUR}
        self.properties = {term.id: term for term in terms if term.kind is Kind.PROPERTY}
        vocabulary = Vocabulary(terms, self._names)
        self.meaning = lru_cache(4096)(vocabulary.meaning)
        self.likely_typo = lru_cache(4096)(vocabulary.likely_typo)
        self.not_things = tuple((row["kind"], row["looks"]) for row in shipped_rows("not_things.csv"))
        """What else a picture may show, so that it is not taken for the nearest thing."""
        self.broad_names = {
            (language, singular(name)): row["property"]
            for row in shipped_rows("broad_names.csv")
            for language in LANGUAGES
            for name in split_list(row[language])
        }
        """Words too broad to name a thing, each with the property that it stands for, if any."""

        rows = {row["id"]: row for row in shipped_rows("lexicon/*.csv")}
        for place, addition in additions:
            row = self._checked(place, {column: addition.get(column, "") for column in LEXICON_COLUMNS})
            rows[row["id"]] = _overlaid(rows[row["id"]], row) if row["id"] in rows else _completed(place, row)
        self.lexicon = Lexicon(map(Thing.from_row, rows.values()))
        tables = (colour_rows, property_rows, self.not_things, self.broad_names, rows)
        self.fingerprint = hashlib.sha256(repr(tables).encode()).hexdigest()[:16]

    def _names(self) -> list[str]:
        return [name for thing in self.lexicon.things for names in thing.names.values() for name in names]

    def _checked(self, place: str, row: dict[str, str]) -> dict[str, str]:
        for column, known in (("colours", self.colours), ("is", self.properties), ("may_be", self.properties)):
            ids = []
            for phrase in split_list(row[column].replace(",", "|")):
                for word in [phrase] if self.meaning(phrase).key in known else phrase.split():
                    meaning = self.meaning(word)
                    if word not in known and (meaning.key not in known or meaning.negated):
                        raise InvalidThing("lexicon_unknown_word", place=place, column=column, word=word)
                    ids.append(word if word in known else meaning.key)
            row[column] = " ".join(ids)
        for column, highest in (("common", 3), ("cm", 1e4), ("grams", 1e6)):
            number = "".join(row[column].split()).replace(",", ".")
            if number and not (number.replace(".", "", 1).isdecimal() and 0 < float(number) <= highest):
                raise InvalidThing("lexicon_bad_number", place=place, column=column, value=row[column])
            row[column] = str(max(1, round(float(number)))) if number else ""
        names = (without_article(name, language) for language in LANGUAGES[::-1] for name in split_list(row[language]))
        row["id"] = fold(row["id"] or next(names, "")).replace(" ", "-")
        return row


def _overlaid(shipped: dict[str, str], own: dict[str, str]) -> dict[str, str]:
    """The user's names and properties join the shipped ones; their other cells replace them."""
    row = {column: own[column] or shipped[column] for column in LEXICON_COLUMNS}
    for language in LANGUAGES:
        for column in (language, f"arguable_{language}"):
            added = (without_article(name, language) for name in split_list(own[column]))
            row[column] = "|".join([shipped[column], *added])
    row["looks"] = f"{shipped['looks']}|{own['looks']}"
    row["is"] = " ".join([*(tag for tag in shipped["is"].split() if tag not in own["may_be"].split()), own["is"]])
    row["may_be"] = f"{shipped['may_be']} {own['may_be']}"
    return row


def _completed(place: str, row: dict[str, str]) -> dict[str, str]:
    """One name is enough to add a thing."""
    names = {language: [name for name in split_list(row[language]) if fold(name)] for language in LANGUAGES}
    if not any(names.values()):
        raise InvalidThing("lexicon_no_name", place=place)
    for language, other in zip(LANGUAGES, reversed(LANGUAGES), strict=True):
        first, *others = names[language] or [without_article(names[other][0], other)]
        row[language] = "|".join([first, *(without_article(name, language) for name in others)])
    looks = "|".join(split_list(row["looks"])) or without_article(split_list(row["en"])[0], "en")
    return {**row, "looks": looks, "common": row["common"] or "3"}
