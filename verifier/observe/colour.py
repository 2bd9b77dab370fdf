"""Estimates an object's colour from both the model, which sees through tints, and pixels, which words cannot sway."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np

from models.encoder import Floats, softmax
from verifier.imaging.geometry import Mask, Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import Concepts
from verifier.observe.light import relit

_SAMPLED_PIXELS = 400
_LAB_WEIGHTS = np.array([0.8, 1, 1], np.float32)  # shading changes lightness, not the colour's name
_SOFTNESS = 60.0
_NEUTRALS = ("white", "grey", "silver")


class ColourReader:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, Any]) -> None:
        self._concepts, self._thresholds = concepts, thresholds
        terms, things = list(knowledge.colours.values()), knowledge.lexicon.things
        self.names = [term.id for term in terms]
        self.pixel_names = [term.id for term in terms if term.swatches]
        swatches = [list(bytes.fromhex(swatch)) for term in terms for swatch in term.swatches]
        self._swatches = _lab(np.array(swatches, np.uint8))
        self._first_swatches = np.cumsum([0, *(len(term.swatches) for term in terms if term.swatches)])[:-1]
        self._pixel_sources = [term.pixel_colour for term in terms]
        self._usual = np.array([[name in thing.colours for name in self.names] for thing in things], np.float32)
        self._metal = np.array([("metal" in thing.is_) or ("metal" in thing.may_be) for thing in things], np.float32)
        self._neutral = np.array([name in _NEUTRALS for name in self.names], np.float32)

    def shares(self, small: Rgb, mask: Mask, gains: Floats | None = None) -> dict[str, float]:
        inner = cv2.erode(mask.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool)  # edges mix with the table
        pixels = small[inner if inner.sum() > 0.3 * mask.sum() else mask]
        pixels = pixels[:: max(1, len(pixels) // _SAMPLED_PIXELS)]
        shares = self.votes(pixels if gains is None else relit(pixels[None], gains)[0]).mean(axis=0)
        return dict(zip(self.pixel_names, shares.tolist(), strict=True))

    def votes(self, pixels: Rgb) -> Floats:
        """For each pixel, a probability distribution over `pixel_names`."""
        distances = (self._swatches**2).sum(axis=1) - 2 * _lab(pixels) @ self._swatches.T
        nearest = np.minimum.reduceat(distances, self._first_swatches, axis=1)
        votes = np.exp((nearest.min(axis=1, keepdims=True) - nearest) / _SOFTNESS)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True), np.float32)

    def features(self, vector: Floats, things: Floats, shares: Mapping[str, float]) -> Floats:
        """The colour classifier's features, with one row per colour."""
        covered = np.array([shares.get(source, 0.0) for source in self._pixel_sources], np.float32)
        # The rule book counts a spoon as violet by its handle, so bare metal must not outvote a real colour.
        metal = float(things @ self._metal)
        painted = covered * (1 - 0.75 * metal * self._neutral)
        seen = 100 * self._concepts.colours @ vector
        columns = (seen - seen.max(), np.log(covered + 0.03), painted / painted.max(), things @ self._usual)
        return np.stack(columns, axis=1).astype(np.float32)

    def probabilities(self, vector: Floats, things: Floats, shares: Mapping[str, float]) -> dict[str, float]:
        biases = [self._thresholds["biases"].get(name, 0.0) for name in self.names]
        scores = self.features(vector, things, shares) @ self._thresholds["weights"] + biases
        return dict(zip(self.names, softmax(scores).tolist(), strict=True))


def _lab(pixels: Rgb) -> Floats:
    """Converts to Lab via 8 bits, as OpenCV takes a tenth of a second to set up its floating-point tables."""
    coded = cv2.cvtColor(pixels[None], cv2.COLOR_RGB2LAB)[0].astype(np.float32)
    return np.asarray((coded - (0, 128, 128)) * (100 / 255, 1, 1) * _LAB_WEIGHTS, np.float32)
