"""Crops and encodes parts of a photo for display. The encoded JPEGs carry no metadata."""

import io
from collections.abc import Sequence

from PIL import Image

from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Box, Point, Rgb

_MARGIN = 0.12


def frame_around(box: Box | None, corners: Sequence[Point], size: tuple[int, int]) -> Box:
    """A box around an object, its card and a little of the table, as square as the photo allows."""
    points = [*corners, *([box[:2], (box.x + box.width, box.y + box.height)] if box else [])] or [(0, 0), size]
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))
    side = max(8, round(max(right - left, bottom - top) * (1 + 2 * _MARGIN)))
    width, height = min(side, size[0]), min(side, size[1])
    x = min(max(0, (left + right - width) // 2), size[0] - width)
    y = min(max(0, (top + bottom - height) // 2), size[1] - height)
    return Box(x, y, width, height)


def cut(picture: Picture, frame: Box) -> Rgb:
    """`frame` is in the pixels of the full-size picture."""
    height, width = picture.rgb.shape[:2]
    inside = frame.scaled(1 / picture.scale).clipped(width, height)
    return picture.rgb[inside.slices] if inside.area else picture.rgb


def as_jpeg(rgb: Rgb, max_side: int, quality: int = 80) -> bytes:
    image, data = Image.fromarray(rgb), io.BytesIO()
    image.thumbnail((max_side, max_side))
    image.save(data, "JPEG", quality=quality)
    return data.getvalue()
