"""The read-out's per-cell maps for one part of a picture. A cell is a quarter of a DINOv2 patch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.encoder import Floats, unit
from models.finders.features import PATCH_SIDE, FeatureNetwork
from models.finders.heads import CELLS
from models.finders.readout import KINDS, Maps, read_out
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.masks import Array
from verifier.imaging.region import Region, resample
from verifier.imaging.resize import resize


@dataclass(frozen=True, eq=False)
class FeatureMap:
    frame: Box
    maps: Maps

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height, in cells."""
        return self.maps.outline.shape[1], self.maps.outline.shape[0]

    @property
    def cell_side(self) -> float:
        """A cell's side, in the picture's pixels."""
        return float((self.frame.area / self.maps.outline.size) ** 0.5)

    def probability(self, *kinds: int) -> Floats:
        return np.asarray(self.maps.kinds[..., kinds].sum(axis=2))

    def cells(self, *regions: Region) -> Mask:
        near = [region.drawn(self.frame, *self.size) for region in regions if region.box.iou(self.frame)]
        return np.asarray(np.logical_or.reduce([np.zeros(self.size[::-1], bool), *near]))

    def cover(self, region: Region) -> Floats:
        """The fraction of each cell that lies in the region. Unlike `cells`, this does not lose thin regions."""
        width, height = self.size
        fine = region.drawn(self.frame, 3 * width, 3 * height)
        return np.asarray(resize(fine * np.uint8(255), width, height) / np.float32(255))

    def kinds_in(self, region: Region) -> Floats:
        """The mean probability of each kind inside the region."""
        return self.mean_in(region, self.maps.kinds)

    def embedding_in(self, region: Region) -> Floats:
        return self.mean_in(region, self.maps.embedding)

    def appearance(self, region: Region) -> Floats:
        """The region's mean patch feature, as a unit vector. It changes little when the object is pushed or turned."""
        rows, columns = self.maps.features.shape[:2]
        weights = self.cover(region).reshape(rows, CELLS, columns, CELLS).mean(axis=(1, 3)) ** 2 + 1e-9
        return unit(np.tensordot(weights, self.maps.features, 2))

    def blended_with(self, wider: "FeatureMap", weights: Sequence[float]) -> "FeatureMap":
        """A copy with the wider map's probabilities added, each kind with its own weight, and then renormalised."""
        theirs = [resample(wider.probability(kind), wider.frame, self.frame, *self.size) for kind in range(KINDS)]
        return self._with_kinds(self.maps.kinds + np.array(weights, np.float32) * np.dstack(theirs))

    def favouring(self, kind: int, regions: Sequence[Region], times: float) -> "FeatureMap":
        """A copy in which the odds of `kind` are multiplied by `times` inside these regions."""
        odds = self.maps.kinds.copy()
        for region in (it for it in regions if it.box.iou(self.frame)):
            odds[..., kind] *= times ** self.cover(region)
        return self._with_kinds(odds)

    def _with_kinds(self, odds: Floats) -> "FeatureMap":
        return replace(self, maps=self.maps._replace(kinds=odds / odds.sum(axis=2, keepdims=True)))

    def over(self, frame: Box, side: int, layers: Sequence[Array]) -> list[Floats]:
        """Resamples each of these per-cell layers to a `side` x `side` grid that covers `frame`."""
        return [resample(np.asarray(layer, np.float32), self.frame, frame, side, side) for layer in layers]

    def embedding_over(self, frame: Box, side: int) -> Floats:
        return np.dstack(self.over(frame, side, list(self.maps.embedding.transpose(2, 0, 1))))

    def mean_in(self, region: Region, values: Floats) -> Floats:
        weights = self.cover(region) ** 2
        return np.asarray(np.tensordot(weights, values, 2) / max(float(weights.sum()), 1e-6))


class FeatureMapper:
    def __init__(self, network: FeatureNetwork) -> None:
        self._network = network

    def map(self, rgb: Rgb, frame: Box, patches: float) -> FeatureMap:
        """Maps `frame`, which must lie inside the picture, after resizing it to about `patches` patches."""
        step = (frame.area / patches) ** 0.5
        columns, rows = (int(np.clip(round(side / step), 2, patches // 2)) for side in frame[2:])
        view = resize(rgb[frame.slices], columns * PATCH_SIDE, rows * PATCH_SIDE)
        return FeatureMap(frame, read_out(self._network.describe(view)))
