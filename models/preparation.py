"""Makes whatever is missing or damaged in a prepared folder, and nothing else."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from models.encoder import Progress
from models.errors import ModelError, TextEncoderMissing
from models.prepared import PreparedFolder
from models.record import PICTURE, TEXT, ModelRecord

NEEDED_BYTES = 700_000_000


class ConversionFailed(ModelError):
    """OpenVINO could not take the model on this computer."""


def ensure(record: ModelRecord, folder: PreparedFolder, parts: Sequence[str], progress: Progress) -> None:
    if all(map(folder.has, parts)):
        return
    with alone(folder, progress):
        if missing := [part for part in parts if part != "text" and not folder.has(part)]:
            needed = dict.fromkeys(["calibration", *missing])
            _convert(record, folder, [part for part in needed if not folder.has(part)], progress)
        if "text" in parts and not folder.has("text"):
            try:
                _convert(record, folder, ["text"], lambda step, fraction: progress(_of_text(step), fraction))
            except ModelError as error:
                if error.code == "model_unreachable":
                    raise TextEncoderMissing("text_unreachable", **error.values) from error
                raise


def _of_text(step: str) -> str:
    return step if step == "wait" else f"{step}_text"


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
    from models.download import source_folder, tokenizer_file

    if shutil.disk_usage(folder.path).free < NEEDED_BYTES:
        raise ModelError("model_disk_full", folder=str(folder.path))
    source = source_folder(record, folder.downloads, progress, [TEXT if "text" in parts else PICTURE]).resolve()
    if "text" in parts:
        shutil.copyfile(tokenizer_file(record, folder.downloads, progress), folder.path / "tokenizer")
    progress("convert", 0)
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
                if line.startswith(b'{"done"'):
                    progress("convert", json.loads(line)["done"])
                elif line.startswith(b'{"error"'):
                    message = json.loads(line)
                    raise ModelError(message["error"], **message["values"])
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise ConversionFailed("model_conversion_failed", log=str(log_file))
