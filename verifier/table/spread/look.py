"""What the default finder made of one part of a photo."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.encoder import Floats
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.spread.found import Found, stretching
from verifier.table.spread.pieces import separate_things
from verifier.table.spread.readout import Maps


@dataclass(frozen=True, eq=False)
class Look:
    frame: Box
    rgb: Rgb
    """What the network was shown."""
    maps: Maps

    @property
    def size(self) -> tuple[int, int]:
        """The maps' width and height, in cells."""
        return self.maps.chances.shape[1], self.maps.chances.shape[0]

    @cached_property
    def things(self) -> list[Mask]:
        return separate_things(self.maps)

    def chance(self, kind: int) -> Floats:
        return self.maps.chances[..., kind]

    def chance_in(self, other: "Look", kind: int) -> Floats:
        """On the other look's cells."""
        transform = stretching(other.frame, other.size, self.frame, self.size)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(self.chance(kind), transform, other.size, flags=flags), np.float32)

    def drawn(self, found: Found) -> Mask:
        return found.drawn(self.frame, *self.size)
