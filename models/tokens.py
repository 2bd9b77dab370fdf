"""From texts to tokens, and from tokens to their embeddings."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from models.encoder import Floats
from models.record import ModelRecord

if TYPE_CHECKING:
    from models.graphs.weights import Weights

_BLOCK = 8192  # rows of an embedding table at a time


class Tokenizer:
    """Lower-cases texts and pads them to the full length, since SigLIP takes its output from the last position."""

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


def token_table(weights: "Weights", name: str) -> NDArray[np.void]:
    """The int8 token embeddings. They are large, so they stay out of the graph and only a text's rows are read."""
    from models.graphs.arithmetic import rounded

    size, width = weights.count_rows(name), weights.rows(name, slice(1)).shape[1]
    table = np.empty(size, [("integers", np.int8, width), ("scale", np.float32, 1)])
    for start in range(0, size, _BLOCK):
        rows = slice(start, min(size, start + _BLOCK))
        table["integers"][rows], table["scale"][rows] = rounded(weights.rows(name, rows))
    return table


def embedded(table: Path, tokens: NDArray[np.int64]) -> Floats:
    """Looks up the tokens' embeddings. The table is memory-mapped only while its rows are read."""
    rows = np.load(table, mmap_mode="r")[tokens]
    return np.asarray(rows["integers"] * rows["scale"], np.float32)
