"""Checks of the models. They are opened as for a game, but stopped where a preparation would begin."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from api.services.doctor.findings import Diagnosis
from api.settings import Settings
from models.errors import ModelError
from models.prepared import PARTS, PreparedFolder
from models.record import find_record

if TYPE_CHECKING:
    from models.encoder import Encoder

_TIMED_PICTURES = 3


class _NotPrepared(Exception):
    """Carries the step that was about to begin."""


def model(settings: Settings) -> Iterator[Diagnosis]:
    record = find_record(settings.model)
    folder = PreparedFolder.of(record, settings.cache)
    sealed = [part for part in PARTS if folder.was_sealed(part)]
    if damaged := [part for part in sealed if not folder.has(part)]:
        yield Diagnosis("warning", "model_damaged", {"model": record.name, "parts": ", ".join(damaged)})
    elif sealed or settings.backend == "torch":
        yield Diagnosis("ok", "model", {"model": record.name, "source": record.folder or record.repository})
    else:
        size = 0 if record.folder else record.download_megabytes
        yield Diagnosis("warning", "model_unprepared", {"model": record.name, "size": size})


def backend(settings: Settings) -> Iterator[Diagnosis]:
    from models.backends import open_encoder

    try:
        record = find_record(settings.model)
    except ModelError:
        return  # the `model` check has already reported this
    folder = PreparedFolder.of(record, settings.cache)
    try:
        if settings.backend != "torch" and not folder.path.is_dir():
            raise _NotPrepared
        encoder = open_encoder(record, folder, settings.backend, settings.threads, _refuse_to_prepare)
    except _NotPrepared as stop:
        yield Diagnosis("warning", "preparing" if "wait" in stop.args else "backend_unprepared")
        return
    values = {"backend": encoder.backend, "milliseconds": _milliseconds_a_picture(encoder)}
    fell_back = encoder.backend == "torch" != settings.backend
    yield Diagnosis("warning", "backend_fallback", values) if fell_back else Diagnosis("ok", "backend", values)


def finder(settings: Settings) -> Iterator[Diagnosis]:
    from models.finders.networks import NETWORKS, unprepared

    if missing := unprepared(settings.cache):
        yield Diagnosis("warning", "finder_unprepared", {"size": sum(it.download_megabytes for it in missing)})
    else:
        yield Diagnosis("ok", "finder", {"model": ", ".join(it.repository for it in NETWORKS.values())})


def answerer(settings: Settings) -> Iterator[Diagnosis]:
    from models.blip.answerer import SOURCE, is_answerer_prepared

    if is_answerer_prepared(settings.cache):
        yield Diagnosis("ok", "answerer", {"model": SOURCE.repository})
    else:
        yield Diagnosis("warning", "answerer_unprepared", {"size": SOURCE.download_megabytes})


def text_reader(settings: Settings) -> Iterator[Diagnosis]:
    import numpy as np

    from models.ocr import Ocr

    ocr, blank = Ocr(settings.threads), np.full((32, 96, 3), 255, np.uint8)
    ocr.find_lines(blank)
    ocr.read_line(blank)
    yield Diagnosis("ok", "ocr")


def _refuse_to_prepare(step: str, fraction: float) -> None:
    if step != "fallback":
        raise _NotPrepared(step)


def _milliseconds_a_picture(encoder: "Encoder") -> int:
    from models.drawn_pictures import drawn_pictures

    durations = []
    for rgb in drawn_pictures(_TIMED_PICTURES, seed=0):
        start = time.perf_counter()
        encoder.encode_picture(rgb)
        durations.append(time.perf_counter() - start)
    return round(1000 * min(durations))
