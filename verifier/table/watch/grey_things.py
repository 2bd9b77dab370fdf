"""Telling a thing that is only darker than the table from the shadow that it runs into."""

import cv2
import numpy as np

from verifier.imaging.geometry import Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.difference import FLOOR, SAME_LIGHT, Difference, grey

PENUMBRA = 14  # fine pixels


def opaque(before: Rgb, after: Rgb, difference: Difference, shadow: Mask, walls: Mask, noise: float) -> Mask:
    """The part of a supposed shadow that is a thing.

    It is flooded from where it hides the ground's pattern or ends sharply, against a flood from where the ground is
    seen to go on. The two meet at its outline.
    """
    if masks.count(shadow) < 100:
        return np.zeros_like(shadow)
    levels = [grey(rgb).astype(np.float32) + FLOOR for rgb in (before, after)]
    old, new = (masks.spread(cv2.log(level), 1) for level in levels)
    shade = cv2.blur(difference.shade, (3, 3))
    lit = masks.opened((np.abs(shade) < SAME_LIGHT) & (difference.hue < 1), 2)
    patterned = old > 0.1 + 6 * noise / levels[0]
    smooth = cv2.dilate(new, masks.square(1)) < 0.4 * cv2.dilate(old, masks.square(2))
    wiped = patterned & smooth & masks.grown(shadow, 3)
    thing = _sharply_ended(shadow & (shade < -0.2), lit, walls)
    if masks.count(wiped) >= 15:
        thing |= masks.grown(wiped, 2) & smooth
    if not thing.any():
        return thing
    seeds = thing.astype(np.int32)
    seeds[lit | (patterned & (masks.spread(difference.shade, 1) < 0.35 * old))] = 2
    return np.asarray(masks.grown(cv2.watershed(np.ascontiguousarray(after), seeds) == 1, 1) & shadow)


def _sharply_ended(dark: Mask, lit: Mask, walls: Mask) -> Mask:
    """Long stretches of darkness with only a thin wall between them and the lit table. A shadow would fade."""
    reached = lit & ~walls
    for _ in range(PENUMBRA):
        reached = masks.grown(reached, 1) & ~walls
    behind = dark & ~reached & masks.grown(lit, 8)
    return np.asarray(np.logical_or.reduce([np.zeros_like(dark), *masks.parts(behind, 40)]))
