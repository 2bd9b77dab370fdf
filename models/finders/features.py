"""DINOv2 on OpenVINO, which gives a feature vector for every patch of a picture."""

from collections.abc import Callable, Sequence
from functools import cache as remembered
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from models.agreement import Answers, Variant
from models.compiled import Compiled
from models.drawn_pictures import check_squares
from models.encoder import Floats, Progress, no_progress
from models.finders.networks import open_finder

PATCH_SIDE = 14
CHECKED_SIDE = 8 * PATCH_SIDE


def regridded(table: Floats, rows: int, columns: int) -> Floats:
    """Resizes a grid of vectors by bicubic interpolation."""
    narrowed = _interpolation(len(table), rows) @ table.reshape(len(table), -1)
    return np.asarray(_interpolation(table.shape[1], columns) @ narrowed.reshape(rows, *table.shape[1:]))


@remembered
def _interpolation(before: int, after: int) -> Floats:
    return np.asarray(cv2.resize(np.eye(before, dtype=np.float32), (before, after), interpolation=cv2.INTER_CUBIC))


def graph_inputs(rgb: NDArray[np.uint8], positions: Floats) -> tuple[NDArray[np.uint8], Floats]:
    rows, columns = rgb.shape[0] // PATCH_SIDE, rgb.shape[1] // PATCH_SIDE
    patches = rgb.reshape(rows, PATCH_SIDE, columns, PATCH_SIDE, 3).swapaxes(1, 2)
    return patches.reshape(-1, PATCH_SIDE, PATCH_SIDE, 3), regridded(positions, rows, columns).reshape(
        1, rows * columns, -1
    )


def check_answers(infer: Callable[..., Sequence[Any]], positions: Floats) -> Answers:
    return {"features": np.array([infer(*graph_inputs(rgb, positions))[0] for rgb in check_squares(CHECKED_SIDE)])}


class FeatureNetwork:
    """Thread-safe. The first time, this downloads and converts the network."""

    def __init__(self, cache: Path, threads: int | None = None, progress: Progress = no_progress) -> None:
        def open_variant(folder: Path, variant: Variant) -> tuple[Compiled, Floats]:
            return Compiled(folder / f"{variant.name}.xml", threads, variant.precision), np.load(
                folder / "positions.npy"
            )

        self._graph, self._positions = open_finder(
            "features", cache, progress, open_variant, lambda opened: check_answers(opened[0].infer, opened[1])
        )

    def describe(self, rgb: NDArray[np.uint8]) -> Floats:
        """The features, as rows x columns x 3 depths x 384. The picture's sides must be multiples of PATCH_SIDE.

        The first depth locates edges best, the second groups a thing's parts, and the last says what things are.
        """
        rows, columns = rgb.shape[0] // PATCH_SIDE, rgb.shape[1] // PATCH_SIDE
        [features] = self._graph.infer(*graph_inputs(rgb, self._positions))
        return np.asarray(features[0, 1:], np.float32).reshape(rows, columns, 3, -1)  # the class token comes first
