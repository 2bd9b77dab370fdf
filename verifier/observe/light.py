"""The light in a picture: its tint, and whether there is enough of it, in focus."""

import cv2
import numpy as np

from models.encoder import Floats
from verifier.imaging.geometry import Rgb

White = tuple[float, float, float]

DARK_BELOW = 30
"""The brightest hundredth of the picture. Below this, a webcam shows more noise than object."""
DIM_BELOW = 150
BLURRED_BELOW = 0.075
"""The steepest edges' share of the whole contrast, per pixel of 224. A blur of 2% of the width gives about this."""
_BRIGHTEST = 0.0488
"""The share of the pixels that stands in for white."""
_GREY_NOISE = 1.5
"""The mean gap between a coarse pixel's channels, out of 255, that noise and compression leave in a grey video."""


def brightness(rgb: Rgb) -> float:
    return _quantiles(np.asarray(cv2.max(cv2.max(rgb[::4, ::4, 0], rgb[::4, ::4, 1]), rgb[::4, ::4, 2])), 0.99)[0]


def is_blurred(square: Rgb) -> bool:
    grey = cv2.GaussianBlur(cv2.cvtColor(square, cv2.COLOR_RGB2GRAY), (3, 3), 0)
    slopes = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    darkest, brightest = _quantiles(np.asarray(grey), 0.001, 0.999)
    return _quantiles(np.asarray(slopes), 0.999)[0] < BLURRED_BELOW * (brightest - darkest)


def is_colourless(rgb: Rgb) -> bool:
    """As from a camera in night mode. A grey thing on a grey table still has the tint of its lamp, here and there."""
    stride = max(1, min(rgb.shape[:2]) // 256)
    side = min(24, max(2, min(rgb.shape[:2]) // 16))  # blocks in which colour noise cancels out
    coarse = cv2.resize(rgb[::stride, ::stride], (side, side), interpolation=cv2.INTER_AREA)
    chroma = np.ptp(coarse, axis=2)
    lit = chroma[(coarse.max(axis=2) < 250) & (coarse.min(axis=2) > 5)]  # what is burnt out is neutral in any picture
    return bool(lit.size and lit.mean() < _GREY_NOISE and chroma.max() < 8 * _GREY_NOISE)


def relit(rgb: Rgb, gains: Floats) -> Rgb:
    return np.asarray(cv2.transform(rgb, np.diag(gains)), np.uint8)


def gains_for(white: White) -> Floats:
    """What turns this white into paper in daylight, within reason: it may have been misread."""
    levels = np.maximum(np.array(white, np.float32), 1)
    return np.asarray(np.clip(levels.mean() / levels, 0.65, 1.6) * np.clip(232 / levels.mean(), 0.95, 2.5), np.float32)


def guessed_gains(small: Rgb) -> Floats:
    """With nothing known to be white, the brightest pixels stand in, if a lamp or a cheap camera could explain them."""
    pixels = small.reshape(-1, 3)[::3].astype(np.float32)
    dimmest_channel = np.minimum(np.minimum(pixels[:, 0], pixels[:, 1]), pixels[:, 2])
    count = max(1, round(len(pixels) * _BRIGHTEST))
    white = np.maximum(pixels[np.argpartition(-dimmest_channel, count - 1)[:count]].mean(axis=0), 1)
    red, green, blue = np.log(white)
    if abs(red - blue) > 0.5 or abs(green - (red + blue) / 2) > 0.12:
        return np.ones(3, np.float32)
    return np.asarray(white.max() / white * np.clip(235 / white.max(), 1, 1.35), np.float32)


def _quantiles(levels: np.ndarray, *shares: float) -> list[float]:
    counts = np.cumsum(np.bincount(levels.ravel(), minlength=256))
    return [float(np.searchsorted(counts, share * counts[-1])) for share in shares]
