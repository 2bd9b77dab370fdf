"""Changing the size of pictures and masks."""

import cv2
import numpy as np

from verifier.imaging.geometry import Mask, Rgb


def resize(rgb: Rgb, width: int, height: int) -> Rgb:
    """Halves the picture repeatedly first, because OpenCV's area filter is only fast for a factor of two."""
    while rgb.shape[0] >= 2 * height and rgb.shape[1] >= 2 * width:
        down, across = rgb.shape[0] // 2, rgb.shape[1] // 2
        rgb = np.asarray(cv2.resize(rgb[: 2 * down, : 2 * across], (across, down), interpolation=cv2.INTER_AREA))
    shrinks = rgb.shape[0] > height or rgb.shape[1] > width
    return np.asarray(cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC))


def zoomed(rgb: Rgb, zoom: float) -> Rgb:
    return resize(rgb, max(1, round(rgb.shape[1] * zoom)), max(1, round(rgb.shape[0] * zoom)))


def fit_within(rgb: Rgb, side: int) -> Rgb:
    """Shrinks the picture so that its longer side is at most `side`. A smaller one is returned without a copy."""
    factor = side / max(rgb.shape[:2])
    return rgb if factor >= 1 else zoomed(rgb, factor)


def resize_mask(mask: Mask, width: int, height: int) -> Mask:
    """The threshold is relative to the peak coverage, so a non-empty mask never becomes empty."""
    method = cv2.INTER_AREA if width < mask.shape[1] else cv2.INTER_LINEAR
    cover = cv2.resize(mask.astype(np.float32), (width, height), interpolation=method)
    return np.asarray(cover > cover.max() / 2)
