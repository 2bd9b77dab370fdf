"""R5 for a trait that nobody prepared: the picture, the likely names, and the nearest things that are known."""

import math
from functools import cached_property, lru_cache

import numpy as np

from engine.cards.words import LANGUAGES, fold
from models.encoder import Floats
from verifier.judge.evidence import Evidence
from verifier.judge.properties import Properties, reasons
from verifier.knowledge.facts import truths_of
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.phrasing import denied, forms
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.odds import logit, softmax

_RIDGE = 1.0
_BORROWING_SHARPNESS = 17
"""On traits that the facts lack, anything from 14 to 20 does as well."""
_SLIPS = 0.02
"""The share of things that a fact wrongly lists or leaves out."""
_UNKNOWN_TRUTH = 0.1
"""Where the evidence for a fact is about even, since most facts hold of few things."""


class FreeText:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, properties: Properties) -> None:
        self._knowledge, self._concepts, self._properties = knowledge, concepts, properties
        self._profile = lru_cache(256)(self._work_out_profile)

    def evidence(self, seen: Observation, text: str) -> Evidence:
        affirmed = None if fold(text) in self._stated else denied(fold(text))  # the model is deaf to "not"
        worded, unknown = reasons("free", {"text": text}), 1 - float(seen.things.sum())
        # The model hardly tells "bigger than" from "smaller than", so a fact in the card's own words stands alone.
        if (fact := self.fact_stating(affirmed or text)) is not None:
            truths = self._statement_truths[fact]
            sure, possible = float(seen.things @ (truths == 1)), float(seen.things @ (truths > 0))
            strict, lenient = logit(sure, _SLIPS), logit(possible + _UNKNOWN_TRUTH * unknown, _SLIPS)
            outweighed = not affirmed and sure < max(unknown, float((seen.things * (truths < 1)).max()))
            return Evidence("fact", (strict,), *worded, (lenient,), may_hold=not outweighed, denied=bool(affirmed))
        direction, profile = self._profile(affirmed or text.lower())
        explained, borrowed = (seen.things @ profile).tolist()
        borrowed += _UNKNOWN_TRUTH * unknown
        features = (self._properties.sight(seen, direction), explained, math.log(borrowed + _SLIPS))
        return Evidence("free_text", features, *worded, denied=bool(affirmed))

    def fact_stating(self, text: str) -> int | None:
        return next((self._stated[form] for form in forms(fold(text)) if form in self._stated), None)

    def _work_out_profile(self, text: str) -> tuple[Floats, Floats]:
        """How well the text suits each thing: as far as its properties explain the model's view, and by like facts."""
        direction = self._concepts.of_trait(text)
        suits = self._properties.centred_things @ direction
        table, solver = self._property_basis
        borrowed = softmax(_BORROWING_SHARPNESS * self._concepts.likeness_to_statements(text)) @ self._statement_truths
        return direction, np.stack([_standardised(table @ (solver @ suits)), borrowed], axis=1)

    @cached_property
    def _stated(self) -> dict[str, int]:
        """The row of each fact, by its wordings and by their shorter forms."""
        rows = {fold(fact[language]): row for row, fact in enumerate(self._knowledge.facts) for language in LANGUAGES}
        return {form: row for wording, row in rows.items() for form in forms(wording)} | rows

    @cached_property
    def _property_truths(self) -> Floats:
        return np.stack([self._properties.truths(property_id) for property_id in self._knowledge.properties])

    @cached_property
    def _property_basis(self) -> tuple[Floats, Floats]:
        table = self._property_truths.T - self._property_truths.mean(axis=1)
        return table, np.linalg.solve(table.T @ table + _RIDGE * np.eye(table.shape[1], dtype=np.float32), table.T)

    @cached_property
    def _statement_truths(self) -> Floats:
        """A row for each fact, then for each prepared property. Cubed, a half-truth is near `_UNKNOWN_TRUTH`."""
        lexicon = self._knowledge.lexicon
        truths = np.stack([truths_of(fact, lexicon) for fact in self._knowledge.facts]) ** 3
        listed = np.array([bool(fact["things"]) for fact in self._knowledge.facts])
        truths[np.ix_(listed, ~truths[listed].any(axis=0))] = _UNKNOWN_TRUTH  # such as the user's own things
        return np.concatenate([truths, self._property_truths**3])


def _standardised(scores: Floats) -> Floats:
    return np.asarray((scores - scores.mean()) / max(float(scores.std()), 1e-6), np.float32)
