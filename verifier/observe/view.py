"""An object's pixels, for the traits that need a close look. They are cropped lazily, on first use."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike

from verifier.imaging import masks
from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Box, Mask, Point, Rgb
from verifier.imaging.resize import zoomed
from verifier.observe import framing, light

Found = TypeVar("Found")
Contour = tuple[tuple[float, float], ...]
"""A polygon in fractions of the object's box, so that it is valid in any crop of the picture."""

SIDES = (640, 960)
"""The minimum and maximum side of the crop, in pixels. Small print must be enlarged before it can be read."""
MARGIN = 0.15
"""The crop's margin, as a fraction of the object's length. An outline often misses a thin part, such as a cable."""
SPOT_SIDE = 0.4
"""The side of the crop around a tap, as a fraction of the object's length."""
TAP_SLACK = 0.06


class Crop(NamedTuple):
    rgb: Rgb
    mask: Mask
    box: Box
    """The whole object's box, in the crop's pixels."""


@dataclass(frozen=True, eq=False)
class ObjectView:
    load: Callable[[], Picture]
    box: Box
    outline: tuple[Point, ...]
    """`box` and `outline` are in the pixels of the full-size picture."""
    white: light.White | None = None
    is_cut_out: bool = False
    """True if the outline follows the object's edge, and a card or another object may lie just beyond it."""
    spot: Point | None = None
    """Where a player pointed. If set, the view shows only the part around it."""
    _found: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, key: Hashable, find: Callable[[], Found]) -> Found:
        """Caches the result of `find` under `key`, so that later cards reuse it."""
        if key not in self._found:
            self._found[key] = find()
        found: Found = self._found[key]
        return found

    def at(self, spot: Point) -> "ObjectView | None":
        """The view around a tapped spot, or None if the spot is not on the object."""
        corners = np.array(self._corners, np.float32)
        if cv2.pointPolygonTest(corners, spot, measureDist=True) < -TAP_SLACK * max(self.box[2:]):
            return None
        return self.once(spot, lambda: replace(self, spot=spot))

    @cached_property
    def alone(self) -> "ObjectView":
        """This view with the object's surroundings painted out."""
        return replace(self, is_cut_out=True)

    @cached_property
    def frame(self) -> Box:
        length = max(self.box[2:])
        if self.spot is None:
            return self.box.grown(round(MARGIN * length) + 1)
        return Box(*self.spot, 0, 0).square(max(8, SPOT_SIDE * length))

    @cached_property
    def crop(self) -> Crop:
        picture = self.load()
        height, width = picture.rgb.shape[:2]
        frame = self.frame.scaled(1 / picture.scale).grown(1).clipped(width, height)
        frame = frame if frame.area else Box(0, 0, width, height)
        zoom = float(np.clip(max(frame[2:]), *SIDES)) / max(frame[2:])
        rgb = zoomed(picture.rgb[frame.slices], zoom)
        if self.white:
            rgb = light.relit(rgb, light.gains_for(self.white))
        mask = masks.polygon((np.divide(self._corners, picture.scale) - frame[:2]) * zoom, rgb.shape)
        box = self.box.scaled(zoom / picture.scale).moved(-round(frame.x * zoom), -round(frame.y * zoom))
        return Crop(rgb, mask if mask.any() else ~mask, box)

    @cached_property
    def shown(self) -> Rgb:
        """The picture for the networks. A cut-out object is shown alone, or they would read the card under it."""
        rgb, mask, _ = self.crop
        return framing.alone(rgb, mask, SIDES[0], margin=0.05) if self.is_cut_out else rgb

    def contour(self, points: ArrayLike) -> Contour:
        """Converts points in the pixels of `crop` to fractions of the object's box."""
        box = self.crop.box
        shares = (np.asarray(points, float).reshape(-1, 2) - box[:2]) / np.maximum(box[2:], 1)
        return tuple((x, y) for x, y in shares.round(3).tolist())

    @property
    def _corners(self) -> tuple[Point, ...]:
        x, y, width, height = self.box
        return (
            self.outline
            if len(self.outline) > 2
            else ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
        )
