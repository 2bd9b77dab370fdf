"""The prompts that pictures are compared with, and their text embeddings."""

from collections.abc import Sequence
from itertools import chain, combinations
from typing import Protocol

import numpy as np

from models.encoder import Floats, Progress, no_progress, unit
from models.shipped_vectors import CHECK_TEXT, Ensemble
from verifier.knowledge.details import Detail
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
"""Varied subjects, so that the mean of their prompts keeps only the carrier: the phone, page or packet."""
_PLAIN = "a plain object of one colour"
UNNAMED = "object"
"""What a caption calls an object whose kind is in doubt."""
_ON_OUR_CARDS = ("transparent",)
"""The details that our own deck asks about. Their captions are shipped, so that it needs no text encoder."""


class Texts(Protocol):
    def __call__(self, ensembles: Sequence[Ensemble], progress: Progress = no_progress) -> Floats: ...


def _prompts(knowledge: Knowledge) -> dict[str, list[Ensemble]]:
    """The prompts that every picture is compared with, whatever the card, by group."""
    lexicon, properties = knowledge.lexicon, knowledge.listed_properties.values()
    pairs = combinations(knowledge.colours, 2)
    return {
        # Adding the French name corrects about a quarter of the English captions' mistakes.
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
    }


def shipped_prompts(knowledge: Knowledge) -> list[Ensemble]:
    """The prompts whose embeddings are shipped. After a change, run `python -m training.shipped vectors`."""
    names = {UNNAMED, *(thing.names["en"][0] for thing in knowledge.lexicon.things)}
    captions = (_captions(knowledge.details[detail], name) for detail in _ON_OUR_CARDS for name in names)
    return sorted({CHECK_TEXT, *chain(*_prompts(knowledge).values(), *captions)})


class Concepts:
    def __init__(self, knowledge: Knowledge, texts: Texts, progress: Progress = no_progress) -> None:
        self._texts, lexicon, groups = texts, knowledge.lexicon, _prompts(knowledge)
        rows = texts([ensemble for group in groups.values() for ensemble in group], progress)
        found = dict(zip(groups, np.split(rows, np.cumsum([*map(len, groups.values())])[:-1]), strict=True))
        self.colour_pairs = list(combinations(knowledge.colours, 2))
        self.materials = [term.id for term in knowledge.listed_properties.values() if term.family == "material"]
        self.looks, self.not_things, self.colours = found["looks"], found["not_things"], found["colours"]
        self.pairs, self.material_looks = found["pairs"], found["materials"]
        self.carriers = dict(zip(_CARRIER_PROMPTS, unit(found["carried"] - found["itself"]), strict=True))
        """The direction from a thing to a picture of it, on a phone, a tablet, a page or a packet."""
        self.plain_colours = found["plain_colours"]
        """Single-colour embeddings, worded like `pairs` so that the two can be compared."""
        self.owners = np.array([position for position, _ in lexicon.looks])
        """The lexicon position of the thing that each row of `looks` shows."""
        self.things = self.looks[np.searchsorted(self.owners, np.arange(len(lexicon)))]
        self.properties = dict(zip(knowledge.listed_properties, unit(found["having"] - found["lacking"]), strict=True))
        """The direction from lacking a property to having it."""

    def captions(self, detail: Detail, name: str) -> Floats:
        """The embeddings of the object with and without the detail. Captions name the object, so few are shipped."""
        return self._texts(_captions(detail, name))


def _captions(detail: Detail, name: str) -> list[Ensemble]:
    return [(_photo(caption.format(name), ""),) for caption in (detail.having, detail.lacking)]


def _photo(subject: str, article: str = "a ") -> str:
    return f"a photo of {article}{subject}."


def _filled(templates: Sequence[str], word: str) -> tuple[str, ...]:
    return tuple(template.format(word) for template in templates)
