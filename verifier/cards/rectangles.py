"""A cheap search for what may be cards: four-sided patches of even colour with something printed inside."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from verifier.cards.layout import Quad
from verifier.imaging.geometry import Rgb

WORKING_SIDE = 1600  # pixels: a card in a phone's photo of a whole spread is still 80 wide
SMALLEST_SIDE = 40  # pixels: no text on a smaller card can be read
LONGEST_SHAPE = 2.4  # a card's 1.4, seen from a slant of 55 degrees
EDGE_THRESHOLDS = (24, 60)  # above sensor noise, below a white card on pale wood
MIN_STRAIGHTNESS = 0.85  # an ellipse fills 0.79 of the quadrilateral around it
MIN_SOLIDITY = 0.6  # an object may bite into the card
CLEAN_CUT = 0.92  # of its quadrilateral; a patch that fills less has merged with a pattern, or is bitten
PRINT_SHARES = (0.004, 0.3)  # of the pixels inside that lie on an edge


class Rectangle(NamedTuple):
    corners: Quad
    """Clockwise."""
    clean_cut: bool


def find_rectangles(rgb: Rgb) -> list[Rectangle]:
    """Card-like quadrilaterals, the largest first. One may lie inside another, as a face does in its border."""
    if min(rgb.shape[:2]) < SMALLEST_SIDE:
        return []
    scale = min(1.0, WORKING_SIDE / max(rgb.shape[:2]))
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else rgb
    edges = cv2.Canny(cv2.GaussianBlur(small, (0, 0), 1), *EDGE_THRESHOLDS, L2gradient=True)
    even = cv2.bitwise_not(cv2.dilate(edges, np.ones((3, 3), np.uint8)))
    rectangles = []
    for contour in cv2.findContours(even, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        quad = _quadrilateral(contour) if len(contour) >= 4 else None
        if quad is not None and not _is_the_frame(quad, edges.shape) and _bears_print(edges, quad):
            clean_cut = cv2.contourArea(contour) > CLEAN_CUT * cv2.contourArea(quad)
            rectangles.append(Rectangle(((quad + 0.5) / scale - 0.5).astype(np.float32), clean_cut))
    return sorted(rectangles, key=lambda rectangle: -cv2.contourArea(rectangle.corners))


def side_lengths(quad: Quad) -> tuple[float, float]:
    """The mean width and height."""
    top, right, bottom, left = np.linalg.norm(np.roll(quad, -1, axis=0) - quad, axis=1)
    return float(top + bottom) / 2, float(left + right) / 2


def _quadrilateral(contour: NDArray[np.generic]) -> Quad | None:
    points = contour.astype(np.float32)
    area = cv2.contourArea(points)
    if area < MIN_SOLIDITY * SMALLEST_SIDE**2:
        return None
    hull = cv2.convexHull(points)
    if len(hull) < 4 or area < MIN_SOLIDITY * cv2.contourArea(hull):
        return None
    quad = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
    if len(quad) != 4 or cv2.contourArea(hull) < MIN_STRAIGHTNESS * cv2.contourArea(quad):
        return None
    short, long = sorted(side_lengths(quad))
    skew = np.linalg.norm(quad[0] + quad[2] - quad[1] - quad[3])  # zero for a parallelogram
    if short < SMALLEST_SIDE or long > LONGEST_SHAPE * short or skew > 0.35 * short:
        return None
    return quad if cv2.contourArea(quad, oriented=True) > 0 else quad[::-1].copy()


def _is_the_frame(quad: Quad, shape: tuple[int, ...]) -> bool:
    """A plain table is an even patch too, cut square by the picture's edges."""
    return int(((quad < 2) | (quad > np.array(shape[::-1]) - 3)).any(axis=1).sum()) > 2


def _bears_print(edges: NDArray[np.generic], quad: Quad) -> bool:
    centre = quad.mean(axis=0)
    inner = (centre + 0.85 * (quad - centre)).round().astype(np.int32)
    left, top = inner.min(axis=0).clip(0)
    window = edges[top : inner[:, 1].max() + 1, left : inner[:, 0].max() + 1]
    if not window.size:
        return False
    inside = np.zeros(window.shape, np.uint8)
    cv2.fillConvexPoly(inside, inner - (left, top), (1,))
    share = (window[inside > 0] != 0).sum() / max(1, int(inside.sum()))
    return bool(PRINT_SHARES[0] < share < PRINT_SHARES[1])
