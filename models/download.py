"""Downloads a model's published files once. An interrupted download is resumed."""

import errno
import hashlib
import json
import logging
import os
import shutil
import ssl
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from models.encoder import Progress
from models.errors import DownloadFailed
from models.prepared import PreparedFolder, alone, write_whole
from models.record import ModelRecord, Published
from models.runtime import silence_telemetry

_WEIGHTS = "model.safetensors"
_LONGEST_HEADER = 10**7


@dataclass(frozen=True)
class _Span:
    """A byte range of a published file, to be saved locally after `header`."""

    name: str
    size: int
    start: int | None = None
    header: bytes = b""


def source_folder(record: Published, downloads: Path, progress: Progress, towers: Sequence[str] = ()) -> Path:
    """A folder with the model's configuration and weights. Missing or damaged files are downloaded.

    A model with towers (vision, text) is downloaded as one shard per tower. An empty `towers` means all of them.
    """
    if isinstance(record, ModelRecord) and record.folder:
        return record.folder
    if shared := _in_hub_cache(record):
        return shared
    shards = record.towers if isinstance(record, ModelRecord) else {}
    wanted = {tower: shards[tower] for tower in towers or shards if tower in shards}
    size = sum(shard["megabytes"] for shard in wanted.values()) or record.download_megabytes
    download = _Download(record, downloads, progress, size)
    download.file("config.json", _is_json)
    for name, digest in record.other_files.items():
        download.file(name, _has_digest(digest))
    in_shards = wanted and not (download.folder / _WEIGHTS).exists()
    if in_shards and all(download.tower(tower, shard["sha256"]) for tower, shard in wanted.items()):
        _write_index(download.folder)
        return download.folder
    download.file(_WEIGHTS, _has_digest(record.weights_sha256))
    return download.folder


def tokenizer_file(record: ModelRecord, downloads: Path, progress: Progress) -> Path:
    if record.folder:
        own = record.folder / record.tokenizer
        return own if own.is_file() else record.folder / "tokenizer.json"
    download = _Download(record, downloads, lambda step, _: progress(step, 0), record.download_megabytes)
    return download.file(record.tokenizer, _has_digest(record.tokenizer_sha256))


def _in_hub_cache(record: Published) -> Path | None:
    """The model's folder in the Hugging Face cache, if another program has put an intact copy there."""
    weights = _hub().try_to_load_from_cache(record.repository, _WEIGHTS, revision=record.revision)
    if not isinstance(weights, str) or not _is_json(Path(weights).with_name("config.json")):
        return None
    folder, digests = Path(weights).parent, {**record.other_files, _WEIGHTS: record.weights_sha256}
    return folder if all(_has_digest(digest)(folder / name) for name, digest in digests.items()) else None


class _Download:
    """Downloads into our own folder, because the hub's cache can neither resume a file nor hold part of one."""

    def __init__(self, record: Published, downloads: Path, progress: Progress, megabytes: int) -> None:
        self._record, self._progress, self._megabytes = record, progress, megabytes
        self.folder = downloads / record.short_name

    def file(self, name: str, is_whole: Callable[[Path], bool]) -> Path:
        self._ensure(self.folder / name, is_whole, lambda: _Span(name, self._size(name)))
        return self.folder / name

    def tower(self, tower: str, digest: str) -> bool:
        """Downloads one tower's shard. Returns False if the mirror does not support range requests."""
        return self._ensure(self.folder / f"{tower}.safetensors", _has_digest(digest), lambda: self._span_of(tower))

    def _ensure(self, file: Path, is_whole: Callable[[Path], bool], locate: Callable[[], _Span | None]) -> bool:
        if is_whole(file):
            return True
        self._progress("download", 0)
        draft = file.with_name(f"{file.name}.part")
        with alone(PreparedFolder(self.folder), self._progress):
            if is_whole(file):
                return True
            for _ in range(2):
                with self._explained():
                    if not (span := locate()):
                        return False
                    self._complete(draft, span)
                if is_whole(draft):
                    draft.replace(file)
                    return True
                draft.unlink()
        raise DownloadFailed("model_download_damaged", model=self._record.repository)

    def _complete(self, draft: Path, span: _Span) -> None:
        received = (draft.stat().st_size if draft.exists() else 0) - len(span.header)
        if not 0 <= received <= span.size:
            draft.write_bytes(span.header)
            received = 0
        if shutil.disk_usage(self.folder).free < span.size - received:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        part = {} if span.start is None else {"Range": f"bytes={span.start}-{span.start + span.size - 1}"}
        with draft.open("ab") as file:
            _hub().file_download.http_get(
                self._url(span.name),
                file,
                resume_size=received,
                headers=_hub().utils.build_hf_headers() | part,
                expected_size=span.size,
                tqdm_class=_reporter(self._progress, span.size if span.name == _WEIGHTS else None),
            )

    def _size(self, name: str) -> int:
        """The file's size in bytes. Only a busy hub is retried, so without a network this fails at once."""
        hub = _hub()
        ask = partial(hub.get_hf_file_metadata, self._url(name), timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        try:
            return int(ask().size or 0)
        except hub.errors.HfHubHTTPError as error:
            if not _is_busy(error.response.status_code):
                raise
            return int(ask(retry_on_errors=True).size or 0)

    def _span_of(self, tower: str) -> _Span | None:
        if not (opening := self._bytes(0, 8)):
            return None
        length = min(struct.unpack("<Q", opening)[0], _LONGEST_HEADER)
        header, start, size = shard_header(json.loads(self._bytes(8, length) or b""), tower)
        return _Span(_WEIGHTS, size, 8 + length + start, header)

    def _bytes(self, start: int, count: int) -> bytes | None:
        hub = _hub()
        headers = hub.utils.build_hf_headers() | {"Range": f"bytes={start}-{start + count - 1}"}
        options = {"headers": headers, "timeout": hub.constants.HF_HUB_DOWNLOAD_TIMEOUT, "retry_on_exceptions": ()}
        with hub.utils.http_stream_backoff("GET", self._url(_WEIGHTS), **options) as response:
            response.raise_for_status()
            return bytes(response.read()) if response.status_code == 206 else None

    def _url(self, name: str) -> str:
        return str(_hub().hf_hub_url(self._record.repository, name, revision=self._record.revision))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the hub's client raises many types of exception
            if isinstance(error, OSError) and (error.errno == errno.ENOSPC or (error.errno and error.filename)):
                raise OSError(error.errno, error.strerror, error.filename or str(self.folder)) from error
            status = getattr(getattr(error, "response", None), "status_code", None)
            values = {"model": self._record.repository, "size": self._megabytes, "status": status}
            raise DownloadFailed(_cause(error, status), **values) from error


def _is_busy(status: int) -> bool:
    return status == 429 or status >= 500


def _cause(error: BaseException, status: int | None) -> str:
    if status and status >= 400:
        return "download_busy" if _is_busy(status) else "download_refused"
    link: BaseException | None = error
    while link:
        if isinstance(link, ssl.SSLCertVerificationError):
            return "download_certificate"
        if type(link).__name__ == "ProxyError":  # matched by name, since the hub chooses the HTTP library
            return "download_proxy"
        link = link.__cause__ or link.__context__
    return "model_unreachable"


def shard_header(tensors: dict[str, Any], tower: str) -> tuple[bytes, int, int]:
    """The safetensors header for one tower alone, and the offset and size of its tensors in the whole file's data.

    A tower's tensors are contiguous, because the file is sorted by name.
    """
    own = {name: tensor for name, tensor in tensors.items() if name.startswith(f"{tower}_model.")}
    offsets = [offset for tensor in own.values() for offset in tensor["data_offsets"]]
    start = min(offsets)
    moved = {name: {**it, "data_offsets": [at - start for at in it["data_offsets"]]} for name, it in own.items()}
    text = json.dumps({"__metadata__": {"format": "pt"}, **moved}, sort_keys=True).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text, start, max(offsets) - start


def _write_index(folder: Path) -> None:
    """Writes the index that lets transformers load the shards as one model."""
    from safetensors import safe_open

    shards: dict[str, str] = {}
    for file in folder.glob("*.safetensors"):
        with safe_open(file, "numpy") as shard:
            shards |= dict.fromkeys(shard.keys(), file.name)
    write_whole(folder / f"{_WEIGHTS}.index.json", json.dumps({"metadata": {}, "weight_map": shards}).encode())


def _has_digest(digest: str) -> Callable[[Path], bool]:
    def has_it(path: Path) -> bool:
        try:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == digest
        except FileNotFoundError:
            return False

    return has_it


def _is_json(path: Path) -> bool:
    try:
        return isinstance(json.loads(path.read_bytes()), dict)
    except (FileNotFoundError, ValueError):
        return False


def _hub() -> Any:
    silence_telemetry()
    import huggingface_hub.file_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    return huggingface_hub


def _reporter(progress: Progress, size: int | None) -> Any:
    """A tqdm class that forwards the client's progress to `progress`. It reports nothing if `size` is None."""
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    class Reporter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.received = options.get("initial") or 0
            super().__init__(*arguments, **{**options, "disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            if size:
                progress("download", min(1.0, self.received / size))

    return Reporter
