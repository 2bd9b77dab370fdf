"""What an object finder gives, whichever it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb

MAX_OBJECTS = 40
"""Bounds the time spent on a photo of a toy box."""


@dataclass(frozen=True, eq=False)
class Found:
    box: Box
    mask: Mask
    """The object's pixels in `box`, at any resolution: it is stretched over the box."""

    @classmethod
    def within(cls, frame: Box, mask: Mask) -> "Found":
        """From a mask that is stretched over `frame`, and is not empty."""
        tight = Box.around(mask)
        across, down = frame.width / mask.shape[1], frame.height / mask.shape[0]
        left, top = int(tight.x * across), int(tight.y * down)
        width, height = int((tight.x + tight.width) * across) - left, int((tight.y + tight.height) * down) - top
        return cls(Box(frame.x + left, frame.y + top, max(1, width), max(1, height)), mask[tight.slices])

    @property
    def area(self) -> float:
        return self.box.area * float(self.mask.mean())

    def drawn(self, frame: Box, width: int, height: int) -> Mask:
        """The mask on a picture of that size which shows `frame`."""
        across, down = frame.width / width, frame.height / height
        x_step, y_step = self.mask.shape[1] / self.box.width, self.mask.shape[0] / self.box.height
        to_mask = [
            [across * x_step, 0, (frame.x + across / 2 - self.box.x) * x_step - 0.5],
            [0, down * y_step, (frame.y + down / 2 - self.box.y) * y_step - 0.5],
        ]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(
            cv2.warpAffine(self.mask * np.uint8(255), np.array(to_mask), (width, height), flags=flags) > 127
        )


@dataclass(frozen=True)
class Finds:
    objects: Sequence[Found]
    papers: Sequence[Found] | None = None
    """What shows of cards other than those already read. None from a finder that cannot tell cards."""


class Finder(Protocol):
    fingerprint: str
    """Changes with its weights."""

    def find(self, rgb: Rgb, cards: Sequence[SeenCard]) -> Finds:
        """Every object in the picture. `cards` are those already read, and are not objects. Thread-safe."""

    def close(self) -> None: ...
