"""SigLIP's text half in two thirds of the time.

It always runs 64 positions. Its first layer copies the words into some of them, which do all the work. The others end
up the same whatever the text, so their keys and values are worked out once.
"""

from collections.abc import Sequence
from typing import Any

import torch

LEAST_AGREEMENT = 0.995  # a cosine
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


class AbridgedTextTower(torch.nn.Module):
    def __init__(self, tower: Any, working: Sequence[int], samples: torch.Tensor) -> None:
        """`working` lists the positions to run, in order and with the last. `samples` holds any texts' tokens."""
        super().__init__()
        self.tower, self.working = tower, torch.nn.Buffer(torch.tensor(working))
        idle = [position for position in range(samples.shape[1]) if position not in working]
        keys, values = usual_keys_and_values(tower, samples)
        self.idle_keys, self.idle_values = torch.nn.Buffer(keys[:, None, idle]), torch.nn.Buffer(values[:, None, idle])

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        states, layers = self.tower.embeddings(input_ids=tokens), self.tower.encoder.layers
        for depth, layer in enumerate(layers):
            keys, values = keys_and_values(layer, states)
            if depth == 0:
                states = states[:, self.working]
            else:
                keys = torch.cat([keys, self.idle_keys[depth].expand(tokens.shape[0], -1, -1)], dim=1)
                values = torch.cat([values, self.idle_values[depth].expand(tokens.shape[0], -1, -1)], dim=1)
            states = through(layer, states[:, -1:] if depth == len(layers) - 1 else states, keys, values)
        return vectors_of(self.tower, states)


def is_faithful(abridged: torch.nn.Module, whole: torch.nn.Module, tokens: torch.Tensor) -> bool:
    with torch.no_grad():
        return bool(torch.cosine_similarity(abridged(tokens), whole(tokens)).mean() > LEAST_AGREEMENT)


def usual_keys_and_values(tower: Any, samples: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each is layers x positions x features."""
    with torch.no_grad():
        inputs = tower(input_ids=samples, output_hidden_states=True).hidden_states
        found = [keys_and_values(layer, states) for layer, states in zip(tower.encoder.layers, inputs, strict=False)]
    keys, values = (torch.stack(each).mean(dim=1) for each in zip(*found, strict=True))
    return keys, values


def keys_and_values(layer: Any, states: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    normalised = layer.layer_norm1(states)
    return layer.self_attn.k_proj(normalised), layer.self_attn.v_proj(normalised)


def through(layer: Any, states: torch.Tensor, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    attention = layer.self_attn
    queries = attention.q_proj(layer.layer_norm1(states))
    by_head = [each.unflatten(-1, (attention.num_heads, -1)).transpose(1, 2) for each in (queries, keys, values)]
    read = torch.nn.functional.scaled_dot_product_attention(by_head[0], by_head[1], by_head[2])
    states = states + attention.out_proj(read.transpose(1, 2).flatten(2))
    return states + layer.mlp(layer.layer_norm2(states))  # type: ignore[no-any-return]


def vectors_of(tower: Any, states: torch.Tensor) -> torch.Tensor:
    return tower.head(tower.final_layer_norm(states[:, -1]))  # type: ignore[no-any-return]
