"""Makes whatever is missing or damaged in a prepared folder, and nothing else."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from models.encoder import Progress
from models.errors import ModelError
from models.prepared import PreparedFolder
from models.record import ModelRecord

NEEDED_BYTES = 700_000_000


class ConversionFailed(ModelError):
    """OpenVINO could not take the model on this computer."""


def ensure(record: ModelRecord, folder: PreparedFolder, parts: Sequence[str], progress: Progress) -> None:
    if all(map(folder.has, parts)):
        return
    with alone(folder, progress):
        if any(part.startswith("int") and not folder.has(part) for part in parts):
            parts = ["float", *parts]
        missing = [part for part in dict.fromkeys(parts) if not folder.has(part)]
        if missing:
            _convert(record, folder, missing, progress)


@contextmanager
def alone(folder: PreparedFolder, progress: Progress) -> Iterator[None]:
    """Two commands started together prepare once. The system frees the lock if its holder is killed."""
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


def _convert(record: ModelRecord, folder: PreparedFolder, parts: list[str], progress: Progress) -> None:
    from models.download import source_folder

    if shutil.disk_usage(folder.path).free < NEEDED_BYTES:
        raise ModelError("model_disk_full", folder=str(folder.path))
    needs_source = any(not part.startswith("int") for part in parts)
    source = source_folder(record, progress) if needs_source else folder.path
    progress("convert" if needs_source else "quantise", 0)
    command = [sys.executable, "-m", "models.conversion", record.folder or record.name, source, folder.path.resolve()]
    log_file = folder.path / "conversion.log"
    with (
        log_file.open("wb") as log,
        subprocess.Popen(
            [*map(str, command), *parts],
            cwd=Path(__file__).parents[1],  # "models" is a common name: the user's folder may hold another
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                if line.startswith(b'{"step"'):
                    progress(*json.loads(line).values())
                elif line.startswith(b'{"error"'):
                    message = json.loads(line)
                    raise ModelError(message["error"], **message["values"])
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise ConversionFailed("model_conversion_failed", log=str(log_file))
