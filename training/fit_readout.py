"""Fits the detector's read-out on real pictures and collages, and writes models/finders/readout.json."""

import argparse
import json
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from api.settings import Settings
from models.finders.features import PATCH_SIDE, FeatureNetwork
from models.finders.readout import CELLS, DILATIONS, KINDS, OBJECT, READOUT_FILE, descriptions
from training.scenes import close_scene, real_scene, wide_scene
from training.stock import Scene, Stock, allowing, load_stock
from verifier.imaging.masks import local_range

Example = tuple[torch.Tensor, torch.Tensor, torch.Tensor]
"""For each patch: its description; the kinds allowed at some pixels of each cell; whether an outline crosses it."""

WIDE_PATCHES, CLOSE_PATCHES = 30, 16
HIDDEN = 48


def example(network: FeatureNetwork, scene: Scene) -> Example:
    described = torch.from_numpy(descriptions(network.describe(scene.rgb)))
    side, cell = len(described), PATCH_SIDE // CELLS

    def by_cell(pixels: np.ndarray) -> torch.Tensor:
        return (
            torch.from_numpy(pixels).view(side, CELLS, cell, side, CELLS, cell).permute(0, 3, 1, 4, 2, 5).flatten(2, 3)
        )

    outline = by_cell(local_range(scene.things, 1) > 0).flatten(3).float().mean(dim=3) > 0.12
    return described.bfloat16(), by_cell(scene.labels)[..., 1::2, 1::2].flatten(3).clone(), outline


def examples(network: FeatureNetwork, stock: Stock, count: int) -> tuple[list[Example], list[Example]]:
    wide, close = [], []
    for seed in range(count):
        random, side = np.random.default_rng(seed), WIDE_PATCHES * PATCH_SIDE
        is_real = seed % 5 < 2
        scene = (
            real_scene(random, stock, side, random.choice((1, 1, 2, 3))) if is_real else wide_scene(random, stock, side)
        )
        wide.append(example(network, scene))
        side = CLOSE_PATCHES * PATCH_SIDE
        scenes = (real_scene(random, stock, side, 1), *(close_scene(random, stock, side) for _ in range(2)))
        close += [example(network, scene) for scene in scenes]
    return wide, close


class Network(torch.nn.Module):
    """`Readout`, in a form that can be fitted."""

    def __init__(self, sample: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.deviation = sample.float().mean(dim=0), sample.float().std(dim=0)
        self.first = torch.nn.Linear(sample.shape[1], HIDDEN)
        self.middle = torch.nn.ModuleList(torch.nn.Conv2d(HIDDEN, HIDDEN, 3, 1, step, step) for step in DILATIONS)
        self.last = torch.nn.Linear(HIDDEN, CELLS**2 * (KINDS + 1))

    def first_step(self) -> tuple[torch.Tensor, torch.Tensor]:
        weights = self.first.weight / self.deviation
        return weights, self.first.bias - weights @ self.mean

    def forward(self, described: torch.Tensor) -> torch.Tensor:
        weights, bias = self.first_step()
        # Dropping features keeps the fit from leaning on a few that only collages have.
        kept = functional.dropout(torch.ones_like(self.mean), 0.15, self.training)
        bias = bias + weights @ (self.mean * (1 - kept))
        hidden = (functional.linear(described.float(), weights * kept) + bias).relu().permute(0, 3, 1, 2)
        for step in self.middle:
            hidden = hidden + step(hidden).relu()
        return self.last(hidden.permute(0, 2, 3, 1))

    def table(self) -> dict[str, object]:
        steps = [self.first_step(), *((step.weight.permute(0, 2, 3, 1).flatten(1), step.bias) for step in self.middle)]
        return {"steps": [_rounded(weights.T, bias) for weights, bias in [*steps, (self.last.weight, self.last.bias)]]}


def _rounded(weights: torch.Tensor, bias: torch.Tensor) -> dict[str, object]:
    unit = float(f"{weights.detach().std() / 30:.2g}")
    whole = (weights / unit).round().int()
    return {"unit": unit, "weights": whole.tolist(), "bias": bias.double().round(decimals=4).tolist()}


def loss(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    described, labels, outline = map(torch.stack, zip(*batch, strict=True))
    scores = network(described).view(*outline.shape, KINDS + 1)
    sets = (torch.arange(1 << KINDS)[:, None] >> torch.arange(KINDS) & 1).float()
    allowed = (scores[..., :KINDS].softmax(dim=4) @ sets.T).gather(4, labels.long())
    # A thin object has few cells, and must not be given up for that.
    is_object = labels == allowing(OBJECT)
    thickness = functional.avg_pool2d(is_object.float().mean(dim=(3, 4)), 5, 1, 2, count_include_pad=False)
    weights = torch.where(is_object, (0.45 / thickness.clamp(0.15, 0.45))[..., None, None], 1.0)
    kinds = -(weights * (allowed + 1e-4).log()).mean()
    is_known = (sets.sum(dim=1) < 3)[labels[..., 4].long()] | outline
    outlines = functional.binary_cross_entropy_with_logits(scores[..., KINDS], outline.float(), is_known.float())
    return kinds + outlines


def fit(groups: Sequence[Sequence[Example]], steps: int) -> Network:
    """The scenes of a group have one size."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    network = Network(torch.cat([one[0].flatten(0, 1)[::9] for group in groups for one in group[:100]]))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.15)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        for group, count in zip(groups, (3, 6), strict=True):
            loss(network, [group[at] for at in random.integers(len(group), size=count)]).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=800, help="wide ones; there are three times as many close ones")
    parser.add_argument("--steps", type=int, default=4000)
    arguments, settings = parser.parse_args(), Settings.read()
    groups = examples(FeatureNetwork(settings.cache, settings.threads), load_stock(settings), arguments.scenes)
    READOUT_FILE.write_text(json.dumps(fit(groups, arguments.steps).table(), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
