"""From texts to the tokens that SigLIP reads."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.encoder import Floats
from models.record import ModelRecord


class Tokenizer:
    """Lower case, and always the full length: SigLIP reads its answer from the last position, padding or not."""

    def __init__(self, file: Path, record: ModelRecord) -> None:
        """The file is SentencePiece's, or a `tokenizer.json`, which takes several times the memory."""
        content, self._length = file.read_bytes(), record.text_length
        self._ids: Callable[[str], list[int]]
        if content.startswith(b"{"):
            import tokenizers

            whole = tokenizers.Tokenizer.from_buffer(content)
            whole.enable_truncation(self._length)
            whole.no_padding()
            self._ids, self._pad = lambda text: whole.encode(text).ids, whole.token_to_id(record.pad_token)
        else:
            from sentencepiece import SentencePieceProcessor

            pieces = SentencePieceProcessor(model_proto=content)
            self._ids = lambda text: [*pieces.encode(text)[: self._length - 1], pieces.eos_id()]
            self._pad = pieces.piece_to_id(record.pad_token)

    def __call__(self, texts: Sequence[str]) -> NDArray[np.int64]:
        rows = (self._ids(text.lower()) for text in texts)
        return np.array([row + [self._pad] * (self._length - len(row)) for row in rows], np.int64)


def embedded(table: Path, tokens: NDArray[np.int64]) -> Floats:
    """The table is mapped only while its rows are read."""
    rows = np.load(table, mmap_mode="r")[tokens]
    return np.asarray(rows["integers"] * rows["scale"], np.float32)
