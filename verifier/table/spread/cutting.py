"""Sharpens a coarse belief about where an object lies into its outline, by the picture's colours."""

import cv2
import numpy as np

from models.encoder import Floats
from verifier.imaging.geometry import Box, Mask, Rgb

_LEVELS = 16
_MOST_SWAY = 8
"""Colour may change the odds by this factor at most, so it only decides where the belief is weak: along the edge."""


def view(rgb: Rgb, frame: Box, width: int, height: int) -> Rgb:
    """`frame`, which lies inside the picture, at that size. OpenCV's area filter is only fast by halves."""
    part = rgb[frame.slices]
    while part.shape[0] >= 2 * height and part.shape[1] >= 2 * width:
        down, across = part.shape[0] // 2, part.shape[1] // 2
        part = np.asarray(cv2.resize(part[: 2 * down, : 2 * across], (across, down), interpolation=cv2.INTER_AREA))
    method = cv2.INTER_AREA if part.shape[1] > width else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(part, (width, height), interpolation=method))


def fitted(rgb: Rgb, frame: Box, side: int) -> tuple[Rgb, float]:
    """A view of `frame` no larger than `side`, and how many times it was shrunk."""
    scale = max(1.0, max(frame.width, frame.height) / side)
    return view(rgb, frame, max(1, round(frame.width / scale)), max(1, round(frame.height / scale))), scale


def sharpened(rgb: Rgb, chance: Floats) -> Mask:
    """`chance` is stretched over the picture."""
    prior = np.clip(cv2.resize(chance, rgb.shape[1::-1]), 0.005, 0.995)
    levels = (rgb.astype(np.int32) * _LEVELS) >> 8
    bins = ((levels[..., 0] * _LEVELS + levels[..., 1]) * _LEVELS + levels[..., 2]).ravel()
    around = cv2.dilate((prior > 0.5).astype(np.uint8), np.ones((25, 25), np.uint8))
    inside = np.bincount(bins, (prior**3).ravel(), _LEVELS**3)
    outside = np.bincount(bins, ((1 - prior) ** 3 * (around + 0.05)).ravel(), _LEVELS**3)
    sway = np.clip((inside / inside.sum() + 1e-4) / (outside / outside.sum() + 1e-4), 1 / _MOST_SWAY, _MOST_SWAY)
    odds = prior / (1 - prior) * sway[bins].reshape(prior.shape)
    mask = cv2.blur((odds / (1 + odds)).astype(np.float32), (3, 3)) > 0.5
    return _without_crumbs(mask if mask.any() else prior >= min(0.5, prior.max()))


def _without_crumbs(mask: Mask) -> Mask:
    _, numbers, measures, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    sizes = measures[:, cv2.CC_STAT_AREA]
    return np.asarray(mask & (sizes >= 0.03 * sizes[1:].max())[numbers])
