"""Where things lie on a card of our deck, in millimetres from its top left corner.

Printed cards are a stored format: these measures never change.
"""

import numpy as np
from numpy.typing import NDArray

Quad = NDArray[np.float32]
"""4 x 2: the top left, top right, bottom right and bottom left corners, each as (x, y)."""

CARD_WIDTH, CARD_HEIGHT = 63.0, 88.0  # a poker card, so that sleeves fit
MARKER_SIDE = 18.9
MARGIN = 3.2
"""White paper between a marker and the card's edge, with room for a crooked cut."""
QUIET = 2.2
"""White paper between a marker and the artwork."""


def rectangle(x: float, y: float, width: float, height: float) -> Quad:
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], np.float32)


def side_lengths(quad: Quad) -> tuple[float, float]:
    """The mean width and height."""
    top, right, bottom, left = np.linalg.norm(np.roll(quad, -1, axis=0) - quad, axis=1)
    return float(top + bottom) / 2, float(left + right) / 2


OUTLINE = rectangle(0, 0, CARD_WIDTH, CARD_HEIGHT)

_RIGHT, _BOTTOM = CARD_WIDTH - MARGIN - MARKER_SIDE, CARD_HEIGHT - MARGIN - MARKER_SIDE
SLOTS = tuple(
    rectangle(x, y, MARKER_SIDE, MARKER_SIDE)
    for x, y in ((MARGIN, MARGIN), (_RIGHT, MARGIN), (_RIGHT, _BOTTOM), (MARGIN, _BOTTOM))
)
"""The four markers' places, clockwise from the top left. Every marker stands upright."""
