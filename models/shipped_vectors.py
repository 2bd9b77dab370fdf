"""The precomputed text embeddings that ship with the project, so that users' computers need not compute them."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from models.encoder import Floats, unit
from models.prepared import PreparedFolder
from models.record import ModelRecord

Ensemble = tuple[str, ...]
"""Several prompts for one concept. Its embedding is the normalised mean of theirs."""

CHECK_TEXT = ("a photo of a pair of green socks / des chaussettes vertes.",)
"""A prompt that every table contains, so that a text encoder can be checked against it."""


class ShippedVectors:
    def __init__(self, file: Path | None, revision: str) -> None:
        """The table is empty if `file` is missing or was made for another revision of the model."""
        self._rows: dict[int, int] = {}
        if file and file.exists():
            with np.load(file) as table:
                if table["revision"] == revision:
                    self._rows = {key: row for row, key in enumerate(table["keys"].tolist())}
                    self._centre, self._integers, self._scales = table["centre"], table["integers"], table["scales"]

    @classmethod
    def of(cls, record: ModelRecord, folder: PreparedFolder) -> "ShippedVectors":
        return cls(record.vectors_file if folder.holds_published(record) else None, record.revision)

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, ensemble: Ensemble) -> bool:
        return _key(ensemble) in self._rows

    def __call__(self, ensembles: Sequence[Ensemble]) -> Floats:
        rows = [self._rows[_key(ensemble)] for ensemble in ensembles]
        return unit(self._centre + self._integers[rows] * self._scales[rows])

    @staticmethod
    def write(file: Path, revision: str, vectors: Mapping[Ensemble, Floats]) -> None:
        """Stores the vectors as int8 offsets from their mean, because a few features are large in every vector."""
        rows = np.array(list(vectors.values()), np.float32)
        centre = rows.mean(axis=0)
        scales = np.abs(rows - centre).max(axis=1, keepdims=True) / 127
        integers, keys = np.rint((rows - centre) / scales).astype(np.int8), np.array([*map(_key, vectors)], np.uint64)
        np.savez(file, revision=revision, keys=keys, centre=centre, integers=integers, scales=scales)


def _key(ensemble: Ensemble) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(ensemble).encode(errors="replace")).digest()[:8])
