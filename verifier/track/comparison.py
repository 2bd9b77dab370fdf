"""Where a frame differs from a remembered picture by more than light, focus, colour mode and noise explain."""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask, Rgb
from verifier.imaging.masks import highest
from verifier.observe.light import is_colourless
from verifier.track.light import Light
from verifier.track.settings import EDGE_SLACK, LEAST_CONTRAST, NOISE_TIMES

BLURS = (0.8, 1.3, 2.0, 3.0, 4.5)
"""The Gaussian widths that are tried, in coarse pixels."""


@dataclass(frozen=True, eq=False)
class FramePair:
    """The coarse background and frame, matched for the camera's own changes of exposure, focus and colour mode."""

    before: Rgb
    now: Rgb
    light: Light
    softer: float
    """The blur that the frame has gained, as a Gaussian sigma in coarse pixels. Negative if the frame is sharper."""
    is_grey: bool
    """Whether only one of the two pictures had colour, so that both were converted to grey."""
    noise: float
    foreground: Mask

    @classmethod
    def of(cls, remembered: Rgb, frame: Rgb, changed: Mask) -> "FramePair":
        """`changed` is the previous foreground, which is left out of the estimate of the light."""
        if is_grey := is_colourless(remembered) != is_colourless(frame):
            remembered, frame = _greyed(remembered), _greyed(frame)
        light = Light.between(remembered, frame, changed)
        before = light.expected(remembered, frame)
        softer = _blur_between(before, frame)
        before, frame = _blurred(before, softer), _blurred(frame, -softer)
        noise = float(np.median(cv2.absdiff(before[::8, ::8], frame[::8, ::8])))
        return cls(before, frame, light, softer, is_grey, noise, differs(before, frame, noise))

    @property
    def is_same_mode(self) -> bool:
        """Whether the frame has the background's colour mode and focus."""
        return not (self.is_grey or self.softer)

    def alike(self, before: Rgb, zoom: float) -> Rgb:
        """Applies the frame's colour mode and blur to a relit background crop, at `zoom` times the coarse scale."""
        return _blurred(_greyed(before) if self.is_grey else before, self.softer * zoom)


def differs(one: Rgb, other: Rgb, noise: float) -> Mask:
    """The pixels that differ. The threshold is higher on edges in both pictures, which may jitter by a sub-pixel."""
    relief = cv2.min(*(masks.local_range(np.ascontiguousarray(rgb[..., 1]), 1) for rgb in (one, other)))
    excess = cv2.addWeighted(highest(cv2.absdiff(one, other)), 1, relief, -EDGE_SLACK, 0)
    found = masks.as_bytes(excess > LEAST_CONTRAST + NOISE_TIMES * noise)
    return np.asarray(found & (cv2.boxFilter(found, -1, (3, 3), normalize=False) >= 3), bool)


def _greyed(rgb: Rgb) -> Rgb:
    return np.asarray(cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), np.uint8)


def _blurred(picture: Rgb, width: float) -> Rgb:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), width), np.uint8) if width > 0 else picture


def _blur_between(before: Rgb, now: Rgb) -> float:
    """The signed blur that best explains the difference along strong edges, or 0 if none halves it."""
    old, new = (np.ascontiguousarray(rgb[..., 1]) for rgb in (before, now))
    reliefs = [masks.local_range(it, 1)[::2, ::2].ravel() for it in (old, new)]
    for sign, (sharp, soft), (relief, left) in ((1, (old, new), reliefs), (-1, (new, old), reliefs[::-1])):
        least = max(12, int(np.searchsorted(np.bincount(relief[::3]).cumsum(), 0.97 * len(relief) / 3)))
        if masks.area(strong := relief > least) > 12 and np.mean(left[strong] < 0.8 * relief[strong]) > 0.5:
            edges = masks.local_range(sharp, 1) > least
            errors = [np.median(cv2.absdiff(_blurred(sharp, width), soft)[edges]) for width in (0, *BLURS)]
            if min(errors) < 0.5 * errors[0]:
                return sign * BLURS[int(np.argmin(errors)) - 1]
    return 0.0
