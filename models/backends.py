"""Chooses the fastest back end that agrees with float32 on this very processor."""

import platform
from contextlib import suppress

import numpy as np

from models.encoder import Encoder, Progress
from models.errors import ModelError
from models.openvino_encoder import OpenVinoEncoder
from models.preparation import ConversionFailed, ensure
from models.prepared import PreparedFolder, write_whole
from models.record import ModelRecord
from models.runtime import processor


def open_encoder(
    record: ModelRecord, folder: PreparedFolder, backend: str, threads: int | None, progress: Progress
) -> Encoder:
    """`backend` is auto, int8, openvino (float32) or torch. Only auto falls back."""
    if backend != "torch":
        failure = ModelError("model_unfaithful", backend=backend)
        for part in _candidates(backend):
            try:
                if encoder := _open_if_faithful(record, folder, part, threads, progress):
                    return encoder
            except ConversionFailed as error:
                failure = error
            except (ImportError, RuntimeError) as error:  # OpenVINO does not load, or not this model
                failure = ModelError("model_backend_failed", backend=backend, cause=str(error).strip()[-200:])
        if backend != "auto":
            raise failure
        progress("fallback", 0)
    from models.torch_encoder import TorchEncoder

    return TorchEncoder(record, folder.downloads, threads, progress)


def agreement(encoder: Encoder, folder: PreparedFolder) -> float:
    """The mean cosine with float32's vectors."""
    from models.calibration import Calibration

    expected = Calibration.read(folder.path / "calibration.npz")
    vectors = np.array([encoder.encode_picture(rgb).vector for rgb in expected.pictures])
    return float(np.mean(np.sum(vectors * expected.vectors, axis=1)))


def _candidates(backend: str) -> tuple[str, ...]:
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")  # int8 gains nothing on Arm
    if backend == "int8":
        return "int8", "int7"
    return ("int8", "int7", "float") if backend == "auto" and on_x86 else ("float",)


def _open_if_faithful(
    record: ModelRecord, folder: PreparedFolder, part: str, threads: int | None, progress: Progress
) -> Encoder | None:
    result_file = folder.path / f"{part}-on-{processor()}.agreement"
    with suppress(OSError, ValueError):
        known = float(result_file.read_bytes())
        return OpenVinoEncoder(record, folder, part, threads, progress) if known >= record.min_agreement else None
    ensure(record, folder, ["calibration", part], progress)
    progress("check", 0)
    encoder = OpenVinoEncoder(record, folder, part, threads, progress)
    measured = agreement(encoder, folder)
    write_whole(result_file, b"%.4f" % measured)
    progress("check", 1)
    return encoder if measured >= record.min_agreement else None
