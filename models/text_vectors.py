"""Text vectors: those that are shipped, and a user's own, which are computed once and kept on disk.

The file is only a cache: if it is damaged, it is deleted and rebuilt.
"""

import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import compress

import numpy as np

from models.encoder import Encoder, Floats, Progress, no_progress, unit
from models.network import Role
from models.on_demand import OnDemand
from models.prepared import PreparedFolder
from models.shipped_vectors import Ensemble, ShippedVectors

BATCH = 16


class TextVectors:
    def __init__(self, encoder: Encoder, folder: PreparedFolder, progress: Progress = no_progress) -> None:
        self.network = OnDemand(Role.TEXT, encoder.has_texts, encoder.open_texts, progress)
        self._shipped = ShippedVectors.of(encoder.record, folder)
        self._file = folder.path / f"texts-{encoder.backend.partition('-')[0]}.sqlite"
        self._known = self._read()

    def __call__(self, ensembles: Sequence[Ensemble], progress: Progress = no_progress) -> Floats:
        """One unit vector per ensemble. An uncached text raises `NetworkMissing` if the encoder is unavailable."""
        if not ensembles:
            return np.empty((0, 0), np.float32)
        shipped = np.array([ensemble in self._shipped for ensemble in ensembles])
        # A terminal may pass a lone surrogate, which cannot be encoded, so it is replaced.
        own = [[text.encode(errors="replace").decode() for text in it] for it in compress(ensembles, ~shipped)]
        self._encode([text for texts in own for text in texts], progress)
        rows = [unit(np.sum([np.frombuffer(self._known[text], np.float32) for text in texts], axis=0)) for texts in own]
        found = np.array([*(self._shipped([*compress(ensembles, shipped)]) if shipped.any() else ()), *rows])
        return np.asarray(found[np.argsort(np.argsort(~shipped, kind="stable"))], np.float32)

    def _encode(self, texts: Sequence[str], progress: Progress) -> None:
        """Encodes the uncached texts. Each batch is saved, so an interrupted call loses little."""
        missing = [text for text in dict.fromkeys(texts) if text not in self._known]
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            rows = {text: row.tobytes() for text, row in zip(batch, self.network.need()(batch), strict=True)}
            self._known.update(rows)
            self._write(rows)
            progress("words", (start + len(batch)) / len(missing))

    def _read(self) -> dict[str, bytes]:
        try:
            with closing(self._connect()) as database:
                rows = database.execute("SELECT text, vector, checksum FROM vectors").fetchall()
            return {text: vector for text, vector, checksum in rows if _checksum(text, vector) == checksum}
        except (sqlite3.Error, OSError, TypeError, AttributeError) as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                with suppress(OSError):
                    self._file.unlink()
            return {}

    def _write(self, rows: dict[str, bytes]) -> None:
        with suppress(sqlite3.Error, OSError), closing(self._connect()) as database, database:
            checked = [(text, vector, _checksum(text, vector)) for text, vector in rows.items()]
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", checked)

    def _connect(self) -> sqlite3.Connection:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._file)
        try:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB, checksum INT)")
        except sqlite3.Error:
            database.close()
            raise
        return database


def _checksum(text: str, vector: bytes) -> int:
    return zlib.crc32(vector, zlib.crc32(text.encode()))
