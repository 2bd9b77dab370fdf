"""One frame at the three sizes that the watcher works at."""

import math
from dataclasses import dataclass

import cv2

from verifier.imaging.geometry import Box, Rgb

FINE_AREA = 960 * 540  # half of 1080p, which is all the colour detail that a compressed frame holds


@dataclass(frozen=True, eq=False)
class View:
    time: float
    full: Rgb
    """For markers, text and the model."""
    fine: Rgb
    """For deciding what changed in one place. Boxes and masks are in these pixels unless they say otherwise."""
    coarse: Rgb
    """Half of `fine`, for following the whole table in every frame."""

    @classmethod
    def of(cls, rgb: Rgb, time: float) -> "View":
        height, width = rgb.shape[:2]
        scale = min(1.0, math.sqrt(FINE_AREA / (width * height)))
        half = max(8, round(width * scale / 2)), max(8, round(height * scale / 2))
        fine = rgb
        while fine.shape[1] >= 4 * half[0]:  # exact halving is several times faster than any other averaging
            fine = halved(fine)
        if fine.shape[:2] != (2 * half[1], 2 * half[0]):
            fine = resized(fine, (2 * half[0], 2 * half[1]))
        return cls(time, rgb, fine, halved(fine))

    @property
    def zoom(self) -> float:
        """Full pixels to a fine one."""
        return float(self.full.shape[1] / self.fine.shape[1])

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.fine.shape[1], self.fine.shape[0])

    @property
    def span(self) -> float:
        """The fine width that a 16:9 picture of this area has: the yardstick until a card has been seen."""
        return math.sqrt(self.bounds.area * 16 / 9)

    def full_box(self, box: Box) -> Box:
        return box.scaled(self.zoom).clipped(self.full.shape[1], self.full.shape[0])


def halved(rgb: Rgb) -> Rgb:
    height, width = rgb.shape[0] // 2, rgb.shape[1] // 2
    return cv2.resize(rgb[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)  # type: ignore[return-value]


def resized(rgb: Rgb, size: tuple[int, int]) -> Rgb:
    return cv2.resize(rgb, size, interpolation=cv2.INTER_LINEAR)  # type: ignore[return-value]
