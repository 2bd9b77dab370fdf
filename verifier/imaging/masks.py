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


def as_bytes(mask: Mask) -> Array:
    return np.ascontiguousarray(mask).view(np.uint8)


def dilate(mask: Mask, radius: int) -> Mask:
    return cv2.dilate(as_bytes(mask), disc(radius)) > 0


def erode(mask: Mask, radius: int) -> Mask:
    return cv2.erode(as_bytes(mask), disc(radius)) > 0


def closing(mask: Mask, radius: int) -> Mask:
    return erode(dilate(mask, radius), radius)


def opening(mask: Mask, radius: int) -> Mask:
    return dilate(erode(mask, radius), radius)


def ring(mask: Mask, inner: int, outer: int) -> Mask:
    return dilate(mask, outer) & ~(dilate(mask, inner) if inner else mask)


def contours(mask: Mask) -> list[Array]:
    return list(cv2.findContours(as_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def fill_holes(mask: Mask) -> Mask:
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), contours(mask), -1, (1,), cv2.FILLED) > 0


def polygon(corners: Array, shape: tuple[int, ...]) -> Mask:
    return cv2.fillPoly(np.zeros(shape[:2], np.uint8), [np.round(corners * 16).astype(np.int32)], (1,), shift=4) > 0


def convex_hull(mask: Mask) -> Mask:
    return polygon(cv2.convexHull(np.vstack(contours(mask))), mask.shape) if mask.any() else mask


def blobs(mask: Mask, least_area: float = 1) -> list[Mask]:
    """The connected parts, largest first."""
    if area(mask) < least_area:
        return []
    total, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(mask))
    areas = stats[:, cv2.CC_STAT_AREA]
    return [labels == n for n in sorted(range(1, total), key=lambda n: -areas[n]) if areas[n] >= least_area]


def without_crumbs(mask: Mask, least: float = 0.04) -> Mask:
    """Removes blobs smaller than `least` times the largest, and closes small gaps. `mask` must not be empty."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(mask))
    areas = stats[:, cv2.CC_STAT_AREA]
    return closing(mask & (areas >= least * areas[1:].max())[labels], 1)


def is_one_piece(mask: Mask) -> bool:
    return area(blobs(mask)[0]) > 0.95 * area(mask)


def connected_to(mask: Mask, seeds: Mask) -> Mask:
    """The connected components of `mask` that contain a seed pixel."""
    total, numbered = cv2.connectedComponents(as_bytes(mask))
    labels = np.asarray(numbered, np.int32)
    chosen = np.zeros(total, bool)
    chosen[labels[seeds]] = True
    chosen[0] = False
    return np.asarray(chosen[labels])


def reaching_the_rim(mask: Mask) -> Mask:
    """The blobs that touch the picture's edge, across gaps of a pixel or two."""
    rim = np.ones_like(mask)
    rim[1:-1, 1:-1] = False
    return mask & connected_to(dilate(mask, 1), rim)


def area(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def share(part: Mask, whole: Mask) -> float:
    """The fraction of `whole` that lies in `part`."""
    return area(part & whole) / max(1, area(whole))


def iou(one: Mask, other: Mask) -> float:
    return share(one & other, one | other)


def depth(mask: Mask) -> Array:
    """Each pixel's distance to the nearest one outside the mask, or outside the picture."""
    return cv2.distanceTransform(np.pad(as_bytes(mask), 1), cv2.DIST_L2, 3)[1:-1, 1:-1]


def local_range(values: Array, radius: int) -> Array:
    """The maximum minus the minimum in a square window around each pixel."""
    return cv2.morphologyEx(values, cv2.MORPH_GRADIENT, np.ones((2 * radius + 1, 2 * radius + 1), np.uint8))


def highest(rgb: Array) -> Array:
    """The maximum of each pixel's three channels."""
    red, green, blue = cv2.split(rgb)
    return cv2.max(cv2.max(red, green), blue)
