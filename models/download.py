"""Getting a model's published files, once."""

import errno
import hashlib
import json
import logging
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from models.encoder import Progress
from models.errors import ModelError
from models.record import ModelRecord, Published
from models.runtime import silence_telemetry

_WEIGHTS = "model.safetensors"
_ABANDONED_SECONDS = 600


def source_folder(record: Published, progress: Progress) -> Path:
    """The folder of the model's files. Missing or damaged ones are downloaded."""
    if isinstance(record, ModelRecord) and record.folder:
        return record.folder
    for name in (*record.small_files, _WEIGHTS):
        path = _fetch(record, name, progress, again=False)
        if not _is_whole(path, record):
            path = _fetch(record, name, progress, again=True)
            if not _is_whole(path, record):
                raise ModelError("model_download_damaged", model=record.repository)
    return path.parent


def _is_whole(path: Path, record: Published) -> bool:
    with path.open("rb") as file:
        if path.name == _WEIGHTS:
            return hashlib.file_digest(file, "sha256").hexdigest() == record.weights_sha256
        try:
            return isinstance(json.load(file), dict)
        except ValueError:
            return False


def _fetch(record: Published, name: str, progress: Progress, again: bool) -> Path:
    silence_telemetry()
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(record.repository, name, revision=record.revision)
    if isinstance(cached, str) and not again:
        return Path(cached)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    progress("download", 0)
    cache = Path(hub.constants.HF_HUB_CACHE)
    try:
        # Asked once, this fails at once without a network. The download itself would insist for half a minute.
        url = hub.hf_hub_url(record.repository, name, revision=record.revision)
        size = hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT).size or 0
        _make_room(cache, record, size)
        reporter = _reporter(progress, size if name == _WEIGHTS else None)
        path = hub.hf_hub_download(
            record.repository, name, revision=record.revision, force_download=again, tqdm_class=reporter
        )
    except Exception as error:  # the hub's client has many ways to say that it got nothing
        if isinstance(error, OSError) and (error.errno == errno.ENOSPC or (error.errno and error.filename)):
            raise OSError(error.errno, error.strerror, error.filename or str(cache)) from error
        raise ModelError("model_unreachable", model=record.repository, size=record.download_megabytes) from error
    return Path(path)


def _make_room(cache: Path, record: Published, size: int) -> None:
    """A download that was killed leaves a large file, which the hub's client neither resumes nor removes."""
    for leftover in (cache / f"models--{record.repository.replace('/', '--')}" / "blobs").glob("*.incomplete"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                leftover.unlink()
    cache.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(cache).free < size:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _reporter(progress: Progress, size: int | None) -> Any:
    """A class that stands in for the client's own progress bar. Without a size, it says nothing."""
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    class Reporter(tqdm):
        furthest = 0.0  # the client may keep two bars, for bytes received and bytes written

        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.received = options.get("initial") or 0
            super().__init__(*arguments, **{**options, "disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            if size:
                Reporter.furthest = max(Reporter.furthest, min(1.0, self.received / size))
                progress("download", Reporter.furthest)

    return Reporter
