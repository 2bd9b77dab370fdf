"""Fits the watcher's decision on synthetic before-and-after pairs, and writes verifier/track/decision.npz.

Run it after `training.fit_readout`, whose maps are among its cues. No frame of any clip goes into the pairs.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from api.settings import Settings
from models.finders.features import FeatureNetwork
from models.finders.heads import CELLS, write_layers
from training.cell_network import CellNetwork
from training.fit_instances import degraded_map
from training.pairs import SIDE, Pair
from training.stock import Stock, load_stock
from training.workers import made
from verifier.detect.feature_map import FeatureMapper
from verifier.imaging.geometry import Box
from verifier.track.decision import ANSWERS, DECISION_FILE, NEW, OLD, Shot, by_patch, cues

FIRST_SEED = 300_000
PATCHES = 20
"""The number of patches along each side of a picture."""
WIDTH, STEPS = 64, 4


class Example(NamedTuple):
    cues: np.ndarray
    answers: np.ndarray
    """The share of each cell that has each answer."""


def open_mapper(cache: Path, threads: int) -> FeatureMapper:
    return FeatureMapper(FeatureNetwork(cache, threads))


def examples(mapper: FeatureMapper, stock: Stock, seed: int) -> list[Example]:
    """Two examples from one pair of pictures: each picture is compared against the other."""
    pair = Pair(np.random.default_rng(seed), stock)
    pictures, (left, top) = pair.pictures(), (0 if it else 1 for it in pair.edges)
    shots = []
    for picture in pictures:
        rgb = np.pad(picture.rgb, ((top, 1), (left, 1), (0, 0)))
        view = mapper.map(rgb, Box(left, top, SIDE, SIDE), PATCHES**2)
        shots.append(Shot(rgb, degraded_map(np.random.default_rng(seed), view)))
    side = PATCHES * CELLS
    shares = [
        np.eye(ANSWERS, dtype=np.float32)[it.answers].reshape(2 * (side, SIDE // side) + (-1,)) for it in pictures
    ]
    return [
        Example(own.astype(np.float16), share.mean(axis=(1, 3)).astype(np.float16))
        for own, share in zip(cues(*shots), shares, strict=True)
    ]


def loss(network: CellNetwork, batch: Sequence[Example], random: np.random.Generator) -> torch.Tensor:
    """Augments the batch by rotation and flipping, which is valid because no cue depends on direction."""
    turn, step = random.integers(4), random.choice((1, -1))
    own, shares = zip(*((np.rot90(part[::step], turn) for part in it) for it in batch), strict=True)
    scores = network(torch.from_numpy(np.stack([by_patch(it) for it in own]))).permute(0, 3, 1, 2)
    truth = torch.from_numpy(np.stack(shares)).float().permute(0, 3, 1, 2)
    # Thin or small objects cover few cells, so their cells weigh more.
    thickness = functional.avg_pool2d(truth[:, NEW], 9, 1, 4, count_include_pad=False)
    truth[:, NEW] *= 0.45 / thickness.clamp(0.15, 0.45)
    truth[:, OLD] *= 0.8
    return -(truth * scores.log_softmax(dim=1)).sum(dim=1).mean()


def fit(known: Sequence[Example], steps: int) -> CellNetwork:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    sample = torch.cat([torch.from_numpy(by_patch(one.cues)).flatten(0, 1)[::3] for one in known[:600]])
    network = CellNetwork(sample, WIDTH, STEPS, ANSWERS, dropout=0.1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss(network, [known[at] for at in random.integers(len(known), size=16)], random).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=15_000, help="they take 0.3 MB of memory each")
    parser.add_argument("--steps", type=int, default=12_000)
    arguments = parser.parse_args()
    stock, seeds = load_stock(Settings.read(), with_footage=False), range(FIRST_SEED, FIRST_SEED + arguments.pairs)
    known = [it for both in made(examples, open_mapper, stock, seeds) for it in both]
    write_layers(DECISION_FILE, fit(known, arguments.steps).layers())


if __name__ == "__main__":
    main()
