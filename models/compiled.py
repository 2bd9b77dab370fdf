"""Compiling a network takes longer than all the rest of a start, so the result is kept for this processor.

OpenVINO's own cache is not used: it loads a damaged file without noticing.
"""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.convolutions import compile_for_speed
from models.prepared import PreparedFolder, write_whole
from models.runtime import core, openvino, processor


class Compiled:
    """Safe to share between threads, of which `lanes` run at once, each on its share of the cores."""

    def __init__(self, folder: PreparedFolder, part: str, options: Mapping[str, object], lanes: int) -> None:
        self._folder, self._part = folder.path, part
        precision = options.get("INFERENCE_PRECISION_HINT", "")
        self._stem = f"{part}-{(folder.path / f'{part}.crc').read_text()}-on-{processor()}{precision}"
        options = {**options, "NUM_STREAMS": lanes}
        model = self._load(options) or self._compile(options)
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(lanes):
            self._idle.put(model.create_infer_request())

    def infer(self, *inputs: NDArray[Any]) -> Any:
        request = self._idle.get()
        try:
            return request.infer(list(inputs))
        finally:
            self._idle.put(request)

    def _load(self, options: dict[str, object]) -> Any:
        for file in self._folder.glob(f"{self._stem}-*.compiled"):
            with suppress(OSError, ValueError, RuntimeError):
                self._mapped = np.memmap(file, np.uint8, "c")  # OpenVINO reads its weights from here, for good
                if file.stem.endswith(f"{zlib.crc32(self._mapped.data):08x}"):
                    return core().import_model(openvino().Tensor(self._mapped, shared_memory=True), "CPU", options)
                del self._mapped
        return None

    def _compile(self, options: dict[str, object]) -> Any:
        model = compile_for_speed(self._folder / f"{self._part}.xml", options)
        with suppress(OSError, RuntimeError):  # without the room or the right to keep it, starts are only slower
            for stale in self._folder.glob(f"{self._part}-*.compiled"):
                stale.unlink()
            content = model.export_model().getvalue()
            write_whole(self._folder / f"{self._stem}-{zlib.crc32(content):08x}.compiled", content)
        return model
