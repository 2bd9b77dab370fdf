"""From the read-out's maps to separate things: touching objects are parted, and the parts of one are joined."""

from itertools import combinations

import cv2
import numpy as np

from models.encoder import Floats, unit
from verifier.imaging.geometry import Mask
from verifier.table.spread.readout import CELLS, OBJECT, Maps

# Lengths and areas are in cells of the maps. Likenesses are cosines, set on scenes of `benchmarks.spread_scenes`.
SMALLEST = 3
SMALLEST_PART = 14
SURE_FROM = 0.75
JOINED_ACROSS = 3
JOINED_FROM = 0.6
STOUT_FROM = 2.5
"""The radius of a body that can stand for an object by itself, as a handle or a stalk cannot."""
WAIST_BELOW = 0.62
"""Of the smaller body's thickness."""
UNLIKE_AT_A_WAIST, UNLIKE_ANYWHERE = 0.85, 0.38
"""The parts of one object were less alike than this in under one case in two hundred."""
LARGE_FROM = 0.06
"""Of the picture. An object this large shows its parts in such detail that they are all unlike."""


def patches_of(chance: Floats, sure_from: float = SURE_FROM) -> list[Mask]:
    """The connected stretches that are likely all over, and sure somewhere."""
    count, numbers = cv2.connectedComponents((chance > 0.5).astype(np.uint8))
    sizes = np.bincount(numbers.ravel(), minlength=count)
    return [numbers == number for number in np.unique(numbers[chance > sure_from]) if sizes[number] >= SMALLEST]


def separate_things(maps: Maps) -> list[Mask]:
    """The largest first."""
    parts = [part for patch in patches_of(maps.chances[..., OBJECT]) for part in _parted(patch, maps)]
    return sorted(_joined(parts, maps), key=lambda part: -int(part.sum()))


def likeness(one: Mask, other: Mask, maps: Maps) -> float:
    first, second = (unit(_vectors(part, maps).sum(axis=0)) for part in (one, other))
    return float(first @ second)


def by_looks(patch: Mask, maps: Maps) -> tuple[Mask, Mask] | None:
    """The two stretches that look least alike, if both are large enough."""
    if patch.sum() < 2 * SMALLEST_PART:
        return None
    first = np.zeros_like(patch)
    first[patch] = _two_groups(_vectors(patch, maps))
    second = _largest_stretch(patch & ~_largest_stretch(first))
    return (patch & ~second, second) if SMALLEST_PART <= second.sum() <= patch.sum() - SMALLEST_PART else None


def grown(mask: Mask, reach: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1, 2 * reach + 1))
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc) > 0)


def distance_to(mask: Mask) -> Floats:
    return np.asarray(cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE), np.float32)


def _vectors(part: Mask, maps: Maps) -> Floats:
    rows, columns = np.nonzero(part)
    return maps.likenesses[rows // CELLS, columns // CELLS]


def _parted(patch: Mask, maps: Maps) -> list[Mask]:
    parts = at_a_waist(patch)
    if not (parts and likeness(*parts, maps) < UNLIKE_AT_A_WAIST):
        parts = by_looks(patch, maps) if patch.mean() < LARGE_FROM else None
        if not (parts and likeness(*parts, maps) < UNLIKE_ANYWHERE):
            return [patch]
    return [piece for part in parts for piece in _parted(part, maps)]


def at_a_waist(patch: Mask) -> tuple[Mask, Mask] | None:
    """Two stout bodies that meet at a narrow place, as two fruits do."""
    depth = distance_to(np.pad(~patch, 1, constant_values=True))[1:-1, 1:-1]
    for level in np.arange(1, WAIST_BELOW * depth.max(), 0.5):
        count, cores = cv2.connectedComponents((depth > level).astype(np.uint8))
        bodies = sorted((float(depth[cores == number].max()), number) for number in range(1, count))
        if count > 2 and bodies[-2][0] >= max(STOUT_FROM, level / WAIST_BELOW, 0.35 * bodies[-1][0]):
            first = patch & (distance_to(cores == bodies[-1][1]) <= distance_to(cores == bodies[-2][1]))
            return first, patch & ~first
    return None


def _two_groups(vectors: Floats) -> Mask:
    centred = vectors - vectors.mean(axis=0)
    axis = centred[np.square(centred).sum(axis=1).argmax()]
    for _ in range(4):  # towards the principal axis
        axis = centred.T @ np.sign(centred @ axis)
    side = centred @ axis > 0
    for _ in range(5):
        if side.all() or not side.any():
            break
        one, other = centred[side].mean(axis=0), centred[~side].mean(axis=0)
        side = (centred - (one + other) / 2) @ (one - other) > 0
    return np.asarray(side)


def _largest_stretch(mask: Mask) -> Mask:
    count, numbers = cv2.connectedComponents(mask.astype(np.uint8))
    return np.asarray(numbers == 1 + np.bincount(numbers.ravel())[1:].argmax()) if count > 1 else mask


def _joined(parts: list[Mask], maps: Maps) -> list[Mask]:
    reaches, groups = [grown(part, JOINED_ACROSS) for part in parts], list(range(len(parts)))
    for one, other in combinations(range(len(parts)), 2):
        if (reaches[one] & parts[other]).any() and _belong_together(parts[one], parts[other], maps):
            groups = [groups[one] if group == groups[other] else group for group in groups]
    members = ([part for part, own in zip(parts, groups, strict=True) if own == group] for group in sorted({*groups}))
    return [np.logical_or.reduce(member) for member in members]


def _belong_together(one: Mask, other: Mask, maps: Maps) -> bool:
    """Two apples are alike too, but each is whole."""
    smaller, larger = sorted((one, other), key=np.count_nonzero)
    is_whole = distance_to(~smaller).max() >= STOUT_FROM and smaller.sum() > 0.15 * larger.sum()
    return not is_whole and likeness(one, other, maps) > JOINED_FROM
