"""Which of the lexicon's things a vector shows, if any."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models.encoder import Floats
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import Concepts
from verifier.observe.odds import softmax


@dataclass(frozen=True, eq=False)
class Naming:
    things: Floats
    """The probability of each thing, given that the picture shows an object."""
    best: float
    """The cosine with the nearest thing."""
    rivals: dict[str, float]
    """By how much the cosine with the nearest empty table, card, writing, body or other sight beats `best`."""


class Namer:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, float]) -> None:
        self._concepts, self._thresholds = concepts, thresholds
        commonness = np.array([thing.common for thing in knowledge.lexicon.things], np.float32)
        self._priors = thresholds["commonness"] * (commonness[concepts.owners] - 3)
        kinds = np.array([kind for kind, _ in knowledge.not_things])
        self._kinds = {str(kind): kinds == kind for kind in np.unique(kinds)}

    def name(self, vector: Floats) -> Naming:
        cosines, others = self._concepts.looks @ vector, self._concepts.not_things @ vector
        # The model's own sigmoid is no guide: it gives right names 0.2. So things compete with each other, with what
        # is no thing, and with a fixed cosine that stands for "something else".
        outside = np.append(others[self._kinds["other"]], np.float32(self._thresholds["something_else"]))
        sharpness = self._thresholds["sharpness"]
        chances = softmax(np.concatenate([sharpness * cosines + self._priors, sharpness * outside]))
        things = np.bincount(self._concepts.owners, chances[: len(cosines)]).astype(np.float32)
        best = float(cosines.max())
        return Naming(things, best, {kind: float(others[rows].max()) - best for kind, rows in self._kinds.items()})
