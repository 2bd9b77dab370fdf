"""The read-out: a small head, fitted on photos and collages, that turns patch features into per-cell maps."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.encoder import Floats, softmax, unit
from models.finders.heads import convolved, logistic

READOUT_FILE = Path(__file__).with_name("readout.npz")
"""Written by `training.fit_readout`."""

TABLE, OBJECT, CARD, DISH, HAND, BODY = range(6)
"""A dish is a plate, a tray or a sheet. A hand is bare up to the sleeve. A body is a head, and worn clothes."""
KINDS = 6
AFFINITY_BIAS = 4.0
"""The log-odds that two cells with the same embedding show one thing."""

_COMMON_SHARES = (0.03, 0.1, 0.3)
_COMPARED = 200


class Maps(NamedTuple):
    kinds: Floats
    """The probability of each kind (class) along the last axis, on a grid CELLS times finer than the patches."""
    outline: Floats
    """The probability that each cell is on a thing's boundary, with the table or with another thing."""
    held: Floats
    """The probability that a cell shows a thing that a hand holds."""
    embedding: Floats
    """An instance embedding for each cell: close for cells of the same thing, and far from its neighbours'."""
    features: Floats
    """A unit vector for each patch. Patches of one object, or of two objects of the same kind, are similar."""


def affinity(embedding: Floats, other: Floats) -> Floats:
    """The probability that two embeddings belong to the same thing. Each is a cell's, or a mean over cells."""
    return logistic(AFFINITY_BIAS - np.square(embedding - other).sum(axis=-1))


def read_out(features: Floats) -> Maps:
    kinds, others, embedding = np.split(convolved(READOUT_FILE, descriptions(features)), [KINDS, KINDS + 2], 2)
    outline, held = logistic(others[..., 0]), logistic(others[..., 1])
    return Maps(softmax(kinds), outline, held, embedding, unit(features[:, :, -1]))


def descriptions(features: Floats) -> Floats:
    """Each patch's features, plus how often similar patches recur: a cloth's pattern does, and an apple does not."""
    commonness = [_commonness(features[:, :, depth]) for depth in (0, -1)]
    return np.dstack([features.reshape(*features.shape[:2], -1), *commonness])


def _commonness(features: Floats) -> Floats:
    patches = unit(features.reshape(-1, features.shape[-1]))
    others = patches[np.random.default_rng(0).permutation(len(patches))[:_COMPARED]]
    likeness = np.sort(patches @ others.T, axis=1)
    ranks = [-1 - int(share * len(others)) for share in _COMMON_SHARES]
    return np.asarray(10 * likeness[:, ranks].reshape(*features.shape[:2], -1), np.float32)
