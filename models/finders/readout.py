"""From patch features to what each spot of a picture shows: a small read-out, fitted on real pictures and collages."""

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
    """The probability of each kind along the last axis, on a grid CELLS times the patches'."""
    outline: Floats
    """The probability that a thing ends in each cell, against the table or against another."""
    held: Floats
    """The probability that a cell shows a thing that a hand holds."""
    embedding: Floats
    """A vector for each cell. Those of one thing lie close together, and those of its neighbours far off."""
    features: Floats
    """A unit vector for each patch. Those of one object, or of two of a kind, are alike."""


def affinity(embedding: Floats, other: Floats) -> Floats:
    """The probability that two nearby cells, or each cell and one mean of cells, show the same thing."""
    return logistic(AFFINITY_BIAS - np.square(embedding - other).sum(axis=-1))


def read_out(features: Floats) -> Maps:
    kinds, others, embedding = np.split(convolved(READOUT_FILE, descriptions(features)), [KINDS, KINDS + 2], 2)
    outline, held = logistic(others[..., 0]), logistic(others[..., 1])
    return Maps(softmax(kinds), outline, held, embedding, unit(features[:, :, -1]))


def descriptions(features: Floats) -> Floats:
    """Each patch's features, and how common its kind is in this picture: a printed flower recurs, an apple does not."""
    commonness = [_commonness(features[:, :, depth]) for depth in (0, -1)]
    return np.dstack([features.reshape(*features.shape[:2], -1), *commonness])


def _commonness(features: Floats) -> Floats:
    patches = unit(features.reshape(-1, features.shape[-1]))
    others = patches[np.random.default_rng(0).permutation(len(patches))[:_COMPARED]]
    likeness = np.sort(patches @ others.T, axis=1)
    ranks = [-1 - int(share * len(others)) for share in _COMMON_SHARES]
    return np.asarray(10 * likeness[:, ranks].reshape(*features.shape[:2], -1), np.float32)
