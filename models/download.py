"""Getting a model's published files, once."""

import hashlib
import logging
from pathlib import Path
from typing import Any

from models.encoder import Progress
from models.errors import ModelError
from models.record import ModelRecord
from models.runtime import silence_telemetry

_SMALL_FILES = ("config.json", "tokenizer.json")
_WEIGHTS = "model.safetensors"


def source_folder(record: ModelRecord, progress: Progress) -> Path:
    """The folder of the model's files. Missing or damaged ones are downloaded."""
    if record.folder:
        return record.folder
    for name in (*_SMALL_FILES, _WEIGHTS):
        path = _fetch(record, name, progress, again=False)
        if not _is_whole(path, record):
            path = _fetch(record, name, progress, again=True)
            if not _is_whole(path, record):
                raise ModelError("model_download_damaged", model=record.repository)
    return path.parent


def _is_whole(path: Path, record: ModelRecord) -> bool:
    if path.name != _WEIGHTS:
        return path.read_bytes().rstrip().endswith(b"}")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == record.weights_sha256


def _fetch(record: ModelRecord, name: str, progress: Progress, again: bool) -> Path:
    silence_telemetry()
    import huggingface_hub
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    cached = huggingface_hub.try_to_load_from_cache(record.repository, name, revision=record.revision)
    if isinstance(cached, str) and not again:
        return Path(cached)

    class Reporter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.received = options.get("initial") or 0
            super().__init__(*arguments, **{**options, "disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            if name == _WEIGHTS:
                progress("download", min(1.0, self.received / (record.download_megabytes * 1e6)))

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    progress("download", 0)
    try:
        return Path(
            huggingface_hub.hf_hub_download(
                record.repository, name, revision=record.revision, force_download=again, tqdm_class=Reporter
            )
        )
    except Exception as error:  # the hub's client has many ways to say that it got nothing
        if isinstance(error, OSError) and error.errno and error.filename:
            raise
        raise ModelError("model_unreachable", model=record.repository, size=record.download_megabytes) from error
