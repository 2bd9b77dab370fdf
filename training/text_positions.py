"""Finds the positions of a SigLIP's text encoder that depend on the text, for `working_positions` in its record."""

import random

import torch
from torch.nn.functional import cosine_similarity, normalize

from api.settings import Settings
from models.download import source_folder
from models.encoder import no_progress
from models.graphs.weights import Weights
from models.prepared import PreparedFolder
from models.record import TEXT, find_record
from models.runtime import FLOAT32, core
from models.siglip.text_encoder import SAMPLE_TEXTS, text_encoder
from models.torch_encoder import TorchEncoder
from verifier.knowledge.knowledge import Knowledge

BATCH, PROBES = 8, 2


def texts_by_kind(count: int, seed: int) -> dict[str, list[str]]:
    knowledge, draw = Knowledge(), random.Random(seed)
    things, facts = draw.sample(knowledge.lexicon.things, count), draw.sample(knowledge.facts.rows, count)
    return {
        "captions": [f"a photo of a {thing.looks[0]}." for thing in things],
        "names": [draw.choice((thing.looks[0], thing.introduced["fr"])) for thing in things],
        "facts": [f"{fact['en']} / {fact['fr']}"[:140] for fact in facts],
        "long": [f"a photo of an object: {', '.join(f['fr'] for f in draw.sample(facts, 4))}."[:140] for _ in facts],
    }


def usual_keys_and_values(tower, samples: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The mean attention keys and values over `samples`. Each has the shape layers x positions x features."""
    with torch.no_grad():
        inputs = tower(input_ids=samples, output_hidden_states=True).hidden_states
        found = [keys_and_values(layer, states) for layer, states in zip(tower.encoder.layers, inputs, strict=False)]
    keys, values = (torch.stack(each).mean(dim=1) for each in zip(*found, strict=True))
    return keys, values


def keys_and_values(layer, states: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    normalised = layer.layer_norm1(states)
    return layer.self_attn.k_proj(normalised), layer.self_attn.v_proj(normalised)


def through(layer, states: torch.Tensor, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    attention = layer.self_attn
    queries = attention.q_proj(layer.layer_norm1(states))
    by_head = [each.unflatten(-1, (attention.num_heads, -1)).transpose(1, 2) for each in (queries, keys, values)]
    read = torch.nn.functional.scaled_dot_product_attention(by_head[0], by_head[1], by_head[2])
    states = states + attention.out_proj(read.transpose(1, 2).flatten(2))
    return states + layer.mlp(layer.layer_norm2(states))


def vectors_of(tower, states: torch.Tensor) -> torch.Tensor:
    return tower.head(tower.final_layer_norm(states[:, -1]))


def sensitivity(tower, tokens: torch.Tensor, samples: torch.Tensor) -> torch.Tensor:
    """Estimates by gradient, per position, the squared change of the vectors if it used its mean keys and values."""
    usual, total = list(zip(*usual_keys_and_values(tower, samples), strict=True)), torch.zeros(tokens.shape[1])
    for batch in tokens.split(BATCH):
        kept, states = torch.ones(*batch.shape, 1, requires_grad=True), tower.embeddings(input_ids=batch)
        for depth, layer in enumerate(tower.encoder.layers):
            own = keys_and_values(layer, states)
            blended = [fixed + kept * (found - fixed) for found, fixed in zip(own, usual[depth], strict=True)]
            states = through(layer, states, *(blended if depth else own))
        vectors = normalize(vectors_of(tower, states))
        for _ in range(PROBES):
            (slopes,) = torch.autograd.grad((vectors * torch.randn_like(vectors)).sum(), kept, retain_graph=True)
            total += slopes.square().sum(dim=(0, 2))
    return total


def main() -> None:
    torch.manual_seed(0)
    settings = Settings.read()
    record = find_record(settings.model)
    downloads = PreparedFolder.of(record, settings.cache).downloads
    encoder = TorchEncoder(record, downloads, None, no_progress)
    weights = Weights(source_folder(record, downloads, no_progress), TEXT)
    tower, samples = encoder.text_tower.tower.requires_grad_(False), encoder.tokens(SAMPLE_TEXTS)
    fitted_on = encoder.tokens([text for texts in texts_by_kind(16, seed=0).values() for text in texts])
    ranked = sensitivity(tower, fitted_on, samples)[:-1].argsort(descending=True).tolist()
    others = {kind: encoder.tokens(texts) for kind, texts in texts_by_kind(12, seed=1).items()}
    whole = {kind: encoder.text_tower(tokens) for kind, tokens in others.items()}
    for count in (36, 40, 44, 48):
        working = [*sorted(ranked[: count - 1]), record.text_length - 1]
        print(f"{count} positions: {working}")
        embed = tower.embeddings.token_embedding
        abridged = core().compile_model(text_encoder(weights, working, embed(samples).numpy()), "CPU", FLOAT32)
        for kind, tokens in others.items():
            found = torch.cat([torch.tensor(abridged([one[None].numpy()])[0]) for one in embed(tokens)])
            cosines = cosine_similarity(found, whole[kind])
            print(f"  {kind}: mean cosine {cosines.mean():.4f}, least {cosines.min():.4f}", flush=True)


if __name__ == "__main__":
    main()
