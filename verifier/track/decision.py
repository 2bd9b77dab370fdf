"""The decision network, which compares two pictures of a place and classifies what is new in each.

It is a small fitted network on per-cell features. A removal is an arrival in reverse, so it runs in both directions.
"""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from models.encoder import Floats, softmax
from models.finders.heads import CELLS, convolved, logistic
from models.finders.readout import AFFINITY_BIAS, BODY, HAND, TABLE, affinity
from verifier.detect.feature_map import FeatureMap
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.masks import highest
from verifier.imaging.resize import resize
from verifier.track.comparison import differs

DECISION_FILE = Path(__file__).with_name("decision.npz")
"""Written by `training.fit_decision`."""

OLD, NEW, NEW_CARD, PUSHED, HELD = range(5)
"""The classes of a cell. OLD is anything in both pictures, even if hidden or lit differently. People count as HELD."""
ANSWERS = 5

_PIXELS = 4  # pixels along a cell's side
_NOISE = 1.5  # grey levels


class Shot(NamedTuple):
    """A picture, and the feature map of a part of it."""

    rgb: Rgb
    view: FeatureMap


def decided(before: Shot, now: Shot) -> tuple[Floats, Floats]:
    """The class probabilities for each cell of `before` and of `now`. Both maps must cover the same frame."""
    earlier, later = (softmax(convolved(DECISION_FILE, by_patch(it))) for it in cues(before, now))
    return earlier, later


def cues(one: Shot, other: Shot) -> tuple[Floats, Floats]:
    """The network's per-cell input features, for each picture compared with the other."""
    size, frame = one.view.size, one.view.frame
    first, second = (_Side(it) for it in (one, other))
    likeness = first.features @ second.features.T
    differing = _by_cell(differs(first.pixels, second.pixels, _NOISE).astype(np.float32), size)
    ratio = first.levels - second.levels
    hue_change = _by_cell(highest(ratio) + highest(-ratio), size)
    unlike = _from_patches(1 - likeness.diagonal(), size)
    shared = [
        differing,
        np.minimum(hue_change, 1),
        unlike,
        affinity(one.view.maps.embedding, other.view.maps.embedding),
        _at_the_pictures_edge(frame, Box(0, 0, *one.rgb.shape[1::-1]), size),
    ]
    own = first.against(second, likeness, differing, unlike), second.against(first, likeness.T, differing, unlike)
    return np.dstack([*own, *shared]), np.dstack([*own[::-1], *shared])


def by_patch(cells: Floats) -> Floats:
    rows, columns = cells.shape[0] // CELLS, cells.shape[1] // CELLS
    return cells.reshape(rows, CELLS, columns, CELLS, -1).swapaxes(1, 2).reshape(rows, columns, -1)


class _Side:
    def __init__(self, shot: Shot) -> None:
        self.view, (width, height) = shot.view, shot.view.size
        self.pixels = resize(shot.rgb[shot.view.frame.slices], _PIXELS * width, _PIXELS * height)
        self.levels = cv2.log(cv2.blur(self.pixels, (2, 2)).astype(np.float32) + 20)
        self.edges = np.sqrt(np.minimum(highest(masks.local_range(self.levels, 1)), 1))
        self.features = shot.view.maps.features.reshape(width * height // CELLS**2, -1)

    def against(self, other: "_Side", likeness: Floats, differing: Floats, unlike: Floats) -> Floats:
        """This picture's features relative to the other. `likeness` has a row for each of this picture's patches."""
        maps, size = self.view.maps, self.view.size
        places = np.indices(maps.features.shape[:2], np.float32).reshape(2, -1).T
        travelled = np.linalg.norm(places - places[likeness.argmax(axis=1)], axis=1)
        nearest = _from_patches(1 - likeness.max(axis=1), size)
        gained = np.maximum(self.edges - cv2.dilate(other.edges, masks.disc(1)), 0)
        brighter = np.clip(_by_cell(self.levels - other.levels, size).mean(axis=2), -1, 1)
        of_its_thing = [differing, unlike, nearest, other.view.probability(TABLE), other.view.probability(HAND, BODY)]
        return np.dstack(
            [
                maps.kinds,
                maps.outline,
                maps.held,
                nearest,
                _from_patches(np.log1p(travelled), size),
                _by_cell(self.edges, size),
                _by_cell(gained, size),
                brighter,
                self._over_each_thing(np.dstack(of_its_thing)),
            ]
        )

    def _over_each_thing(self, values: Floats) -> Floats:
        """Averages values over each thing's cells, since most of a mat is unchanged when a mug is lifted off it."""
        size, weights = self.view.size, 1.001 - self.view.probability(TABLE)[..., None]
        patches = size[0] // CELLS, size[1] // CELLS
        mass = _by_cell(weights, patches).reshape(-1, 1)
        embedding, means = (
            _by_cell(weights * it, patches).reshape(len(mass), -1) / mass for it in (self.view.maps.embedding, values)
        )
        norms = np.square(embedding).sum(axis=1)
        kin = logistic(AFFINITY_BIAS - norms - norms[:, None] + 2 * embedding @ embedding.T) * mass.T
        return _from_patches(kin @ means / kin.sum(axis=1, keepdims=True), size)


def _by_cell(values: Floats, size: tuple[int, int]) -> Floats:
    rows, columns = values.shape[0] // size[1], values.shape[1] // size[0]
    if values.ndim == 2 or values.shape[2] <= 4:
        return np.asarray(cv2.resize(values, size, interpolation=cv2.INTER_AREA), np.float32)
    return np.asarray(values.reshape(size[1], rows, size[0], columns, -1).mean(axis=(1, 3)))


def _from_patches(values: Floats, size: tuple[int, int]) -> Floats:
    return np.asarray(cv2.resize(values.reshape(size[1] // CELLS, size[0] // CELLS, -1), size), np.float32)


def _at_the_pictures_edge(frame: Box, bounds: Box, size: tuple[int, int]) -> Floats:
    """Marks the cells along the picture's edge, where sleeves come in."""
    near = np.zeros(size[::-1], np.float32)
    near[:CELLS] += frame.y <= bounds.y
    near[-CELLS:] += frame.y + frame.height >= bounds.height
    near[:, :CELLS] += frame.x <= bounds.x
    near[:, -CELLS:] += frame.x + frame.width >= bounds.width
    return np.minimum(near, 1)
