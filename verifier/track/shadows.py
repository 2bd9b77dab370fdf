"""Telling a thing from a shadow. Shade multiplies the three colours alike and has a soft edge; a thing changes the
hue, or has a sharp edge."""

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.masks import Array, highest, local_range

FLOOR = 20.0  # added to levels before dividing, since dark pixels are mostly noise
DEEPEST_SHADE = 0.85  # as a logarithm: indoors, a shadow keeps over 40% of the light
HUE_STEP = 0.03  # twice what compression does to the hue of real footage, and half of what clear plastic does
SHADE_TINT = 0.1  # a shadow is lit by the walls, so its hue shifts with its depth
EDGE_STEP = 0.02
BLOCKS = 1.8  # levels by which compression shifts whole blocks, which no measure of noise sees
_REACH = 6  # pixels, of the filters below
_MEAN = np.full((1, 3), 1 / 3, np.float32)


def without_shadows(foreground: Mask, before: Rgb, after: Rgb, noise: float) -> Mask:
    solid = np.zeros_like(foreground)
    if foreground.any():
        window = Box.around(foreground).grown(_REACH).clipped(*foreground.shape[::-1]).slices
        solid[window] = _solid(foreground[window], before[window], after[window], noise)
    return solid


def _solid(foreground: Mask, before: Rgb, after: Rgb, noise: float) -> Mask:
    """The foreground that is not shadow. Only the outline of a plain grey thing passes, so outlines are filled."""
    old, new = before.astype(np.float32), after.astype(np.float32)
    old_grey, new_grey = cv2.transform(old, _MEAN), cv2.transform(new, _MEAN)
    inverse = 1 / (new_grey + FLOOR)
    shade = -cv2.log((old_grey + FLOOR) * inverse)
    contrast = highest(cv2.min(local_range(before, 1), local_range(after, 1))) * inverse
    grain = 2.5 * (noise + BLOCKS) * inverse
    ratio: Array = (new_grey + 2) / (old_grey + 2)
    tint = highest(cv2.absdiff(new, old * cv2.merge([ratio] * 3))) * inverse
    is_tinted = tint > HUE_STEP + SHADE_TINT * np.abs(shade) + grain + 0.1 * contrast
    # A sharp edge rises as much over three pixels as over nine, and a penumbra does not.
    is_sharp = local_range(shade, 1) - 0.5 * local_range(shade, 4) > EDGE_STEP + grain + 0.12 * contrast
    solid = masks.dilate(foreground, 1) & (is_tinted | is_sharp | (np.abs(shade) > DEEPEST_SHADE))
    solid &= cv2.boxFilter(masks.as_bytes(solid), -1, (5, 5), normalize=False) >= 6
    return masks.fill_holes(masks.closing(np.pad(solid, 3), 2))[3:-3, 3:-3]
