"""From 8-bit RGB pixels to the picture's vector and its patches' features."""

from typing import Any

import numpy as np

from models.graphs.arithmetic import Float, Node, ops
from models.graphs.layers import Layers, patches_embedded
from models.graphs.weights import Weights
from models.record import ModelRecord
from models.runtime import openvino


def image_encoder(record: ModelRecord, weights: Weights, arithmetic: Float) -> Any:
    pixels = ops.parameter([1, record.image_side, record.image_side, 3], np.uint8)
    states = patches_embedded(weights, pixels, record.grid_side, record.mean, record.deviation)
    layers, states = Layers(weights, arithmetic), ops.add(states, weights["embeddings.position_embedding.weight"][None])
    for depth in range(weights.depth):
        states = layers.through(depth, states, *layers.projections(depth, states))
    patches = layers.normalised("post_layernorm", states)
    return openvino().Model([_pooled(weights, patches), patches], [pixels])


def _pooled(weights: Weights, patches: Node) -> Node:
    """Attention pooling. Its one query is constant, so it is folded into the key matrix; patches are averaged first."""
    matrices, biases = (np.split(weights[f"head.attention.in_proj_{kind}"], 3) for kind in ("weight", "bias"))
    heads, width = weights.heads, len(biases[0])
    query = (matrices[0] @ weights["head.probe"].ravel() + biases[0]).reshape(heads, 1, -1) * (heads / width) ** 0.5
    to_keys, to_values = (matrix.reshape(heads, -1, width) for matrix in matrices[1:])
    attention = ops.softmax(ops.matmul((query @ to_keys).reshape(1, heads, width), patches, False, True), -1)
    averages = ops.reshape(ops.matmul(attention, patches, False, False), [heads, 1, width], False)
    read = ops.add(ops.reshape(ops.matmul(averages, to_values, False, True), [1, 1, width], False), biases[2])
    layers = Layers(weights, Float())
    state = layers.linear("head.attention.out_proj", read)
    state = ops.add(state, layers.mlp("head.mlp", layers.normalised("head.layernorm", state)))
    return ops.reshape(state, [1, width], False)
