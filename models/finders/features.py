"""DINOv2 on OpenVINO: a description of every patch of a picture, from which objects can be told from the table."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.encoder import Floats, Progress, no_progress
from models.errors import ModelError
from models.preparation import alone
from models.prepared import PreparedFolder
from models.runtime import core

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
DOWNLOAD_MEGABYTES = 88
PATCH_SIDE = 14

RECIPE = 2
"""Raise this when the conversion changes: the network is then prepared afresh."""
NAME = f"dinov2-small-{REVISION[:8]}-{RECIPE}"

UNREACHABLE, DAMAGED, DISK_FULL = 10, 11, 12
"""The conversion's exit statuses."""


class FeatureNetwork:
    """Thread-safe. The first time, this downloads and converts the network."""

    def __init__(self, cache: Path, threads: int | None = None, progress: Progress = no_progress) -> None:
        options = {"INFERENCE_NUM_THREADS": threads or 0, "ENABLE_CPU_PINNING": False}
        self._request = core().compile_model(prepare(cache, progress), "CPU", options).create_infer_request()
        self._lock = threading.Lock()

    def describe(self, rgb: NDArray[np.uint8]) -> Floats:
        """Rows x columns x 3 depths x 384. Both of the picture's sides are multiples of PATCH_SIDE.

        The first depth still knows where an edge lies, the second what belongs together, the last what things are.
        """
        rows, columns = rgb.shape[0] // PATCH_SIDE, rgb.shape[1] // PATCH_SIDE
        with self._lock:
            outputs = self._request.infer([np.array(rgb[None])])
        return np.asarray(outputs[0], np.float32).reshape(rows, columns, 3, -1)


def prepare(cache: Path, progress: Progress = no_progress) -> Path:
    """The converted network's file. It is made if it is missing or damaged."""
    folder = PreparedFolder(cache / "models" / NAME)
    if not folder.has("float"):
        with alone(folder, progress):
            if not folder.has("float"):
                progress("finder", 0)
                _convert(folder.path.resolve())
                progress("finder", 1)
    return folder.path / "float.xml"


def _convert(folder: Path) -> None:
    log_file = folder / "conversion.log"
    with log_file.open("wb") as log:
        status = subprocess.run(
            [sys.executable, "-m", "models.finders.conversion", str(folder)],
            cwd=Path(__file__).parents[2],  # "models" is a common name: the user's folder may hold another
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        ).returncode
    if status == UNREACHABLE:
        raise ModelError("finder_unreachable", model=REPOSITORY, size=DOWNLOAD_MEGABYTES)
    if status == DAMAGED:
        raise ModelError("model_download_damaged", model=REPOSITORY)
    if status == DISK_FULL:
        raise ModelError("model_disk_full", folder=str(folder))
    if status:
        raise ModelError("finder_conversion_failed", log=str(log_file))
