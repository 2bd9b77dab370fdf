"""Checks of the computer, the libraries and the folders. Each does its own imports, which may be what is broken."""

import importlib
import os
import platform
import re
import shutil
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from api.services.doctor.findings import Diagnosis
from api.settings import DISTRIBUTION, Settings
from models.runtime import silence_telemetry

OPENCV_BUILDS = ("opencv-python-headless", "opencv-python", "opencv-contrib-python", "opencv-contrib-python-headless")
_COMPILED_MODULES = ("numpy", "cv2", "PIL.Image", "pillow_heif", "openvino", "tokenizers")
_LOW_MEMORY_GIGABYTES = 5  # a conversion holds 1.5 GB of weights and copies of them, beside a browser
_LOW_DISK_GIGABYTES = 1


def system(settings: Settings) -> Iterator[Diagnosis]:
    import psutil

    memory = psutil.virtual_memory().total / 2**30
    values = {"system": platform.platform(), "python": platform.python_version(), "cores": os.cpu_count()}
    yield Diagnosis("ok", "system", {**values, "version": _version(DISTRIBUTION) or "?", "memory": round(memory)})
    if memory < _LOW_MEMORY_GIGABYTES:
        yield Diagnosis("warning", "memory_low")


def libraries(settings: Settings) -> Iterator[Diagnosis]:
    faults = list(_library_faults())
    versions = (f"{name} {_version(name)}" for name in ("openvino", OPENCV_BUILDS[0], "torch") if _version(name))
    yield from faults or [Diagnosis("ok", "libraries", {"versions": ", ".join(versions)})]


def data_folder(settings: Settings) -> Iterator[Diagnosis]:
    yield _folder(settings.home, "REFEREE_HOME")


def cache_folder(settings: Settings) -> Iterator[Diagnosis]:
    yield _folder(settings.cache, "REFEREE_CACHE")


def lexicon(settings: Settings) -> Iterator[Diagnosis]:
    from api.services.common.knowledge import load_knowledge

    yield Diagnosis("ok", "lexicon", {"things": len(load_knowledge(settings).lexicon)})


def cameras(settings: Settings) -> Iterator[Diagnosis]:
    from api.capture.devices import list_webcams

    if webcams := list_webcams():
        yield Diagnosis("ok", "cameras", {"names": ", ".join(f"{webcam.number} ({webcam.name})" for webcam in webcams)})
    elif barred := [str(path) for path in Path("/dev").glob("video*") if not os.access(path, os.R_OK | os.W_OK)]:
        yield Diagnosis("warning", "cameras_barred", {"devices": ", ".join(sorted(barred))})
    else:
        yield Diagnosis("warning", "cameras_none")


def _library_faults() -> Iterator[Diagnosis]:
    declared = (metadata.requires(DISTRIBUTION) or []) if _version(DISTRIBUTION) else []
    needed = [re.split(r"[^\w.-]", requirement)[0] for requirement in declared if ";" not in requirement]
    if missing := [name for name in needed if not _version(name)]:
        yield Diagnosis("problem", "libraries_missing", {"names": ", ".join(missing)})
    if len(builds := [name for name in OPENCV_BUILDS if _version(name)]) > 1:
        yield Diagnosis("problem", "opencv_twice", {"names": " ".join(builds), "wanted": OPENCV_BUILDS[0]})
    silence_telemetry()
    for name in _COMPILED_MODULES:
        try:
            importlib.import_module(name)
        except (ImportError, OSError) as error:
            yield Diagnosis("problem", "library_broken", {"name": name, "cause": str(error).strip()[-200:]})


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _folder(path: Path, setting: str) -> Diagnosis:
    """A folder that is not there yet is judged by the nearest one that is."""
    values: dict[str, object] = {"folder": path.absolute(), "setting": setting}
    try:
        nearest = next((folder for folder in (path, *path.absolute().parents) if folder.exists()), path)
        tempfile.TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free / 1e9
    except OSError as error:
        return Diagnosis("problem", "folder_unwritable", {**values, "cause": error.strerror})
    if free < _LOW_DISK_GIGABYTES:
        return Diagnosis("warning", "folder_full", {**values, "free": round(1000 * free)})
    return Diagnosis("ok", "folder", {**values, "free": round(free)})
