"""Telling whether two pieces of picture show the same thing, and in which of two pictures an outline lies."""

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.difference import FLOOR, alike, grey, highest
from verifier.table.watch.masks import Array
from verifier.table.watch.view import halved

_BINS = 10, 16, 16
_SOFT = np.array([0.25, 0.5, 0.25], np.float32)


def colour_cells(rgb: Rgb) -> Array:
    """Each pixel's cell in a space of brightness and hue, where shade only moves it along the first axis."""
    levels = cv2.log(rgb.astype(np.float32) + FLOOR)
    red, green, blue = cv2.split(levels)
    brightness = (grey(levels) - np.log(FLOOR)) * (_BINS[0] / 2.63)
    # Fine steps near grey, where tables, paper and skin crowd together.
    hues = [(np.tanh(1.6 * opposed) + 1) * (_BINS[1] / 2) for opposed in (red - green, (red + green) / 2 - blue)]
    cells = [np.clip(axis, 0, bins - 1).astype(np.intp) for axis, bins in zip((brightness, *hues), _BINS, strict=True)]
    return np.asarray((cells[0] * _BINS[1] + cells[1]) * _BINS[2] + cells[2])


def palette(rgb: Rgb, mask: Mask) -> Array:
    """How many pixels have each colour, spread a little over the neighbouring ones."""
    counts = np.zeros(_BINS, np.float32)
    if mask.any():
        counts += np.bincount(colour_cells(rgb[mask][None]).ravel(), minlength=counts.size).reshape(_BINS)
    for axis in range(3):
        last = counts.shape[axis] - 1
        lower, upper = (counts.take(np.clip(np.arange(last + 1) + step, 0, last), axis) for step in (-1, 1))
        counts = _SOFT[0] * lower + _SOFT[1] * counts + _SOFT[2] * upper
    return counts.ravel()


def resemblance(first: Array, second: Array) -> float:
    """From 0 to 1: 1 for palettes with the same colours in the same amounts."""
    return float(np.minimum(first, second).sum() / max(first.sum(), second.sum(), 1))


def containment(part: Array, whole: Array) -> float:
    return float(np.minimum(part, whole).sum() / max(part.sum(), 1))


def commonness(rgb: Rgb, colours: Array) -> Array:
    """For each pixel, the share of the palette that has its colour."""
    return np.asarray(colours[colour_cells(rgb)] / max(colours.sum(), 1))


def newness(before: Rgb, after: Rgb, mask: Mask) -> float:
    """From 0 to 1: near 1 if the mask outlines something in `after`, near 0 if it outlines something in `before`.

    Two witnesses: the picture with the thing has an edge along the outline, and colours unlike those around.
    """
    solid = masks.filled(mask)
    line = solid & ~masks.shrunk(solid, 1)
    old, new = (_edges(picture)[line] for picture in (before, after))
    by_edges = (np.sum(new > 1.3 * old + 3) + 1) / (np.sum(new > 1.3 * old + 3) + np.sum(old > 1.3 * new + 3) + 2)
    around = palette(after, masks.ring(solid, 2, 10))
    around *= masks.count(mask) / max(around.sum(), 1)
    was_odd, is_odd = (1.05 - resemblance(palette(picture, mask), around) for picture in (before, after))
    return float(0.65 * by_edges + 0.35 * is_odd / (was_odd + is_odd))


def _edges(rgb: Rgb) -> Array:
    return cv2.dilate(highest(masks.spread(rgb, 1)), masks.square(1)).astype(np.float32)


def same_structure(before: Rgb, after: Rgb, mask: Mask) -> float:
    """The correlation of fine detail: near 1 where the same surface is only lit differently."""
    levels = (cv2.log(grey(rgb).astype(np.float32) + FLOOR) for rgb in (before, after))
    old, new = ((cv2.blur(level, (2, 2)) - cv2.blur(level, (6, 6)))[mask] for level in levels)
    return float(old @ new / (np.linalg.norm(old) * np.linalg.norm(new) + 1e-6))


def same_sight(before: Rgb, after: Rgb, mask: Mask) -> float:
    """Near 1 where `after` shows what `before` did, be it a little aside, softer or otherwise lit."""
    reach = 4
    box = Box.around(mask).grown(2).clipped(*mask.shape[::-1])
    old, new = (cv2.GaussianBlur(rgb, (0, 0), 1.2).astype(np.float32) for rgb in (before, after))
    around = _padded(old, reach)[box.y : box.y + box.height + 2 * reach, box.x : box.x + box.width + 2 * reach]
    weight = masks.as_bytes(masks.grown(mask, 2)[box.slices])
    scores = cv2.matchTemplate(around, new[box.slices], cv2.TM_CCOEFF_NORMED, mask=weight)
    return float(np.where(np.abs(scores) <= 1.001, scores, 0).max())  # a flat patch gives no number


def _padded(picture: Array, margin: int) -> Array:
    return cv2.copyMakeBorder(picture, margin, margin, margin, margin, cv2.BORDER_REPLICATE)


def locate(look: Rgb, mask: Mask, picture: Rgb, noise: float) -> tuple[Array, float]:
    """Where a thing has been pushed to: a 3x3 motion, and the share of its pixels that are found there."""
    box = Box.around(mask)
    side = int(np.hypot(box.width, box.height)) // 2 * 2 + 4
    centre = np.array(box.centre)
    small = _padded(halved(picture), side // 4).astype(np.float32)
    squares = cv2.transform(small * small, np.ones((1, 3), np.float32))

    def attempt(angle: float) -> tuple[float, float, Array]:
        turn = np.vstack([cv2.getRotationMatrix2D(tuple(centre), angle, 1), [0, 0, 1]])
        turn[:2, 2] += side / 2 - centre
        weight = (cv2.warpAffine(masks.as_bytes(mask), turn[:2], (side, side))[::2, ::2] > 0).astype(np.float32)
        template = halved(cv2.warpAffine(look, turn[:2], (side, side))) * weight[..., None]  # type: ignore[arg-type]
        errors = cv2.matchTemplate(squares, weight, cv2.TM_CCORR) - 2 * cv2.matchTemplate(small, template, cv2.TM_CCORR)
        least, _, corner, _ = cv2.minMaxLoc(errors)
        turn[:2, 2] += 2 * (np.array(corner) - side // 4)
        return (least + float((template * template).sum())) / max(float(weight.sum()), 1), angle, turn

    def found(motion: Array) -> float:
        size = mask.shape[::-1]
        back = cv2.warpAffine(picture, motion[:2], size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return masks.share(alike(back, look, noise), mask)  # type: ignore[arg-type]

    if side // 2 > min(small.shape[:2]):
        return np.eye(3), found(np.eye(3))
    best = min(map(attempt, (0, -12, 12, -24, 24)), key=lambda result: result[0])
    for step in (6, 3):
        best = min(best, attempt(best[1] - step), attempt(best[1] + step), key=lambda result: result[0])
    return max(((motion, found(motion)) for motion in (np.eye(3), best[2])), key=lambda result: result[1])
