"""The detector's small fitted networks, and the files that hold their weights."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np

from models.encoder import Floats

CELLS = 2
"""The number of output cells along a patch's side: the maps have twice the resolution of the patch grid."""
DILATIONS = (1, 2, 4)
"""The dilations of successive 3 x 3 convolutions, which give each patch its neighbours' context."""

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
    """Runs the MLP stored in `file`, and returns a number from 0 to 1 for each row of input features."""
    (*hidden, (last, last_bias)), values = read_layers(file), np.array(cues, np.float32)
    for weights, bias in hidden:
        values = np.maximum(values @ weights + bias, 0)
    return logistic((values @ last + last_bias)[:, 0])


def convolved(file: Path, patches: Floats) -> Floats:
    """Runs the convolutional head stored in `file`, from each patch's features to each cell's scores."""
    rows, columns = patches.shape[:2]
    (first, first_bias), *middle, (last, last_bias) = read_layers(file)
    hidden = np.maximum(patches.reshape(rows * columns, -1) @ first + first_bias, 0)
    for (weights, bias), dilation in zip(middle, cycle(DILATIONS)):
        hidden += np.maximum(_neighbourhoods(hidden.reshape(rows, columns, -1), dilation) @ weights + bias, 0)
    scores = (hidden @ last + last_bias).reshape(rows, columns, CELLS, CELLS, -1).swapaxes(1, 2)
    return np.asarray(scores.reshape(rows * CELLS, columns * CELLS, -1))


def _neighbourhoods(grid: Floats, dilation: int) -> Floats:
    rows, columns = grid.shape[:2]
    padded = np.pad(grid, ((dilation, dilation), (dilation, dilation), (0, 0)))
    shifts = (0, dilation, 2 * dilation)
    return np.dstack([padded[y : y + rows, x : x + columns] for y in shifts for x in shifts]).reshape(
        rows * columns, -1
    )
