"""Where two pictures of the same place differ by more than light, shade, noise and a trembling camera explain.

Shade multiplies the three colours alike and has a soft edge. Matter changes the hue, or has a sharp edge.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging.geometry import Mask, Rgb
from verifier.table.watch.masks import Array, opened, spread, square

FLOOR = 20.0  # added to levels before dividing, since dark pixels are mostly noise
DEEPEST_SHADE = 0.85  # as a logarithm: indoors, a shadow keeps over 40% of the light
SAME_LIGHT = 0.06  # a logarithm: within 6%
HUE_STEP = 0.03  # twice what compression does to the hue of real footage, and half of what clear plastic does
SHADE_TINT = 0.1  # a shadow is lit by the walls, so its hue shifts with its depth
EDGE_STEP = 0.02
LEAST_NOISE = 0.9  # levels: a video codec wipes the noise from plain areas, but not from the others
BLOCKS = 0.9  # levels by which compression shifts whole blocks, which no measure of noise sees
_MEAN = np.full((1, 3), 1 / 3, np.float32)


@dataclass(frozen=True, eq=False)
class Difference:
    shade: Array
    """The logarithm of the ratio of brightness: negative where the picture got darker."""
    hue: Array
    """The change of hue, where 1 is the least that counts."""
    edge: Array
    """The sharpness of the change of brightness, where 1 is the least that counts."""
    trembling: Mask
    """Where each picture has the other's colour within a pixel."""

    @classmethod
    def between(cls, before: Rgb, after: Rgb, noise: float) -> "Difference":
        old, new = before.astype(np.float32), after.astype(np.float32)
        old_grey, new_grey = cv2.transform(old, _MEAN), cv2.transform(new, _MEAN)
        inverse = 1 / (new_grey + FLOOR)
        shade = -cv2.log((old_grey + FLOOR) * inverse)
        old_high, old_low = cv2.dilate(before, square(1)), cv2.erode(before, square(1))
        contrast = highest(cv2.subtract(old_high, old_low)) / (old_grey + FLOOR)
        grain = (noise + BLOCKS) * inverse

        ratio: Array = (new_grey + 2) / (old_grey + 2)
        tint = highest(cv2.absdiff(new, old * cv2.merge([ratio] * 3))) * inverse
        hue = tint / (HUE_STEP + SHADE_TINT * np.abs(shade) + 2.5 * grain + 0.1 * contrast)

        # A step rises as much over three pixels as over nine. A penumbra does not.
        sharpness = spread(shade, 1) - 0.5 * spread(shade, 4)
        edge = sharpness / (EDGE_STEP + 2.5 * grain + 0.12 * contrast)

        new_high, new_low = cv2.dilate(after, square(1)), cv2.erode(after, square(1))
        beyond = cv2.max(
            cv2.max(cv2.subtract(after, old_high), cv2.subtract(old_low, after)),
            cv2.max(cv2.subtract(before, new_high), cv2.subtract(new_low, before)),
        )
        return cls(shade, hue, edge, highest(beyond) <= 2 + noise)

    def matter(self, level: float = 1.0) -> Mask:
        """Where something other than light has changed. Of a plain grey thing, that is only the outline."""
        found = (self.hue > level) | (self.edge > level) | (np.abs(self.shade) > DEEPEST_SHADE)
        return np.asarray(found & ~self.trembling)


def without_slivers(mask: Mask, difference: Difference, before: Rgb, after: Rgb, radius: int) -> Mask:
    """Drop the thin lines that are only an old edge a little aside, as when someone leans on the table."""
    thin = mask & ~opened(mask, radius)
    if not thin.any():
        return mask
    old, new = (highest(spread(picture, radius + 1)) for picture in (before, after))
    on_edge = cv2.min(old, new) > 0.7 * cv2.dilate(highest(cv2.absdiff(before, after)), square(1))
    return np.asarray(mask & ~(thin & on_edge & (old > 0.7 * new) & (difference.hue < 1.5)))


def highest(rgb: Array) -> Array:
    red, green, blue = cv2.split(rgb)
    return cv2.max(cv2.max(red, green), blue)


def grey(rgb: Array) -> Array:
    return cv2.transform(rgb, _MEAN)


def noise_between(before: Rgb, after: Rgb) -> float:
    """The standard deviation of a pixel's difference, in levels, from the plainer and quieter pixels only."""
    old, new = (picture[::6, :, 1].astype(np.int16) for picture in (before, after))
    error = new - old
    steps = np.abs(error[:, 2:-2:4] - error[:, 0:-4:4])
    # On a pattern's edges the difference is an error of position.
    relief = spread(np.ascontiguousarray(before[..., 1]), 2)[::6, 1:-3:4]
    steps = steps[relief <= np.percentile(relief, 40)]
    return max(LEAST_NOISE, float(np.minimum(steps, 3 * np.median(steps) + 2).mean()) * 0.9)


def alike(first: Rgb, second: Rgb, noise: float) -> Mask:
    """Pixels that could be the same surface, a pixel aside and in a little more or less shade."""
    one, other = first.astype(np.float32), second.astype(np.float32)
    ratio = np.clip((grey(one) + 2) / (grey(other) + 2), 0.65, 1.54)
    error = highest(cv2.absdiff(one, other * cv2.merge([ratio] * 3)))
    return np.asarray(error < 4 + 2.5 * noise + 0.05 * grey(one) + 0.3 * highest(spread(second, 1)))


def distance(first: Rgb, second: Rgb) -> Array:
    """The largest difference of a colour, averaged over 3 by 3 pixels."""
    return cv2.blur(highest(cv2.absdiff(first, second)).astype(np.float32), (3, 3))
