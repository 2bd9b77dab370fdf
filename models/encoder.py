"""The interface of a CLIP-family model, which turns pictures and texts into embeddings."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.record import ModelRecord

Floats = NDArray[np.float32]
Progress = Callable[[str, float], None]
"""A callback that receives the current step's name, and the fraction of it that is done."""
EncodeTexts = Callable[[Sequence[str]], Floats]
"""Returns one unit-length embedding per text, as rows."""


@dataclass(frozen=True, eq=False)
class Encoding:
    vector: Floats
    """The whole picture's embedding, of unit length."""
    patches: Floats
    """The features of each patch, as rows x columns x features."""

    @classmethod
    def from_outputs(cls, vector: Floats, tokens: Floats, record: ModelRecord) -> "Encoding":
        side = record.grid_side
        return cls(unit(vector[0]), tokens[0, -side * side :].reshape(side, side, -1))  # CLIP has a class token first


class Encoder(Protocol):
    record: ModelRecord
    backend: str

    def encode_picture(self, rgb: NDArray[np.uint8]) -> Encoding: ...

    def has_texts(self) -> bool:
        """Whether the text encoder, which is most of the weights, is on the disk."""

    def open_texts(self, progress: Progress) -> EncodeTexts: ...

    def side_by_side(self, lanes: int) -> AbstractContextManager[None]:
        """Inside this context, `lanes` threads encode pictures at once: latency is higher, but so is throughput."""


def unit(vectors: NDArray[np.floating]) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def no_progress(step: str, fraction: float) -> None:
    """A `Progress` callback that does nothing."""


def model_pixels(rgb: NDArray[np.uint8], record: ModelRecord) -> NDArray[np.uint8]:
    """Resizes a picture to the model's square without cropping, as in its training, and adds a batch axis."""
    side = record.image_side
    if rgb.shape[:2] != (side, side):
        rgb = np.asarray(Image.fromarray(rgb).resize((side, side), Image.Resampling[record.resampling.upper()]))
    return np.array(rgb[None])


def softmax(scores: Floats) -> Floats:
    """The softmax along the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)
