"""From pixels to an observation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np

from models.encoder import Encoder, unit
from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Mask, Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.observe import light
from verifier.observe.colour import ColourReader
from verifier.observe.concepts import Concepts
from verifier.observe.locator import Locator
from verifier.observe.looking import GLANCES, Look, Looker
from verifier.observe.naming import Namer
from verifier.observe.observation import Hindrance, Observation
from verifier.observe.pictured import Pictured
from verifier.observe.presence import Presence

SURE_NAME = 0.8


class Framing(Enum):
    """How an object whose mask is known is shown to the model."""

    ALONE = auto()
    """On a plain ground, and turned for another glance while its name is in doubt. Its vector is alike on any table."""
    IN_PLACE = auto()
    """With a fringe of its surroundings. On photos, one such glance names more things than three alone."""
    IN_HAND = auto()
    """With all that shows around it: fingers leave only pieces, and the hand tells its size."""


class GreyLook(Look):
    """At a picture that has no colour anywhere, which the object's own pixels cannot tell."""


class Observer:
    def __init__(
        self, encoder: Encoder, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, Any]
    ) -> None:
        self.looker = Looker(encoder, Locator(thresholds["locator"], thresholds["person"]))
        self.namer = Namer(knowledge, concepts, thresholds["naming"])
        self.colours = ColourReader(knowledge, concepts, thresholds["colour"])
        self.presence = Presence(knowledge.lexicon, self.namer, thresholds["absence"])
        self.pictured = Pictured(knowledge.lexicon, concepts, thresholds["pictured"])

    def observe(
        self, rgb: Rgb, mask: Mask | None = None, white: light.White | None = None, framing: Framing = Framing.ALONE
    ) -> Observation:
        """`mask` marks the object, if it is known. `white` is the colour of something white in the same light."""
        glances = [seen := self.interpret(self.look(rgb, mask, white, framing))]
        if framing is Framing.ALONE and mask is not None and mask.any():
            while len(glances) < len(GLANCES) and seen.things.max() < SURE_NAME:
                glances.append(self.interpret(self.look(rgb, mask, white, framing, len(glances))))
                seen = self.combine(glances)
        return replace(seen, white=white).in_picture(partial(Picture.of, rgb))

    def look(
        self,
        rgb: Rgb,
        mask: Mask | None = None,
        white: light.White | None = None,
        framing: Framing = Framing.ALONE,
        glance: int = 0,
    ) -> Look:
        """The half of `observe` that runs the model."""
        colourless = light.is_colourless(rgb)  # before any correction tints it
        brightness = max(white) if white else light.brightness(rgb)
        if white:
            rgb = light.relit(rgb, light.gains_for(white))
        elif (mask is None or framing is Framing.IN_HAND) and brightness < light.DIM_BELOW:
            rgb = light.relit(rgb, np.full(3, min(3, light.DIM_BELOW / max(brightness, 1)), np.float32))
        if mask is None or not mask.any():
            look = self.looker.at_photo(rgb)
        elif framing is Framing.ALONE:
            look = self.looker.at_masked(rgb, mask, glance)
        else:
            look = self.looker.in_place(rgb, mask, keeps_all=framing is Framing.IN_HAND)
        blurred = mask is None and light.is_blurred(look.view)
        gains = light.guessed_gains(look.small) if mask is None and white is None else None
        look = replace(look, dark=brightness < light.DARK_BELOW, blurred=blurred, guessed_gains=gains)
        return GreyLook(**vars(look)) if colourless else look

    def interpret(self, look: Look) -> Observation:
        naming = self.namer.name(look.vector)
        hindrance = Hindrance.DARK if look.dark else self.presence.hindrance(look, naming)
        if look.blurred and not hindrance:
            hindrance = Hindrance.BLURRED
        shares = self.shares(look)
        scores = self.pictured.scores(look.vector, look.scene)
        things, pictured = self.pictured.unmasked(naming.things, scores)
        if pictured and self.pictured.is_screen(scores) and hindrance in (Hindrance.CARD, Hindrance.WRITING):
            hindrance = None  # a bright screen, and no card
        colours, grey = self.colours.chances(look.vector, things, shares), isinstance(look, GreyLook)
        seen = Observation(look.vector, things, colours, shares, look.box, look.outline, hindrance)
        is_single = look.count == 1 or (look.count == 2 and things.max() >= SURE_NAME)  # a pair, or a thing and its lid
        is_plain = look.is_cut_out or (look.is_plain and is_single and hindrance is not Hindrance.BODY)
        return replace(seen, colourless=grey, pictured=pictured, is_cut_out=look.is_cut_out, is_plain=is_plain)

    def shares(self, look: Look) -> dict[str, float]:
        as_seen = self.colours.shares(look.small, look.mask)
        if look.guessed_gains is None:
            return as_seen
        # A pale blue thing and a white one under a blue tint have the same pixels: both readings count.
        return _mean([as_seen, self.colours.shares(look.small, look.mask, look.guessed_gains)])

    def combine(self, looks: Sequence[Observation]) -> Observation:
        """Several glances at one object. The last says where it is."""
        clear = [look for look in looks if not look.hindrance]
        if not clear:
            commonest = Counter(look.hindrance for look in looks).most_common(1)[0][0]
            return replace(looks[-1], hindrance=commonest)
        clear = [look for look in clear if not look.colourless] or clear
        vector = unit(np.sum([look.vector for look in clear], axis=0))
        shares = _mean([look.colour_shares for look in clear])
        things, pictured = self.pictured.unmasked(self.namer.name(vector).things, self.pictured.scores(vector))
        colours = self.colours.chances(vector, things, shares)
        seen = replace(clear[-1], vector=vector, things=things, colours=colours, colour_shares=shares)
        return replace(seen, pictured=pictured)


def _mean(readings: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {colour: sum(reading.get(colour, 0) for reading in readings) / len(readings) for colour in readings[0]}
