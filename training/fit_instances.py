"""Fits the two networks that rate masks and join them, and writes rating.npz and joining.npz in models/finders.

Run it after `training.fit_readout`: their cues come from the read-out, on scenes that the read-out was not fitted on.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import torch

from api.settings import Settings
from api.simulator.cloths import clouds
from models.encoder import Floats
from models.finders.features import FeatureNetwork
from models.finders.heads import JOINING_FILE, RATING_FILE, Layer, write_layers
from models.finders.readout import CARD, DISH, OBJECT, TABLE
from models.finders.segmenter import Segmenter
from training.scenes import any_scene
from training.stock import Scene, Stock, allowing, load_stock
from training.workers import made
from verifier.detect.feature_map import FeatureMap, FeatureMapper
from verifier.detect.instances import Candidate, Instance, MaskCues
from verifier.detect.joining import PairCues, SegmenterCues, pair_cues, segmenter_cues
from verifier.detect.search import Search, Seed
from verifier.detect.segmenting import GRID
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.region import Region

RATED_FROM, JOINED_FROM = 100_000, 200_000
"""The first random seed of the rating scenes, and of the joining scenes."""
HIDDEN = 32
MOST_PAIRS = 4
"""The most pairs of separate objects kept per scene, since they far outnumber pairs of parts of one object."""

Networks = tuple[FeatureMapper, Segmenter]
Row = tuple[Sequence[float], float]


def open_networks(cache: Path, threads: int) -> Networks:
    return FeatureMapper(FeatureNetwork(cache, threads)), Segmenter(cache, threads)


class KnownSearch(Search):
    """A search in a labelled scene. It picks masks with some noise, so that training also covers its mistakes."""

    def __init__(self, networks: Networks, stock: Stock, seed: int, knows_best: bool) -> None:
        self.random, is_close = np.random.default_rng(seed), seed % 3 == 0
        side, patches = (448, self.random.uniform(200, 600)) if is_close else (640, self.random.uniform(500, 1000))
        self.scene: Scene = any_scene(self.random, stock, side, is_close)
        view = networks[0].map(self.scene.rgb, Box(0, 0, side, side), patches)
        super().__init__(networks[1], self.scene.rgb, degraded_map(self.random, view))
        self.kind, self.rows, self._knows_best = OBJECT, list[Row](), knows_best

    def candidates(self, probability: Floats, seed: Seed, taken: Mask) -> list[Candidate]:
        found = super().candidates(probability, seed, taken)
        if not self._knows_best:
            return found
        is_labelled = self.truth(Region.within(self.bounds, seed.cells)) is not None
        truths = [self.truth(it.proposal.region, is_labelled) for it in found]
        self.rows += [(it.cues, truth[1]) for it, truth in zip(found, truths, strict=True) if truth]
        return [it._replace(score=truth[1] if truth else 0.5) for it, truth in zip(found, truths, strict=True)]

    def chosen(self, candidates: Sequence[Candidate]) -> Candidate | None:
        noise = self.random.choice((0, 0 if self._knows_best else 0.4, 0.4))
        return max(candidates, key=lambda it: it.score + self.random.normal(0, noise), default=None)

    def truth(self, region: Region, is_labelled: bool = False) -> tuple[int, float, float] | None:
        """The best-matching thing's number, its IoU with the region, and the region's share in it; None if unknown."""
        of_kind, things = (self.scene.labels[::2, ::2] & allowing(self.kind)) > 0, self.scene.things[::2, ::2]
        mask = region.drawn(self.bounds, *things.shape)
        if not is_labelled and masks.share(of_kind & (things == 0), mask) > 0.4:
            return None
        number = int(np.bincount(things[mask & of_kind], minlength=2)[1:].argmax()) + 1
        own = of_kind & (things == number)
        return number, masks.iou(mask, own), masks.share(own, mask)


def degraded_map(random: np.random.Generator, view: FeatureMap) -> FeatureMap:
    """Degrades the maps as on a real photo, where edges bleed and neighbours are less distinct than in a collage."""
    maps, doubt = view.maps, random.uniform(0, 1) ** 1.5

    def noise(cells: float) -> Floats:
        return doubt * clouds(random, maps.outline.shape, cells, cells)

    kinds = cv2.GaussianBlur(maps.kinds, (0, 0), 0.2 + 0.6 * doubt) ** (1 - 0.3 * doubt)
    kinds[..., TABLE] *= np.exp(1.2 * noise(3) - doubt)
    embedding = (1 - 0.55 * doubt) * cv2.GaussianBlur(maps.embedding, (0, 0), 0.2 + doubt)
    embedding += 0.3 * np.dstack([noise(random.uniform(4, 10)) for _ in range(embedding.shape[2])])
    outline = np.clip(maps.outline * (1 - 0.2 * doubt + 0.25 * noise(3)), 0, 1)
    return replace(
        view, maps=maps._replace(kinds=kinds / kinds.sum(axis=2, keepdims=True), outline=outline, embedding=embedding)
    )


def rated_masks(networks: Networks, stock: Stock, seed: int) -> list[Row]:
    search = KnownSearch(networks, stock, seed, knows_best=True)
    for search.kind, most in ((OBJECT, 5), (CARD, 1), (DISH, 1)):
        # Some searches cover only half of the picture; otherwise only the thickest objects would ever be found.
        half = np.rot90(np.indices(search.people.shape)[0] < len(search.people) // 2, seed // 3)
        search.find(search.probability(search.kind), among=half if seed % 3 == 1 else None, most=most)
    search.kind = OBJECT
    search.find(search.held, most=1)
    return search.rows


def pairs(networks: Networks, stock: Stock, seed: int) -> list[Row]:
    """Training rows for joining. Each pair appears twice: without the segmenter's cues, and with them."""
    search = KnownSearch(networks, stock, seed, knows_best=False)
    things = search.find(search.probability(OBJECT), most=8)
    truths = [(thing, truth[0]) for thing in things if (truth := search.truth(thing.region)) and truth[2] > 0.5]
    met = [(one, other, number == its_number) for (one, number), (other, its_number) in combinations(truths, 2)]
    met += [(*parts, True) for thing, _ in truths[:3] if (parts := _in_two(search, thing))]
    rows, apart = list[Row](), 0
    for *pair, is_one in (met[at] for at in search.random.permutation(len(met))):
        smaller, larger = sorted(pair, key=lambda it: it.region.area)
        if (is_one or apart < MOST_PAIRS) and (cues := pair_cues(smaller, larger, search.wide)):
            asked = segmenter_cues(smaller.region, larger.region, search.window_on)
            rows += [((*cues, *word), float(is_one)) for word in (SegmenterCues(), asked)]
            apart += not is_one
    return rows


def _in_two(search: KnownSearch, thing: Instance) -> list[Instance]:
    """Splits an object where the segmenter sees a part, since objects split far less in collages than in photos."""
    if search.truth(thing.region)[1] < 0.7:
        return []
    window, points = search.window_on(thing.region.box), thing.region.points()
    whole = thing.region.drawn(window.frame, GRID, GRID)
    for part in sorted(window.at_point(tuple(search.random.choice(points))), key=lambda it: -it.quality):
        neck = masks.dilate(part.mask, int(search.random.choice((0, 2, 5, 8))))  # a gap that belongs to neither part
        rest = masks.blobs(masks.opening(whole & ~neck, 1), 0.12 * masks.area(whole))
        if (
            rest
            and part.quality > 0.5
            and masks.share(whole, part.mask) > 0.85
            and masks.share(part.mask, whole) > 0.12
        ):
            return [
                Instance.seen_in(search.wide, it, 0.5) for it in (part.region, Region.within(window.frame, rest[0]))
            ]
    return []


def with_shuffled_map_cues(rows: Sequence[Row]) -> list[Row]:
    """Shuffles the map's cues in some rows, so that shape counts too: on real photos those cues can be plain wrong."""
    random, cues = np.random.default_rng(0), np.array([it for it, _ in rows] * 6, np.float32)
    columns = [PairCues._fields.index(name) for name in ("affinity", "affinity_at_seam", "likeness", "outline_at_seam")]
    swapped = np.flatnonzero(random.random(len(cues)) < 0.3)
    cues[np.ix_(swapped, columns)] = cues[np.ix_(random.permutation(len(cues))[swapped], columns)]
    return list(zip(cues, [truth for _, truth in rows] * 6, strict=True))


def fit(rows: Sequence[Row], noise: float) -> list[Layer]:
    """`noise` is added to the cues, in standard deviations of each, since real cues are noisier."""
    torch.manual_seed(0)
    cues, truth = (torch.tensor(np.array(column, np.float32)) for column in zip(*rows, strict=True))
    mean, deviation = cues.mean(dim=0), cues.std(dim=0) + 1e-3
    layers = [torch.nn.Linear(*shape) for shape in ((cues.shape[1], HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 1))]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=(steps := 4000))
    for _ in range(steps):
        batch = torch.randint(len(truth), (256,))
        noisy = (cues[batch] - mean) / deviation + noise * torch.randn(len(batch), cues.shape[1])
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(network(noisy)[:, 0], truth[batch]).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        layers[0].weight /= deviation
        layers[0].bias -= layers[0].weight @ mean
    return [(it.weight.detach().T.numpy(), it.bias.detach().numpy()) for it in layers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=1100, help="for each of the two")
    count, stock = parser.parse_args().scenes, load_stock(Settings.read())
    shipped = RATING_FILE.read_bytes()
    # A blank rating network is unsure of every mask, so the search tries every candidate.
    write_layers(RATING_FILE, [(np.zeros((len(MaskCues._fields), 1)), np.zeros(1))])

    def rows(make: Callable[[Networks, Stock, int], list[Row]], first: int) -> list[Row]:
        return [row for own in made(make, open_networks, stock, range(first, first + count)) for row in own]

    try:
        rating = fit(rows(rated_masks, RATED_FROM), noise=0.15)
    finally:
        RATING_FILE.write_bytes(shipped)
    write_layers(RATING_FILE, rating)
    write_layers(JOINING_FILE, fit(with_shuffled_map_cues(rows(pairs, JOINED_FROM)), noise=0.4))


if __name__ == "__main__":
    main()
