"""Estimates and corrects a picture's lighting, and detects darkness, blur and lack of colour."""

import cv2
import numpy as np

from models.encoder import Floats
from verifier.imaging.geometry import Rgb
from verifier.imaging.masks import local_range
from verifier.imaging.resize import resize

White = tuple[float, float, float]

DARK_BELOW = 30
"""A threshold on the 99th percentile of brightness, out of 255. Below it, a webcam shows mostly noise."""
DIM_BELOW = 150
SHARP_FROM = 0.55
"""The fraction of a sharp edge's rise that lies within three pixels. A 1.7-pixel Gaussian blur leaves about this."""
NAMEABLE_SIDE = 64
"""An object can still be named if its picture is sharp at this size."""
_EDGE_RISE, _LEAST_EDGES = 50, 0.0025  # an edge's rise in levels over nine pixels; edges' minimum share of pixels
_BRIGHTEST = 0.0488
"""The fraction of the brightest pixels whose mean is taken as white."""
_GREY_NOISE = 1.5
"""The mean gap between a coarse pixel's channels, out of 255, that noise and compression leave in a grey video."""


def brightness(rgb: Rgb) -> float:
    levels = np.asarray(cv2.max(cv2.max(rgb[::4, ::4, 0], rgb[::4, ::4, 1]), rgb[::4, ::4, 2]))
    counts = np.cumsum(np.bincount(levels.ravel(), minlength=256))
    return float(np.searchsorted(counts, 0.99 * counts[-1]))


def is_blurred(rgb: Rgb) -> bool:
    """Whether even the sharpest edges are soft at this resolution. A picture with no edges is not blurred."""
    green = np.ascontiguousarray(rgb[..., 1])
    rise = local_range(green, 4)
    edges = rise > _EDGE_RISE
    return bool(
        edges.mean() > _LEAST_EDGES and np.quantile(local_range(green, 1)[edges] / rise[edges], 0.98) < SHARP_FROM
    )


def is_too_blurred_to_name(rgb: Rgb) -> bool:
    return is_blurred(resize(rgb, NAMEABLE_SIDE, NAMEABLE_SIDE))


def is_colourless(rgb: Rgb) -> bool:
    """Whether the picture is greyscale, as in night mode. A merely grey scene still shows its lamp's tint."""
    stride = max(1, min(rgb.shape[:2]) // 256)
    side = min(24, max(2, min(rgb.shape[:2]) // 16))  # blocks in which colour noise cancels out
    coarse = cv2.resize(rgb[::stride, ::stride], (side, side), interpolation=cv2.INTER_AREA)
    chroma = np.ptp(coarse, axis=2)
    lit = chroma[(coarse.max(axis=2) < 250) & (coarse.min(axis=2) > 5)]  # clipped pixels are always neutral
    return bool(lit.size and lit.mean() < _GREY_NOISE and chroma.max() < 8 * _GREY_NOISE)


def relit(rgb: Rgb, gains: Floats) -> Rgb:
    return np.asarray(cv2.transform(rgb, np.diag(gains)), np.uint8)


def gains_for(white: White) -> Floats:
    """The RGB gains that map `white` to paper in daylight. They are clamped, since `white` may be misread."""
    levels = np.maximum(np.array(white, np.float32), 1)
    return np.asarray(np.clip(levels.mean() / levels, 0.65, 1.6) * np.clip(232 / levels.mean(), 0.95, 2.5), np.float32)


def guessed_gains(small: Rgb) -> Floats:
    """White-balance gains from the brightest pixels, if a lamp or a cheap camera could explain their tint."""
    pixels = small.reshape(-1, 3)[::3].astype(np.float32)
    dimmest_channel = np.minimum(np.minimum(pixels[:, 0], pixels[:, 1]), pixels[:, 2])
    count = max(1, round(len(pixels) * _BRIGHTEST))
    white = np.maximum(pixels[np.argpartition(-dimmest_channel, count - 1)[:count]].mean(axis=0), 1)
    red, green, blue = np.log(white)
    if abs(red - blue) > 0.5 or abs(green - (red + blue) / 2) > 0.12:
        return np.ones(3, np.float32)
    return np.asarray(white.max() / white * np.clip(235 / white.max(), 1, 1.35), np.float32)
