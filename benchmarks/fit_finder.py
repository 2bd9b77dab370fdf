"""Fits the finder's read-out on random scenes, and writes verifier/table/spread/readout.json."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch.nn import functional

from api.render.faces import render_face
from api.services.decks import load_deck
from api.settings import Settings
from api.simulator.faces import card_sprite
from api.simulator.objects import drawn_objects
from api.simulator.sprites import Rgba, trimmed
from benchmarks.photos import STAMPS, claim_photos, cutout, stamps
from benchmarks.spread_scenes import Scene, Stock, close_scene, wide_scene
from models.finders.features import PATCH_SIDE, FeatureNetwork
from verifier.imaging.decode import read_picture
from verifier.table.spread.readout import CELLS, DILATIONS, KINDS, OBJECT, READOUT_FILE, descriptions

Example = tuple[torch.Tensor, torch.Tensor]
"""For each patch: its description, and the share of each kind in its cells."""

UNLABELLED_FOLDERS = (
    *("clothes", "food", "hobbies", "household", "medical", "seasonal", "sports", "vehicles"),
    *("animals/birds", "animals/shellfish", "plants/mushrooms", "symbols/chess", "symbols/money"),
)
WIDE_PATCHES, CLOSE_PATCHES = 28, 14
HIDDEN = 32


def training_stock() -> Stock:
    """Nothing that the spreads benchmark shows: no held-out stamp or its namesakes, and no shared cut-out."""
    held_out = {_kind(stamp.path) for stamp in stamps() if stamp.held_out}
    paths = [path for folder in UNLABELLED_FOLDERS for path in sorted((STAMPS / folder).rglob("*.png"))]
    paths = [path for path in paths if _kind(path) not in held_out and "mirror" not in path.stem]
    others = [_small(trimmed(np.array(Image.open(path).convert("RGBA")))) for path in paths]
    household = [cutout(stamp) for stamp in stamps() if not stamp.held_out] + [one.rgba for one in drawn_objects()]
    photos = [read_picture(photo.path, 224).rgb for photo in claim_photos() if not photo.held_out]
    deck = load_deck(None, "fr")
    cards = [card_sprite(render_face(card, deck, ("fr", "en")[card.id % 2], 200)).rgba for card in deck.cards[::3]]
    return Stock(others + 2 * [_small(rgba) for rgba in household], photos, cards)


def _kind(path: Path) -> str:
    return path.stem.lower().split("_")[0]


def _small(rgba: Rgba) -> Rgba:
    image = Image.fromarray(rgba)
    image.thumbnail((256, 256))
    return np.array(image)


def example(network: FeatureNetwork, scene: Scene) -> Example:
    described = torch.from_numpy(descriptions(network.describe(scene.rgb)))
    side, cell = len(described), PATCH_SIDE // CELLS
    shares = functional.avg_pool2d(torch.from_numpy(scene.labels == np.arange(KINDS)[:, None, None]).float(), cell)
    shares = shares.view(KINDS, side, CELLS, side, CELLS).permute(1, 3, 2, 4, 0)
    return described.bfloat16(), shares.reshape(side, side, CELLS**2, KINDS)


class Network(torch.nn.Module):
    """`Readout`, in a form that can be fitted."""

    def __init__(self, sample: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.deviation = sample.float().mean(dim=0), sample.float().std(dim=0)
        self.first = torch.nn.Linear(sample.shape[1], HIDDEN)
        self.middle = torch.nn.ModuleList(torch.nn.Conv2d(HIDDEN, HIDDEN, 3, 1, step, step) for step in DILATIONS)
        self.last = torch.nn.Linear(HIDDEN, CELLS**2 * KINDS)

    def first_step(self) -> tuple[torch.Tensor, torch.Tensor]:
        weights = self.first.weight / self.deviation
        return weights, self.first.bias - weights @ self.mean

    def forward(self, described: torch.Tensor) -> torch.Tensor:
        weights, bias = self.first_step()
        # Dropping features keeps the fit from leaning on a few that only simulated pictures have.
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
    unit = float(f"{weights.detach().std() / 100:.2g}")
    whole = (weights / unit).round().int()
    return {"unit": unit, "weights": whole.tolist(), "bias": bias.double().round(decimals=4).tolist()}


def loss(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    described, shares = map(torch.stack, zip(*batch, strict=True))
    # A thin object has few cells, and must not be given up for that.
    thickness = functional.avg_pool2d(shares[..., OBJECT].mean(dim=3), 5, 1, 2, count_include_pad=False)
    weighted = shares.clone()
    weighted[..., OBJECT] *= (0.45 / thickness.clamp(0.12, 0.45))[..., None]
    return -(weighted * network(described).view(shares.shape).log_softmax(dim=4)).sum(dim=4).mean()


def fit(groups: Sequence[Sequence[Example]], steps: int) -> Network:
    """The scenes of a group have one size."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    network = Network(torch.cat([one[0].flatten(0, 1)[::9] for group in groups for one in group[:100]]))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.15)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        for group, count in zip(groups, (3, 5), strict=True):
            loss(network, [group[at] for at in random.integers(len(group), size=count)]).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=700, help="wide ones; there are twice as many close ones")
    parser.add_argument("--steps", type=int, default=3000)
    arguments, settings, stock = parser.parse_args(), Settings.read(), training_stock()
    network = FeatureNetwork(settings.cache, settings.threads)
    wide, close = [], []
    for seed in range(arguments.scenes):
        random = np.random.default_rng(seed)
        wide.append(example(network, wide_scene(random, stock, WIDE_PATCHES * PATCH_SIDE)))
        close += [example(network, close_scene(random, stock, CLOSE_PATCHES * PATCH_SIDE)) for _ in range(2)]
    READOUT_FILE.write_text(json.dumps(fit([wide, close], arguments.steps).table(), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
