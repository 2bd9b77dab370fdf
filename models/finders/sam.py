"""SAM 2.1's two graphs, for pictures of 224 pixels.

Tokens are kept in Z-order within squares of 8 by 8. Every attention window is then a contiguous run of tokens, as is
each 2 x 2 group that pooling merges or upscaling makes, so nothing is ever transposed.
"""

from pathlib import Path
from typing import Any

import numpy as np

from models.encoder import Floats
from models.finders.features import regridded
from models.finders.networks import DEVIATION, MEAN
from models.finders.segmenter import PROMPT_POINTS, SIDE
from models.graphs.arithmetic import Float, Node, ops
from models.graphs.layers import Layers, attended
from models.graphs.weights import Weights
from models.runtime import openvino

GRID = SIDE // 4
STAGES = ((1, 1, 64), (2, 2, 16), (7, 4, 196), (2, 8, 49))
"""Each stage's blocks, heads and tokens per window. From the third stage on, a window is the whole picture."""
DECODER_HEADS = 8


class SamWeights(Weights):
    def __init__(self, source: Path) -> None:
        own_names = {"blocks.": "vision_encoder.backbone.blocks.", "fc1": "proj_in", "fc2": "proj_out"}
        super().__init__(source, own_names=own_names)
        self.gelu = "erf"

    def dense(self, name: str) -> tuple[Floats, Floats]:
        matrix = self[f"{name}.weight"]
        return matrix.reshape(len(matrix), -1), self[f"{name}.bias"]


def z_order(halvings: int) -> np.ndarray:
    """The row-major grid index of each token in Z-order."""
    places = np.arange((7 << halvings) ** 2).reshape(2 * (7, *[2] * halvings))
    return places.transpose([axis + half for axis in range(halvings + 1) for half in (0, halvings + 1)]).ravel()


def encoder_graph(weights: SamWeights, arithmetic: Float) -> Any:
    """From 8-bit RGB pixels to three levels of features, the finest first."""
    pixels, layers = ops.parameter([1, SIDE, SIDE, 3], np.uint8), Layers(weights, arithmetic)
    states, levels, block, window = _embedded(weights, pixels), [], 0, STAGES[0][2]
    for count, heads, own_window in STAGES:
        for rank in range(count):
            states = _block(layers, f"blocks.{block}", states, heads, window, pools=rank == 0 and block > 0)
            block, window = block + 1, own_window
        levels.append(states)
    necks = [weights.dense(f"vision_encoder.neck.convs.{3 - level}") for level in range(4)]
    outputs = []
    for level, (matrix, bias) in enumerate(necks[:2]):
        narrow, narrow_bias = weights.dense(f"mask_decoder.conv_s{level}")
        outputs.append(Float().linear("neck", levels[level], narrow @ matrix, narrow @ bias + narrow_bias))
    coarse, coarsest = (Float().linear("neck", levels[level], *necks[level]) for level in (2, 3))
    merged = ops.add(ops.reshape(coarse, [49, 4, -1], False), ops.reshape(coarsest, [49, 1, -1], False))
    unprompted = weights["no_memory_embedding"] + weights["prompt_encoder.no_mask_embed.weight"]
    return openvino().Model([*outputs, ops.add(ops.reshape(merged, [1, 196, -1], False), unprompted)], [pixels])


def _embedded(weights: SamWeights, pixels: Node) -> Node:
    kernel, bias = (weights[f"vision_encoder.backbone.patch_embed.projection.{it}"] for it in ("weight", "bias"))
    centre, spread = np.array([MEAN, DEVIATION], np.float32) * np.float32(255)
    standard = ops.transpose(ops.divide(ops.subtract(ops.convert(pixels, np.float32), centre), spread), [0, 3, 1, 2])
    grid = ops.convolution(standard, kernel, [4, 4], [3, 3], [3, 3], [1, 1])
    tokens = ops.reshape(ops.transpose(grid, [0, 2, 3, 1]), [1, GRID**2, -1], False)
    wide, local = (weights[f"vision_encoder.backbone.pos_embed{it}"][0].transpose(1, 2, 0) for it in ("", "_window"))
    positions = (regridded(wide, GRID, GRID) + np.tile(local, (7, 7, 1)) + bias).reshape(1, GRID**2, -1)
    return ops.add(ops.gather(tokens, z_order(3), 1), positions[:, z_order(3)])


def _block(layers: Layers, name: str, states: Node, heads: int, window: int, pools: bool) -> Node:
    normalised = layers.normalised(f"{name}.layer_norm1", states)
    queries, keys, values = ops.split(layers.linear(f"{name}.attn.qkv", normalised), -1, 3).outputs()
    width, windows = queries.shape[2], queries.shape[1] // window
    if pools:
        states, queries = (
            ops.reduce_max(ops.reshape(it, [1, -1, 4, width], False), 2)
            for it in (layers.linear(f"{name}.proj", normalised), queries)
        )
    read = attended(heads, *(ops.reshape(it, [windows, -1, width], False) for it in (queries, keys, values)))
    states = ops.add(states, layers.linear(f"{name}.attn.proj", ops.reshape(read, [1, -1, width], False)))
    return ops.add(states, layers.mlp(f"{name}.mlp", layers.normalised(f"{name}.layer_norm2", states)))


def decoder_graph(weights: SamWeights) -> Any:
    """From the three levels and a prompt to four masks' logits and their qualities."""
    shapes = (1, GRID**2, 32), (1, GRID**2 // 4, 64), (1, GRID**2 // 16, 256), (1, PROMPT_POINTS, 2)
    fine, middle, coarse, points = (ops.parameter(list(shape), np.float32) for shape in shapes)
    labels, decoder = ops.parameter([1, PROMPT_POINTS], np.int64), _Decoder(weights)
    tokens, picture = decoder.transformed(decoder.prompted(points, labels), coarse)
    upscaled = decoder.normalised("upscale_layer_norm", ops.add(decoder.upscaled("upscale_conv1", picture), middle))
    upscaled = ops.gelu(ops.add(decoder.upscaled("upscale_conv2", ops.gelu(upscaled, "erf")), fine), "erf")
    heads = [decoder.head(f"output_hypernetworks_mlps.{rank}", ops.gather(tokens, [2 + rank], 1)) for rank in range(4)]
    logits = ops.gather(ops.matmul(ops.concat(heads, 1), upscaled, False, True), np.argsort(z_order(3)), 2)
    qualities = ops.sigmoid(decoder.head("iou_prediction_head", ops.gather(tokens, [1], 1)))
    outputs = [ops.reshape(logits, [4, GRID, GRID], False), ops.reshape(qualities, [4], False)]
    return openvino().Model(outputs, [fine, middle, coarse, points, labels])


class _Decoder:
    def __init__(self, weights: SamWeights) -> None:
        self._weights, self._layers = weights, Layers(weights, Float())

    def prompted(self, points: Node, labels: Node) -> Node:
        """The output tokens, followed by the prompt points' tokens. A label of -1 means no point."""
        weights = self._weights
        kinds = np.concatenate([weights[f"prompt_encoder.{it}_embed.weight"] for it in ("point", "not_a_point")])
        placed = _fourier_embedding(points, weights["prompt_encoder.shared_embedding.positional_embedding"])
        is_point = ops.gather(np.array([[1], [1], [1], [1], [0]], np.float32), labels, 0)
        outputs = [weights[f"mask_decoder.{it}.weight"] for it in ("obj_score_token", "iou_token", "mask_tokens")]
        own = ops.add(ops.multiply(placed, is_point), ops.gather(kinds, labels, 0))
        return ops.concat([ops.constant(np.concatenate(outputs)[None]), own], 1)

    def transformed(self, prompt: Node, picture: Node) -> tuple[Node, Node]:
        centres = (np.indices((14, 14), np.float32)[::-1].reshape(2, -1).T[None, z_order(1)] + 0.5) / 14
        places, tokens = (
            _fourier_embedding(centres, self._weights["shared_image_embedding.positional_embedding"]),
            prompt,
        )

        def reading(name: str, norm: str) -> Node:
            read = self._attention(name, ops.add(tokens, prompt), ops.add(picture, places), picture)
            return self.normalised(norm, ops.add(tokens, read))

        for depth in range(2):
            layer, placed = f"transformer.layers.{depth}", ops.add(tokens, prompt) if depth else tokens
            read = self._attention(f"{layer}.self_attn", placed, placed, tokens)
            tokens = self.normalised(f"{layer}.layer_norm1", ops.add(tokens, read) if depth else read)
            tokens = reading(f"{layer}.cross_attn_token_to_image", f"{layer}.layer_norm2")
            hidden = self._linear(f"{layer}.mlp.proj_out", ops.relu(self._linear(f"{layer}.mlp.proj_in", tokens)))
            tokens = self.normalised(f"{layer}.layer_norm3", ops.add(tokens, hidden))
            asked = ops.add(picture, places), ops.add(tokens, prompt), tokens
            read = self._attention(f"{layer}.cross_attn_image_to_token", *asked)
            picture = self.normalised(f"{layer}.layer_norm4", ops.add(picture, read))
        return reading("transformer.final_attn_token_to_image", "transformer.layer_norm_final_attn"), picture

    def upscaled(self, name: str, tokens: Node) -> Node:
        kernel, bias = (self._weights[f"mask_decoder.{name}.{kind}"] for kind in ("weight", "bias"))
        wide = Float().linear(name, tokens, kernel.transpose(2, 3, 1, 0).reshape(-1, len(kernel)), np.tile(bias, 4))
        return ops.reshape(wide, [1, -1, len(bias)], False)

    def head(self, name: str, token: Node) -> Node:
        for step in ("proj_in", "layers.0"):
            token = ops.relu(self._linear(f"{name}.{step}", token))
        return self._linear(f"{name}.proj_out", token)

    def normalised(self, name: str, states: Node) -> Node:
        return self._layers.normalised(f"mask_decoder.{name}", states)

    def _attention(self, name: str, *sources: Node) -> Node:
        projected = (self._linear(f"{name}.{letter}_proj", it) for letter, it in zip("qkv", sources, strict=True))
        return self._linear(f"{name}.o_proj", attended(DECODER_HEADS, *projected))

    def _linear(self, name: str, features: Node) -> Node:
        return self._layers.linear(f"mask_decoder.{name}", features)


def _fourier_embedding(points: Node, frequencies: Floats) -> Node:
    """The Fourier position embedding of points, which are given as fractions of the picture's sides."""
    angles = ops.matmul(ops.subtract(points, np.float32(0.5)), np.float32(4 * np.pi) * frequencies, False, False)
    return ops.concat([ops.sin(angles), ops.cos(angles)], 2)
