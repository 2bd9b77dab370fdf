"""Finding dark squares in a picture, and reading the cells inside them.

OpenCV proposes the squares. Its decoder makes each cell black or white before it compares, which loses small or
blurred markers, so cells keep their shade here and are matched by correlation.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from verifier.cards.codes import Bits, Family, signs
from verifier.cards.layout import Quad, rectangle

Grey = NDArray[np.uint8]
Cells = NDArray[np.float32]
"""The shades inside a marker's border, from -1 (ink) to 1 (paper)."""

SMALLEST_SIDE = 11  # pixels; a marker with under two pixels per cell cannot be read
CELL = 4  # pixels per cell in a rectified marker
MIN_CONTRAST = 18  # grey levels between ink and paper, well above a webcam's noise
MIN_LIKENESS = 0.62  # the minimum correlation before alignment; this only saves work, as the cells decide
LARGE_PICTURE = 3_000_000  # pixels: above this, the full-size pass uses a single threshold


@dataclass(frozen=True, eq=False)
class MarkerMatch:
    """A place in the picture, compared with the marker expected there."""

    corners: Quad
    cells: Cells
    likeness: float
    """Correlation with the expected marker, border and margin included."""
    errors: int
    """The number of cells of the wrong shade."""


@dataclass(frozen=True, eq=False)
class Guess:
    marker: int
    mirrored: bool
    corners: Quad
    """The corners, starting from the marker's own top left."""
    likeness: float


def find_squares(grey: Grey) -> list[Quad]:
    """Dark quadrilaterals, clockwise. Smaller copies of the picture catch those that are large and out of focus."""
    squares: list[Quad] = []
    scale = 1
    while min(grey.shape) > SMALLEST_SIDE and (scale == 1 or min(grey.shape) >= 100):
        windows = (7, 19) if scale == 1 and grey.size < LARGE_PICTURE else (13, 13)
        accepted, _, rejected = _detector(max(grey.shape), *windows).detectMarkers(grey)
        squares += [((quad.reshape(4, 2) + 0.5) * scale - 0.5).astype(np.float32) for quad in (*accepted, *rejected)]
        grey = cv2.resize(grey, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA).astype(np.uint8, copy=False)
        scale *= 3
    return squares


def guess_marker(grey: Grey, square: Quad, markers: Family) -> Guess | None:
    """The marker that a square looks most like, if it looks like one at all."""
    centre = square.mean(axis=0)
    # A contour runs through the centres of the outermost dark pixels, half a pixel inside the true edge.
    square = square + 0.7 * (square - centre) / np.linalg.norm(square - centre, axis=1, keepdims=True)
    shades = _shades(_straighten(grey, square, markers.side)[0])
    inside = shades[2:-2, 2:-2].ravel()
    if np.ptp(inside) < MIN_CONTRAST or np.median(shades[_border(markers.side)]) > inside.mean():
        return None
    inside = inside - (np.percentile(inside, 15) + np.percentile(inside, 85)) / 2
    likeness = markers.views @ inside / (np.linalg.norm(inside) * markers.side + 1e-6)
    best = int(likeness.argmax())
    if likeness[best] < MIN_LIKENESS:
        return None
    mirrored = best % 8 >= 4
    corners = np.roll(square, best % 4, axis=0)
    return Guess(best // 8, mirrored, corners[[0, 3, 2, 1]] if mirrored else corners, float(likeness[best]))


def match_marker(grey: Grey, corners: Quad, bits: Bits) -> MarkerMatch | None:
    """Aligns a marker on the picture to a fraction of a pixel, from roughly where it is expected."""
    side = len(bits)
    patch, to_picture = _straighten(grey, corners, side)
    if patch.std() < MIN_CONTRAST / 4:
        return None
    inset = CELL // 2  # half a cell of margin is enough, and all that a badly cut card has
    template = _template(bits)[inset:-inset, inset:-inset]
    start = np.array([[1, 0, inset], [0, 1, inset], [0, 0, 1]], np.float32)
    try:
        likeness, warp = cv2.findTransformECC(template, patch, start, cv2.MOTION_HOMOGRAPHY, _ALIGNMENT, None, 3)  # type: ignore[call-overload]
    except cv2.error:  # OpenCV raises when nothing there resembles the template
        return None
    aligned = project(warp, _frame(side) - inset)
    if not np.abs(aligned - _frame(side)).max() < 2 * CELL:
        return None
    corners = project(to_picture, aligned)
    cells = _cells(_shades(_straighten(grey, corners, side)[0]))
    return MarkerMatch(corners, cells, float(likeness), int((cells * signs(bits) <= 0).sum()))


def shows_a_marker(grey: Grey, corners: Quad, side: int) -> bool:
    """Whether any marker at all is in view there: a dark border, with paper both around it and within."""
    shades = _shades(_straighten(grey, corners, side)[0])
    margin = np.pad(np.zeros((side + 2, side + 2), bool), 1, constant_values=True)
    paper = min(np.median(shades[margin]), np.percentile(shades[2:-2, 2:-2], 75))
    return bool(paper - np.percentile(shades[_border(side)], 75) >= MIN_CONTRAST)


def project(homography: NDArray[np.generic], points: Quad) -> Quad:
    return cv2.perspectiveTransform(points[None].astype(np.float32), homography)[0].astype(np.float32)  # type: ignore[arg-type, no-any-return]


_ALIGNMENT = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 2e-3)


def _detector(longest_side: int, smallest_window: int, largest_window: int) -> cv2.aruco.ArucoDetector:
    parameters = cv2.aruco.DetectorParameters()
    parameters.adaptiveThreshWinSizeMin = smallest_window
    parameters.adaptiveThreshWinSizeMax = largest_window
    parameters.adaptiveThreshWinSizeStep = max(1, largest_window - smallest_window)
    parameters.minMarkerPerimeterRate = 4 * SMALLEST_SIDE / longest_side
    parameters.polygonalApproxAccuracyRate = 0.06  # blur rounds the corners of a small marker
    parameters.minDistanceToBorder = 0
    # By default, the card's own edge around a thin margin is merged with the marker, and replaces it.
    parameters.minMarkerDistanceRate = 0.03
    return cv2.aruco.ArucoDetector(_ANY_DICTIONARY, parameters)


_ANY_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_16H5)  # the smallest, so the quickest


def _frame(side: int) -> Quad:
    """A marker's corners in its straightened patch, which has a margin of one cell."""
    return rectangle(CELL - 0.5, CELL - 0.5, (side + 2) * CELL, (side + 2) * CELL)


def _straighten(grey: Grey, corners: Quad, side: int) -> tuple[NDArray[np.float32], NDArray[np.generic]]:
    to_picture = cv2.getPerspectiveTransform(_frame(side), corners.astype(np.float32))
    size = (side + 4) * CELL
    # A large marker is supersampled and averaged, so that the print's grain cannot flip a cell.
    fine = int(np.clip(np.linalg.norm(corners[0] - corners[2]) / size, 1, 3))
    coarsen = np.array([[1, 0, (1 - fine) / 2], [0, 1, (1 - fine) / 2], [0, 0, fine]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpPerspective(grey, to_picture @ coarsen, (size * fine,) * 2, None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(patch, (size, size), interpolation=cv2.INTER_AREA).astype(np.float32), to_picture


def _shades(patch: NDArray[np.float32]) -> NDArray[np.float32]:
    """The grey level at the middle of each cell."""
    count = len(patch) // CELL
    shades: NDArray[np.float32] = patch.reshape(count, CELL, count, CELL)[:, 1:-1, :, 1:-1].mean(axis=(1, 3))
    return shades


def _cells(shades: NDArray[np.float32]) -> Cells:
    inside = shades[2:-2, 2:-2]
    middle = float(inside.min() + inside.max()) / 2
    if np.ptp(inside) < MIN_CONTRAST:
        return np.zeros_like(inside)
    for _ in range(2):
        ink, paper = float(inside[inside <= middle].mean()), float(inside[inside > middle].mean())
        middle = (ink + paper) / 2
    return np.clip((inside - middle) / (paper - middle), -1, 1).astype(np.float32)


@cache
def _border(side: int) -> NDArray[np.bool_]:
    return np.pad(np.pad(np.zeros((side, side), bool), 1, constant_values=True), 1)


def _template(bits: Bits) -> NDArray[np.float32]:
    cells = np.ones((len(bits) + 4,) * 2, np.float32)
    cells[1:-1, 1:-1] = 0
    cells[2:-2, 2:-2] = bits
    return cells.repeat(CELL, axis=0).repeat(CELL, axis=1)
