"""Whether a picture shows an object at all."""

from collections.abc import Sequence

import numpy as np

from verifier.knowledge.lexicon import Lexicon
from verifier.observe.looking import Look
from verifier.observe.naming import Namer, Naming
from verifier.observe.observation import PictureFault
from verifier.observe.odds import logistic

ABSENT_FROM = 0.35
"""The probability of absence that gives a fault. It is low: a doubt costs an unsure, a phantom object a wrong yes."""


class Presence:
    def __init__(self, lexicon: Lexicon, namer: Namer, weights: Sequence[float]) -> None:
        self._namer, self._weights = namer, weights
        flat_paper = [
            {"paper", "cardboard"} & thing.is_ and "flat" in thing.is_ | thing.may_be for thing in lexicon.things
        ]
        self._flat_paper = np.array(list(map(bool, flat_paper)), np.float32)

    def features(self, look: Look, naming: Naming) -> tuple[float, ...]:
        layout, rivals = look.layout, naming.rivals
        # Zoomed in, a cloth's motif looks like a flower and a card's C like a horseshoe, so the whole picture counts.
        scene = naming if look.scene is None else self._namer.name(look.scene)
        return (
            float(np.log(layout.object_area + 0.01)),
            layout.card_area / (layout.card_area + layout.object_area + 0.02),
            100 * naming.best,
            100 * max(rivals["empty"], -0.05),
            100 * max(rivals["card"], rivals["writing"], -0.05),
            float(naming.things @ self._flat_paper),
            100 * max(scene.rivals["empty"], scene.rivals["card"], scene.rivals["writing"], -0.03),
            float(scene.things @ naming.things) ** 0.5,
        )

    def fault(self, look: Look, naming: Naming) -> PictureFault | None:
        if naming.rivals["body"] > 0:
            return PictureFault.BODY
        if look.printed:
            return PictureFault.CARD
        if logistic(self._weights, self.features(look, naming)) < ABSENT_FROM:
            return None
        rivals = {kind: naming.rivals[kind] for kind in (PictureFault.CARD, PictureFault.WRITING, PictureFault.EMPTY)}
        if look.layout.card_area > 0.1:
            del rivals[PictureFault.EMPTY]
        return max(rivals, key=rivals.__getitem__)
