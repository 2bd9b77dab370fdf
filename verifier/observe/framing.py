"""Framing an object for the model: close, undistorted, and alone if its mask is known."""

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Point, Rgb

_MARGIN = 0.12
_PALE_GROUND, _GREY_GROUND = 236, 150


def resized(rgb: Rgb, side: int) -> Rgb:
    """Squeezed to a square. OpenCV's area filter is only fast by halves."""
    while min(rgb.shape[:2]) >= 2 * side:
        height, width = rgb.shape[0] // 2, rgb.shape[1] // 2
        rgb = np.asarray(cv2.resize(rgb[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))
    shrinks = max(rgb.shape[:2]) > side
    return np.asarray(cv2.resize(rgb, (side, side), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC))


def resized_mask(mask: Mask, width: int, height: int) -> Mask:
    """Never empty, unless `mask` is."""
    shrinks = width < mask.shape[1]
    cover = cv2.resize(
        mask.astype(np.float32), (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    )
    return np.asarray(cover > cover.max() / 2)


def square_around(box: Box, margin: float = _MARGIN) -> Box:
    side = round(max(box.width, box.height) * (1 + 2 * margin)) + 2
    x, y = box.centre
    return Box(round(x - side / 2), round(y - side / 2), side, side)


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
    return resized(picture, side), resized_mask(cover, side, side)


def outline(mask: Mask, frame: Box) -> tuple[Point, ...]:
    """The contour of a mask that spans `frame`, in the picture's pixels."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(contours, key=cv2.contourArea)
    if cv2.contourArea(largest) < 0.6 * sum(map(cv2.contourArea, contours)):
        largest = cv2.convexHull(np.concatenate(contours))
    points = cv2.approxPolyDP(largest, max(mask.shape) / 150, closed=True)[:, 0] + 0.5
    scale = (frame.width / mask.shape[1], frame.height / mask.shape[0])
    return tuple((x, y) for x, y in (points * scale + frame[:2]).astype(int).tolist())
