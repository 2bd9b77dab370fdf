"""Asking the segmenter for masks, through windows that are small enough to show a thing in detail."""

from dataclasses import dataclass

import cv2

from models.finders.segmenter import BOTTOM_RIGHT, ON, SIDE, TOP_LEFT, Segmenter
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import resize

Point = tuple[float, float]

_MASK_SIDE = SIDE * 2 // 3
_CRUMB = 0.04
"""Of a mask's largest blob."""


@dataclass(frozen=True, eq=False)
class Proposal:
    region: Region
    quality: float
    """The segmenter's own estimate of its IoU with a true mask."""
    stability: float
    """How little the mask changes with its threshold, from 0 to 1."""


class Window:
    """A part of a picture, encoded once for any number of prompts."""

    def __init__(self, segmenter: Segmenter, rgb: Rgb, frame: Box) -> None:
        self.frame, self._segmenter = frame, segmenter
        self._embedding = segmenter.encode(resize(rgb[frame.slices], SIDE, SIDE))

    def at_points(self, *points: Point) -> list[Proposal]:
        return self._proposals([(*point, ON) for point in points])

    def in_box(self, box: Box) -> list[Proposal]:
        return self._proposals([(box.x, box.y, TOP_LEFT), (box.x + box.width, box.y + box.height, BOTTOM_RIGHT)])

    def _proposals(self, points: list[tuple[float, float, int]]) -> list[Proposal]:
        left, top, width, height = self.frame
        prompt = [((x - left) / width, (y - top) / height, label) for x, y, label in points]
        proposals = []
        for logits, quality in zip(*self._segmenter.segment(self._embedding, prompt), strict=True):
            mask = cv2.resize(logits, (_MASK_SIDE, _MASK_SIDE)) > 0
            if mask.any():
                stability = masks.share(logits > 1, logits > -1)
                proposals.append(Proposal(Region.within(self.frame, _without_crumbs(mask)), float(quality), stability))
        return proposals


def _without_crumbs(mask: Mask) -> Mask:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(masks.as_bytes(mask))
    areas = stats[:, cv2.CC_STAT_AREA]
    return masks.closing(mask & (areas >= _CRUMB * areas[1:].max())[labels], 1)
