"""From patch features to what each spot of a picture shows: a small read-out, fitted on real pictures and collages."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.encoder import Floats, unit

READOUT_FILE = Path(__file__).with_name("readout.json")
"""Written by `training.fit_readout`."""

TABLE, OBJECT, CARD, DISH, HAND, BODY = range(6)
"""A dish is a plate, a tray or a mat. A hand is any bare skin, and a body the clothes that someone wears."""
KINDS = 6
CELLS = 2
"""Answers along a patch's side."""
DILATIONS = (1, 2)
"""Of the 3 x 3 steps that let each patch consult its neighbours."""

_COMMON_SHARES = (0.03, 0.1, 0.3)
_COMPARED = 200


class Maps(NamedTuple):
    chances: Floats
    """The probability of each kind along the last axis, on a grid CELLS times the patches'."""
    outline: Floats
    """The probability that a thing ends in each cell, against the table or against another."""
    features: Floats
    """A unit vector for each patch. Those of one object, or of two of a kind, are alike."""


class Readout:
    def __init__(self, file: Path = READOUT_FILE) -> None:
        self._steps = [
            (np.array(step["weights"], np.float32) * step["unit"], np.array(step["bias"], np.float32))
            for step in json.loads(file.read_bytes())["steps"]
        ]

    def maps(self, features: Floats) -> Maps:
        rows, columns = features.shape[:2]
        (first, first_bias), *middle, (last, last_bias) = self._steps
        hidden = np.maximum(descriptions(features).reshape(rows * columns, -1) @ first + first_bias, 0)
        for (weights, bias), dilation in zip(middle, DILATIONS, strict=True):
            hidden += np.maximum(_neighbourhoods(hidden.reshape(rows, columns, -1), dilation) @ weights + bias, 0)
        scores = (hidden @ last + last_bias).reshape(rows, columns, CELLS, CELLS, KINDS + 1).swapaxes(1, 2)
        kinds, outline = np.split(scores.reshape(rows * CELLS, columns * CELLS, KINDS + 1), [KINDS], axis=2)
        odds = np.exp(kinds - kinds.max(axis=-1, keepdims=True))
        chances = odds / odds.sum(axis=2, keepdims=True)
        return Maps(chances, (1 + np.tanh(outline[..., 0] / 2)) / 2, unit(features[:, :, -1]))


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


def _neighbourhoods(grid: Floats, dilation: int) -> Floats:
    rows, columns = grid.shape[:2]
    padded = np.pad(grid, ((dilation, dilation), (dilation, dilation), (0, 0)))
    shifts = (0, dilation, 2 * dilation)
    return np.dstack([padded[y : y + rows, x : x + columns] for y in shifts for x in shifts]).reshape(
        rows * columns, -1
    )
