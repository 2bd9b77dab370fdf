"""R5 for a trait that nobody prepared: the picture, the likely names, and the nearest things that are known."""

import math
from functools import cached_property, lru_cache

import numpy as np

from engine.cards.words import fold
from models.encoder import Floats
from verifier.judge.evidence import Evidence
from verifier.judge.properties import Properties, reasons
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.phrasing import denied
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.odds import softmax

_RIDGE = 1.0
_BORROWING_SHARPNESS = 14
"""On traits that the facts lack, anything from 10 to 20 does as well."""
_UNKNOWN_TRUTH = 0.2
"""Where the evidence for a borrowed fact is about even."""


class FreeText:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, properties: Properties) -> None:
        self._knowledge, self._concepts, self._properties = knowledge, concepts, properties
        self._profile = lru_cache(256)(self._work_out_profile)

    def evidence(self, seen: Observation, text: str) -> Evidence:
        affirmed = denied(fold(text))  # the model is deaf to "not"
        direction, profile = self._profile(affirmed or text.lower())
        explained, borrowed = (seen.things @ profile).tolist()
        borrowed += _UNKNOWN_TRUTH * (1 - float(seen.things.sum()))
        features = (self._properties.sight(seen, direction), explained, math.log(borrowed + 0.02))
        return Evidence("free_text", features, *reasons("free", {"text": text}), denied=bool(affirmed))

    def _work_out_profile(self, text: str) -> tuple[Floats, Floats]:
        """How well the text suits each thing: as far as its properties explain the model's view, and by like facts."""
        direction = self._concepts.of_trait(text)
        suits = self._properties.centred_things @ direction
        table, solver = self._property_basis
        borrowed = softmax(_BORROWING_SHARPNESS * self._concepts.likeness_to_statements(text)) @ self._statement_truths
        return direction, np.stack([_standardised(table @ (solver @ suits)), borrowed], axis=1)

    @cached_property
    def _property_truths(self) -> Floats:
        return np.stack([self._properties.truths(property_id) for property_id in self._knowledge.properties])

    @cached_property
    def _property_basis(self) -> tuple[Floats, Floats]:
        table = self._property_truths.T - self._property_truths.mean(axis=1)
        return table, np.linalg.solve(table.T @ table + _RIDGE * np.eye(table.shape[1], dtype=np.float32), table.T)

    @cached_property
    def _statement_truths(self) -> Floats:
        """A row for each fact, then for each prepared property."""
        lexicon, facts = self._knowledge.lexicon, self._knowledge.facts
        truths = np.zeros((len(facts), len(lexicon)), np.float32)
        for row, fact in zip(truths, facts, strict=True):
            for property_id in fact["properties"].split():
                row[self._properties.truths(property_id) == 1] = 1
            for column, truth in (("things", 1), ("except", 0)):
                row[[lexicon.position[thing] for thing in fact[column].split()]] = truth
        truths[:, ~truths.any(axis=0)] = _UNKNOWN_TRUTH  # such as the user's own things
        return np.concatenate([truths, self._property_truths**2])


def _standardised(scores: Floats) -> Floats:
    return np.asarray((scores - scores.mean()) / max(float(scores.std()), 1e-6), np.float32)
