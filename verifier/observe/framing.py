"""Framing an object for the model: close, undistorted, and alone if its mask is known."""

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Point, Rgb
from verifier.imaging.resize import resize, resize_mask

_MARGIN = 0.12
_PALE_GROUND, _GREY_GROUND = 236, 150


def square_around(box: Box, margin: float = _MARGIN) -> Box:
    return box.square(round(max(box.width, box.height) * (1 + 2 * margin)) + 2)


def alone(rgb: Rgb, mask: Mask, side: int, margin: float = _MARGIN) -> tuple[Rgb, Mask]:
    """The object on a plain ground that it stands out from, and its mask there."""
    box = Box.around(mask)
    frame = square_around(box, margin)
    inside = Box(box.x - frame.x, box.y - frame.y, box.width, box.height)
    pale = np.mean(rgb[box.slices][mask[box.slices]].min(axis=1) > 185) > 0.35
    ground = _GREY_GROUND if pale else _PALE_GROUND
    picture = np.full((frame.height, frame.width, 3), ground, np.uint8)
    cover = np.zeros(picture.shape[:2], np.bool_)
    cover[inside.slices] = mask[box.slices]
    np.copyto(picture[inside.slices], rgb[box.slices], where=mask[box.slices][..., None])
    return resize(picture, side, side), resize_mask(cover, side, side)


def outline(mask: Mask, frame: Box) -> tuple[Point, ...]:
    """The contour of a mask that spans `frame`, in the picture's pixels."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(contours, key=cv2.contourArea)
    if cv2.contourArea(largest) < 0.6 * sum(map(cv2.contourArea, contours)):
        largest = cv2.convexHull(np.concatenate(contours))
    points = cv2.approxPolyDP(largest, max(mask.shape) / 150, closed=True)[:, 0] + 0.5
    scale = (frame.width / mask.shape[1], frame.height / mask.shape[0])
    return tuple((x, y) for x, y in (points * scale + frame[:2]).astype(int).tolist())
