"""Detects a picture of a thing on a carrier (a screen, page or packet), which the model names as the thing itself."""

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
    # The remainder to 1 is "unknown", since a packet may well contain what it shows.
    "packet": {"small-cardboard-box": 0.2, "food-box": 0.2},
}
"""For each carrier, the lexicon's things that the object may be, with their probabilities."""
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
        """A score for each carrier, the best over the vectors: a zoomed crop may omit the carrier's frame."""
        return np.asarray(100 * np.max([self._directions @ one for one in vectors if one is not None], axis=0))

    def unmasked(self, things: Floats, scores: Floats) -> tuple[Floats, bool]:
        """Moves the pictured thing's probability to its carrier. Also returns whether most of it was moved."""
        # Above even odds all of it moves, since any remainder would still support a player who claims the thing.
        chance = self._chance(scores)
        probabilities = (1.0 if chance > 0.5 else chance) * softmax(scores)
        kept = things * np.maximum(0, 1 - probabilities @ ~self._itself)
        moved = probabilities * (1 - self._itself @ things)
        pictured = bool(moved.sum() > 0.5)  # below that, the name only becomes less certain
        return np.asarray(kept + pictured * moved @ self._things, np.float32), pictured

    def is_screen(self, scores: Floats) -> bool:
        return self._chance(scores) > 0.5 and list(_CARRIERS)[int(scores.argmax())] in _SCREENS

    def _chance(self, scores: Floats) -> float:
        return logistic(self._weights, (float(scores.max()),))


def _may_be(carrier: str, thing: Thing) -> bool:
    """Whether the thing can itself be such a carrier, as a tea box, a cookery book or an e-reader can."""
    if carrier in _SCREENS:
        return "screen" in thing.is_ or thing.id in ("phone-case", "tablet-case")
    printed = not thing.is_.isdisjoint(("paper", "cardboard", "readable"))
    if carrier == "page":
        return printed
    return printed or any(_PACKAGING.search(text) for text in (*thing.names["en"], *thing.looks))
