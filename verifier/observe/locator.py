"""Locates the object in a picture from the naming model's own patch features, at almost no cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from models.encoder import Floats
from models.finders.heads import logistic
from verifier.imaging.geometry import Box, Mask, Rgb

SIDE = 96
"""The side of the masks, in pixels. It is enough for colours and an outline, and takes under a millisecond."""

_LEVELS = 12
_CENTRAL = np.exp(-0.8 * np.sum(np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j] ** 2, axis=0)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Layout:
    """Each patch's probability of showing an object, a card or note, and a person's hand, face or clothes."""

    object: Floats
    card: Floats
    person: Floats

    @property
    def object_area(self) -> float:
        return float(np.mean(self.object > 0.5))

    @property
    def card_area(self) -> float:
        return float(np.mean(self.card > 0.5))

    @property
    def person_area(self) -> float:
        return float(np.mean(self.person > 0.5))


class Locator:
    def __init__(self, readout: Mapping[str, Any], person: Sequence[float]) -> None:
        """`person` is a separate logistic regression: its weights, then its bias."""
        self._person = np.array(person, np.float32)
        self._weights = np.array(readout["weights"], np.float32).T
        self._bias = np.array(readout["bias"], np.float32)

    def layout(self, patches: Floats) -> Layout:
        odds = np.exp(np.clip(patches @ self._weights + self._bias, -30, 30))
        probabilities = odds / (1 + odds.sum(axis=-1, keepdims=True))
        person = logistic(patches @ self._person[:-1] + self._person[-1])
        return Layout(*map(_without_specks, (probabilities[..., 0], probabilities[..., 1], person)))


def main_object(small: Rgb, chance: Floats) -> Mask:
    """Refines per-patch probabilities into a pixel mask by colour, keeping the main piece. `small` is SIDE wide."""
    prior = np.asarray(cv2.resize(chance / max(float(chance.max()), 1e-6), (SIDE, SIDE)), np.float32)
    prior = np.clip(prior, 0.004, 0.97)
    levels = (small.astype(np.int32) * _LEVELS) >> 8
    bins = ((levels[..., 0] * _LEVELS + levels[..., 1]) * _LEVELS + levels[..., 2]).ravel()
    belief = prior
    for _ in range(2):
        inside = np.bincount(bins, belief.ravel() ** 2, _LEVELS**3)
        outside = np.bincount(bins, (1 - belief.ravel()) ** 2, _LEVELS**3)
        colour_odds = ((inside / inside.sum() + 1e-4) / (outside / outside.sum() + 1e-4))[bins].reshape(prior.shape)
        odds = prior / (1 - prior) * np.clip(colour_odds, 1 / 12, 12)
        belief = np.asarray(cv2.blur((odds / (1 + odds)).astype(np.float32), (3, 3)), np.float32)
    return _chief_piece(belief > min(0.55, 0.9 * float(belief.max())), prior)


def scaled_box(mask: Mask, width: int, height: int) -> Box:
    x, y, across, down = Box.around(mask)
    rows, columns = mask.shape
    left, top = x * width // columns, y * height // rows
    right, bottom = -(-(x + across) * width // columns), -(-(y + down) * height // rows)
    return Box(left, top, right - left, bottom - top)


def _without_specks(chance: Floats) -> Floats:
    """Suppresses isolated patches. The model uses a few background patches as registers, which score at random."""
    around = np.ones((3, 3), np.uint8)
    around[1, 1] = 0
    return np.asarray(np.minimum(chance, 0.1 + 1.5 * cv2.dilate(chance, around)), np.float32)


def _chief_piece(mask: Mask, prior: Floats) -> Mask:
    joined = cv2.dilate(mask.astype(np.uint8), np.ones((5, 5), np.uint8))  # a blade and its handle are one piece
    count, pieces = cv2.connectedComponents(joined)
    weights = np.bincount(pieces.ravel(), (mask * prior * _CENTRAL).ravel(), count)
    return np.asarray(mask & (pieces == 1 + np.argmax(weights[1:])))
