"""Seeing a thin object on a card's fine print, where the usual allowance for a trembling picture would hide it.

The allowance is measured instead, on the card's own edges: if they have not moved, whatever differs is an object.
"""

import cv2
import numpy as np

from verifier.imaging.geometry import Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.difference import FLOOR, grey, highest
from verifier.table.watch.likeness import same_structure

STEADY = 0.07  # the error on the better half of the edges, as a share of their contrast; a shift of 0.2 px gives this
DARKER = 0.2  # a logarithm
LEAST_LENGTH = 0.4  # of the card's width


def over_print(before: Rgb, after: Rgb, card: Mask, noise: float) -> Mask:
    """What lies on a card that has not moved. Empty if it has, or if most of it is covered."""
    found = np.zeros_like(card)
    contrast = highest(masks.spread(before, 1)).astype(np.float32)
    edges = card & (contrast > 50)
    if masks.count(edges) < 40:
        return found
    old, new = (cv2.GaussianBlur(picture, (3, 3), 0.7).astype(np.float32) for picture in (before, after))
    ratio = (grey(new) + 2) / (grey(old) + 2)
    light = float(np.median(ratio[card]))
    slack = float(np.median(highest(cv2.absdiff(new, old * light))[edges] / contrast[edges]))
    if slack > STEADY:
        return found
    shaded = old * cv2.merge([np.clip(ratio, 0.55 * light, 1.08 * light)] * 3)
    odd = highest(cv2.absdiff(new, shaded)) > 10 + 2 * noise + (0.04 + 2 * slack) * contrast
    level = cv2.log(ratio)  # a steel blade is only darker, like a shadow, but no shadow is that narrow on its own
    odd |= (cv2.morphologyEx(level, cv2.MORPH_BLACKHAT, masks.square(3)) > DARKER + slack) & (ratio < 0.8 * light)
    odd = masks.closed(odd & masks.grown(card, 6), 2)
    for part in masks.parts(odd, 40):
        if masks.length(part) > LEAST_LENGTH * masks.thickness(card) and masks.thickness(part) >= 4:
            found |= part
    return found


def hiding_print(before: Rgb, after: Rgb, card: Mask, known: Mask | None = None) -> Mask:
    """A grey thing that passed for a shadow on a card, although the print does not show through it."""
    found = np.zeros_like(card)
    shade = cv2.blur(cv2.log((grey(after) + np.float32(FLOOR)) / (grey(before) + np.float32(FLOOR))), (3, 3))
    printed = masks.shrunk(card, 2) & (masks.spread(grey(before), 1) > 30)
    old, new = (cv2.blur(masks.spread(grey(rgb), 1), (5, 5)) for rgb in (before, after))
    signs = (shade < -DARKER) | (card & (old > 25) & (new < 0.45 * old))
    for part in masks.parts(masks.opened(masks.filled(masks.closed(signs, 2)), 2), 0.1 * masks.count(card)):
        inner = masks.shrunk(part, 2) & masks.grown(printed, 1)
        unseen = (known is None or masks.share(known, part) < 0.6) and masks.count(part) < 6 * masks.count(card)
        if unseen and masks.count(inner) >= 30 and same_structure(before, after, inner) < 0.4:
            found |= part
    return found
