"""A model's activation ranges for int8 quantisation, and a few pictures to check the quantised model with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.drawn_pictures import check_squares
from models.encoder import Floats, model_pixels, unit
from models.graphs.weights import Weights
from models.record import ModelRecord
from models.runtime import FLOAT32, core


@dataclass(frozen=True)
class Calibration:
    revision: str
    ranges: dict[str, NDArray[Any]]
    pictures: NDArray[np.uint8]
    """Synthetic pictures. They are stored because another numpy or OpenCV could draw others from the same seed."""
    vectors: Floats
    """The pictures' embeddings, computed in float32."""

    @classmethod
    def measured(cls, record: ModelRecord, weights: Weights, pictures: Sequence[NDArray[np.uint8]]) -> "Calibration":
        from models.graphs.arithmetic import Float
        from models.graphs.ranges import choose_ranges, measure
        from models.siglip.image_encoder import image_encoder

        batches = (model_pixels(rgb, record) for rgb in pictures)
        ranges = choose_ranges(weights, measure(partial(image_encoder, record, weights), batches))
        drawings = np.array(check_squares(record.image_side))
        encode = core().compile_model(image_encoder(record, weights, Float()), "CPU", FLOAT32)
        vectors = np.concatenate([encode([rgb[None]])[0] for rgb in drawings])
        return cls(record.revision, ranges, drawings, unit(vectors))

    @classmethod
    def read(cls, file: Path) -> "Calibration":
        with np.load(file) as stored:
            arrays = dict(stored)
        revision, pictures, vectors = (arrays.pop(key) for key in ("revision", "pictures", "vectors"))
        return cls(str(revision), arrays, pictures, vectors)

    def write(self, file: Path) -> None:
        arrays: dict[str, Any] = {"revision": self.revision, "pictures": self.pictures, "vectors": self.vectors}
        arrays |= self.ranges
        np.savez_compressed(file, **arrays)
