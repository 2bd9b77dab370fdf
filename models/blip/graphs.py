"""BLIP's two graphs: pixels to patch features, and patch features plus a question to the log-odds of a yes."""

from pathlib import Path
from typing import Any

import numpy as np

from models.blip.answerer import QUESTION_LENGTH, SIDE
from models.encoder import Floats
from models.graphs.arithmetic import Float, Int8Weights, Node, ops
from models.graphs.layers import Layers, attended, patches_embedded
from models.graphs.weights import Weights
from models.runtime import openvino

PATCH_SIDE = 16
MEAN, DEVIATION = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
YES, NO, START = 2748, 2053, 30522
"""The token ids of the two answers, and of the decoder's start token."""


class PictureWeights(Weights):
    """BLIP's vision weights, looked up by SigLIP's layer names."""

    def __init__(self, source: Path) -> None:
        super().__init__(source, "vision")

    def dense(self, name: str) -> tuple[Floats, Floats]:
        own = name.replace("qkv_proj", "qkv").replace("out_proj", "projection")
        return self[f"{own}.weight"], self[f"{own}.bias"]


def picture_graph(weights: PictureWeights, arithmetic: Float) -> Any:
    pixels = ops.parameter([1, SIDE, SIDE, 3], np.uint8)
    patches = patches_embedded(weights, pixels, SIDE // PATCH_SIDE, MEAN, DEVIATION)
    states = ops.concat([ops.constant(weights["embeddings.class_embedding"]), patches], 1)
    layers, states = Layers(weights, arithmetic), ops.add(states, weights["embeddings.position_embedding"])
    for depth in range(weights.depth):
        states = layers.through(depth, states, *layers.projections(depth, states))
    return openvino().Model([layers.normalised("post_layernorm", states)], [pixels])


def question_graph(source: Path) -> Any:
    """The decoder runs for the answer's first token only, and outputs the logit of "yes" minus that of "no"."""
    encoder, decoder = (Weights(source, "text", prefix) for prefix in ("text_encoder.", "text_decoder.bert."))
    width = encoder.rows("embeddings.word_embeddings.weight", slice(1)).shape[1]
    patches = ops.parameter([1, (SIDE // PATCH_SIDE) ** 2 + 1, width], np.float32)
    words = ops.parameter([1, QUESTION_LENGTH, width], np.float32)
    mask = ops.parameter([1, 1, 1, QUESTION_LENGTH], np.float32)
    positions = encoder.rows("embeddings.position_embeddings.weight", slice(QUESTION_LENGTH))
    question = _Bert(encoder, mask).encoded(ops.add(words, positions[None]), patches)
    start = decoder.rows("embeddings.word_embeddings.weight", slice(START, START + 1))
    start = start + decoder.rows("embeddings.position_embeddings.weight", slice(1))
    state = _Bert(decoder, mask).decoded(ops.constant(start[None]), question)
    head = Weights(source, "text", "text_decoder.cls.predictions.")
    layers = Layers(head, Float())
    state = layers.normalised("transform.LayerNorm", ops.gelu(layers.linear("transform.dense", state), "erf"))
    yes, no = (head.rows("decoder.weight", slice(token, token + 1)) for token in (YES, NO))
    odds = Float().linear("odds", state, yes - no, head["bias"][[YES]] - head["bias"][[NO]])
    return openvino().Model([odds], [patches, words, mask])


class _Bert:
    """BERT's post-norm layers: each sub-layer's output is added to the states, which are then normalised."""

    def __init__(self, weights: Weights, mask: Node) -> None:
        """`mask` hides the question's padding."""
        self._weights, self._layers, self._mask = weights, Layers(weights, Int8Weights()), mask

    def encoded(self, words: Node, patches: Node) -> Node:
        states = self._layers.normalised("embeddings.LayerNorm", words)
        for layer in self._names():
            states = self._added(f"{layer}.attention", states, self._read(f"{layer}.attention", states, states))
            states = self._added(f"{layer}.crossattention", states, self._read_patches(layer, states, patches))
            states = self._through_mlp(layer, states)
        return states

    def decoded(self, start: Node, question: Node) -> Node:
        state = self._layers.normalised("embeddings.LayerNorm", start)
        for layer in self._names():
            # A single token attends only to itself, so self-attention reduces to the value projection.
            state = self._added(
                f"{layer}.attention", state, self._layers.linear(f"{layer}.attention.self.value", state)
            )
            state = self._added(
                f"{layer}.crossattention", state, self._read(f"{layer}.crossattention", state, question)
            )
            state = self._through_mlp(layer, state)
        return state

    def _names(self) -> list[str]:
        return [f"encoder.layer.{depth}" for depth in range(self._weights.depth)]

    def _read(self, name: str, states: Node, others: Node) -> Node:
        inputs = {"query": states, "key": others, "value": others}
        projected = (self._layers.linear(f"{name}.self.{role}", source) for role, source in inputs.items())
        return attended(self._weights.heads, *projected, mask=self._mask)

    def _read_patches(self, layer: str, states: Node, patches: Node) -> Node:
        """Cross-attention that projects the few queries instead of the 577 patches, for a sixth of the work."""
        name, heads = f"{layer}.crossattention.self", self._weights.heads
        (to_keys, _), (to_values, bias) = (self._weights.dense(f"{name}.{role}") for role in ("key", "value"))
        width = len(bias)
        to_keys, to_values = (matrix.reshape(1, heads, -1, width) for matrix in (to_keys, to_values))
        queries = ops.reshape(self._layers.linear(f"{name}.query", states), [0, 0, heads, -1], True)
        queries = ops.matmul(ops.transpose(queries, [0, 2, 1, 3]), to_keys * (heads / width) ** 0.5, False, False)
        attention = ops.softmax(ops.matmul(ops.reshape(queries, [1, -1, width], False), patches, False, True), -1)
        averages = ops.reshape(ops.matmul(attention, patches, False, False), [1, heads, -1, width], False)
        read = ops.transpose(ops.matmul(averages, to_values, False, True), [0, 2, 1, 3])
        return ops.add(ops.reshape(read, [1, -1, width], False), bias[None, None])

    def _through_mlp(self, layer: str, states: Node) -> Node:
        return self._added(layer, states, ops.gelu(self._layers.linear(f"{layer}.intermediate.dense", states), "erf"))

    def _added(self, name: str, states: Node, step: Node) -> Node:
        summed = ops.add(states, self._layers.linear(f"{name}.output.dense", step))
        return self._layers.normalised(f"{name}.output.LayerNorm", summed)
