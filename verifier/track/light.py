"""How the light has changed between the remembered table and the present frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.masks import Array, as_bytes, highest

CELL = 8  # coarse pixels
WINDOW = 13  # cells: a fifth of the picture's width, so that the gains follow a lamp but not an object
CLIPPED = 250
_UNIT = 64  # a gain's logarithm is held in a byte, in steps of 1/64, for OpenCV's median filter
LEAST_BAND, MOST_BAND = 0.025, 0.4  # the range of a flicker band's log gain


@dataclass(frozen=True, eq=False)
class Light:
    gains: Array
    """Red, green and blue factors on a grid over the picture."""

    @classmethod
    def between(cls, remembered: Rgb, frame: Rgb, changed: Mask) -> "Light":
        """Estimates the gains. `changed` is the previous foreground, which is left out of the estimate."""
        grid = max(2, frame.shape[1] // CELL), max(2, frame.shape[0] // CELL)
        before, after = (_cells(rgb, grid).astype(np.float32) + 2 for rgb in (remembered, frame))
        ratio = np.log(after / before)
        clear = _cells(as_bytes(changed) * 255, grid) < 16
        usable = clear & (highest(before) > 14) & (highest(np.maximum(before, after)) < CLIPPED)
        if usable.mean() < 0.1:
            usable = clear if clear.mean() >= 0.1 else np.ones_like(clear)
        overall = np.median(ratio[usable], axis=0)
        weight = usable.astype(np.float32)[..., None]
        nearby = cv2.blur((ratio - overall) * weight, (WINDOW, WINDOW))
        support = cv2.blur(weight, (WINDOW, WINDOW))[..., None]
        nearby *= np.minimum(1, support / 0.25) / (support + 0.05)  # distrust areas with few usable cells
        local = np.where(usable[..., None], ratio - overall, nearby)
        pad = WINDOW // 2
        coded = np.clip(local * _UNIT + 128.5, 0, 255).astype(np.uint8)
        padded = cv2.copyMakeBorder(coded, pad, pad, pad, pad, cv2.BORDER_REFLECT)
        smooth = cv2.blur(cv2.medianBlur(padded, WINDOW)[pad:-pad, pad:-pad].astype(np.float32), (5, 5))
        gains = np.exp((smooth - 128) / _UNIT + overall).astype(np.float32)
        return cls(_with_bands(gains, remembered, frame))

    def inverse(self) -> "Light":
        return Light(1 / self.gains)

    def undone(self, rgb: Rgb) -> Rgb:
        """Converts a whole picture from the frame's light to the background's."""
        return self.inverse().applied(rgb)

    def applied(self, rgb: Rgb) -> Rgb:
        """Converts a whole picture of any size from the background's light to the frame's."""
        return _lit(rgb, cv2.resize(self.gains, rgb.shape[1::-1], interpolation=cv2.INTER_LINEAR))

    def applied_in(self, rgb: Rgb, window: Box, bounds: Box) -> Rgb:
        """Like `applied`, for a crop that covers `window` of a picture whose extent is `bounds`."""
        across, down = self.gains.shape[1] / bounds.width, self.gains.shape[0] / bounds.height
        to_grid = np.array([[across, 0, (window.x + 0.5) * across - 0.5], [0, down, (window.y + 0.5) * down - 0.5]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        gains = cv2.warpAffine(self.gains, to_grid, window[2:], flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return _lit(rgb, gains)

    def expected(self, remembered: Rgb, frame: Rgb) -> Rgb:
        """What the frame would show if only the light had changed."""
        lit = self.applied(remembered)
        # A clipped pixel's true brightness is unknown, so in dimmer light any value above the prediction is accepted.
        burnt = cv2.threshold(remembered, CLIPPED - 1, 255, cv2.THRESH_BINARY)[1]
        return cv2.max(lit, cv2.min(frame, burnt))  # type: ignore[return-value]


def _cells(picture: Array, grid: tuple[int, int]) -> Array:
    sampled = cv2.resize(picture, (grid[0] * 4, grid[1] * 4), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(sampled, grid, interpolation=cv2.INTER_AREA)


def _lit(rgb: Rgb, gains: Array) -> Rgb:
    return np.asarray(cv2.multiply(rgb, gains, dtype=cv2.CV_8U), np.uint8)


def _with_bands(gains: Array, remembered: Rgb, frame: Rgb) -> Array:
    """Adds a gain for each row if a flickering lamp lays rolling horizontal bands on the picture."""
    size = gains.shape[1], frame.shape[0]
    before, after = (
        cv2.resize(rgb, size, interpolation=cv2.INTER_NEAREST)[..., 1] + np.float32(4) for rgb in (remembered, frame)
    )
    by_row = cv2.resize(gains, size, interpolation=cv2.INTER_LINEAR)
    ranked = np.sort(np.log(after / (before * by_row[..., 1])), axis=1)
    low, middle, high = (ranked[:, quarter * size[0] // 4] for quarter in (1, 2, 3))
    is_even = high - low < np.maximum(np.abs(middle), LEAST_BAND)  # false where an arm lies along a row
    if np.mean(is_even & (np.abs(middle) > LEAST_BAND)) < 0.2:
        return gains
    rows = np.interp(np.arange(size[1]), np.flatnonzero(is_even), middle[is_even].clip(-MOST_BAND, MOST_BAND))
    return np.asarray(by_row * np.exp(rows)[:, None, None], np.float32)
