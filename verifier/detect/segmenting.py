"""Prompts the segmenter on windows: crops that are small enough to show a thing in detail."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.encoder import Floats
from models.finders.segmenter import BOTTOM_RIGHT, ON, SIDE, TOP_LEFT, Embedding, Segmenter
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import resize

Point = tuple[float, float]

GRID = SIDE // 4
"""The side of a proposal's logits."""
MARGIN = 0.15
"""The margin on each side of a thing in its window, as a fraction of the thing's length."""
LONGEST_SHAPE = 1.6
"""A window's maximum aspect ratio. The segmenter was trained on pictures squeezed square, but not on strips."""


@dataclass(frozen=True, eq=False)
class Proposal:
    frame: Box
    logits: Floats
    """GRID by GRID over the frame, and positive on the thing."""
    quality: float
    """The segmenter's own estimate of its IoU with a true mask."""

    @cached_property
    def mask(self) -> Mask:
        return self.logits > 0

    @property
    def stability(self) -> float:
        """How little the mask changes with its threshold, from 0 to 1."""
        return masks.share(self.logits > 1, self.logits > -1)

    @cached_property
    def region(self) -> Region:
        # Three times finer, so that every logit keeps a pixel of its own.
        return Region.within(self.frame, masks.without_crumbs(cv2.resize(self.logits, (3 * GRID, 3 * GRID)) > 0))


def framed(box: Box, bounds: Box, slack: float = 0) -> Box:
    """The window for a thing in that box. `slack` is how many pixels the box may be off."""
    grown = box.grown(round(MARGIN * max(box[2:]) + slack) + 2)
    width, height = (max(side, round(max(grown[2:]) / LONGEST_SHAPE)) for side in grown[2:])
    return Box(round(box.centre[0] - width / 2), round(box.centre[1] - height / 2), width, height).slid_into(bounds)


class Window:
    """A crop for the segmenter. It is encoded once, at the first prompt, and the embedding is reused."""

    def __init__(self, segmenter: Segmenter, rgb: Rgb, frame: Box) -> None:
        self.frame, self._segmenter, self._rgb = frame, segmenter, rgb

    def at_point(self, point: Point) -> list[Proposal]:
        return self._proposals([(*point, ON)])

    def in_box(self, box: Box) -> list[Proposal]:
        return self._proposals([(box.x, box.y, TOP_LEFT), (box.x + box.width, box.y + box.height, BOTTOM_RIGHT)])

    @cached_property
    def _embedding(self) -> Embedding:
        return self._segmenter.encode(resize(self._rgb[self.frame.slices], SIDE, SIDE))

    def _proposals(self, points: list[tuple[float, float, int]]) -> list[Proposal]:
        left, top, width, height = self.frame
        prompt = [((x - left) / width, (y - top) / height, label) for x, y, label in points]
        found = zip(*self._segmenter.segment(self._embedding, prompt), strict=True)
        return [Proposal(self.frame, logits, float(quality)) for logits, quality in found if np.max(logits) > 0.1]
