"""The folder of a converted model. A part is a group of files, valid only while it matches its stored checksum."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from models.encoder import Progress
from models.record import ModelRecord

RECIPE = 3
"""Raise this when conversion or quantisation changes: models are then prepared afresh."""

PARTS = {
    "calibration": ("calibration.npz",),
    "text": ("text.xml", "text.bin", "tokens.npy", "tokenizer"),
    "float": ("float.xml", "float.bin"),
    "int8": ("int8.xml", "int8.bin"),
    "int7": ("int7.xml", "int7.bin"),
    "questions": ("questions.xml", "questions.bin", "tokens.npy", "tokenizer", "reference.npz"),
    "positions": ("positions.npy", "reference.npz"),
    "decoder": ("decoder.xml", "decoder.bin", "reference.npz"),
}
"""The files of each part that a network's folder may hold."""


@dataclass(frozen=True)
class PreparedFolder:
    path: Path

    @classmethod
    def of(cls, record: ModelRecord, cache: Path) -> "PreparedFolder":
        origin = record.revision
        if record.folder:
            weights = (record.folder / "model.safetensors").stat()
            origin = f"{record.folder} {weights.st_size} {weights.st_mtime_ns}"
        ranges = zlib.crc32(record.calibration_file.read_bytes()) if record.calibration_file.exists() else None
        recipe = hashlib.sha256(f"{origin} {RECIPE} {ranges}".encode(errors="replace")).hexdigest()
        return cls(cache / "models" / f"{record.name}-{recipe[:10]}")

    @property
    def downloads(self) -> Path:
        """Shared by all models, and kept when a recipe changes."""
        return self.path.parent / "downloads"

    def holds_published(self, record: ModelRecord) -> bool:
        """Whether the weights are the published ones, the only ones that the shipped tables are valid for."""
        if not record.folder:
            return True
        known = self.path / "weights.sha256"
        if not known.exists():
            self.path.mkdir(parents=True, exist_ok=True)
            with (record.folder / "model.safetensors").open("rb") as file:
                write_whole(known, hashlib.file_digest(file, "sha256").hexdigest().encode())
        return known.read_bytes() == record.weights_sha256.encode()

    def has(self, part: str) -> bool:
        try:
            return (self.path / f"{part}.crc").read_bytes() == self._checksum(part)
        except OSError:
            return False

    def was_sealed(self, part: str) -> bool:
        return (self.path / f"{part}.crc").exists()

    def checksum_of(self, name: str) -> str | None:
        """The stored checksum of the part that contains this file, or None if there is none."""
        part = next((part for part, names in PARTS.items() if name in names and self.was_sealed(part)), None)
        return part and (self.path / f"{part}.crc").read_text()

    def seal(self, part: str) -> None:
        write_whole(self.path / f"{part}.crc", self._checksum(part))

    def _checksum(self, part: str) -> bytes:
        checksum = 0
        for name in PARTS[part]:
            with (self.path / name).open("rb") as file:
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
        return b"%08x" % checksum


@contextmanager
def alone(folder: PreparedFolder, progress: Progress) -> Iterator[None]:
    """Locks the folder, so that concurrent commands prepare it once. The system frees the lock if its holder dies."""
    from filelock import FileLock, Timeout

    folder.path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.path / "preparation.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        progress("wait", 0)
        lock.acquire()
        progress("wait", 1)
    try:
        yield
    finally:
        lock.release()


def write_whole(path: Path, content: bytes) -> None:
    """Writes atomically: readers see the old file or the new one, never half of it."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
