"""DINOv2 on OpenVINO: a description of every patch of a picture."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.drawn_pictures import check_squares
from models.encoder import Floats, Progress, no_progress
from models.finders.networks import FEATURES, open_checked
from models.runtime import core

PATCH_SIDE = 14
CHECKED_SIDE = 8 * PATCH_SIDE


class FeatureNetwork:
    """Thread-safe. The first time, this downloads and converts the network."""

    def __init__(self, cache: Path, threads: int | None = None, progress: Progress = no_progress) -> None:
        folder = FEATURES.prepare(cache, progress)

        def compile_with(options: Mapping[str, object]) -> Any:
            return core().compile_model(folder.path / "float.xml", "CPU", options).create_infer_request()

        def answers(request: Any) -> list[Floats]:
            return [request.infer([rgb[None]])[0] for rgb in check_squares(CHECKED_SIDE)]

        self._request, self._lock = open_checked(folder, threads, compile_with, answers), threading.Lock()

    def describe(self, rgb: NDArray[np.uint8]) -> Floats:
        """Rows x columns x 3 depths x 384. Both of the picture's sides are multiples of PATCH_SIDE.

        The first depth still knows where an edge lies, the second what belongs together, the last what things are.
        """
        rows, columns = rgb.shape[0] // PATCH_SIDE, rgb.shape[1] // PATCH_SIDE
        with self._lock:
            outputs = self._request.infer([np.array(rgb[None])])
        return np.asarray(outputs[0], np.float32).reshape(rows, columns, 3, -1)
