"""Everything that is known before looking: the shipped tables, overlaid with a user's own things."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache

from engine.cards.words import LANGUAGES
from verifier.knowledge.additions import added, checked
from verifier.knowledge.lexicon import Lexicon, Thing, shipped_rows, singular, split_list
from verifier.knowledge.terms import Kind, Term, Vocabulary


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
        self.traits_within = lru_cache(4096)(vocabulary.traits_within)
        self.not_things = tuple((row["kind"], row["looks"]) for row in shipped_rows("not_things.csv"))
        """What else a picture may show, so that it is not taken for the nearest thing."""
        self.broad_names = {
            (language, singular(name)): row["property"]
            for row in shipped_rows("broad_names.csv")
            for language in LANGUAGES
            for name in split_list(row[language])
        }
        """Words too broad to name a thing, each with the property that it stands for, if any."""

        self.facts = shipped_rows("facts.csv")
        """Common sense beyond the prepared properties, which free text borrows from."""

        rows = {row["id"]: row for row in shipped_rows("lexicon/*.csv")}
        for place, cells in additions:
            rows.update(added(rows, checked(place, cells, terms, vocabulary), place))
        self.lexicon = Lexicon(map(Thing.from_row, rows.values()))
        tables = (colour_rows, property_rows, self.not_things, self.broad_names, self.facts, rows)
        self.fingerprint = hashlib.sha256(repr(tables).encode()).hexdigest()[:16]

    def _names(self) -> list[str]:
        """Without brands: "Wite-Out" does not make "wite" a word."""
        things = self.lexicon.things
        return [name for thing in things for names in thing.names.values() for name in names if name.islower()]
