"""The detector's small fitted networks, and the files that hold their weights."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from models.encoder import Floats

RATING_FILE, JOINING_FILE = (Path(__file__).with_name(f"{name}.npz") for name in ("rating", "joining"))
"""Written by `training.fit_instances`."""

Layer = tuple[Floats, Floats]
"""A matrix with a column for each output, and the bias."""


def logistic(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2, np.float32)


@cache
def read_layers(file: Path) -> list[Layer]:
    with np.load(file) as stored:
        return [(layer[:-1], layer[-1]) for layer in (stored[name].astype(np.float32) for name in stored)]


def write_layers(file: Path, layers: Sequence[Layer]) -> None:
    np.savez_compressed(file, *(np.vstack(layer).astype(np.float16) for layer in layers))
    read_layers.cache_clear()


def predicted(file: Path, cues: Sequence[Sequence[float]]) -> Floats:
    """A number from 0 to 1 for each row of cues."""
    (*hidden, (last, last_bias)), values = read_layers(file), np.array(cues, np.float32)
    for weights, bias in hidden:
        values = np.maximum(values @ weights + bias, 0)
    return logistic((values @ last + last_bias)[:, 0])
