"""One record per supported model: `records/<name>.toml`, and beside it the tables that `training` made for it."""

import json
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from models.errors import ModelError

DEFAULT_MODEL = "siglip2-base-patch16-224"
PICTURE, TEXT = "vision", "text"
"""The names of a model's two towers, which prefix its tensor names."""
RECORDS = Path(__file__).with_name("records")


@dataclass(frozen=True)
class Published:
    """A network's files on Hugging Face."""

    repository: str
    revision: str
    weights_sha256: str
    download_megabytes: int
    other_files: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """The files needed beside the weights, each with its SHA-256."""

    @property
    def short_name(self) -> str:
        return f"{self.repository.split('/')[1]}-{self.revision[:8]}"


@dataclass(frozen=True)
class ModelRecord(Published):
    name: str
    tokenizer: str
    tokenizer_sha256: str
    model_type: str
    vocabulary_size: int
    image_side: int
    patch_side: int
    mean: list[float]
    deviation: list[float]
    resampling: str
    text_length: int
    pad_token: str
    min_agreement: float
    working_positions: list[int] | None = None
    """The token positions that the text encoder must compute, if the others can be skipped."""
    towers: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The size and checksum of each tower, if the towers can be downloaded separately."""
    folder: Path | None = None
    """Where the user keeps the model, if it does not come from Hugging Face."""

    @property
    def grid_side(self) -> int:
        return self.image_side // self.patch_side

    @property
    def thresholds_file(self) -> Path:
        return RECORDS / f"{self.name}.json"

    @property
    def calibration_file(self) -> Path:
        return RECORDS / f"{self.name}.calibration.npz"

    @property
    def vectors_file(self) -> Path:
        return RECORDS / f"{self.name}.vectors.npz"

    def thresholds(self) -> dict[str, Any]:
        thresholds: dict[str, Any] = json.loads(self.thresholds_file.read_bytes())
        return thresholds


def supported_models() -> list[str]:
    return sorted(path.stem for path in RECORDS.glob("*.toml"))


def find_record(model: str | None) -> ModelRecord:
    """`model` is a record's name, its Hugging Face repository, or a folder that holds such a model."""
    if not model:  # ignore any folder that happens to have the default model's name
        return _read(DEFAULT_MODEL)
    records = [_read(name) for name in supported_models()]
    folder = Path(os.path.expanduser(model))  # noqa: PTH111 (Path's own raises on "~nobody")
    named = next((record for record in records if model in (record.name, record.repository)), None)
    if named and not (folder / "config.json").is_file():
        return named
    if folder.is_dir():
        return _for_folder(folder.resolve(), records)
    raise ModelError("model_unknown", model=model, supported=", ".join(supported_models()))


def _read(name: str, folder: Path | None = None) -> ModelRecord:
    return ModelRecord(
        name=name, **tomllib.loads((RECORDS / f"{name}.toml").read_text(encoding="utf-8")), folder=folder
    )


def _for_folder(folder: Path, records: list[ModelRecord]) -> ModelRecord:
    for needed in ("config.json", "model.safetensors", "tokenizer.json"):
        if not (folder / needed).is_file():
            raise ModelError("model_folder_incomplete", folder=str(folder), file=needed)
    try:
        config = json.loads((folder / "config.json").read_bytes())
        vision, text = config["vision_config"], config["text_config"]
        shape = (vision.get("image_size", 224), vision.get("patch_size", 16), text.get("vocab_size", 32000))
        found: tuple[object, ...] = (config["model_type"], *shape)
    except (ValueError, KeyError, TypeError, AttributeError):
        found = ()
    for record in records:
        if found == (record.model_type, record.image_side, record.patch_side, record.vocabulary_size):
            return _read(record.name, folder)
    raise ModelError("model_unknown", model=str(folder), supported=", ".join(supported_models()))
