"""Pictures, masks and boxes."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Rgb = NDArray[np.uint8]
"""Height x width x 3, in RGB order."""

Mask = NDArray[np.bool_]
"""Height x width, true on the object."""

Point = tuple[int, int]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, mask: Mask) -> "Box":
        return cls(*cv2.boundingRect(mask.astype(np.uint8)))

    @classmethod
    def enclosing(cls, boxes: Sequence["Box"]) -> "Box":
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        right, bottom = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
        return cls(left, top, right - left, bottom - top)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """For indexing a picture: `rgb[box.slices]`."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def scaled(self, factor: float) -> "Box":
        x, y = round(self.x * factor), round(self.y * factor)
        return Box(x, y, round((self.x + self.width) * factor) - x, round((self.y + self.height) * factor) - y)

    def moved(self, x: int, y: int) -> "Box":
        return self._replace(x=self.x + x, y=self.y + y)

    def grown(self, margin: int) -> "Box":
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def square(self, side: float) -> "Box":
        """A square with this side and the same centre as the box."""
        x, y = self.centre
        return Box(round(x - round(side) / 2), round(y - round(side) / 2), round(side), round(side))

    def slid_into(self, bounds: "Box") -> "Box":
        """The box moved inside the bounds. It is clipped only if it is larger than they are."""
        x = max(bounds.x, min(self.x, bounds.x + bounds.width - self.width))
        y = max(bounds.y, min(self.y, bounds.y + bounds.height - self.height))
        return self._replace(x=x, y=y).intersection(bounds)

    def intersection(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    def clipped(self, width: int, height: int) -> "Box":
        return self.intersection(Box(0, 0, width, height))

    def iou(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0
