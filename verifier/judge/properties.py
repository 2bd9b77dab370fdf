"""Rule R5: properties come from what is known of the likely kinds, and the picture chooses among materials."""

from functools import cache, cached_property

import numpy as np

from models.encoder import Floats, softmax, unit
from verifier.judge.evidence import Evidence, Features
from verifier.judge.kinds import of_kinds, suffix
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import Thing
from verifier.knowledge.sizes import Answer
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.odds import logit

_LEXICON_SLIPS = 0.01
"""The fraction of the lexicon's entries that players would dispute."""
_MISNAMED_FOOD = 0.03
"""The chance that what looks like food is its wrapping, or a toy."""


class Properties:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, average_picture: Floats) -> None:
        self._knowledge, self._concepts, self._average_picture = knowledge, concepts, average_picture
        self._things = knowledge.lexicon.things
        self.truths = knowledge.truths
        self._learned_direction = cache(self._learn_direction)

    def evidence(self, seen: Observation, property_id: str) -> Evidence:
        family, values = self._knowledge.properties[property_id].family, {"property": property_id}
        if family == "refinement" or seen.pictured:

            def explain(thing: Thing, answer: Answer) -> Reason:
                return Reason(f"kind_{suffix(answer)}", {**values, "thing": thing.id})

            return of_kinds(seen, self._knowledge.lexicon, self.truths(property_id), explain)
        sight = self.sight(seen, self._concepts.properties[property_id])
        truths = self.truths(property_id)
        known = float(seen.things @ truths + 0.5 * (1 - seen.things.sum()))
        best = int(np.argmax(seen.things))
        yes, no, unsure = (Reason(f"looks_{it}", values) for it in ("yes", "no", "unsure"))
        if seen.things[best] > 0.3 and truths[best] != 0.5:
            of_kind = {**values, "thing": self._things[best].id}
            yes, no = (Reason("kind_yes", of_kind), no) if truths[best] else (yes, Reason("kind_no", of_kind))
        if family == "material":
            return Evidence("material", self._material_features(seen, property_id, known), yes, no, unsure)
        likeness = self.sight(seen, self._learned_direction(property_id))
        # If the property varies within a kind, a yes must hold assuming that it is absent, and a no that it is present.
        varying = 0.5 * float(seen.things @ (truths == 0.5))
        strict, lenient = ((logit(known + doubt, _LEXICON_SLIPS), sight, likeness) for doubt in (-varying, varying))
        if truths[best] == 0.5:
            unsure = Reason("kind_unsure", {**values, "thing": self._things[best].id})
        return Evidence("property", strict, yes, no, unsure, lenient)

    def _material_features(self, seen: Observation, material: str, known: float) -> Features:
        """Materials compete: the picture chooses among those that the likely kinds come in."""
        concepts = self._concepts
        sights = 100 * concepts.material_looks @ (seen.vector - 0.5 * self._average_picture)
        priors = seen.things @ self._material_shares + (1 - seen.things.sum()) / len(sights)
        at = concepts.materials.index(material)
        chosen = softmax(sights + np.log(priors + 0.01))[at]
        chosen *= max(float(priors.sum()), _MISNAMED_FOOD)  # a banana is made of none of them
        return logit(known, _LEXICON_SLIPS), logit(float(chosen), 0.001)

    @cached_property
    def _material_shares(self) -> Floats:
        truths = np.stack([self.truths(material) for material in self._concepts.materials], axis=1) ** 2
        return np.asarray(truths / np.maximum(truths.sum(axis=1, keepdims=True), 0.25), np.float32)

    def sight(self, seen: Observation, direction: Floats) -> float:
        """The score along a text direction, relative to the average picture, as some words suit every photo."""
        return 0.0 if seen.pictured else 50 * float(direction @ (seen.vector - self._average_picture))

    def _learn_direction(self, property_id: str) -> Floats:
        """The direction in text-embedding space from things that lack the property to things that have it."""
        truths = self.truths(property_id)
        weights = np.where(truths == 0.5, 0, truths - truths[truths != 0.5].mean())
        return unit(weights @ self._centred_things)

    @cached_property
    def _centred_things(self) -> Floats:
        return np.asarray(self._concepts.things - self._concepts.things.mean(axis=0), np.float32)
