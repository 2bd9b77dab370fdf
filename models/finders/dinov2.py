"""DINOv2's graph: from patches and their positions to each patch's features at three depths."""

from pathlib import Path
from typing import Any

import numpy as np

from models.encoder import Floats
from models.finders.features import PATCH_SIDE
from models.finders.networks import DEVIATION, MEAN
from models.graphs.arithmetic import Float, ops
from models.graphs.layers import Layers, patches_embedded
from models.graphs.weights import Weights
from models.runtime import openvino

INNER_DEPTHS = (3, 8)
_OWN_NAMES = {
    "encoder.layers.": "encoder.layer.",
    "layer_norm": "norm",
    "self_attn.out_proj": "attention.output.dense",
    "self_attn.q_proj": "attention.attention.query",
    "self_attn.k_proj": "attention.attention.key",
    "self_attn.v_proj": "attention.attention.value",
    "patch_embedding.": "patch_embeddings.projection.",
}


class Dinov2Weights(Weights):
    """DINOv2's weights, looked up by SigLIP's layer names."""

    def __init__(self, source: Path) -> None:
        super().__init__(source, own_names=_OWN_NAMES)

    def dense(self, name: str) -> tuple[Floats, Floats]:
        """A linear layer's matrix and bias, with the LayerScale that follows attention or the MLP folded in."""
        matrix, bias = super().dense(name)
        if not name.endswith(("out_proj", "fc2")):
            return matrix, bias
        scale = self[f"{name.rsplit('.', 2)[0]}.layer_scale{1 + name.endswith('fc2')}.lambda1"]
        return matrix * scale[:, None], bias * scale

    def positions(self) -> Floats:
        """The position embeddings, as rows x columns x width, on the grid that the network was trained with."""
        table = self["embeddings.position_embeddings"][0, 1:]
        return table.reshape(side := round(len(table) ** 0.5), side, -1)


def feature_graph(weights: Dinov2Weights, arithmetic: Float) -> Any:
    """The graph takes a flat list of patches, so that it serves pictures of any shape."""
    first = weights["embeddings.cls_token"] + weights["embeddings.position_embeddings"][:, :1]
    patches = ops.parameter([-1, PATCH_SIDE, PATCH_SIDE, 3], np.uint8)
    positions = ops.parameter([1, -1, first.shape[-1]], np.float32)
    states = ops.concat(
        [ops.constant(first), ops.add(patches_embedded(weights, patches, 1, MEAN, DEVIATION), positions)], 1
    )
    layers, kept = Layers(weights, arithmetic), []
    for depth in range(weights.depth):
        states = layers.through(depth, states, *layers.projections(depth, states))
        kept += [states] if depth + 1 in INNER_DEPTHS else []
    standard = [ops.mvn(it, [-1], True, 1e-5, "inside_sqrt") for it in (*kept, layers.normalised("layernorm", states))]
    return openvino().Model([ops.concat(standard, 2)], [patches, positions])
