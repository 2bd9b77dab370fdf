"""The prepared model on OpenVINO. It imports neither torch nor transformers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.agreement import Variant, agreement, is_prepared, open_checked
from models.compiled import Compiled
from models.encoder import EncodeTexts, Encoding, Floats, Progress, model_pixels, unit
from models.errors import ModelError
from models.network import Network, Role
from models.prepared import PreparedFolder
from models.record import PICTURE, TEXT, ModelRecord
from models.runtime import FLOAT32, has_torch
from models.shipped_vectors import CHECK_TEXT, ShippedVectors
from models.tokens import Tokenizer, embedded

_TEXT_VARIANTS = [Variant("text", ("text",), FLOAT32)]


def siglip_network(record: ModelRecord, folder: PreparedFolder, role: Role) -> Network:
    """The picture and text encoders share a folder, but are downloaded separately."""

    def fetch(progress: Progress) -> Path:
        from models.download import source_folder, tokenizer_file

        source = source_folder(record, folder.downloads, progress, [TEXT if role is Role.TEXT else PICTURE])
        if role is Role.TEXT:
            tokenizer_file(record, folder.downloads, progress)
        return source

    return Network(role, folder, fetch, "models.siglip.conversion", (str(record.folder or record.name),))


class OpenVinoEncoder:
    def __init__(self, record: ModelRecord, folder: PreparedFolder, variant: Variant, threads: int | None) -> None:
        self.record, self.backend = record, f"openvino-{variant.name}"
        self._folder, self._threads = folder, threads
        self._text_network = siglip_network(record, folder, Role.TEXT)
        self._compile = partial(Compiled, folder.path / f"{variant.name}.xml", threads, variant.precision)
        self._pictures = self._compile()

    def encode_picture(self, rgb: NDArray[np.uint8]) -> Encoding:
        vector, patches = self._pictures.infer(model_pixels(rgb, self.record))
        return Encoding.from_outputs(vector, patches, self.record)

    def agreement(self) -> float:
        from models.calibration import Calibration

        expected = Calibration.read(self._folder.path / "calibration.npz")
        vectors = np.array([self.encode_picture(rgb).vector for rgb in expected.pictures])
        return agreement({"vectors": vectors}, {"vectors": expected.vectors})

    def has_texts(self) -> bool:
        return is_prepared(self._text_network, _TEXT_VARIANTS)

    def open_texts(self, progress: Progress) -> EncodeTexts:
        """Opens the text encoder. Falls back to torch, if installed, when OpenVINO's vectors do not match ours."""
        least = self.record.min_agreement
        try:
            return open_checked(self._text_network, _TEXT_VARIANTS, self._texts, self._text_agreement, progress, least)
        except ModelError as error:
            if error.code != "text_unfaithful" or not has_torch():
                raise
        from models.torch_encoder import TorchEncoder

        progress("fallback", 0)
        return TorchEncoder(self.record, self._folder.downloads, self._threads, progress).open_texts(progress)

    def _texts(self, variant: Variant) -> EncodeTexts:
        path = self._folder.path
        tokenize = Tokenizer(path / "tokenizer", self.record)
        graph = Compiled(path / "text.xml", self._threads, variant.precision)

        def encode(texts: Sequence[str]) -> Floats:
            inputs = embedded(path / "tokens.npy", tokenize(texts))
            return unit(np.concatenate([graph.infer(one[None])[0] for one in inputs]))

        return encode

    def _text_agreement(self, encode: EncodeTexts) -> float:
        shipped = ShippedVectors.of(self.record, self._folder)
        if CHECK_TEXT not in shipped:
            return 1.0  # a user's own weights have no reference vectors to compare with
        return agreement({"vectors": encode(CHECK_TEXT)}, {"vectors": shipped([CHECK_TEXT])})

    @contextmanager
    def side_by_side(self, lanes: int) -> Iterator[None]:
        alone, self._pictures = self._pictures, self._compile(lanes)
        try:
            yield
        finally:
            self._pictures = alone
