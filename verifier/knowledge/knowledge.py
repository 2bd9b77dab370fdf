"""Everything that is known before looking: the shipped tables, overlaid with a user's own things."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import numpy as np

from engine.cards.words import LANGUAGES, Language, fold
from verifier.knowledge.additions import added, checked
from verifier.knowledge.details import Details, Family
from verifier.knowledge.facts import Facts, Truths, truths_of
from verifier.knowledge.genders import Genders
from verifier.knowledge.grammar import Grammar
from verifier.knowledge.lexicon import Lexicon, Thing, shipped_rows, singular, split_list
from verifier.knowledge.names import Names
from verifier.knowledge.nodes import Free, Leaf, Looked, ManyColours, Prepared, Visible, leaves
from verifier.knowledge.terms import Meaning, Term, TermKind, Vocabulary
from verifier.knowledge.visible import VisibleGrammar
from verifier.knowledge.yardsticks import Yardstick

MULTICOLOURED_FROM = 3


class Knowledge:
    def __init__(self, additions: Iterable[tuple[str, Mapping[str, str]]] = ()) -> None:
        """Each addition is a row's location, for error messages, and its cells."""
        colour_rows, property_rows = shipped_rows("colours.csv"), shipped_rows("properties.csv")
        self._refinements = {row["id"]: row for row in shipped_rows("refinements.csv")}
        terms = [Term.from_row(row) for row in (*colour_rows, *property_rows, *self._refinements.values())]
        self.colours = {term.id: term for term in terms if term.kind is TermKind.COLOUR}
        self.properties = {term.id: term for term in terms if term.kind is TermKind.PROPERTY}
        self.listed_properties = {key: term for key, term in self.properties.items() if key not in self._refinements}
        """The properties that the lexicon lists for each thing, and that the model has captions for."""
        self._vocabulary = vocabulary = Vocabulary(terms, self._names)
        self.meaning = lru_cache(4096)(self._meaning)
        self.likely_typo = lru_cache(4096)(self._likely_typo)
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

        rows = {row["id"]: row for row in shipped_rows("lexicon/*.csv")}
        self._shipped = set(rows)
        for place, cells in additions:
            rows.update(added(rows, checked(place, cells, terms, vocabulary), place))
        self.lexicon = Lexicon(map(Thing.from_row, rows.values()))
        familiar, yardsticks = shipped_rows("familiar_names.csv"), shipped_rows("yardsticks.csv")
        self.yardsticks = {row["id"]: Yardstick.from_row(row) for row in yardsticks}
        self.names = Names(self.lexicon, familiar, self.broad_names, [*self.yardsticks.values()], self._is_adjective)
        self.gender = Genders(self.lexicon)
        self.facts = Facts(self.lexicon, [*self.properties.values()], self._own_things)
        self.details = Details(self.lexicon, self._own_things)
        visible = VisibleGrammar(self.details, vocabulary, self.names)
        self.parse = lru_cache(4096)(Grammar(vocabulary, self.names, self.facts, visible).parse)
        self.truths = cache(self._list_truths)
        tables = (colour_rows, property_rows, self._refinements, self.not_things, self.broad_names, rows)
        self.fingerprint = hashlib.sha256(repr((*tables, familiar, yardsticks)).encode()).hexdigest()[:16]
        """A hash of all the tables that could affect an observation."""

    def looked(self, leaf: Leaf) -> Looked | None:
        """The visual check that decides a leaf, ignoring its negation, or None if a look cannot decide it."""
        if not isinstance(leaf, Prepared):
            return leaf if isinstance(leaf, Looked) else None
        if leaf.meaning.key not in self._vocabulary.visible:
            return None
        if leaf.meaning.key == "multicoloured":
            return ManyColours(leaf.text, MULTICOLOURED_FROM)
        return Visible(leaf.text, (self.details[leaf.meaning.key],))

    def is_teachable(self, text: str, language: Language) -> bool:
        """Whether the trait can be remembered for an object. A state such as open or full may change."""
        states = (leaf for leaf in leaves(self.parse(text, language)) if isinstance(leaf, Visible))
        is_passing = any(sense.family is Family.STATE for leaf in states for sense in leaf.senses[:1])
        return self.meaning(text).kind in (TermKind.PROPERTY, TermKind.FREE) and not is_passing

    def _own_things(self) -> list[int]:
        return [position for thing, position in self.lexicon.position.items() if thing not in self._shipped]

    def _meaning(self, text: str) -> Meaning:
        """The whole text's meaning as one listed trait. Text that needs the grammar counts as free text here."""
        meaning = self._vocabulary.meaning(text)
        if meaning.kind is TermKind.UNSEEABLE and not all(
            isinstance(leaf, Prepared) and leaf.meaning.kind is TermKind.UNSEEABLE
            for leaf in leaves(self.parse(text, "fr"))
        ):
            return Meaning(TermKind.FREE, fold(text))
        if meaning.key in self._vocabulary.visible and not isinstance(self.parse(text, "fr"), Prepared):
            return Meaning(TermKind.FREE, fold(text))
        return meaning

    def _likely_typo(self, text: str) -> str | None:
        """The likely intended trait. Text that the grammar already understands is not a typo."""
        return self._vocabulary.likely_typo(text) if isinstance(self.parse(text, "fr"), Prepared | Free) else None

    def _is_adjective(self, word: str) -> bool:
        return self._vocabulary.meaning(word).kind in (TermKind.COLOUR, TermKind.PROPERTY, TermKind.UNSEEABLE)

    def _list_truths(self, property_id: str) -> Truths:
        """For each thing: 1 if it has the property, 0 if not, and 0.5 if that varies or is unknown."""
        things = self.lexicon.things
        listed = [
            1 if property_id in thing.is_ else 0.5 if property_id in thing.may_be or not thing.described else 0
            for thing in things
        ]
        truths = np.array(listed, np.float32)
        if row := self._refinements.get(property_id):
            truths = np.maximum(truths, truths_of(row, self.lexicon))
            if wider := row["within"]:
                patterned = self.properties[wider].family == "pattern"
                unlisted = [patterned or thing.id not in self._shipped for thing in things]
                truths[unlisted] = np.maximum(truths, 0.5 * (patterned | (self.truths(wider) > 0)))[unlisted]
        return truths

    def _names(self) -> list[str]:
        """The things' names without brands, so that "Wite-Out" does not make "wite" a word."""
        things = self.lexicon.things
        return [name for thing in things for names in thing.names.values() for name in names if name.islower()]
