"""The pixels of what has changed in one place, without its shadow."""

import cv2
import numpy as np

from verifier.imaging.geometry import Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.difference import DEEPEST_SHADE, SAME_LIGHT, Difference, grey, without_slivers
from verifier.table.watch.grey_things import opaque
from verifier.table.watch.likeness import commonness, palette

OLD_EDGE = 25  # levels
LEAST_PART = 14  # fine pixels


def changed_matter(before: Rgb, after: Rgb, noise: float) -> Mask:
    difference = Difference.between(before, after, noise)
    matter = difference.matter()
    matter &= cv2.boxFilter(masks.as_bytes(matter), -1, (5, 5), normalize=False) >= 5
    faint = masks.connected_to(difference.matter(0.6), matter) & masks.grown(matter, 6)
    walls = masks.closed(matter | faint, 2)

    # A change of brightness alone is shade if it fades into the unchanged table, and a grey thing if it is walled in.
    shaded = np.abs(cv2.blur(difference.shade, (3, 3))) > SAME_LIGHT
    outside = _open_ground(walls)
    shadow = _shadow(difference, shaded, walls, outside, before)
    body = (walls | shaded) & ~shadow & (walls | ~outside | shaded)
    body = masks.connected_to(body | opaque(before, after, difference, shadow, walls, noise), matter)

    # The walls are thick, so peel off what is still plain ground or shadow.
    plain = (difference.hue < 1) & (np.abs(difference.shade) < SAME_LIGHT)
    dim = (difference.hue < 1) & (difference.shade < 0) & (difference.edge < 1) & (difference.shade > -DEEPEST_SHADE)
    body &= ~((plain | dim) & masks.grown(~body, 1))
    body = without_slivers(masks.closed(body, 1), difference, before, after, 3)
    # A camera that refocuses leaves a hairline along every old edge, and one may run into the object.
    body &= masks.grown(masks.opened(body, 2), 1) | (masks.spread(grey(before), 2) < OLD_EDGE)
    kept = np.zeros_like(body)
    for part in masks.parts(body, LEAST_PART):
        kept |= part
    return kept


def _open_ground(walls: Mask) -> Mask:
    """What can be reached from the window's sides without squeezing through a gap in the walls."""
    sides = np.ones_like(walls)
    sides[1:-1, 1:-1] = False
    return masks.grown(masks.connected_to(~masks.grown(walls, 2), sides), 3) & ~walls


def _shadow(difference: Difference, shaded: Mask, walls: Mask, outside: Mask, before: Rgb) -> Mask:
    soft = shaded & ~walls
    lit = ~shaded & ~walls
    # The window's sides count as open ground even in shade: an arm's shadow may cover all of it.
    lit = masks.opened(lit, 2) | (outside & ~masks.shrunk(np.pad(np.ones_like(walls)[1:-1, 1:-1], 1), 1))
    shadow = np.zeros_like(soft)
    level = cv2.log(grey(before).astype(np.float32) + 20)
    for part in masks.parts(masks.opened(soft, 1), 6):
        border = masks.ring(part, 1, 3)
        fades = max(masks.share(lit, border), masks.share(lit, part)) > 0.12
        # Under a hard shadow the ground's pattern goes on; under a thing it does not.
        shows_through = level[part].std() > 0.06 and difference.shade[part].std() < 0.5 * level[part].std()
        if fades or shows_through or (part & lit).any():
            shadow |= part
    thin = soft & ~masks.opened(soft, 1) & outside
    return (masks.grown(shadow, 1) & soft) | thin


def completed(mask: Mask, after: Rgb) -> Mask:
    """Add what cannot be told from the ground because it has the ground's colour: white on a white card.

    A gap is filled where its colour is also found in the object. The rings of a pair of scissors stay open.
    """
    core = masks.shrunk(mask, 1)
    own = commonness(after, palette(after, core if masks.count(core) > 50 else mask)) > 0.012
    reach = max(3, min(16, round(0.2 * masks.length(mask))))
    padded = masks.closed(np.pad(mask, reach), reach)[reach:-reach, reach:-reach]
    whole = mask.copy()
    holes = masks.filled(mask) & ~mask
    for gap in masks.parts(masks.filled(padded) & ~mask, 4):
        small_hole = masks.count(gap) < 0.04 * masks.count(mask) and masks.share(holes, gap) > 0.9
        if small_hole or masks.share(own, gap) > 0.6:
            whole |= gap
    return masks.closed(whole, 1)
