"""Chooses the quantisation range of each linear layer's inputs, from their statistics on calibration pictures."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.encoder import Floats
from models.graphs.arithmetic import LEVELS, Float, Node, rounded
from models.graphs.weights import Weights
from models.runtime import FLOAT32, core

GELU_LEAST = -0.17
HEADROOM = 1.25
FLOAT_NEURONS = 32
"""How many outlier neurons of each MLP stay in float32."""
SMOOTHINGS = (0.0, 0.25, 0.5, 0.75, 1.0)
"""From 0, where a channel's step follows its own range, to 1, where it follows its weights. The best is kept."""


class _Tapped(Float):
    def __init__(self) -> None:
        self.inputs: dict[str, Node] = {}

    def linear(self, name: str, features: Node, matrix: Floats, bias: Floats) -> Node:
        self.inputs[name] = features
        return super().linear(name, features, matrix, bias)


def measure(graph: Callable[[Float], Any], batches: Iterable[Any]) -> dict[str, Floats]:
    """Each layer's input statistics, as pictures x (min, max, mean, mean square) x channels. A batch is one input."""
    tapped = _Tapped()
    model = graph(tapped)
    outputs = [model.add_outputs(node.output(0))[0] for node in tapped.inputs.values()]
    places = [model.get_result_index(output) for output in outputs]
    request = core().compile_model(model, "CPU", FLOAT32).create_infer_request()
    found: dict[str, list[Any]] = {name: [] for name in tapped.inputs}
    for inputs in batches:
        results = request.infer(inputs, share_outputs=True)
        for name, place in zip(found, places, strict=True):
            values = results[place][0]
            found[name].append([values.min(0), values.max(0), values.mean(0), np.square(values).mean(0)])
    return {name: np.array(rows, np.float32) for name, rows in found.items()}


def choose_ranges(weights: Weights, measured: dict[str, Floats]) -> dict[str, NDArray[Any]]:
    """For each layer, its channels' lowest value, step and mean; and for an MLP, the neurons that stay in float."""
    ranges: dict[str, NDArray[Any]] = {}
    for name, statistics in measured.items():
        low, high = statistics[:, 0].min(axis=0), statistics[:, 1].max(axis=0)
        mean, square = statistics[:, 2:].mean(axis=0)
        if name.endswith("fc2"):  # a neuron that barely fires on these pictures may fire on others
            low, high = np.full_like(low, GELU_LEAST), HEADROOM * np.maximum(high, np.median(high))
        matrix, span = weights.dense(name)[0], np.maximum(high - low, 1e-3)
        if name.endswith("fc2"):
            ranges[f"{name}.float"] = apart = np.sort(np.argsort(-span * np.abs(matrix).max(axis=0))[:FLOAT_NEURONS])
            matrix[:, apart], span[apart] = 0, np.median(span)
        step = _best_step(matrix, span, square - mean**2)
        spare = 0 if name.endswith("fc2") else (LEVELS * step - span) / 2
        # Zero must be exactly representable: most activations are near it, and would all be rounded the same way.
        ranges[name] = np.array([np.floor((low - spare) / step) * step, step, mean], np.float32)
    return ranges


def _best_step(matrix: Floats, span: Floats, variance: Floats) -> Floats:
    """As in SmoothQuant, trades a fine step for the activations against an even scale for the weights."""
    columns = np.square(matrix).sum(axis=0)
    used, peaks = columns > 0, np.abs(matrix).max(axis=0)
    peaks[~used] = peaks.max()
    finest = span / LEVELS
    levels = np.quantile(finest * peaks, SMOOTHINGS)

    def error(step: Floats) -> float:
        scales = rounded(matrix * step, 8)[1]
        return float(columns @ step**2 + np.square(scales).sum() * (variance / step**2)[used].sum())

    return min((np.asarray(np.maximum(finest, level / peaks), np.float32) for level in levels), key=error)
