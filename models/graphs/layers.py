"""The transformer layers that the graphs share."""

from collections.abc import Sequence

import numpy as np

from models.graphs.arithmetic import Float, Node, ops
from models.graphs.weights import Weights


def patches_embedded(
    weights: Weights, pixels: Node, columns: int, mean: Sequence[float], deviation: Sequence[float]
) -> Node:
    """From 8-bit RGB pixels, `columns` patches wide, to a token for each patch."""
    centre, spread = np.array([mean, deviation], np.float32) * np.float32(255)
    standard = ops.divide(ops.subtract(ops.convert(pixels, np.float32), centre), spread)
    kernel, bias = weights.dense("embeddings.patch_embedding")
    side = kernel.shape[-1]
    squares = ops.transpose(ops.reshape(standard, [-1, side, columns, side * 3], False), [0, 2, 1, 3])
    matrix = kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1)
    return Float().linear("patches", ops.reshape(squares, [1, -1, matrix.shape[1]], False), matrix, bias)


def attended(heads: int, *queries_keys_values: Node, mask: Node | None = None) -> Node:
    """Multi-head attention. `mask` is added to the attention scores."""
    by_head = (ops.transpose(ops.reshape(each, [0, 0, heads, -1], True), [0, 2, 1, 3]) for each in queries_keys_values)
    read = ops.scaled_dot_product_attention(*by_head, attention_mask=mask)
    return ops.reshape(ops.transpose(read, [0, 2, 1, 3]), [0, 0, -1], True)


class Layers:
    def __init__(self, weights: Weights, arithmetic: Float) -> None:
        self._weights, self._arithmetic = weights, arithmetic

    def normalised(self, name: str, states: Node) -> Node:
        standard = ops.mvn(states, [-1], True, self._weights.epsilon, "inside_sqrt")
        gain, bias = (self._weights[f"{name}.{kind}"][None, None] for kind in ("weight", "bias"))
        return ops.add(ops.multiply(standard, gain), bias)

    def projections(self, depth: int, states: Node) -> list[Node]:
        """The queries, keys and values."""
        layer = f"encoder.layers.{depth}"
        normalised = self.normalised(f"{layer}.layer_norm1", states)
        return list(ops.split(self.linear(f"{layer}.self_attn.qkv_proj", normalised), -1, 3).outputs())

    def through(self, depth: int, states: Node, queries: Node, keys: Node, values: Node) -> Node:
        layer, read = f"encoder.layers.{depth}", attended(self._weights.heads, queries, keys, values)
        states = ops.add(states, self.linear(f"{layer}.self_attn.out_proj", read))
        return ops.add(states, self.mlp(f"{layer}.mlp", self.normalised(f"{layer}.layer_norm2", states)))

    def linear(self, name: str, features: Node) -> Node:
        return self._arithmetic.linear(name, features, *self._weights.dense(name))

    def mlp(self, name: str, features: Node) -> Node:
        """A few outlier neurons have hundreds of times the others' range, so they run as a separate float32 MLP."""
        first, second = f"{name}.fc1", f"{name}.fc2"
        (up, up_bias), (down, down_bias) = self._weights.dense(first), self._weights.dense(second)

        def run(way: Float, neurons: Node, down: Node, bias: Node) -> Node:
            hidden = ops.gelu(way.linear(first, features, up[neurons], up_bias[neurons]), self._weights.gelu)
            return way.linear(second, hidden, down, bias)

        apart = self._arithmetic.float_neurons(second)
        others = down.copy()
        others[:, apart] = 0
        result = run(self._arithmetic, slice(None), others, down_bias)
        return ops.add(result, run(Float(), apart, down[:, apart], np.zeros_like(down_bias))) if len(apart) else result
