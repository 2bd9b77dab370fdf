"""Putting a sprite in the camera's picture, with its shadow, touching no more pixels than it covers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from api.simulator.camera import Matrix, VirtualCamera, magnification, mapped, shift, stretch, turn
from api.simulator.sprites import Rgba, Sprite
from verifier.imaging.geometry import Box, Mask, Rgb

_BAND = 160  # rows: a diagonal arm fills little of its box, so it is drawn in bands


class Pose(NamedTuple):
    """A piece's centre in table pixels, and its rotation in degrees clockwise."""

    x: float
    y: float
    angle: float = 0


@dataclass(frozen=True, eq=False)
class Patch:
    """A layer of the picture. It may overhang the edges."""

    box: Box
    rgba: Rgba
    """Pixels with premultiplied alpha. A shadow is translucent black."""
    mask: Mask | None = None
    """The pixels of the object itself, without its shadow."""

    def paint(self, canvas: Rgb, region: Box) -> None:
        """Paints the patch on `canvas`, which shows `region` of the picture."""
        shared = self.box.intersection(region)
        if not shared.area:
            return
        rgba = self.rgba[within(shared, self.box)]
        target = canvas[within(shared, region)]
        through = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(rgba, 3)), cv2.COLOR_GRAY2RGB)
        cv2.multiply(target, through, dst=target, scale=1 / 255)
        cv2.add(target, cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), dst=target)

    def visible_box(self, camera: VirtualCamera) -> Box:
        assert self.mask is not None
        inner = Box.around(self.mask)
        return inner.moved(self.box.x, self.box.y).clipped(camera.width, camera.height)


def within(inner: Box, outer: Box) -> tuple[slice, slice]:
    return inner.moved(-outer.x, -outer.y).slices


def placement(sprite: Sprite, size: float, pose: Pose) -> Matrix:
    """The transform from sprite pixels to table pixels."""
    height, width = sprite.rgba.shape[:2]
    scale = size / max(width, height)
    return shift(pose.x, pose.y) @ turn(pose.angle) @ stretch(scale, scale) @ shift(-width / 2, -height / 2)


def corners(picture: Rgba) -> list[tuple[int, int]]:
    height, width = picture.shape[:2]
    return [(0, 0), (width, 0), (width, height), (0, height)]


def sprite_patch(
    sprite: Sprite, size: float, pose: Pose, camera: VirtualCamera, view: Matrix, lift: float = 0
) -> Patch:
    """`lift` is the sprite's height above the table, in table pixels, when a hand carries it."""
    zoom = magnification(view, pose[:2])
    # A slanted view foreshortens flat paper fully and a ball not at all, so tall objects are stretched back.
    upright = 1 + sprite.relief * (1 / math.cos(math.radians(camera.slant)) - 1)
    standing = shift(pose.x, pose.y) @ stretch(1, upright) @ shift(-pose.x, -pose.y)
    matrix = view @ standing @ placement(sprite, size, pose)
    source = _reduced(sprite, 16 * math.ceil(1.3 * zoom * size / 16))
    matrix = matrix @ stretch(sprite.rgba.shape[1] / source.shape[1], sprite.rgba.shape[0] / source.shape[0])
    drop = zoom * (1 + lift + 0.05 * sprite.relief * size)
    box = _around(mapped(matrix, corners(source))).grown(math.ceil(2.6 * drop) + 3)
    rgba = _warped(source, matrix, box)
    if camera.softness:
        rgba = np.asarray(cv2.GaussianBlur(rgba, (0, 0), camera.softness), dtype=np.uint8)
    alpha = cv2.extractChannel(rgba, 3)
    cast = cv2.warpAffine(alpha, shift(0.7 * drop, drop)[:2], (box.width, box.height))
    shadow = cv2.addWeighted(_blurred(cast, 0.7 * drop), 0.3, _blurred(alpha, 0.3 * drop), 0 if lift else 0.3, 0)
    rgba[..., 3] = cv2.add(alpha, cv2.multiply(shadow, cv2.bitwise_not(alpha), scale=1 / 255))
    return Patch(box, rgba, np.asarray(alpha > 127))


@lru_cache(maxsize=32)
def _reduced(sprite: Sprite, side: int) -> Rgba:
    """The sprite, premultiplied and shrunk to at most `side` pixels, since a warp alone would alias."""
    source = cv2.cvtColor(sprite.rgba, cv2.COLOR_RGBA2mRGBA)
    height, width = source.shape[:2]
    if (shrink := side / max(width, height)) < 1:
        smaller = max(1, round(width * shrink)), max(1, round(height * shrink))
        source = cv2.resize(source, smaller, interpolation=cv2.INTER_AREA)
    return np.asarray(source, dtype=np.uint8)


def smeared(patch: Patch, across: float, down: float) -> Patch:
    """Motion blur, for a move of that many pixels while the shutter is open."""
    kernel = max(1, round(abs(across))), max(1, round(abs(down)))
    return Patch(patch.box, np.asarray(cv2.blur(patch.rgba, kernel), dtype=np.uint8))


def banded_patches(premultiplied: Rgba, matrix: Matrix, camera: VirtualCamera) -> Iterator[Patch]:
    outline = mapped(matrix, corners(premultiplied))
    whole = _around(outline).clipped(camera.width, camera.height)
    for top in range(whole.y, whole.y + whole.height if whole.area else 0, _BAND):
        band = Box(whole.x, top, whole.width, _BAND).intersection(whole)
        left, right, bottom = band.x, band.x + band.width, top + band.height
        frame = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], dtype=np.float32)
        area, shared = cv2.intersectConvexConvex(outline.astype(np.float32), frame)
        if area > 0 and (box := _around(np.asarray(shared, dtype=np.float64)[:, 0]).intersection(band)).area:
            yield Patch(box, _warped(premultiplied, matrix, box))


def _warped(source: Rgba, matrix: Matrix, box: Box) -> Rgba:
    # Our coordinates count from a pixel's corner, and OpenCV's from its middle.
    local = shift(-box.x - 0.5, -box.y - 0.5) @ matrix @ shift(0.5, 0.5)
    if not local[2, :2].any():
        return np.asarray(cv2.warpAffine(source, local[:2] / local[2, 2], (box.width, box.height)), dtype=np.uint8)
    return np.asarray(cv2.warpPerspective(source, local, (box.width, box.height)), dtype=np.uint8)


def _around(points: Matrix) -> Box:
    (left, top), (right, bottom) = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0))
    return Box(int(left), int(top), int(right - left), int(bottom - top))


def _blurred(levels: cv2.typing.MatLike, sigma: float) -> cv2.typing.MatLike:
    # Two box blurs approximate a Gaussian, at a cost that does not depend on the radius.
    side = 2 * round(1.2 * sigma) + 1
    return cv2.blur(cv2.blur(levels, (side, side)), (side, side))
