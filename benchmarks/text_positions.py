"""Finds the positions of a SigLIP's text half that depend on the text, for `working_positions` in its record."""

import random

import torch
from torch.nn.functional import cosine_similarity, normalize

from api.settings import Settings
from models.abridged_text import (
    SAMPLE_TEXTS,
    AbridgedTextTower,
    keys_and_values,
    through,
    usual_keys_and_values,
    vectors_of,
)
from models.download import source_folder
from models.encoder import no_progress
from models.record import find_record
from models.torch_encoder import TorchEncoder
from verifier.knowledge.knowledge import Knowledge

BATCH, PROBES = 8, 2


def texts_by_kind(count: int, seed: int) -> dict[str, list[str]]:
    knowledge, draw = Knowledge(), random.Random(seed)
    things, facts = draw.sample(knowledge.lexicon.things, count), draw.sample(knowledge.facts, count)
    return {
        "captions": [f"a photo of a {thing.looks[0]}." for thing in things],
        "names": [draw.choice((thing.looks[0], thing.introduced["fr"])) for thing in things],
        "facts": [f"{fact['en']} / {fact['fr']}" for fact in facts],
        "long": [f"a photo of an object: {', '.join(f['fr'] for f in draw.sample(facts, 4))}."[:140] for _ in facts],
    }


def sensitivity(tower, tokens: torch.Tensor, samples: torch.Tensor) -> torch.Tensor:
    """For each position, by the gradient: the squared change of the vectors if it took its usual keys and values."""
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
    record = find_record(Settings.read().model)
    encoder = TorchEncoder(record, source_folder(record, no_progress), use_gpu=False)
    tower, samples = encoder.text_tower.tower.requires_grad_(False), encoder.tokens(SAMPLE_TEXTS)
    fitted_on = encoder.tokens([text for texts in texts_by_kind(16, seed=0).values() for text in texts])
    ranked = sensitivity(tower, fitted_on, samples)[:-1].argsort(descending=True).tolist()
    others = {kind: encoder.tokens(texts) for kind, texts in texts_by_kind(12, seed=1).items()}
    whole = {kind: encoder.text_tower(tokens) for kind, tokens in others.items()}
    for count in (36, 40, 44, 48):
        working = [*sorted(ranked[: count - 1]), record.text_length - 1]
        print(f"{count} positions: {working}")
        for kind, tokens in others.items():
            cosines = cosine_similarity(AbridgedTextTower(tower, working, samples)(tokens), whole[kind])
            print(f"  {kind}: mean cosine {cosines.mean():.4f}, least {cosines.min():.4f}", flush=True)


if __name__ == "__main__":
    main()
