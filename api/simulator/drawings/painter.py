"""Paints an object part by part: each outline is inflated into a solid, given a surface, and lit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from api.simulator.cloths import Field, clouds
from api.simulator.sprites import Colour, Rgba, trimmed
from verifier.imaging.geometry import Box

SIDE = 640
"""The canvas's side in pixels. It is two to six times the size that a camera sees, which gives supersampling."""

Shape = NDArray[np.uint8]
"""Coverage of the canvas, from 0 to 255."""
Points = Sequence[Sequence[float]] | NDArray[np.float64]

_LIGHT = np.array([-0.42, -0.55, 0.72], dtype=np.float32)
_HALFWAY = np.array([-0.226, -0.297, 0.928], dtype=np.float32)
_SUBPIXEL = 4  # fractional bits in the coordinates given to OpenCV
# The brightness that polished metal reflects, by direction: from facing the window (-1) to facing away (1).
_ROOM = np.array([(-1, 0.35), (-0.6, 1.1), (-0.3, 1.2), (-0.1, 0.85), (0.1, 0.7), (0.3, 0.3), (0.55, 0.8), (1, 0.25)])


@dataclass(frozen=True)
class Surface:
    gloss: float = 0
    sharpness: float = 30
    metal: float = 0
    roughness: float = 0
    """The depth of the surface's pores."""
    mottle: float = 0.02
    grain: tuple[float, float] = (12, 12)
    """The size of the mottling in canvas pixels, across and down."""


MATTE = Surface()
PLASTIC = Surface(gloss=0.55, sharpness=60, mottle=0.008)
METAL = Surface(gloss=0.4, metal=0.85, mottle=0.025, grain=(40, 2))
WOOD = Surface(gloss=0.12, mottle=0.07, grain=(70, 3))


def curve(points: Points, closed: bool = False) -> NDArray[np.float64]:
    """A Catmull-Rom spline through the points, whatever their number of coordinates."""
    knots = np.pad(np.asarray(points, dtype=np.float64), ((1, 1 + closed), (0, 0)), "wrap" if closed else "edge")
    t = np.linspace(0, 1, 16, endpoint=False)[:, None]
    spans = [
        b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
        for a, b, c, d in zip(knots, knots[1:], knots[2:], knots[3:], strict=False)
    ]
    return np.vstack([*spans, knots[-2:-1]])


def polygon(*outlines: Points) -> Shape:
    shape = np.zeros((SIDE, SIDE), dtype=np.uint8)
    for outline in outlines:
        cv2.fillPoly(
            shape, [np.rint(np.multiply(outline, 1 << _SUBPIXEL)).astype(np.int32)], 255, cv2.LINE_AA, _SUBPIXEL
        )
    return shape


def blob(points: Points) -> Shape:
    return polygon(curve(points, closed=True))


def ring(x: float, y: float, across: float, down: float | None = None, degrees: float = 0) -> NDArray[np.float64]:
    """The outline of an ellipse."""
    around = np.linspace(0, 2 * np.pi, 90)
    points = (across * np.cos(around) + 1j * (down or across) * np.sin(around)) * np.exp(1j * math.radians(degrees))
    return np.column_stack([x + points.real, y + points.imag])


def oval(x: float, y: float, across: float, down: float | None = None, degrees: float = 0) -> Shape:
    return polygon(ring(x, y, across, down, degrees))


def slab(left: float, top: float, right: float, bottom: float, radius: float = 1) -> Shape:
    centres = [(x, y) for x in (left + radius, right - radius) for y in (top + radius, bottom - radius)]
    return polygon(
        cv2.convexHull(np.vstack([ring(x, y, radius) for x, y in centres]).astype(np.float32))[:, 0].tolist()
    )


def tube(*spines: Points) -> Shape:
    """Tubes around the given centre lines, whose points are (x, y, radius)."""
    outlines = []
    for spine in spines:
        path = curve(spine)
        along = np.gradient(path[:, :2], axis=0)
        side = along[:, ::-1] * (1, -1) / np.maximum(1e-6, np.linalg.norm(along, axis=1, keepdims=True)) * path[:, 2:]
        outlines += [np.vstack([path[:, :2] + side, (path[:, :2] - side)[::-1]]), ring(*path[0]), ring(*path[-1])]
    return polygon(*outlines)


def without(shape: Shape, hole: Shape) -> Shape:
    return np.minimum(shape, 255 - hole)


def lettering(text: str, x: float, y: float, scale: float) -> Shape:
    shape = np.zeros((SIDE, SIDE), dtype=np.uint8)
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 2)
    cv2.putText(shape, text, (round(x - width / 2), round(y + height * 0.4)), cv2.FONT_HERSHEY_SIMPLEX, scale, 255, 2)
    return shape


class Painter:
    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        self._rgb = np.zeros((SIDE, SIDE, 3), dtype=np.float32)  # premultiplied
        self._alpha = np.zeros((SIDE, SIDE), dtype=np.float32)

    def solid(
        self, shape: Shape, colour: Colour, surface: Surface = MATTE, bevel: float | None = None, depth: float = 1
    ) -> None:
        """Paints a solid, fully rounded or flat with edges of radius `bevel`. A negative `depth` makes it concave."""
        area = Box.around(shape > 0).grown(12).clipped(SIDE, SIDE).slices
        cover = shape[area].astype(np.float32) / 255
        inside = cv2.distanceTransform((cover > 0.5).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        radius = bevel or max(1, float(inside.max()))
        inside = np.minimum(cv2.GaussianBlur(inside, (0, 0), 1.2), radius)
        height = np.sqrt(np.maximum(0, inside * (2 * radius - inside)))
        # Away from the rim, blur out the creases that a distance map has along its middle.
        core = np.clip(2 * inside / radius, 0, 1)
        slopes = [
            slope + core * (cv2.GaussianBlur(slope, (0, 0), max(1, radius / 8)) - slope)
            for slope in np.gradient(depth * cv2.GaussianBlur(height, (0, 0), 1.3))
        ]
        pores = np.gradient(surface.roughness * clouds(self.random, cover.shape, 5, 5))
        normal = np.dstack([-slopes[1] - pores[1], -slopes[0] - pores[0], np.ones_like(cover)])
        normal /= np.linalg.norm(normal, axis=2, keepdims=True)
        shade = 0.42 + 0.7 * np.clip(0.15 + 0.85 * normal @ _LIGHT, 0, 1)
        facing = normal[..., :2] @ (0.45, 0.89) + 0.07 * clouds(self.random, cover.shape, 110, 70)
        shade += surface.metal * (np.interp(facing, *_ROOM.T) - shade)
        shade *= 1 + surface.mottle * clouds(self.random, cover.shape, *surface.grain)
        gleam = surface.gloss * np.clip(normal @ _HALFWAY, 0, 1) ** surface.sharpness
        lit = shade[..., None] * colour
        cast = np.roll(cv2.GaussianBlur(cover, (0, 0), 3), (3, 2), axis=(0, 1))
        self._rgb[area] *= 1 - 0.4 * cast[..., None]
        self._rgb[area] += cover[..., None] * (lit + gleam[..., None] * (255 - lit) - self._rgb[area])
        self._alpha[area] += cover * (1 - self._alpha[area])

    def stain(self, shape: Shape, colour: Colour, strength: float = 1, blur: float = 0.7) -> None:
        """Tints the parts of `shape` that are already painted."""
        area = Box.around(shape > 0).grown(math.ceil(3 * blur)).clipped(SIDE, SIDE).slices
        share: Field = strength / 255 * np.asarray(cv2.GaussianBlur(shape[area], (0, 0), blur), dtype=np.float32)
        self._rgb[area] += share[..., None] * (self._alpha[area][..., None] * colour - self._rgb[area])

    def speckle(self, count: int, radius: float, colour: Colour, strength: float) -> None:
        spots = self.random.uniform((0, 0, radius / 3), (SIDE, SIDE, radius), (count, 3))
        self.stain(polygon(*(ring(*spot) for spot in spots)), colour, strength)

    def picture(self) -> Rgba:
        rgb = self._rgb / np.maximum(self._alpha, 1e-3)[..., None]
        return trimmed(np.dstack([rgb, 255 * self._alpha]).clip(0, 255).astype(np.uint8))
