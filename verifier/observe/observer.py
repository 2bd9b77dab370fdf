"""From pixels to an observation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from models.encoder import Encoder
from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Mask, Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.observe import light
from verifier.observe.colour import ColourReader
from verifier.observe.concepts import Concepts
from verifier.observe.locator import Locator
from verifier.observe.looking import Look, ViewEncoder
from verifier.observe.naming import Namer
from verifier.observe.observation import Observation, PictureFault
from verifier.observe.pictured import Pictured
from verifier.observe.presence import Presence

SURE_NAME = 0.8


class GreyLook(Look):
    """A `Look` at a picture that is greyscale throughout, which the object's own pixels could not reveal."""


class Observer:
    def __init__(
        self, encoder: Encoder, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, Any]
    ) -> None:
        self.views = ViewEncoder(encoder, Locator(thresholds["locator"], thresholds["person"]))
        self.namer = Namer(knowledge, concepts, thresholds["naming"])
        self.colours = ColourReader(knowledge, concepts, thresholds["colour"])
        self.presence = Presence(knowledge.lexicon, self.namer, thresholds["absence"])
        self.pictured = Pictured(knowledge.lexicon, concepts, thresholds["pictured"])

    def observe(
        self, rgb: Rgb, mask: Mask | None = None, white: light.White | None = None, is_held: bool = False
    ) -> Observation:
        """`mask` marks the object, if it is known. `white` is the colour of something white in the same light.

        With `is_held` the surroundings are kept: fingers leave only pieces in view, and the hand gives the scale.
        """
        seen = self.interpret(self.look(rgb, mask, white, is_held))
        return replace(seen, white=white).in_picture(partial(Picture.of, rgb))

    def look(self, rgb: Rgb, mask: Mask | None = None, white: light.White | None = None, is_held: bool = False) -> Look:
        """The half of `observe` that runs the model."""
        colourless = light.is_colourless(rgb)  # checked before white balance can tint the picture
        brightness = max(white) if white else light.brightness(rgb)
        if white:
            rgb = light.relit(rgb, light.gains_for(white))
        elif (mask is None or is_held) and brightness < light.DIM_BELOW:
            rgb = light.relit(rgb, np.full(3, min(3, light.DIM_BELOW / max(brightness, 1)), np.float32))
        look = self.views.at_masked(rgb, mask, is_held) if mask is not None and mask.any() else self.views.at_photo(rgb)
        blurred = mask is None and light.is_too_blurred_to_name(look.view)
        gains = light.guessed_gains(look.small) if mask is None and white is None else None
        look = replace(look, dark=brightness < light.DARK_BELOW, blurred=blurred, guessed_gains=gains)
        return GreyLook(**vars(look)) if colourless else look

    def interpret(self, look: Look) -> Observation:
        naming = self.namer.name(look.vector)
        fault = PictureFault.DARK if look.dark else self.presence.fault(look, naming)
        if look.blurred and not fault:
            fault = PictureFault.BLURRED
        shares = self.shares(look)
        scores = self.pictured.scores(look.vector, look.scene)
        things, pictured = self.pictured.unmasked(naming.things, scores)
        if pictured and self.pictured.is_screen(scores) and fault in (PictureFault.CARD, PictureFault.WRITING):
            fault = None  # a bright screen was mistaken for a card
        colours, grey = self.colours.probabilities(look.vector, things, shares), isinstance(look, GreyLook)
        seen = Observation(look.vector, things, colours, shares, look.box, look.outline, fault)
        is_single = look.count == 1 or (look.count == 2 and things.max() >= SURE_NAME)  # a pair, or a thing and its lid
        is_plain = look.is_cut_out or (look.is_plain and is_single and fault is not PictureFault.BODY)
        return replace(seen, colourless=grey, pictured=pictured, is_cut_out=look.is_cut_out, is_plain=is_plain)

    def shares(self, look: Look) -> dict[str, float]:
        as_seen = self.colours.shares(look.small, look.mask)
        if look.guessed_gains is None:
            return as_seen
        # A pale blue thing and a white one in blue light have the same pixels, so both readings are averaged.
        return _mean([as_seen, self.colours.shares(look.small, look.mask, look.guessed_gains)])


def _mean(readings: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {colour: sum(reading.get(colour, 0) for reading in readings) / len(readings) for colour in readings[0]}
