"""Fits the network that rates the segmenter's masks, and writes models/finders/mask_rating.json.

Run it after `training.fit_readout`: its cues come from the read-out, on scenes that the read-out was not fitted on.
"""

import argparse
import json
from collections.abc import Iterator

import numpy as np
import torch

from api.settings import Settings
from models.finders.features import FeatureNetwork
from models.finders.mask_rating import RATING_FILE
from models.finders.readout import CARD, DISH, HAND, OBJECT
from models.finders.segmenter import SIDE, Segmenter
from training.scenes import close_scene, real_scene, wide_scene
from training.stock import Scene, Stock, allowing, load_stock
from verifier.detect.feature_map import FeatureMapper
from verifier.detect.instances import Cues, Prospect, pieces
from verifier.detect.segmenting import Window
from verifier.imaging import masks
from verifier.imaging.geometry import Box

FIRST_SEED = 100_000
HIDDEN = 24


def examples(mapper: FeatureMapper, segmenter: Segmenter, stock: Stock, count: int) -> Iterator[tuple[Cues, float]]:
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        random, whole = np.random.default_rng(seed), Box(0, 0, SIDE, SIDE)
        if seed % 3 == 0:
            scene, patches = real_scene(random, stock, SIDE, random.choice((1, 1, 2))), random.choice((256, 400, 800))
        else:
            scene, patches = (
                (wide_scene(random, stock, SIDE), 800) if seed % 3 == 1 else (close_scene(random, stock, SIDE), 350)
            )
        view, window = mapper.map(scene.rgb, whole, patches), Window(segmenter, scene.rgb, whole)
        for kind in (OBJECT, CARD, DISH, HAND):
            prospect = Prospect(view, window, view.probability(kind))
            parts = pieces(spots := prospect.probability > 0.5, view.maps.outline)
            for at in random.permutation(len(parts))[: 5 if kind == OBJECT else 2]:
                for region, cues in prospect.candidates(parts[at], spots):
                    if (truth := _true_iou(region.drawn(whole, SIDE // 2, SIDE // 2), scene, kind)) is not None:
                        yield cues, truth


def _true_iou(mask: np.ndarray, scene: Scene, kind: int) -> float | None:
    """None where the scene's labels do not say."""
    of_kind, things = (scene.labels[::2, ::2] & allowing(kind)) > 0, scene.things[::2, ::2]
    if masks.share(of_kind & (things == 0), mask) > 0.3:
        return None
    numbers = np.bincount(things[mask & of_kind], minlength=2)[1:].argsort()[-2:] + 1
    # A mosaic mirrors its pictures at their edges, so one number may be several things.
    truths = [
        masks.connected_to(masks.dilate(own, 4), own & mask) & own for own in (of_kind & (things == n) for n in numbers)
    ]
    return max(masks.iou(mask, truth) for truth in truths)


def fit(rows: list[tuple[Cues, float]]) -> dict[str, object]:
    torch.manual_seed(0)
    cues, truth = (torch.tensor(np.array(column, np.float32)) for column in zip(*rows, strict=True))
    layers = [torch.nn.Linear(*shape) for shape in ((cues.shape[1], HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 1))]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=(steps := 4000))
    for _ in range(steps):
        batch = torch.randint(len(truth), (256,))
        noisy = cues[batch] + 0.02 * torch.randn(len(batch), cues.shape[1])  # real cues are less clean
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(network(noisy)[:, 0], truth[batch]).backward()
        optimiser.step()
        schedule.step()
    rounded = [[part.double().round(decimals=4).tolist() for part in (it.weight.T, it.bias)] for it in layers]
    return {"cues": Cues._fields, "layers": rounded}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=360)
    arguments, settings = parser.parse_args(), Settings.read()
    networks = (
        FeatureMapper(FeatureNetwork(settings.cache, settings.threads)),
        Segmenter(settings.cache, settings.threads),
    )
    rows = list(examples(*networks, load_stock(settings), arguments.scenes))
    RATING_FILE.write_text(json.dumps(fit(rows), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
