"""The prepared model on OpenVINO. It imports neither torch nor transformers."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
from numpy.typing import NDArray

from models.compiled import Compiled
from models.encoder import Encoding, Floats, Progress, model_pixels
from models.preparation import ensure
from models.prepared import PreparedFolder
from models.record import ModelRecord
from models.shipped_vectors import CHECK_TEXT, ShippedVectors


class OpenVinoEncoder:
    def __init__(
        self, record: ModelRecord, folder: PreparedFolder, part: str, threads: int | None, progress: Progress
    ) -> None:
        self.record = record
        self.backend = f"openvino-{part}"
        self._folder, self._threads, self._progress = folder, threads, progress
        # Pinned threads would fight over one core with a second copy of the program, or with the camera's thread.
        self._options: dict[str, object] = {"INFERENCE_NUM_THREADS": threads or 0, "ENABLE_CPU_PINNING": False}
        precision = {"INFERENCE_PRECISION_HINT": "f32"} if part == "float" else {}
        ensure(record, folder, [part], progress)
        self._compile = partial(Compiled, folder, part, self._options | precision)
        self._pictures = self._compile(1)
        self._texts: Callable[[Sequence[str]], Floats] | None = None
        self._text_lock = threading.Lock()

    def encode_picture(self, rgb: NDArray[np.uint8]) -> Encoding:
        outputs = self._pictures.infer(model_pixels(rgb, self.record))
        return Encoding.from_outputs(outputs[0], outputs[1], self.record)

    def encode_texts(self, texts: Sequence[str]) -> Floats:
        with self._text_lock:
            if self._texts is None:  # most of the weights, and needed only for text never seen before
                self.prepare_texts(self._progress)
                self._texts = self._open_texts()
            return self._texts(texts)

    def prepare_texts(self, progress: Progress) -> None:
        ensure(self.record, self._folder, ["text"], progress)

    def _open_texts(self) -> Callable[[Sequence[str]], Floats]:
        """On torch, if this processor does not give the shipped vectors."""
        from models.openvino_texts import OpenVinoTexts

        texts, shipped = (
            OpenVinoTexts(self.record, self._folder, self._options),
            ShippedVectors.of(self.record, self._folder),
        )
        if (
            CHECK_TEXT not in shipped
            or texts.encode_texts(CHECK_TEXT)[0] @ shipped([CHECK_TEXT])[0] >= self.record.min_agreement
        ):
            return texts.encode_texts
        from models.torch_encoder import TorchEncoder

        self._progress("fallback", 0)
        return TorchEncoder(self.record, self._folder.downloads, self._threads, self._progress).encode_texts

    @contextmanager
    def side_by_side(self, lanes: int) -> Iterator[None]:
        alone, self._pictures = self._pictures, self._compile(lanes)
        try:
            yield
        finally:
            self._pictures = alone
