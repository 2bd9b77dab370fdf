"""The ways to compute a linear layer: in float32, with int8 weights, or with int8 weights and activations."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.encoder import Floats
from models.runtime import openvino

Node = Any
ops = openvino().opset13

LEVELS = 255
"""The number of quantisation steps in an activation's range."""


def rounded(matrix: Floats, bits: int = 8) -> tuple[NDArray[np.int8], Floats]:
    """Quantises a matrix symmetrically by row. Returns the integers, and a column with each row's scale."""
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / np.float32(2 ** (bits - 1) - 1)
    return np.rint(matrix / scales).astype(np.int8), scales


class Float:
    """Computes linear layers in float32. Features have the shape 1 x positions x channels."""

    def linear(self, name: str, features: Node, matrix: Floats, bias: Floats) -> Node:
        return ops.add(ops.matmul(features, self._weights(matrix), False, True), bias[None, None])

    def float_neurons(self, name: str) -> NDArray[np.integer]:
        """The indices of this layer's inputs that must bypass quantisation."""
        return np.empty(0, np.int64)

    def _weights(self, matrix: Floats) -> Node:
        return ops.constant(np.ascontiguousarray(matrix))


class Int8Weights(Float):
    """Stores weights as int8, in a quarter of the memory. Sums are in float32, so every processor agrees."""

    def _weights(self, matrix: Floats) -> Node:
        integers, scales = rounded(matrix)
        unsigned = ops.convert(ops.constant((integers.astype(np.int16) + 128).astype(np.uint8)), np.float32)
        middle = ops.convert(ops.constant(np.full(scales.shape, 128, np.uint8)), np.float32)
        return ops.multiply(ops.subtract(unsigned, middle), scales)


class Integers(Float):
    """Quantises weights and activations. Each input channel has its own range, which is folded into the weights."""

    def __init__(self, ranges: Mapping[str, NDArray[Any]], weight_bits: int) -> None:
        self._ranges, self._weight_bits = ranges, weight_bits

    def linear(self, name: str, features: Node, matrix: Floats, bias: Floats) -> Node:
        low, step, mean = self._ranges[name]
        integers, scales = rounded(matrix * step, self._weight_bits)
        # Bias correction: the result is exact for the mean input, so rounding the weights adds no systematic error.
        bias = bias + matrix @ mean - scales[:, 0] * (integers @ ((mean - low) / step))
        levels = _levels(features, low[None, None], step[None, None])
        weights = ops.multiply(ops.convert(ops.constant(integers), np.float32), scales)
        return ops.add(ops.matmul(levels, weights, False, True), bias[None, None])

    def float_neurons(self, name: str) -> NDArray[np.integer]:
        return self._ranges[f"{name}.float"]


def _levels(features: Node, low: Floats, step: Floats) -> Node:
    scale = np.float32(0), np.float32(LEVELS)
    if features.get_output_partial_shape(0).is_static:
        return ops.fake_quantize(features, low, low + LEVELS * step, *scale, LEVELS + 1)
    # With a dynamic shape OpenVINO accepts only one range for all channels, so the channels are rescaled first.
    return ops.fake_quantize(ops.add(ops.multiply(features, 1 / step), -low / step), *scale, *scale, LEVELS + 1)


def arithmetic_of(part: str, ranges: Mapping[str, NDArray[Any]]) -> Float:
    return {"int8": Integers(ranges, 8), "int7": Integers(ranges, 7), "float": Float()}[part]
