"""DINOv2 on OpenVINO: a description of every patch of a picture."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.agreement import Answers
from models.compiled import Compiled
from models.drawn_pictures import check_squares
from models.encoder import Floats, Progress, no_progress
from models.finders.networks import open_finder

PATCH_SIDE = 14
CHECKED_SIDE = 8 * PATCH_SIDE


def check_answers(features_of: Callable[[NDArray[np.uint8]], Floats]) -> Answers:
    return {"features": np.array([features_of(rgb[None]) for rgb in check_squares(CHECKED_SIDE)])}


class FeatureNetwork:
    """Thread-safe. The first time, this downloads and converts the network."""

    def __init__(self, cache: Path, threads: int | None = None, progress: Progress = no_progress) -> None:
        self._graph = open_finder(
            "features",
            cache,
            progress,
            lambda folder, variant: Compiled(folder / "features.xml", threads, variant.precision),
            lambda graph: check_answers(lambda pixels: graph.infer(pixels)[0]),
        )

    def describe(self, rgb: NDArray[np.uint8]) -> Floats:
        """Rows x columns x 3 depths x 384. Both of the picture's sides are multiples of PATCH_SIDE.

        The first depth still knows where an edge lies, the second what belongs together, the last what things are.
        """
        rows, columns = rgb.shape[0] // PATCH_SIDE, rgb.shape[1] // PATCH_SIDE
        [features] = self._graph.infer(np.array(rgb[None]))
        return np.asarray(features, np.float32).reshape(rows, columns, 3, -1)
