"""The detector's two pretrained networks: fetched, converted, and checked on this processor, once."""

import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.download import source_folder
from models.encoder import Floats, Progress, no_progress, unit
from models.errors import ModelError
from models.preparation import alone
from models.prepared import PreparedFolder, write_whole
from models.record import Published
from models.runtime import processor

RECIPE = 3
"""Raise this when a conversion changes: the networks are then prepared afresh."""
MIN_AGREEMENT = 0.98
"""The mean cosine with torch's float32 answers. Sound bfloat16 arithmetic gives over 0.995."""
DISK_FULL = 12
"""The conversion's exit status."""

Opened = TypeVar("Opened")


@dataclass(frozen=True)
class Network:
    source: Published
    parts: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.source.repository.split('/')[1]}-{self.source.revision[:8]}-{RECIPE}"

    def folder(self, cache: Path) -> PreparedFolder:
        return PreparedFolder(cache / "models" / self.name)

    def is_prepared(self, cache: Path) -> bool:
        return all(map(self.folder(cache).has, self.parts))

    def prepare(self, cache: Path, progress: Progress = no_progress) -> PreparedFolder:
        """Makes it if it is missing or damaged."""
        folder = self.folder(cache)
        if not self.is_prepared(cache):
            with alone(folder, progress):
                if not self.is_prepared(cache):
                    self._convert(folder.path.resolve(), progress)
        return folder

    def _convert(self, folder: Path, progress: Progress) -> None:
        progress("finder", 0)
        downloads = PreparedFolder(folder).downloads
        try:
            source = source_folder(
                self.source, downloads, lambda _, fraction: progress("finder", fraction / 2)
            ).resolve()
        except ModelError as error:
            raise ModelError(error.code.replace("model_unreachable", "finder_unreachable"), **error.values) from error
        log_file = folder / "conversion.log"
        with log_file.open("wb") as log:
            status = subprocess.run(
                [sys.executable, "-m", "models.finders.conversion", self.name, str(source), str(folder)],
                cwd=Path(__file__).parents[2],  # "models" is a common name: the user's folder may hold another
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            ).returncode
        if status == DISK_FULL:
            raise ModelError("model_disk_full", folder=str(folder))
        if status:
            raise ModelError("finder_conversion_failed", log=str(log_file))
        progress("finder", 1)


FEATURES = Network(
    Published(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        download_megabytes=88,
    ),
    ("float", "reference"),
)
SEGMENTER = Network(
    Published(
        "facebook/sam2.1-hiera-tiny",
        "de431c4043854a71d8101e17995dfe596bf101a5",
        "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
        download_megabytes=156,
    ),
    ("float", "decoder", "reference"),
)
NETWORKS = (FEATURES, SEGMENTER)


def open_checked(
    folder: PreparedFolder,
    threads: int | None,
    compile_with: Callable[[Mapping[str, object]], Opened],
    answers: Callable[[Opened], Sequence[Floats]],
) -> Opened:
    """In the processor's fastest arithmetic, such as bfloat16, if that agrees with torch; else in float32."""
    # OpenVINO would keep 5,000 kernels, which grow by megabytes with each new size of picture.
    options = {"INFERENCE_NUM_THREADS": threads or 0, "ENABLE_CPU_PINNING": False, "CPU_RUNTIME_CACHE_CAPACITY": "400"}
    for name, precision in (("fastest", {}), ("float32", {"INFERENCE_PRECISION_HINT": "f32"})):
        result_file = folder.path / f"{name}-on-{processor()}.agreement"
        with suppress(OSError, ValueError):
            if float(result_file.read_bytes()) >= MIN_AGREEMENT:
                return compile_with(options | precision)
            continue
        opened, reference = compile_with(options | precision), np.load(folder.path / "reference.npy")
        measured = np.array([answer.ravel() for answer in answers(opened)])
        agreement = float(np.sum(unit(measured) * unit(reference), axis=1).mean())
        with suppress(OSError):
            write_whole(result_file, b"%.4f" % agreement)
        if agreement >= MIN_AGREEMENT:
            return opened
    raise ModelError("finder_conversion_failed", log=str(result_file))
