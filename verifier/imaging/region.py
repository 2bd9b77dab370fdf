"""A part of a picture: a box, and a mask that is stretched over it."""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.masks import Array

_POLYGON_SIDE = 128
_COMPARED_SIDE = 64


@dataclass(frozen=True, eq=False)
class Region:
    box: Box
    mask: Mask
    """The mask may have any resolution: it is stretched to fill `box`."""

    @staticmethod
    def within(frame: Box, mask: Mask) -> "Region":
        """The tight region of a non-empty mask that is stretched over `frame`."""
        tight = Box.around(mask)
        across, down = frame.width / mask.shape[1], frame.height / mask.shape[0]
        left, top = round(tight.x * across), round(tight.y * down)
        width, height = round((tight.x + tight.width) * across) - left, round((tight.y + tight.height) * down) - top
        return Region(Box(frame.x + left, frame.y + top, max(1, width), max(1, height)), mask[tight.slices].copy())

    @staticmethod
    def of_box(box: Box) -> "Region":
        return Region(box, np.ones((_POLYGON_SIDE, _POLYGON_SIDE), bool))

    @staticmethod
    def of_polygon(corners: Array) -> "Region":
        box = Box(*cv2.boundingRect(corners.astype(np.float32)))
        return Region(box, masks.polygon((corners - box[:2]) / box[2:] * _POLYGON_SIDE - 0.5, (_POLYGON_SIDE,) * 2))

    @staticmethod
    def union(*regions: "Region") -> "Region":
        box = Box.enclosing([region.box for region in regions])
        scale = min(1.0, 256 / max(box[2:]))
        size = max(1, round(box.width * scale)), max(1, round(box.height * scale))
        return Region(box, np.logical_or.reduce([region.drawn(box, *size) for region in regions]))

    @property
    def area(self) -> float:
        return self.box.area * float(self.mask.mean())

    def drawn(self, frame: Box, width: int, height: int) -> Mask:
        """Rasterises the region on a `width` x `height` grid that covers `frame`."""
        return np.asarray(resample(self.mask * np.uint8(255), self.box, frame, width, height) > 127)

    def transformed(self, shift: Array) -> "Region":
        """Applies a 3 x 3 affine transform. A near-translation only moves the box, since resampling degrades masks."""
        box, linear = self.box, shift[:2, :2]
        if np.abs(linear - np.eye(2)).max() < 0.05:
            return Region(box.moved(*map(round, shift[:2] @ (*box.centre, 1) - box.centre)), self.mask)
        corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * box[2:] + box[:2]) @ linear.T + shift[:2, 2]
        frame = Box(*cv2.boundingRect(corners.astype(np.float32)))
        between = np.column_stack([linear, corners[0] - frame[:2]])
        mask = cv2.warpAffine(masks.as_bytes(self.drawn(box, *box[2:])), between, frame[2:]) > 0
        return Region.within(frame, mask) if mask.any() else Region.of_box(frame)

    def share_in(self, other: "Region") -> float:
        """The fraction of this region that lies in the other."""
        if not self.box.intersection(other.box).area:
            return 0.0
        size = min(_COMPARED_SIDE, self.box.width), min(_COMPARED_SIDE, self.box.height)
        return masks.share(other.drawn(self.box, *size), self.drawn(self.box, *size))

    def iou(self, other: "Region") -> float:
        smaller, larger = sorted((self, other), key=lambda region: region.area)
        shared = smaller.share_in(larger) * smaller.area
        return shared / max(1.0, self.area + other.area - shared)

    def contact_with(self, other: "Region", reach: int = 1) -> float:
        """The fraction of this region's outline that the other touches, within `reach` fiftieths of its length."""
        frame = self.box.square(1.2 * max(self.box[2:]) + 2)
        mine, theirs = (region.drawn(frame, _COMPARED_SIDE, _COMPARED_SIDE) for region in (self, other))
        return masks.share(masks.dilate(theirs, reach), masks.ring(mine, 0, 1))

    def deepest(self) -> tuple[float, float]:
        """The point of the region that lies farthest from its edge."""
        x, y = self.points()[masks.depth(np.pad(self.mask, 1))[1:-1, 1:-1][self.mask].argmax()]
        return float(x), float(y)

    def points(self) -> Array:
        """The centre of each mask pixel, as (x, y) in picture coordinates."""
        return np.asarray((np.argwhere(self.mask)[:, ::-1] + 0.5) / self.mask.shape[::-1] * self.box[2:] + self.box[:2])


def resample(values: Array, source: Box, frame: Box, width: int, height: int) -> Array:
    """Resamples a grid that covers `source` to a `width` x `height` grid over `frame`, with zeros outside `source`."""
    step, source_step = np.divide(frame[2:], (width, height)), np.divide(source[2:], values.shape[1::-1])
    transform = np.column_stack([np.diag(step / source_step), (frame[:2] + step / 2 - source[:2]) / source_step - 0.5])
    return cv2.warpAffine(values, transform, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
