"""Finding a card by its outline, even where a hand or an object hides part of it."""

import statistics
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
SCALES, SCALES_UNKNOWN = (0.72, 1.35), (0.45, 3.0)  # of the usual size, after and before a card has been read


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
        self._table = np.array(self._samples)

    def near(self, point: tuple[float, float] | Array) -> tuple[float, float]:
        """A card's width and height."""
        if not self._samples:
            return USUAL_WIDTH * self._span, USUAL_WIDTH * self._span * ASPECT
        samples = self._table
        nearest = np.argsort(np.hypot(0.4 * (samples[:, 0] - point[0]), samples[:, 1] - point[1]))[:5]
        widths, heights = samples[nearest, 2:].T.tolist()
        return statistics.median(widths), statistics.median(heights)

    def is_usual(self, corners: Array) -> bool:
        return SCALES[0] < self._scale(corners) < SCALES[1]

    def may_be(self, corners: Array) -> bool:
        """Whether this could be a card, or most of one."""
        return 0.55 < self._scale(corners) < (1.4 if self.known else 1.8)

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


def quadrilateral(solid: Mask) -> tuple[Array, float]:
    """The four corners around a mask, and how much of them its convex hull fills. An ellipse fills 0.79."""
    hull = cv2.convexHull(np.vstack(masks.outlines(solid))).astype(np.float32)
    corners = cv2.boxPoints(cv2.minAreaRect(hull))
    if len(hull) > 4 and len(tight := cv2.approxPolyN(hull, 4).reshape(-1, 2)) == 4:
        skew = np.linalg.norm(tight[0] + tight[2] - tight[1] - tight[3])  # zero for a parallelogram
        corners = tight if skew < 0.25 * sides(tight)[0] else corners
    return corners.astype(np.float32), cv2.contourArea(hull) / max(1.0, cv2.contourArea(corners))


def best_rectangle(solid: Mask, size: CardSize, origin: tuple[int, int]) -> Rectangle | None:
    """The card-sized parallelogram inside the mask that shares most of its outline, in the mask's pixels."""
    contours = cv2.findContours(masks.as_bytes(solid), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not contours:
        return None
    usual = size.near((origin[0] + solid.shape[1] / 2, origin[1] + solid.shape[0] / 2))
    guesses = [
        guess
        for contour in contours
        if len(contour) > 1.5 * usual[0]
        for guess in _guesses(contour, usual if size.known else None, 0.14 * usual[0])
    ]
    if not guesses:
        return None
    corners = np.array(guesses)
    edges = np.roll(corners, 1, axis=1) - corners
    lengths = np.sort(np.linalg.norm(edges[:, :2], axis=2))
    scale = np.sqrt(lengths.prod(axis=1) / (usual[0] * usual[1]))
    least, most = SCALES if size.known else SCALES_UNKNOWN
    fitting = (lengths[:, 1] < 2.1 * lengths[:, 0]) & (scale > least) & (scale < most)

    padded = np.pad(masks.as_bytes(solid), 1, mode="edge")  # where the window cuts the mask is no outline
    depth = cv2.distanceTransform(padded, cv2.DIST_L2, 3) - cv2.distanceTransform(1 - padded, cv2.DIST_L2, 3)
    steps = np.linspace(0.08, 0.92, 12)[:, None]
    points = np.round(corners[:, :, None] + steps * edges[:, :, None]).astype(int).reshape(len(corners), -1, 2) + 1
    along = depth[points[..., 1].clip(0, depth.shape[0] - 1), points[..., 0].clip(0, depth.shape[1] - 1)]
    outlined = fitting * (np.mean((along > -2) & (along < 2.5), axis=1) - 2 * np.mean(along <= -2, axis=1))
    best = int(np.argmax(outlined - 0.1 * size.known * np.abs(np.log(scale))))
    return Rectangle(corners[best].astype(np.float32), float(outlined[best])) if outlined[best] > 0 else None


def _guesses(contour: Array, usual: tuple[float, float] | None, shortest: float) -> Iterator[list[tuple[float, float]]]:
    """From each corner between two straight stretches. Points are complex numbers here."""
    stretches = list(_stretches(contour, shortest))
    for (start, end), (next_start, next_end) in zip(stretches, stretches[1:] + stretches[:1], strict=True):
        back, forth = (start - end) / abs(start - end), (next_end - next_start) / abs(next_end - next_start)
        turn = (back.conjugate() * forth).imag
        if turn < 0.8:  # not convex, or further from square than a slant of 45 degrees makes it
            continue
        corner = end + back * ((next_start - end).conjugate() * forth).imag / turn
        if max(abs(corner - end), abs(corner - next_start)) > max(4.5, 0.8 * shortest):
            continue
        one, other = abs(start - corner) + 1, abs(next_end - corner) + 1
        lengths = [(one, other), *([usual, usual[::-1]] if usual else [])]
        for ratio in (ASPECT, 1 / ASPECT):
            lengths.append((one, one * ratio) if one > other else (other * ratio, other))
        for first, second in lengths:
            points = (corner, corner + second * forth, corner + second * forth + first * back, corner + first * back)
            yield [(point.real, point.imag) for point in points]


def _stretches(contour: Array, shortest: float) -> Iterator[tuple[complex, complex]]:
    points = contour[:, 0]
    places = {(x, y): index for index, (x, y) in enumerate(points.tolist())}
    indices = sorted({places[x, y] for x, y in cv2.approxPolyDP(contour, 1.8, True)[:, 0].tolist()})
    twice = np.vstack([points, points]).astype(np.float32)
    for first, last in zip(indices, [*indices[1:], indices[0] + len(points)], strict=True):
        start, end = complex(*twice[first]), complex(*twice[last])
        if abs(end - start) >= max(6.0, shortest):
            trim = (last - first) // 8  # the corners are rounded
            across, down, x, y = cv2.fitLine(twice[first + trim : last - trim + 1], cv2.DIST_L2, 0, 0.01, 0.01).ravel()
            along, middle = complex(across, down), complex(x, y)
            start, end = (middle + along * ((point - middle) * along.conjugate()).real for point in (start, end))
            yield start, end
