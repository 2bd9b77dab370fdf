"""The prepared model on OpenVINO. It imports neither torch nor transformers."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.compiled import Compiled
from models.encoder import Encoding, Floats, Progress, Tokenizer, model_pixels, unit
from models.preparation import ensure
from models.prepared import PreparedFolder
from models.record import ModelRecord
from models.runtime import core


class OpenVinoEncoder:
    def __init__(
        self, record: ModelRecord, folder: PreparedFolder, part: str, threads: int | None, progress: Progress
    ) -> None:
        self.record = record
        self.backend = f"openvino-{part}"
        self._folder, self._progress = folder, progress
        # Pinned threads would fight over one core with a second copy of the program, or with the camera's thread.
        self._options: dict[str, object] = {"INFERENCE_NUM_THREADS": threads or 0, "ENABLE_CPU_PINNING": False}
        precision = {"INFERENCE_PRECISION_HINT": "f32"} if part == "float" else {}
        ensure(record, folder, [part], progress)
        self._compile = partial(Compiled, folder, part, self._options | precision)
        self._pictures = self._compile(1)
        self._texts: tuple[Tokenizer, Any] | None = None
        self._text_lock = threading.Lock()

    def encode_picture(self, rgb: NDArray[np.uint8]) -> Encoding:
        outputs = self._pictures.infer(model_pixels(rgb, self.record))
        return Encoding.from_outputs(outputs[0], outputs[1], self.record)

    def encode_texts(self, texts: Sequence[str]) -> Floats:
        with self._text_lock:
            if self._texts is None:  # most of the weights, and needed only for text never seen before
                ensure(self.record, self._folder, ["text"], self._progress)
                options = self._options | {"INFERENCE_PRECISION_HINT": "f32"}
                request = core().compile_model(self._folder.path / "text.xml", "CPU", options).create_infer_request()
                self._texts = Tokenizer(self._folder.path / "tokenizer.json", self.record), request
            tokenize, request = self._texts
            return unit(request.infer([tokenize(texts)])[0])

    @contextmanager
    def side_by_side(self, lanes: int) -> Iterator[None]:
        alone, self._pictures = self._pictures, self._compile(lanes)
        try:
            yield
        finally:
            self._pictures = alone
