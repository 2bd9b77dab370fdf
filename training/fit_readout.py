"""Fits the detector's read-out on real pictures and collages, and writes models/finders/readout.npz."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from api.settings import Settings
from models.finders.features import PATCH_SIDE, FeatureNetwork
from models.finders.heads import CELLS, write_layers
from models.finders.readout import AFFINITY_BIAS, KINDS, OBJECT, READOUT_FILE, descriptions
from training.cell_network import CellNetwork
from training.scenes import any_scene
from training.stock import Stock, allowing, load_stock
from training.workers import made
from verifier.imaging.masks import local_range

WIDE_PATCHES, CLOSE_PATCHES = 28, 16
HIDDEN, EMBEDDING = 80, 10
PAIRED = 160
"""The number of cells per scene whose embeddings are compared at each training step."""


class Example(NamedTuple):
    described: np.ndarray
    """The features of each patch. The other fields have one entry per cell."""
    labels: np.ndarray
    """For each cell, the bit masks of the kinds allowed at nine of its pixels."""
    outline: np.ndarray
    held: np.ndarray
    things: np.ndarray
    """For each cell, the instance number of the thing that fills most of it, or 0."""


def example(network: FeatureNetwork, stock: Stock, seed: int) -> Example:
    """Makes one training example. Odd seeds give a close view, and even seeds a wide one."""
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


def loss(network: CellNetwork, batch: Sequence[Example]) -> torch.Tensor:
    described, labels, outline, held, things = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
    scores = network(described)
    sets = (torch.arange(1 << KINDS)[:, None] >> torch.arange(KINDS) & 1).float()
    allowed = (scores[..., :KINDS].softmax(dim=3) @ sets.T).gather(3, labels.long())
    # Thin objects cover few cells, so their cells weigh more.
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
    """The embedding loss on pairs of cells. Small things are oversampled, and distant pairs weigh less.

    Clutter may contain unlabelled objects, so it is only known to differ from every labelled thing.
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


def fit(examples: Sequence[Example], steps: int) -> CellNetwork:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    sample = torch.cat([torch.from_numpy(one.described).flatten(0, 1)[::9] for one in examples[:200]])
    network = CellNetwork(sample, HIDDEN, steps=3, scores=KINDS + 2 + EMBEDDING, dropout=0.15)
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
