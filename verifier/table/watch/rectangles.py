"""Finding a card by its outline, even where a hand or an object hides part of it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging.geometry import Mask
from verifier.table.watch import masks
from verifier.table.watch.masks import Array

ASPECT = 1.4  # of a poker card; bridge and tarot cards reach 1.75
USUAL_WIDTH = 100 / 1920  # of the picture, under a camera that takes in a dining table


class CardSize:
    """How large cards look, learned from those that were read. Under a slant it varies from place to place."""

    def __init__(self, span: float) -> None:
        self._span = span
        self._samples: deque[tuple[float, float, float, float]] = deque(maxlen=60)

    @property
    def known(self) -> bool:
        return bool(self._samples)

    def learn(self, corners: Array) -> None:
        x, y = corners.mean(axis=0)
        self._samples.append((x, y, *sides(corners)))

    def near(self, point: tuple[float, float] | Array) -> tuple[float, float]:
        """A card's width and height."""
        if not self._samples:
            return USUAL_WIDTH * self._span, USUAL_WIDTH * self._span * ASPECT
        samples = np.array(self._samples)
        nearest = np.argsort(np.hypot(0.4 * (samples[:, 0] - point[0]), samples[:, 1] - point[1]))[:5]
        width, height = np.median(samples[nearest, 2:], axis=0)
        return float(width), float(height)

    def fits(self, corners: Array) -> bool:
        """Whether a card could have these corners."""
        width, height = sides(corners)
        return height < 2.1 * width and (self.is_usual(corners) if self.known else 0.45 < self._scale(corners) < 3)

    def is_usual(self, corners: Array) -> bool:
        return 0.72 < self._scale(corners) < 1.35

    def _scale(self, corners: Array) -> float:
        return float(np.sqrt(np.prod(sides(corners)) / np.prod(self.near(corners.mean(axis=0)))))


@dataclass(frozen=True, eq=False)
class Rectangle:
    corners: Array
    outlined: float
    """How much of its perimeter is the mask's own outline."""


def sides(corners: Array) -> tuple[float, float]:
    """The short and the long one."""
    lengths = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    first, second = float(lengths[::2].mean()), float(lengths[1::2].mean())
    return min(first, second), max(first, second)


def best_rectangle(solid: Mask, size: CardSize, origin: tuple[int, int]) -> Rectangle | None:
    """The card-sized parallelogram inside the mask that shares most of its outline. Corners are in the mask's pixels."""
    contours = cv2.findContours(masks.as_bytes(solid), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not contours:
        return None
    contour = max(contours, key=len)
    usual = size.near(contour[:, 0].mean(axis=0) + origin)
    padded = np.pad(masks.as_bytes(solid), 1)
    depth = cv2.distanceTransform(padded, cv2.DIST_L2, 3) - cv2.distanceTransform(1 - padded, cv2.DIST_L2, 3)
    steps = np.linspace(0.1, 0.9, 12)[:, None, None]
    best = None
    for corners in _guesses(contour, usual if size.known else None, 0.16 * usual[0]):
        if not size.fits(corners + origin):
            continue
        points = np.round(corners + steps * (np.roll(corners, 1, axis=0) - corners)).astype(int).reshape(-1, 2) + 1
        along = depth[points[:, 1].clip(0, depth.shape[0] - 1), points[:, 0].clip(0, depth.shape[1] - 1)]
        outlined = float(np.mean((along > -2) & (along < 2.5)) - 2 * np.mean(along <= -2))
        if outlined > (best.outlined if best else 0):
            best = Rectangle(corners.astype(np.float32), outlined)
    return best


def _guesses(contour: Array, usual: tuple[float, float] | None, shortest: float) -> Iterator[Array]:
    """From each corner between two straight stretches."""
    stretches = list(_stretches(contour, shortest))
    for (start, end), (next_start, next_end) in zip(stretches, stretches[1:] + stretches[:1], strict=True):
        back, forth = start - end, next_end - next_start
        back, forth = back / np.linalg.norm(back), forth / np.linalg.norm(forth)
        turn = back[0] * forth[1] - back[1] * forth[0]
        if turn < 0.9:  # not convex, or further from square than a slant of 45 degrees makes it
            continue
        corner = end + back * np.linalg.solve(np.stack([back, -forth], axis=1), next_start - end)[0]
        if max(np.linalg.norm(corner - end), np.linalg.norm(corner - next_start)) > max(4.0, 0.8 * shortest):
            continue
        one, other = float(np.linalg.norm(start - corner)) + 1, float(np.linalg.norm(next_end - corner)) + 1
        lengths = [(one, other)]
        if usual:
            lengths += [usual, usual[::-1]]
        for ratio in (ASPECT, 1 / ASPECT):
            lengths += [(one, one * ratio)] if one > other else [(other * ratio, other)]
        for first, second in lengths:
            yield corner + np.array([0 * back, second * forth, second * forth + first * back, first * back])


def _stretches(contour: Array, shortest: float) -> Iterator[tuple[Array, Array]]:
    points = contour[:, 0]
    vertices = cv2.approxPolyDP(contour, 1.8, True)[:, 0]
    indices = sorted(int(np.argmax((points == vertex).all(axis=1))) for vertex in vertices)
    for first, last in zip(indices, [*indices[1:], indices[0] + len(points)], strict=True):
        run = points.take(np.arange(first, last + 1), axis=0, mode="wrap").astype(np.float32)
        if np.linalg.norm(run[-1] - run[0]) >= max(6.0, shortest):
            trim = len(run) // 8  # the corners are rounded
            line = cv2.fitLine(run[trim : len(run) - trim], cv2.DIST_L2, 0, 0.01, 0.01).ravel()
            ends = line[2:] + np.outer((run[[0, -1]] - line[2:]) @ line[:2], line[:2])
            yield ends[0], ends[1]
