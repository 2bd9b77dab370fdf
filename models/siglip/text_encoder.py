"""From a text's embedded tokens to its vector.

SigLIP always runs 64 positions. Its first layer copies the words into some of them, which do all the work. The others
end up the same whatever the text, so their keys and values are worked out once, which saves a third of the time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from models.encoder import Floats
from models.graphs.arithmetic import Float, Int8Weights, Node, ops
from models.graphs.layers import Layers
from models.graphs.weights import Weights
from models.runtime import FLOAT32, core, openvino

SAMPLE_TEXTS = (
    "a photo of a wooden spoon.",
    "a photo of a red toy car.",
    "a photo of an object made of glass.",
    "tennis ball",
    "umbrella",
    "une brosse à dents",
    "des ciseaux",
    "keeps you warm / tient chaud",
)
TOKEN_EMBEDDINGS = "embeddings.token_embedding.weight"


def text_encoder(weights: Weights, working: Sequence[int] | None = None, samples: Floats | None = None) -> Any:
    """`working` lists the positions to compute, in order and including the last. `samples` is any embedded texts."""
    if working is None or samples is None:
        return _graph(weights, Int8Weights())[0]
    usual = _usual_keys_and_values(weights, samples)
    idle = [position for position in range(samples.shape[1]) if position not in working]
    return _graph(weights, Int8Weights(), working, usual[:, :, None, idle] if idle else None)[0]


def _usual_keys_and_values(weights: Weights, samples: Floats) -> Floats:
    """The mean keys and values over the samples, as layers x 2 x positions x features."""
    whole, keys_and_values = _graph(weights, Float())
    compiled = core().compile_model(openvino().Model(keys_and_values, whole.get_parameters()), "CPU", FLOAT32)
    mean = np.mean([compiled([sample[None]]).to_tuple() for sample in samples], axis=0)
    return np.asarray(mean.reshape(weights.depth, 2, *samples.shape[1:]), np.float32)


def _graph(
    weights: Weights, arithmetic: Float, working: Sequence[int] | None = None, idle: Floats | None = None
) -> tuple[Any, list[Node]]:
    positions = weights["embeddings.position_embedding.weight"][None]
    embedded = ops.parameter(list(positions.shape), np.float32)
    layers, states, keys_and_values = Layers(weights, arithmetic), ops.add(embedded, positions), []
    for depth in range(weights.depth):
        queries, *remembered = layers.projections(depth, states)
        keys_and_values += remembered
        if depth and idle is not None:
            remembered = [ops.concat([own, ops.constant(idle[depth, at])], 1) for at, own in enumerate(remembered)]
        if kept := [-1] if depth == weights.depth - 1 else None if depth else working:
            states, queries = (ops.gather(each, list(kept), 1) for each in (states, queries))
        states = layers.through(depth, states, queries, *remembered)
    vector = Layers(weights, Float()).linear("head", layers.normalised("final_layer_norm", states))
    return openvino().Model([ops.reshape(vector, [1, -1], False)], [embedded]), keys_and_values
