"""Observing the object that someone taps or boxes in a crowded picture."""

import cv2
import numpy as np

from models.encoder import Encoder, Floats
from verifier.imaging.geometry import Box, Point, Rgb
from verifier.observe import framing
from verifier.observe.locator import SIDE, Locator, main_object, scaled_box

WINDOWS = (0.25, 0.45, 0.8, 1.4)
"""Sides of the squares searched around a tap, in shares of the picture's mean side, until one holds it all."""
_REACH = 1.6  # patches: how far from the object a finger may land
_SLACK = 0.06  # of a box's side: people draw boxes tight


class Pointer:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._locator = encoder, Locator(encoder.record.thresholds()["locator"])

    def box_at(self, rgb: Rgb, point: Point) -> Box | None:
        """The box of the object under a tap, if there is one."""
        height, width = rgb.shape[:2]
        found = None
        for share in WINDOWS:
            side = max(8, round(share * (width * height) ** 0.5))
            window = _window(point, side, width, height)
            box = self._box_in(rgb, window, point)
            found = box or found
            if box and not _is_cut(box, window, width, height):
                break
        return found

    def _box_in(self, rgb: Rgb, window: Box, point: Point) -> Box | None:
        view = framing.resized(rgb[window.slices], self._encoder.record.image_side)
        chance = self._locator.layout(self._encoder.encode_picture(view).patches).object
        tapped = _piece_at(chance, (point[0] - window.x) / window.width, (point[1] - window.y) / window.height)
        if tapped is None:
            return None
        box = scaled_box(main_object(framing.resized(view, SIDE), tapped), window.width, window.height)
        return box._replace(x=box.x + window.x, y=box.y + window.y)


def set_apart(rgb: Rgb, box: Box) -> tuple[Rgb, Box]:
    """A square picture of what is in the box, and where that square lies. The table's colour hides the neighbours."""
    height, width = rgb.shape[:2]
    kept = box.grown(round(_SLACK * max(box.width, box.height)) + 1).clipped(width, height)
    frame = framing.square_around(kept, margin=0.08)
    inside = rgb[kept.slices]
    rim = np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]])
    square = np.full((frame.height, frame.width, 3), np.median(rim, axis=0), np.uint8)
    square[kept._replace(x=kept.x - frame.x, y=kept.y - frame.y).slices] = inside
    return square, frame


def _window(point: Point, side: int, width: int, height: int) -> Box:
    across, down = min(side, width), min(side, height)
    x, y = np.clip((point[0] - across // 2, point[1] - down // 2), 0, (width - across, height - down)).tolist()
    return Box(x, y, across, down)


def _is_cut(box: Box, window: Box, width: int, height: int) -> bool:
    reach = box.grown(max(window.width, window.height) // 20).clipped(width, height)
    return reach.intersection(window) != reach


def _piece_at(chance: Floats, x: float, y: float) -> Floats | None:
    """The chances without the objects that lie apart from the one at (x, y), given in shares."""
    _, pieces = cv2.connectedComponents((chance > 0.5).astype(np.uint8))
    rows, columns = np.indices(chance.shape) + 0.5
    distances = np.where(pieces > 0, np.hypot(columns - x * chance.shape[1], rows - y * chance.shape[0]), np.inf)
    if distances.min() > _REACH:
        return None
    piece = (pieces == pieces.flat[distances.argmin()]).astype(np.uint8)
    return np.asarray(chance * cv2.dilate(piece, np.ones((3, 3), np.uint8)), np.float32)
