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
        to_mask = stretching(frame, (width, height), self.box, (self.mask.shape[1], self.mask.shape[0]))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(self.mask * np.uint8(255), to_mask, (width, height), flags=flags) > 127)


def stretching(frame: Box, size: tuple[int, int], other: Box, other_size: tuple[int, int]) -> np.ndarray:
    """The affine map from a grid of `size` laid over `frame` to one of `other_size` laid over `other`."""
    step, other_step = np.divide(frame[2:], size), np.divide(other[2:], other_size)
    return np.column_stack([np.diag(step / other_step), (frame[:2] + step / 2 - other[:2]) / other_step - 0.5])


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
