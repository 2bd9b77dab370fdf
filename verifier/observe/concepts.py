"""The text vectors that pictures are compared with. Every prompt is here."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, Protocol

import numpy as np

from engine.cards.words import LANGUAGES
from models.encoder import Floats, Progress, no_progress, unit
from models.shipped_vectors import Ensemble
from verifier.knowledge.knowledge import Knowledge

_COLOUR_PROMPTS = ("a photo of a {} object.", "an item that is {} in colour", "{}")
_MATERIAL_PROMPTS = ("a photo of an object made of {}.", "a photo of a {} item.", "{}")
_CARRIER_PROMPTS = {
    "phone": ("a smartphone with a picture of {} on its screen", "a phone displaying an image of {}"),
    "tablet": ("a tablet with a picture of {} on its screen", "an iPad displaying an image of {}"),
    "page": ("an open book with a picture of {} on its page", "a page of a book with an illustration of {}"),
    "packet": ("a cardboard box with a picture of {} printed on it", "product packaging with an image of {}"),
}
_SHOWN = (
    "an apple",
    "a shoe",
    "a spoon",
    "a toy car",
    "a flower",
    "a hammer",
    "a cake",
    "a ball",
    "a cup",
    "a hat",
    "a carrot",
    "a key",
)
"""Unlike each other, so that only the carrier is left in their mean."""
_PLAIN = "a plain object of one colour"
_NEUTRAL = ("", "something", "a photo of an object.", "un objet")


class Texts(Protocol):
    def __call__(self, ensembles: Sequence[Ensemble], progress: Progress = no_progress) -> Floats: ...


def prompts(knowledge: Knowledge) -> dict[str, list[Ensemble]]:
    """All that is known before a card is read. After a change, `python -m training.shipped vectors` renews theirs."""
    lexicon, properties = knowledge.lexicon, knowledge.listed_properties.values()
    wordings: list[Mapping[Any, str]] = [*knowledge.facts, *(term.label for term in properties)]
    pairs = combinations(knowledge.colours, 2)
    return {
        # The French name joins in: it mends about a quarter of the English captions' mistakes.
        "looks": [(_photo(look), look, lexicon.things[at].introduced["fr"]) for at, look in lexicon.looks],
        "not_things": [(_photo(look, ""), look) for _, look in knowledge.not_things],
        "colours": [_filled(_COLOUR_PROMPTS, colour) for colour in knowledge.colours],
        "plain_colours": [_filled(_COLOUR_PROMPTS[:1], colour) for colour in knowledge.colours],
        "pairs": [(_photo(f"{one} and {two} object"), _photo(f"{two} and {one} object")) for one, two in pairs],
        "materials": [_filled(_MATERIAL_PROMPTS, term.looks) for term in properties if term.family == "material"],
        "having": [(_photo(term.looks, ""),) for term in properties],
        "lacking": [(_photo(term.opposite or _PLAIN, ""),) for term in properties],
        "carried": [
            tuple(_photo(way.format(one), "") for way in ways for one in _SHOWN) for ways in _CARRIER_PROMPTS.values()
        ],
        "itself": [tuple(_photo(one, "") for one in _SHOWN)],
        # Both languages in one prompt do as well as two prompts, in half the time.
        "statements": [(" / ".join(wording[language] for language in LANGUAGES),) for wording in wordings],
        "typical_traits": [(wording[language],) for wording in wordings[::40] for language in LANGUAGES],
        "neutral": [_NEUTRAL],
    }


class Concepts:
    def __init__(self, knowledge: Knowledge, texts: Texts, progress: Progress = no_progress) -> None:
        self._texts, lexicon, groups = texts, knowledge.lexicon, prompts(knowledge)
        rows = texts([ensemble for group in groups.values() for ensemble in group], progress)
        found = dict(zip(groups, np.split(rows, np.cumsum([*map(len, groups.values())])[:-1]), strict=True))
        self.colour_pairs = list(combinations(knowledge.colours, 2))
        self.materials = [term.id for term in knowledge.listed_properties.values() if term.family == "material"]
        self.looks, self.not_things, self.colours = found["looks"], found["not_things"], found["colours"]
        self.pairs, self.material_looks = found["pairs"], found["materials"]
        self._statements, self._typical_traits = found["statements"], found["typical_traits"]
        self._neutral = found["neutral"][0]
        self.carriers = dict(zip(_CARRIER_PROMPTS, unit(found["carried"] - found["itself"]), strict=True))
        """The direction from a thing to a picture of it, on a phone, a tablet, a page or a packet."""
        self.plain_colours = found["plain_colours"]
        """Worded like `pairs`, to be compared with them."""
        self.owners = np.array([position for position, _ in lexicon.looks])
        """The thing that each row of `looks` shows."""
        self.things = self.looks[np.searchsorted(self.owners, np.arange(len(lexicon)))]
        self.properties = dict(zip(knowledge.listed_properties, unit(found["having"] - found["lacking"]), strict=True))
        """The direction from lacking a property to having it."""

    def of_trait(self, trait: str) -> Floats:
        [wanted] = self._texts([(trait, f"something {trait}", f"a photo of an object: {trait}.", f"un objet {trait}")])
        return unit(wanted - 0.5 * self._neutral)

    def likeness_to_statements(self, trait: str) -> Floats:
        """For each fact, then each prepared property: how near its wording is."""
        centre, statements = self._centred_statements
        return statements @ unit(self._texts([(trait,)])[0] - centre)

    @cached_property
    def _centred_statements(self) -> tuple[Floats, Floats]:
        """What all traits have in common, and the statements without what they have."""
        return self._typical_traits.mean(axis=0), unit(self._statements - self._statements.mean(axis=0))


def _photo(subject: str, article: str = "a ") -> str:
    return f"a photo of {article}{subject}."


def _filled(templates: Sequence[str], word: str) -> tuple[str, ...]:
    return tuple(template.format(word) for template in templates)
