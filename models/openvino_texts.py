"""The prepared text encoder on OpenVINO."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.encoder import Floats, unit
from models.prepared import PreparedFolder
from models.record import ModelRecord
from models.runtime import FLOAT32, core
from models.tokens import Tokenizer, embedded


class OpenVinoTexts:
    """For one thread at a time."""

    def __init__(self, record: ModelRecord, folder: PreparedFolder, options: Mapping[str, object]) -> None:
        self._tokenize, self._table = Tokenizer(folder.path / "tokenizer", record), folder.path / "tokens.npy"
        compiled = core().compile_model(folder.path / "text.xml", "CPU", {**options, **FLOAT32})
        self._request = compiled.create_infer_request()

    def encode_texts(self, texts: Sequence[str]) -> Floats:
        inputs = embedded(self._table, self._tokenize(texts))
        return unit(np.concatenate([self._request.infer([one[None]])[0] for one in inputs]))
