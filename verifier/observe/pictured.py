"""A picture of a thing is not the thing. The model names what a screen or a page shows, so it is asked about those."""

import re
from collections.abc import Sequence

import numpy as np

from models.encoder import Floats, softmax
from verifier.knowledge.lexicon import Lexicon, Thing
from verifier.observe.concepts import Concepts
from verifier.observe.odds import logistic

_CARRIERS = {
    "phone": {"smartphone": 0.9, "tablet-computer": 0.1},
    "tablet": {"tablet-computer": 0.9, "smartphone": 0.1},
    "page": {"picture-book": 0.6, "magazine": 0.2},
    # What is missing from 1 is unknown: a packet may well hold what it shows.
    "packet": {"small-cardboard-box": 0.2, "food-box": 0.2},
}
"""What the object then is."""
_SCREENS = ("phone", "tablet")
_PACKAGING = re.compile(r"\b(?:box|pack|packet|bag|sachet|carton|case|wrapper|bottle|jar|tin|can|tub|tube|pot|pouch)\b")


class Pictured:
    def __init__(self, lexicon: Lexicon, concepts: Concepts, weights: Sequence[float]) -> None:
        self._weights = weights
        self._directions = np.stack([concepts.carriers[carrier] for carrier in _CARRIERS])
        self._things = np.zeros((len(_CARRIERS), len(lexicon)), np.float32)
        for row, shares in zip(self._things, _CARRIERS.values(), strict=True):
            row[[lexicon.position[thing] for thing in shares]] = list(shares.values())
        self._itself = np.array([[_may_be(carrier, thing) for thing in lexicon.things] for carrier in _CARRIERS])

    def scores(self, *vectors: Floats | None) -> Floats:
        """For each carrier. A closer look may have left its frame out, so the whole picture counts too."""
        return np.asarray(100 * np.max([self._directions @ one for one in vectors if one is not None], axis=0))

    def unmasked(self, things: Floats, scores: Floats) -> tuple[Floats, bool]:
        """The probabilities, with the pictured thing's given to its carrier; and whether most of it was."""
        # All of it from an even chance: a mere remnant would still bear out a player who claims the thing.
        chance = self._chance(scores)
        probabilities = (1.0 if chance > 0.5 else chance) * softmax(scores)
        kept = things * np.maximum(0, 1 - probabilities @ ~self._itself)
        moved = probabilities * (1 - self._itself @ things)
        pictured = bool(moved.sum() > 0.5)  # short of that, it is only a doubt
        return np.asarray(kept + pictured * moved @ self._things, np.float32), pictured

    def is_screen(self, scores: Floats) -> bool:
        return self._chance(scores) > 0.5 and list(_CARRIERS)[int(scores.argmax())] in _SCREENS

    def _chance(self, scores: Floats) -> float:
        return logistic(self._weights, (float(scores.max()),))


def _may_be(carrier: str, thing: Thing) -> bool:
    """A name that is already such a carrier stays: a tea box, a cookery book, an e-reader."""
    if carrier in _SCREENS:
        return "screen" in thing.is_ or thing.id in ("phone-case", "tablet-case")
    printed = not thing.is_.isdisjoint(("paper", "cardboard", "readable"))
    if carrier == "page":
        return printed
    return printed or any(_PACKAGING.search(text) for text in (*thing.names["en"], *thing.looks))
