"""From pixels to an observation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from models.encoder import Encoder, unit
from verifier.imaging.geometry import Box, Mask, Point, Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.observe import light
from verifier.observe.colour import ColourReader
from verifier.observe.concepts import Concepts
from verifier.observe.locator import Locator
from verifier.observe.looking import Look, Looker
from verifier.observe.naming import Namer
from verifier.observe.observation import Hindrance, Observation, Vector
from verifier.observe.presence import Presence


class Observer:
    def __init__(
        self, encoder: Encoder, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, Any]
    ) -> None:
        self.looker = Looker(encoder, Locator(thresholds["locator"]))
        self.namer = Namer(knowledge, concepts, thresholds["naming"])
        self.colours = ColourReader(knowledge, concepts, thresholds["colour"])
        self.presence = Presence(knowledge.lexicon, thresholds["absence"])

    def observe(self, rgb: Rgb, mask: Mask | None = None, white: light.White | None = None) -> Observation:
        """`mask` marks the object, if it is known. `white` is the colour of something white in the same light."""
        look, dark = self.look(rgb, mask, white)
        naming = self.namer.name(look.vector)
        hindrance = Hindrance.DARK if dark else self.presence.hindrance(look, naming)
        if mask is None and not hindrance and light.is_blurred(look.view):
            hindrance = Hindrance.BLURRED
        shares = self.shares(look, guess_light=mask is None and white is None)
        colours = self.colours.chances(look.vector, naming.things, shares)
        return Observation(look.vector, naming.things, colours, shares, look.box, look.outline, hindrance)

    def look(self, rgb: Rgb, mask: Mask | None = None, white: light.White | None = None) -> tuple[Look, bool]:
        """The look, and whether it was too dark."""
        brightness = max(white) if white else light.brightness(rgb)
        if white:
            rgb = light.relit(rgb, light.gains_for(white))
        elif mask is None and brightness < light.DIM_BELOW:
            rgb = light.relit(rgb, np.full(3, min(3, light.DIM_BELOW / max(brightness, 1)), np.float32))
        look = self.looker.at_masked(rgb, mask) if mask is not None and mask.any() else self.looker.at_photo(rgb)
        return look, brightness < light.DARK_BELOW

    def shares(self, look: Look, guess_light: bool) -> dict[str, float]:
        as_seen = self.colours.shares(look.small, look.mask)
        if not guess_light:
            return as_seen
        # A pale blue thing and a white one under a blue tint have the same pixels: both readings count.
        return _mean([as_seen, self.colours.shares(look.small, look.mask, light.guessed_gains(look.small))])

    def recall(
        self, vector: Vector, colour_shares: Mapping[str, float], box: Box, outline: tuple[Point, ...] = ()
    ) -> Observation:
        """An observation from its stored parts."""
        things = self.namer.name(vector).things
        colours = self.colours.chances(vector, things, colour_shares)
        return Observation(vector, things, colours, dict(colour_shares), box, outline)

    def combine(self, looks: Sequence[Observation]) -> Observation:
        """Several frames of one object. The last says where it is."""
        clear = [look for look in looks if not look.hindrance]
        if not clear:
            commonest = Counter(look.hindrance for look in looks).most_common(1)[0][0]
            return replace(looks[-1], hindrance=commonest)
        vector = unit(np.sum([look.vector for look in clear], axis=0))
        shares = _mean([look.colour_shares for look in clear])
        return replace(self.recall(vector, shares, clear[-1].box, clear[-1].outline), lesson=clear[-1].lesson)


def _mean(readings: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {colour: sum(reading.get(colour, 0) for reading in readings) / len(readings) for colour in readings[0]}
