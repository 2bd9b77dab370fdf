"""Compiles and runs OpenVINO graphs. Every network's inference goes through this module.

Compiling takes longer than all the rest of start-up, so each compiled graph is cached on disk per processor. OpenVINO's
own cache is not used: it loads a damaged file without noticing.
"""

import mmap
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.convolutions import compile_for_speed
from models.prepared import PreparedFolder, write_whole
from models.runtime import core, openvino, processor

KEPT_KERNELS = 400
"""The size of OpenVINO's kernel cache. Its default, 5,000, grows by megabytes per new picture size and is no faster."""


class Compiled:
    """A thread-safe compiled graph. Up to `lanes` inferences run at once, each on its share of the cores."""

    def __init__(
        self, file: Path, threads: int | None, precision: Mapping[str, str], lanes: int = 1, kernels: int = KEPT_KERNELS
    ) -> None:
        options = {
            **precision,
            "INFERENCE_NUM_THREADS": threads or 0,
            # Pinned threads would fight over one core with a second copy of the program, or with the camera's thread.
            "ENABLE_CPU_PINNING": False,
            "NUM_STREAMS": lanes,
            "CPU_RUNTIME_CACHE_CAPACITY": str(kernels),
        }
        if checksum := PreparedFolder(file.parent).checksum_of(file.name):
            stem = f"{file.stem}-{checksum}-on-{processor()}{precision.get('INFERENCE_PRECISION_HINT', '')}"
            model = self._load(file, stem, options) or self._compile_and_keep(file, stem, options)
        else:
            model = compile_for_speed(file, options)
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(lanes):
            self._idle.put(model.create_infer_request())

    def infer(self, *inputs: NDArray[Any]) -> tuple[NDArray[Any], ...]:
        request = self._idle.get()
        try:
            return tuple(request.infer(list(inputs)).values())
        finally:
            self._idle.put(request)

    def _load(self, file: Path, stem: str, options: dict[str, object]) -> Any:
        for kept in file.parent.glob(f"{stem}-*.compiled"):
            with suppress(OSError, ValueError, RuntimeError):
                with kept.open("rb") as opened:
                    mapped = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_COPY)
                if kept.stem.endswith(f"{zlib.crc32(mapped):08x}"):
                    self._content = np.frombuffer(mapped, np.uint8)  # must stay mapped: OpenVINO reads weights from it
                    model = core().import_model(openvino().Tensor(self._content, shared_memory=True), "CPU", options)
                    if sys.platform != "win32":  # most weights were copied; the pages still in use come back when read
                        mapped.madvise(mmap.MADV_DONTNEED)
                    return model
                mapped.close()
        return None

    def _compile_and_keep(self, file: Path, stem: str, options: dict[str, object]) -> Any:
        model = compile_for_speed(file, options)
        with suppress(OSError, RuntimeError):  # if the cache cannot be written, start-up is only slower
            for stale in file.parent.glob(f"{file.stem}-*.compiled"):
                stale.unlink()
            content = model.export_model().getvalue()
            write_whole(file.with_name(f"{stem}-{zlib.crc32(content):08x}.compiled"), content)
        return model
