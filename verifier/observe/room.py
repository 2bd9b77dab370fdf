"""Compares a laptop's shot with its earlier frames, to tell what a player brought from what was already there."""

from collections.abc import Sequence

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import resize

SIDE = 96
LEAST_CONTRAST, EDGE_SLACK = 14, 0.25
"""A pixel differs by more than this many levels, plus a share of the contrast around it."""
STOOD_FROM = 0.75
"""A thing was already there if this fraction of its pixels is unchanged. A sleeve or a shadow may cover the rest."""
SAME_ROOM_FROM = 0.3
"""An earlier frame is ignored if less than this fraction of it is unchanged, since the laptop has then moved."""


class Room:
    def __init__(self, shot: Rgb, earlier: Sequence[Rgb] = ()) -> None:
        """The earlier pictures have the shot's framing, at any size."""
        self._whole, now = Box(0, 0, *shot.shape[1::-1]), _softened(shot)
        unchanged = (_unchanged(now, _softened(rgb)) for rgb in earlier)
        self._unchanged = [mask for mask in unchanged if mask.mean() >= SAME_ROOM_FROM]

    def is_new(self, region: Region) -> bool:
        """Whether the region is absent from every usable earlier frame. False if there is no such frame."""
        return bool(self._unchanged) and not self._moments_with(region)

    def stood_before(self, region: Region, hands: Sequence[Region]) -> bool:
        """Whether an earlier frame has the region without these hands. A thing held up all along does not count."""
        return any(all(moment not in self._moments_with(it) for it in hands) for moment in self._moments_with(region))

    def _moments_with(self, region: Region) -> list[int]:
        own = region.drawn(self._whole, SIDE, SIDE)
        return [moment for moment, mask in enumerate(self._unchanged) if masks.share(mask, own) >= STOOD_FROM]


def _softened(rgb: Rgb) -> masks.Array:
    return cv2.GaussianBlur(resize(rgb, SIDE, SIDE).astype(np.float32), (0, 0), 0.8) + 4


def _unchanged(now: masks.Array, before: masks.Array) -> Mask:
    """The unchanged pixels, after undoing the webcam's change of exposure and white balance by the modal ratio."""
    ratios = np.log(now / before).reshape(-1, 3)
    counts, edges = np.histogram(ratios.mean(axis=1), 21, (-0.7, 0.7))
    usual = np.abs(ratios.mean(axis=1) - edges[counts.argmax() : counts.argmax() + 2].mean()) < 0.1
    gains = np.exp(np.median(ratios[usual], axis=0)) if usual.any() else 1
    limits = LEAST_CONTRAST + EDGE_SLACK * masks.local_range(now, 1)
    return np.asarray((np.abs(now - np.minimum(before * gains, 259)) < limits).all(axis=2))
