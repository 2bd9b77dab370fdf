"""What the default finder made of one part of a photo."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.encoder import Floats
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.spread.found import Found, stretching
from verifier.table.spread.pieces import grown, patches_of, separate_things
from verifier.table.spread.readout import KINDS, OBJECT, TABLE, Maps

SURROUNDED_FROM = 0.65
"""Of a patch's edge. A card that peeps out from under an object, or a plate, has the table along half or more."""


@dataclass(frozen=True, eq=False)
class Look:
    frame: Box
    rgb: Rgb
    """What the network was shown."""
    maps: Maps
    cards: Sequence[SeenCard] = ()
    """Those of the whole photo."""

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

    def on_cards(self) -> Mask:
        """The cells of the cards already read, and a rim around them."""
        covered = np.zeros(self.size[::-1], np.uint8)
        for card in self.cards:
            corners = (card.corners - self.frame[:2]) / self.frame[2:] * self.size - 0.5
            cv2.fillConvexPoly(covered, corners.round().astype(np.int32), (1,))
        return grown(covered > 0, 1)

    def absorb_labels(self) -> None:
        """What looks like a card or a dish, and has an object all around it, is that object's label or its inside."""
        chances = self.maps.chances
        solid, known = chances[..., OBJECT] > 0.5, self.on_cards()
        for patch in patches_of(np.where(solid, np.float32(0), 1 - chances[..., TABLE]), sure_from=0.5):
            around = grown(patch, 1) & ~patch
            is_inside = not (patch[[0, -1]].any() or patch[:, [0, -1]].any() or (patch & known).any())
            touched = np.unique(cv2.connectedComponents(solid.astype(np.uint8))[1][around & solid])
            if is_inside and len(touched) == 1 and solid[around].mean() > SURROUNDED_FROM:
                chances[patch] = np.eye(KINDS)[OBJECT]
