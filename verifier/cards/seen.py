"""A card found in a picture."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from engine.cards.deck import Tier
from verifier.cards.layout import Quad
from verifier.imaging.geometry import Box
from verifier.imaging.masks import Array
from verifier.imaging.region import Region

Advice = Literal["mirrored", "other_deck", "covered", "unreadable"]
"""A fault that the players could fix, translated under the key `card_advice.<advice>`."""


@dataclass(frozen=True, eq=False)
class SeenCard:
    corners: Quad
    """The card's corners, hidden ones included, from the top left of its face. They may lie outside the picture."""
    text: str | None
    """The traits in printed order, such as "C + violet". None for a card that was found but could not be read."""
    tier: Tier | None
    card_id: int | None
    """Its number in the loaded deck, when it was read by marker."""
    read_by: Literal["marker", "text"]
    white: tuple[float, float, float] | None = None
    """The RGB of its white paper in this light. None if no paper is known to be white."""
    confidence: float = 1.0
    """From 0 to 1, for choosing between readings of one card."""
    advice: Advice | None = None

    @property
    def box(self) -> Box:
        """The bounding box, not clipped to the picture."""
        return Box(*cv2.boundingRect(self.corners))

    @property
    def centre(self) -> tuple[float, float]:
        x, y = self.corners.mean(axis=0)
        return float(x), float(y)

    @cached_property
    def region(self) -> Region:
        return Region.of_polygon(self.corners)

    def moved(self, x: float = 0, y: float = 0, scale: float = 1) -> "SeenCard":
        """The same card in the whole picture, when it was read in a crop that starts at (x, y) and was shrunk."""
        return dataclasses.replace(self, corners=(self.corners * scale + (x, y)).astype(np.float32))

    def transformed(self, shift: Array) -> "SeenCard":
        """Applies a 3 x 3 affine transform to the corners."""
        return dataclasses.replace(self, corners=cv2.transform(self.corners[None], shift[:2])[0])
