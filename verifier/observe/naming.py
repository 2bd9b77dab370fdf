"""Classifies an embedding as one of the lexicon's things, or as none of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from models.encoder import Floats, softmax
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import Concepts
from verifier.observe.odds import logistic

_CROWD = 50
"""The rank of the cosine that serves as a baseline for an unrelated word."""


@dataclass(frozen=True, eq=False)
class Naming:
    things: Floats
    """The probability of each thing, given that the picture shows an object."""
    best: float
    """The cosine with the nearest thing."""
    rivals: dict[str, float]
    """For each non-object class (empty table, card, writing, body, other), its best cosine minus `best`."""
    prominence: tuple[float, float]
    """The things' log-sum-exp cosine and the baseline cosine, both times 100."""


class Namer:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, Any]) -> None:
        self._concepts, self._thresholds = concepts, thresholds
        commonness = np.array([thing.common for thing in knowledge.lexicon.things], np.float32)
        # Divide each prior by the thing's number of captions, so that having more does not make it likelier.
        priors = thresholds["commonness"] * (commonness - 3) - np.log(np.bincount(concepts.owners))
        self.priors = priors[concepts.owners].astype(np.float32)
        kinds = np.array([kind for kind, _ in knowledge.not_things])
        self._kinds = {str(kind): kinds == kind for kind in np.unique(kinds)}

    def name(self, vector: Floats) -> Naming:
        return self.rank(self._concepts.looks @ vector, self._concepts.not_things @ vector)

    def rank(self, cosines: Floats, others: Floats) -> Naming:
        """Names an object from its cosines with the things' captions, and with the non-object captions."""
        # The model's own sigmoid is badly calibrated: right names score 0.2. So a softmax sets things against each
        # other, and against distractors such as a dog or a sofa.
        sharpness = self._thresholds["sharpness"]
        scores = sharpness * cosines + self.priors
        probabilities = softmax(np.concatenate([scores, sharpness * others[self._kinds["other"]]]))
        # Clutter or a printed motif lowers all cosines equally, whereas an unknown thing has no name that stands out.
        pooled = (scores.max() - np.log(softmax(scores).max())) / sharpness
        prominence = (100 * float(pooled), 100 * float(np.partition(cosines, -_CROWD)[-_CROWD]))
        listed = 1 - logistic(self._thresholds["unlisted"], prominence)
        things = np.bincount(self._concepts.owners, listed * probabilities[: len(cosines)]).astype(np.float32)
        best = float(cosines.max())
        rivals = {kind: float(others[rows].max()) - best for kind, rows in self._kinds.items()}
        return Naming(things, best, rivals, prominence)
