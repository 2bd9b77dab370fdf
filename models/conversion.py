"""Builds a model's graphs from its weights. It runs in a process of its own, so that the memory leaves with it."""

import errno
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np

from models.calibration import Calibration
from models.drawn_pictures import drawn_pictures
from models.errors import ModelError
from models.prepared import PARTS, PreparedFolder
from models.record import PICTURE, TEXT, ModelRecord, find_record
from models.runtime import openvino
from models.siglip.arithmetic import Float, Integers
from models.siglip.image_encoder import image_encoder
from models.siglip.text_encoder import SAMPLE_TEXTS, text_encoder, token_table
from models.siglip.weights import Weights
from models.tokens import Tokenizer, embedded

DRAWN_PICTURES = 24


def calibrate(record: ModelRecord, source: Path, folder: PreparedFolder) -> None:
    """Weights that no shipped table was made for are measured here, on drawings for want of photos."""
    file = folder.path / "calibration.npz"
    if record.calibration_file.exists() and folder.holds_published(record):
        shutil.copyfile(record.calibration_file, file)
    else:
        Calibration.measured(record, Weights(source, PICTURE), drawn_pictures(DRAWN_PICTURES, seed=0)).write(file)
    folder.seal("calibration")


def convert_pictures(record: ModelRecord, source: Path, folder: PreparedFolder, part: str) -> None:
    ranges = Calibration.read(folder.path / "calibration.npz").ranges
    arithmetic = {"int8": Integers(ranges, 8), "int7": Integers(ranges, 7), "float": Float()}[part]
    save_part(image_encoder(record, Weights(source, PICTURE), arithmetic), folder, part)


def convert_texts(record: ModelRecord, source: Path, folder: PreparedFolder) -> None:
    weights, table = Weights(source, TEXT), folder.path / "tokens.npy"
    table.unlink(missing_ok=True)
    np.save(table, token_table(weights, record.vocabulary_size))
    samples = embedded(table, Tokenizer(folder.path / "tokenizer", record)(SAMPLE_TEXTS))
    # A model that was trained further may use its other positions.
    working = record.working_positions if folder.holds_published(record) else None
    save_part(text_encoder(weights, working, samples), folder, "text")


def save_part(model: Any, folder: PreparedFolder, part: str) -> None:
    for name in PARTS[part][:2]:  # another process may have the old file mapped
        (folder.path / name).unlink(missing_ok=True)
    openvino().save_model(model, folder.path / f"{part}.xml", compress_to_fp16=part in ("float", "decoder"))
    folder.seal(part)


def _report(**message: object) -> None:
    print("\n" + json.dumps(message), flush=True)


def main(model: str, source: str, prepared: str, *parts: str) -> int:
    record, folder = find_record(model), PreparedFolder(Path(prepared))
    try:
        for done, part in enumerate(parts, 1):
            if part == "calibration":
                calibrate(record, Path(source), folder)
            elif part == "text":
                convert_texts(record, Path(source), folder)
            else:
                convert_pictures(record, Path(source), folder, part)
            _report(done=done / len(parts))
    except ModelError as error:
        _report(error=error.code, values=error.values)
        return 1
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        _report(error="model_disk_full", values={"folder": prepared})
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
