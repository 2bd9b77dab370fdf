"""Framing an object for the model: close, undistorted, and set apart if its mask is known."""

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Point, Rgb
from verifier.imaging.resize import resize, resize_mask

RECIPE = 2
"""Raise this when the framing changes, so that learned objects' embeddings are recomputed."""
_MARGIN, _TIGHT_MARGIN = 0.12, 0.1
_FRINGE = 1 / 16
"""The width of the surroundings that `in_place` keeps around an object, as a fraction of the view's side."""
_PALE_GROUND, _GREY_GROUND = 236, 150


def square_around(box: Box, margin: float = _MARGIN) -> Box:
    return box.square(round(max(box.width, box.height) * (1 + 2 * margin)) + 2)


def alone(rgb: Rgb, mask: Mask, side: int, margin: float) -> Rgb:
    """The object cut out and placed on a plain background that contrasts with it."""
    box = Box.around(mask)
    frame = square_around(box, margin)
    inside = Box(box.x - frame.x, box.y - frame.y, box.width, box.height)
    pale = np.mean(rgb[box.slices][mask[box.slices]].min(axis=1) > 185) > 0.35
    ground = _GREY_GROUND if pale else _PALE_GROUND
    picture = np.full((frame.height, frame.width, 3), ground, np.uint8)
    np.copyto(picture[inside.slices], rgb[box.slices], where=mask[box.slices][..., None])
    return resize(picture, side, side)


def in_place(rgb: Rgb, mask: Mask, side: int, keeps_all: bool) -> tuple[Rgb, Mask]:
    """A crop around the object, and its mask. Unless `keeps_all`, the surroundings fade to their median colour.

    Fading keeps the object's edges even with a rough mask, and hides a card's words and neighbouring objects.
    """
    frame = square_around(Box.around(mask), _TIGHT_MARGIN).slid_into(Box(0, 0, *mask.shape[::-1]))
    view, cover = resize(rgb[frame.slices], side, side), resize_mask(mask[frame.slices], side, side)
    around = ~masks.dilate(cover, 3)
    if keeps_all or not around.any():
        return view, cover
    weight = cv2.GaussianBlur(
        masks.dilate(cover, round(_FRINGE * side)).astype(np.float32), (0, 0), 0.43 * _FRINGE * side
    )
    ground = np.full_like(view, np.median(view[around][::7], axis=0))
    return np.asarray(cv2.blendLinear(view, ground, weight, 1 - weight), np.uint8), cover


def outline(mask: Mask, frame: Box) -> tuple[Point, ...]:
    """The contour of a mask that spans `frame`, in the picture's pixels."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(contours, key=cv2.contourArea)
    if cv2.contourArea(largest) < 0.6 * sum(map(cv2.contourArea, contours)):
        largest = cv2.convexHull(np.concatenate(contours))
    points = cv2.approxPolyDP(largest, max(mask.shape) / 150, closed=True)[:, 0] + 0.5
    scale = (frame.width / mask.shape[1], frame.height / mask.shape[0])
    return tuple((x, y) for x, y in (points * scale + frame[:2]).astype(int).tolist())
