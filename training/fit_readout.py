"""Fits the detector's read-out on real pictures and collages, and writes models/finders/readout.npz."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from api.settings import Settings
from models.finders.features import PATCH_SIDE, FeatureNetwork
from models.finders.heads import Layer, write_layers
from models.finders.readout import AFFINITY_BIAS, CELLS, DILATIONS, KINDS, OBJECT, READOUT_FILE, descriptions
from training.scenes import any_scene
from training.stock import Stock, allowing, load_stock
from training.workers import made
from verifier.imaging.masks import local_range

WIDE_PATCHES, CLOSE_PATCHES = 28, 16
HIDDEN, EMBEDDING = 80, 10
PAIRED = 160
"""Cells of each scene whose embeddings are compared at each step."""


class Example(NamedTuple):
    described: np.ndarray
    """Patch by patch. The others go cell by cell."""
    labels: np.ndarray
    """The kinds that are allowed at nine of its pixels."""
    outline: np.ndarray
    held: np.ndarray
    things: np.ndarray
    """The number of the thing that fills most of it, or 0."""


def example(network: FeatureNetwork, stock: Stock, seed: int) -> Example:
    """Of an odd seed, a close view."""
    patches, cell = CLOSE_PATCHES if seed % 2 else WIDE_PATCHES, PATCH_SIDE // CELLS
    scene = any_scene(np.random.default_rng(seed), stock, patches * PATCH_SIDE, is_close=bool(seed % 2))

    def by_cell(pixels: np.ndarray, step: int = 2) -> np.ndarray:
        cells = pixels.reshape(2 * (patches * CELLS, cell)).swapaxes(1, 2)[..., step - 1 :: step, step - 1 :: step]
        return cells.reshape(*cells.shape[:2], -1)

    numbers = by_cell(scene.things)
    votes = (numbers[..., None] == numbers[..., None, :]).sum(axis=3) * (numbers > 0)
    things = np.take_along_axis(numbers, votes.argmax(axis=2)[..., None], 2)[..., 0] * (votes.max(axis=2) > 3)
    outline = by_cell(local_range(scene.things, 1) > 0, 1).mean(axis=2) > 0.12
    described = descriptions(network.describe(scene.rgb)).astype(np.float16)
    return Example(described, by_cell(scene.labels), outline, by_cell(scene.held).mean(axis=2) > 0.4, things)


class Network(torch.nn.Module):
    """`Readout`, in a form that can be fitted."""

    def __init__(self, sample: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.deviation = sample.float().mean(dim=0), sample.float().std(dim=0)
        self.first = torch.nn.Linear(sample.shape[1], HIDDEN)
        self.middle = torch.nn.ModuleList(torch.nn.Conv2d(HIDDEN, HIDDEN, 3, 1, step, step) for step in DILATIONS)
        self.last = torch.nn.Linear(HIDDEN, CELLS**2 * (KINDS + 2 + EMBEDDING))

    def first_step(self) -> tuple[torch.Tensor, torch.Tensor]:
        weights = self.first.weight / self.deviation
        return weights, self.first.bias - weights @ self.mean

    def forward(self, described: torch.Tensor) -> torch.Tensor:
        weights, bias = self.first_step()
        # Dropping features keeps the fit from leaning on a few that only collages have.
        kept = functional.dropout(torch.ones_like(self.mean), 0.15, self.training)
        bias = bias + weights @ (self.mean * (1 - kept))
        hidden = (functional.linear(described.float(), weights * kept) + bias).relu().permute(0, 3, 1, 2)
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            for step in self.middle:
                hidden = hidden + step(hidden).relu()
        scores = self.last(hidden.permute(0, 2, 3, 1)).unflatten(3, (CELLS, CELLS, -1))
        return scores.transpose(2, 3).flatten(3, 4).flatten(1, 2)

    def layers(self) -> list[Layer]:
        steps = [self.first_step(), *((step.weight.permute(0, 2, 3, 1).flatten(1), step.bias) for step in self.middle)]
        return [(it.detach().T.numpy(), bias.detach().numpy()) for it, bias in [*steps, self.last.parameters()]]


def loss(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    described, labels, outline, held, things = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
    scores = network(described)
    sets = (torch.arange(1 << KINDS)[:, None] >> torch.arange(KINDS) & 1).float()
    allowed = (scores[..., :KINDS].softmax(dim=3) @ sets.T).gather(3, labels.long())
    # A thin object has few cells, and must not be given up for that.
    is_object = labels == allowing(OBJECT)
    thickness = functional.avg_pool2d(is_object.float().mean(dim=3), 9, 1, 4, count_include_pad=False)
    weights = torch.where(is_object, (0.45 / thickness.clamp(0.15, 0.45))[..., None], 1.0)
    kinds = -(weights * (allowed + 1e-4).log()).mean()
    is_known = (sets.sum(dim=1) < 3)[labels[..., 4].long()] | outline
    outlines = functional.binary_cross_entropy_with_logits(scores[..., KINDS], outline.float(), is_known.float())
    holding = functional.binary_cross_entropy_with_logits(scores[..., KINDS + 1], held.float(), 1.0 + held)
    is_clutter = (things == 0) & (labels[..., 4] & allowing(OBJECT) > 0)
    return kinds + outlines + holding + 0.7 * _pair_loss(scores[..., KINDS + 2 :], things.long(), is_clutter)


def _pair_loss(embedding: torch.Tensor, things: torch.Tensor, is_clutter: torch.Tensor) -> torch.Tensor:
    """Small things are drawn more often than their area would have it, and cells count for less the farther apart.

    Of clutter, which may be objects, it is only known that it belongs to none of the things.
    """
    side, numbers = things.shape[1], things.flatten(1)
    areas = torch.zeros(len(numbers), 256).scatter_add_(1, numbers, torch.ones(numbers.shape)).gather(1, numbers)
    cells = torch.multinomial(
        ((numbers > 0) + 0.4 * is_clutter.flatten(1)) / areas.sqrt() + 1e-9, PAIRED, replacement=True
    )
    numbers, lengths = numbers.gather(1, cells), (areas * (numbers > 0)).gather(1, cells).sqrt() + 1
    vectors = embedding.flatten(1, 2).gather(1, cells[..., None].expand(-1, -1, EMBEDDING))
    places, norms = torch.stack([cells // side, cells % side], dim=2).float(), vectors.square().sum(dim=2)
    distances, is_same = torch.cdist(places, places), numbers[:, :, None] == numbers[:, None]
    near = torch.exp(-distances / (lengths[:, :, None] + lengths[:, None]) * torch.where(is_same, 0.5, 1.2))
    weights = near * (distances > 0) * (numbers > 0)[:, None] * torch.where(is_same, 1, 3)
    log_odds = AFFINITY_BIAS - (norms[:, :, None] + norms[:, None] - 2 * vectors @ vectors.mT)
    losses = functional.binary_cross_entropy_with_logits(log_odds, is_same.float(), weights, reduction="none")
    return (losses.sum(dim=(1, 2)) / (weights.sum(dim=(1, 2)) + 100)).mean()


def fit(examples: Sequence[Example], steps: int) -> Network:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    network = Network(torch.cat([torch.from_numpy(one.described).flatten(0, 1)[::9] for one in examples[:200]]))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.15)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        for group, count in ((examples[::2], 4), (examples[1::2], 6)):
            loss(network, [group[at] for at in random.integers(len(group), size=count)]).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=9000, help="they take 1.2 MB of memory each")
    parser.add_argument("--steps", type=int, default=10_000)
    arguments = parser.parse_args()
    examples = list(made(example, FeatureNetwork, load_stock(Settings.read()), range(arguments.scenes)))
    write_layers(READOUT_FILE, fit(examples, arguments.steps).layers())


if __name__ == "__main__":
    main()
