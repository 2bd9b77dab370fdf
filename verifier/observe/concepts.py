"""The text vectors that pictures are compared with. Every prompt is here."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, Protocol

import numpy as np

from engine.cards.words import LANGUAGES
from models.encoder import Floats, Progress, no_progress, unit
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


class Texts(Protocol):
    def prepare(self, texts: Sequence[str], progress: Progress) -> None: ...

    def __call__(self, texts: Sequence[str]) -> Floats: ...


class Concepts:
    def __init__(self, knowledge: Knowledge, texts: Texts, progress: Progress = no_progress) -> None:
        self._texts = texts
        lexicon, properties = knowledge.lexicon, knowledge.listed_properties.values()
        self.colour_pairs = list(combinations(knowledge.colours, 2))
        self.materials = [term.id for term in properties if term.family == "material"]
        groups: list[Sequence[Sequence[str]]] = [
            # The French name joins in: it mends about a quarter of the English captions' mistakes.
            [(_photo(look), look, lexicon.things[position].introduced["fr"]) for position, look in lexicon.looks],
            [(_photo(look, ""), look) for _, look in knowledge.not_things],
            [_filled(_COLOUR_PROMPTS, colour) for colour in knowledge.colours],
            [(_photo(f"{one} and {two} object"), _photo(f"{two} and {one} object")) for one, two in self.colour_pairs],
            [_filled(_MATERIAL_PROMPTS, knowledge.properties[material].looks) for material in self.materials],
            [(_photo(term.looks, ""),) for term in properties],
            [(_photo(term.opposite or _PLAIN, ""),) for term in properties],
            [[_photo(way.format(one), "") for way in ways for one in _SHOWN] for ways in _CARRIER_PROMPTS.values()],
            [[_photo(one, "") for one in _SHOWN]],
        ]
        wordings: list[Mapping[Any, str]] = [*knowledge.facts, *(term.label for term in properties)]
        # Both languages in one prompt do as well as two prompts, in half the time.
        self._statements = [" / ".join(wording[language] for language in LANGUAGES) for wording in wordings]
        self._typical_traits = [wording[language] for wording in wordings[::40] for language in LANGUAGES]
        prompts = [prompt for group in groups for prompts in group for prompt in prompts]
        texts.prepare([*prompts, *self._statements, *self._typical_traits], progress)
        *blended, having, lacking, carried, itself = map(self._blended, groups)
        self.looks, self.not_things, self.colours, self.pairs, self.material_looks = blended
        self.carriers = dict(zip(_CARRIER_PROMPTS, unit(carried - itself), strict=True))
        """The direction from a thing to a picture of it, on a phone, a tablet, a page or a packet."""
        self.plain_colours = self._blended([_filled(_COLOUR_PROMPTS[:1], colour) for colour in knowledge.colours])
        """Worded like `pairs`, to be compared with them."""
        self.owners = np.array([position for position, _ in lexicon.looks])
        """The thing that each row of `looks` shows."""
        self.things = self.looks[np.searchsorted(self.owners, np.arange(len(lexicon)))]
        self.properties = dict(zip(knowledge.listed_properties, unit(having - lacking), strict=True))
        """The direction from lacking a property to having it."""

    def of_trait(self, trait: str) -> Floats:
        prompts = (trait, f"something {trait}", f"a photo of an object: {trait}.", f"un objet {trait}")
        neutral = ("", "something", "a photo of an object.", "un objet")
        wanted, anything = self._blended([prompts, neutral])
        return unit(wanted - 0.5 * anything)

    def likeness_to_statements(self, trait: str) -> Floats:
        """For each fact, then each prepared property: how near its wording is."""
        centre, statements = self._centred_statements
        return statements @ unit(self._texts([trait])[0] - centre)

    @cached_property
    def _centred_statements(self) -> tuple[Floats, Floats]:
        """What all traits have in common, and the statements without what they have."""
        vectors = self._texts(self._statements)
        return self._texts(self._typical_traits).mean(axis=0), unit(vectors - vectors.mean(axis=0))

    def _blended(self, ensembles: Sequence[Sequence[str]]) -> Floats:
        vectors = self._texts([prompt for prompts in ensembles for prompt in prompts])
        return unit(vectors.reshape(len(ensembles), len(ensembles[0]), -1).sum(axis=1))


def _photo(subject: str, article: str = "a ") -> str:
    return f"a photo of {article}{subject}."


def _filled(templates: Sequence[str], word: str) -> tuple[str, ...]:
    return tuple(template.format(word) for template in templates)
