"""R5 for a trait that nobody prepared: the picture, the likely names, and the nearest things that are known."""

import math
from functools import cache, cached_property, lru_cache

import numpy as np

from models.encoder import Floats
from verifier.judge.evidence import Evidence
from verifier.judge.kinds import SLIPS, UNKNOWN_TRUTH, of_kinds, suffix
from verifier.judge.properties import Properties, reasons
from verifier.judge.verdict import Reason
from verifier.knowledge.facts import truths_of
from verifier.knowledge.grammar import Fact
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import Thing
from verifier.knowledge.sizes import Answer
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.odds import softmax

_RIDGE = 1.0
_BORROWING_SHARPNESS = 17
"""On traits that the facts lack, anything from 14 to 20 does as well."""


class FreeText:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, properties: Properties) -> None:
        self._knowledge, self._concepts, self._properties = knowledge, concepts, properties
        self._profile = lru_cache(256)(self._work_out_profile)
        self._fact_truths = cache(self._list_fact_truths)

    def evidence(self, seen: Observation, text: str) -> Evidence:
        direction, profile = self._profile(text)
        explained, borrowed = (seen.things @ profile).tolist()
        borrowed += UNKNOWN_TRUTH * (1 - float(seen.things.sum()))
        features = (self._properties.sight(seen, direction), explained, math.log(borrowed + SLIPS))
        values = {"text": text, "thing": self._knowledge.lexicon.things[int(np.argmax(seen.things))].id}
        yes, no, _ = reasons("guess", values)
        return Evidence("free_text", features, yes, no, Reason("free_unsure", {"text": text}))

    def evidence_of_fact(self, seen: Observation, fact: Fact) -> Evidence:
        """A fact in the card's own words stands alone: the model would only blur it."""

        def explain(thing: Thing, answer: Answer) -> Reason:
            return Reason(f"fact_{suffix(answer)}", {"text": fact.text, "thing": thing.id})

        return of_kinds(seen, self._knowledge.lexicon, self._fact_truths(fact.row), explain)

    def _list_fact_truths(self, row: int) -> Floats:
        """Cubed, a half-truth is near `UNKNOWN_TRUTH`."""
        fact = self._knowledge.facts[row]
        truths = truths_of(fact, self._knowledge.lexicon) ** 3
        if fact["things"]:
            truths[self._in_no_fact] = UNKNOWN_TRUTH
        return truths

    @cached_property
    def _in_no_fact(self) -> list[int]:
        """Such as the user's own things."""
        listed = {thing for fact in self._knowledge.facts for thing in fact["things"].split()}
        return [position for thing, position in self._knowledge.lexicon.position.items() if thing not in listed]

    def _work_out_profile(self, text: str) -> tuple[Floats, Floats]:
        """How well the text suits each thing: as far as its properties explain the model's view, and by like facts."""
        direction = self._concepts.of_trait(text)
        suits = self._properties.centred_things @ direction
        table, solver = self._property_basis
        borrowed = softmax(_BORROWING_SHARPNESS * self._concepts.likeness_to_statements(text)) @ self._statement_truths
        return direction, np.stack([_standardised(table @ (solver @ suits)), borrowed], axis=1)

    @cached_property
    def _property_truths(self) -> Floats:
        return np.stack(list(map(self._knowledge.truths, self._knowledge.listed_properties)))

    @cached_property
    def _property_basis(self) -> tuple[Floats, Floats]:
        table = self._property_truths.T - self._property_truths.mean(axis=1)
        return table, np.linalg.solve(table.T @ table + _RIDGE * np.eye(table.shape[1], dtype=np.float32), table.T)

    @cached_property
    def _statement_truths(self) -> Floats:
        """A row for each fact, then for each prepared property."""
        facts = np.stack(list(map(self._fact_truths, range(len(self._knowledge.facts)))))
        return np.concatenate([facts, self._property_truths**3])


def _standardised(scores: Floats) -> Floats:
    return np.asarray((scores - scores.mean()) / max(float(scores.std()), 1e-6), np.float32)
