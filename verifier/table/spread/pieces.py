"""From the read-out's maps to separate things: touching objects are parted, and the parts of one are joined."""

from itertools import combinations

import cv2
import numpy as np

from models.encoder import Floats
from verifier.imaging.geometry import Mask
from verifier.table.spread.readout import CELLS, SAME_WITHIN, Maps

# In cells of the maps. All were set on scenes of `benchmarks.spread_scenes`.
SMALLEST = 3
SMALLEST_PART = 14
JOINED_ACROSS = 4
COMPARED_WITHIN = 9 * CELLS
SURE_FROM = 0.75
PARTED_BELOW, JOINED_FROM = 0.15, 0.6
"""The mean probability that two parts are one object."""
_SAMPLED = 150


def patches_of(chance: Floats, sure_from: float = SURE_FROM) -> list[Mask]:
    """The connected stretches that are likely all over, and sure somewhere."""
    count, numbers = cv2.connectedComponents((chance > 0.5).astype(np.uint8))
    sizes = np.bincount(numbers.ravel(), minlength=count)
    return [numbers == number for number in np.unique(numbers[chance > sure_from]) if sizes[number] >= SMALLEST]


def separate_things(chance: Floats, maps: Maps) -> list[Mask]:
    """The largest first."""
    identities = np.asarray(cv2.resize(maps.identities, chance.shape[::-1]), np.float32)
    parts = [part for patch in patches_of(chance) for part in _parted(patch, identities)]
    return sorted(_joined(parts, identities), key=lambda part: -int(part.sum()))


def grown(mask: Mask, reach: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1, 2 * reach + 1))
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc) > 0)


def _parted(patch: Mask, identities: Floats) -> list[Mask]:
    if patch.sum() < 2 * SMALLEST_PART:
        return [patch]
    first = np.zeros_like(patch)
    first[patch] = _two_groups(identities[patch])
    first = _largest_stretch(first)
    second = _largest_stretch(patch & ~first)
    if min(first.sum(), second.sum()) < SMALLEST_PART or _sameness(first, second, identities) >= PARTED_BELOW:
        return [patch]
    return [*_parted(patch & ~second, identities), *_parted(second, identities)]


def _two_groups(vectors: Floats) -> Mask:
    centred = vectors - vectors.mean(axis=0)
    side = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
    for _ in range(5):
        if side.all() or not side.any():
            break
        one, other = centred[side].mean(axis=0), centred[~side].mean(axis=0)
        side = (centred - (one + other) / 2) @ (one - other) > 0
    return np.asarray(side)


def _largest_stretch(mask: Mask) -> Mask:
    count, numbers = cv2.connectedComponents(mask.astype(np.uint8))
    return np.asarray(numbers == 1 + np.bincount(numbers.ravel())[1:].argmax()) if count > 1 else mask


def _joined(parts: list[Mask], identities: Floats) -> list[Mask]:
    reaches, groups = [grown(part, JOINED_ACROSS) for part in parts], list(range(len(parts)))
    for one, other in combinations(range(len(parts)), 2):
        if (reaches[one] & parts[other]).any() and _sameness(parts[one], parts[other], identities) > JOINED_FROM:
            groups = [groups[one] if group == groups[other] else group for group in groups]
    members = ([part for part, own in zip(parts, groups, strict=True) if own == group] for group in sorted({*groups}))
    return [np.logical_or.reduce(member) for member in members]


def _sameness(one: Mask, other: Mask, identities: Floats) -> float:
    here, there = (places[:: 1 + len(places) // _SAMPLED] for places in (np.argwhere(one), np.argwhere(other)))
    near = np.linalg.norm(here[:, None] - there, axis=2) <= COMPARED_WITHIN
    distances = np.square(identities[*here.T][:, None] - identities[*there.T]).sum(axis=2)[near]
    return float(np.mean(1 / (1 + np.exp(np.minimum(distances - SAME_WITHIN, 30))))) if near.any() else 0.0
