"""Small operations on masks."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from verifier.imaging.geometry import Mask

Array = NDArray[Any]
"""What OpenCV returns: its annotations do not follow the element type."""


@cache
def disc(radius: int) -> Array:
    shape = cv2.MORPH_ELLIPSE if radius > 1 else cv2.MORPH_RECT
    return cv2.getStructuringElement(shape, (2 * radius + 1, 2 * radius + 1))


@cache
def square(radius: int) -> Array:
    return np.ones((2 * radius + 1, 2 * radius + 1), np.uint8)


def as_bytes(mask: Mask) -> Array:
    return np.ascontiguousarray(mask).view(np.uint8)


def grown(mask: Mask, radius: int) -> Mask:
    return cv2.dilate(as_bytes(mask), disc(radius)) > 0


def shrunk(mask: Mask, radius: int) -> Mask:
    return cv2.erode(as_bytes(mask), disc(radius)) > 0


def closed(mask: Mask, radius: int) -> Mask:
    return shrunk(grown(mask, radius), radius)


def opened(mask: Mask, radius: int) -> Mask:
    return grown(shrunk(mask, radius), radius)


def ring(mask: Mask, inner: int, outer: int) -> Mask:
    return grown(mask, outer) & ~grown(mask, inner)


def outlines(mask: Mask) -> list[Array]:
    return list(cv2.findContours(as_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def filled(mask: Mask) -> Mask:
    canvas = np.zeros(mask.shape, np.uint8)
    cv2.drawContours(canvas, outlines(mask), -1, (1,), cv2.FILLED)
    return canvas > 0


def polygon_mask(corners: Array, shape: tuple[int, ...]) -> Mask:
    canvas = np.zeros(shape[:2], np.uint8)
    cv2.fillConvexPoly(canvas, np.round(corners * 16).astype(np.int32), (1,), shift=4)
    return canvas > 0


def parts(mask: Mask, least_area: float = 1) -> list[Mask]:
    """The connected parts, largest first."""
    total, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(mask))
    areas = stats[:, cv2.CC_STAT_AREA]
    return [labels == n for n in sorted(range(1, total), key=lambda n: -areas[n]) if areas[n] >= least_area]


def connected_to(mask: Mask, seeds: Mask) -> Mask:
    """The parts of the mask that hold a seed."""
    total, numbered = cv2.connectedComponents(as_bytes(mask))
    labels = np.asarray(numbered, np.int32)
    chosen = np.zeros(total, bool)
    chosen[labels[seeds]] = True
    chosen[0] = False
    return np.asarray(chosen[labels])


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def share(part: Mask, whole: Mask) -> float:
    """How much of `whole` lies in `part`."""
    return count(part & whole) / max(1, count(whole))


def thickness(mask: Mask) -> float:
    """The diameter of the largest disc that fits inside."""
    return 2 * float(cv2.distanceTransform(np.pad(as_bytes(mask), 1), cv2.DIST_L2, 3).max())


def length(mask: Mask) -> float:
    points = outlines(mask)
    return float(max(cv2.minAreaRect(np.vstack(points))[1])) + 1 if points else 0.0


def spread(values: Array, radius: int) -> Array:
    """The highest value less the lowest, around each pixel."""
    return cv2.morphologyEx(values, cv2.MORPH_GRADIENT, square(radius))
