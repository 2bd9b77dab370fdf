"""Converts and quantises a model. It runs in a process of its own, so that torch's gigabytes leave with it."""

import errno
import json
import shutil
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from models.drawn_pictures import check_pictures, drawn_pictures
from models.encoder import model_pixels
from models.errors import ModelError
from models.prepared import PARTS, PreparedFolder
from models.record import ModelRecord, find_record
from models.runtime import core, openvino

if TYPE_CHECKING:
    from models.torch_encoder import TorchEncoder

CALIBRATION_PICTURES = 24
CHECK_TEXTS = ("a photo of a pair of green socks.", "une boîte en carton", "you can fold it", "lemon")
SMOOTHING = 0.5
"""NNCF's default of 0.95 pushes so much of the range into the weights that the cosine with float32 falls to 0.87."""
FLOAT_OPERATIONS = ["ScaledDotProductAttention", "Add", "Multiply", "MVN", "Convolution"]
"""They cost little time, and much accuracy in int8."""


def convert(record: ModelRecord, source: Path, folder: PreparedFolder, parts: list[str]) -> None:
    import torch

    from models.torch_encoder import TorchEncoder

    _report(step="convert", fraction=0.1)
    encoder = TorchEncoder(record, source, use_gpu=False)
    if "reference" in parts:
        np.save(folder.path / "reference.npy", [encoder.encode_picture(rgb).vector for rgb in check_pictures()])
        folder.seal("reference")
    _report(step="convert", fraction=0.3)
    if "float" in parts:
        shape = [1, record.image_side, record.image_side, 3]
        pixels = torch.zeros(shape, dtype=torch.uint8)
        save_part(openvino().convert_model(encoder.picture_tower, example_input=pixels, input=shape), folder, "float")
    _report(step="convert", fraction=0.5)
    if "text" in parts:
        import nncf

        tokens = torch.zeros(2, record.text_length, dtype=torch.long)
        tower = openvino().convert_model(_text_tower(encoder), example_input=tokens, input=[-1, record.text_length])
        shutil.copyfile(source / "tokenizer.json", folder.path / "tokenizer.json")
        save_part(nncf.compress_weights(tower), folder, "text")
    _report(step="convert", fraction=1)


def _text_tower(encoder: "TorchEncoder") -> Any:
    """Abridged, unless that changes its vectors: a user's folder may hold a model that was trained further."""
    from models.abridged_text import SAMPLE_TEXTS, AbridgedTextTower, is_faithful

    whole, working = encoder.text_tower, encoder.record.working_positions
    abridged = AbridgedTextTower(whole.tower, working, encoder.tokens(SAMPLE_TEXTS)).eval() if working else None
    return abridged if abridged and is_faithful(abridged, whole, encoder.tokens(CHECK_TEXTS)) else whole


def quantise(record: ModelRecord, folder: PreparedFolder, part: str) -> None:
    """ "int7" keeps weights to seven bits, so that sums cannot saturate on a processor without VNNI."""
    model = core().read_model(folder.path / "float.xml")
    import nncf

    quantised = nncf.quantize(
        model,
        nncf.Dataset(_Calibration(record)),
        model_type=nncf.ModelType.TRANSFORMER,
        subset_size=CALIBRATION_PICTURES,
        ignored_scope=nncf.IgnoredScope(patterns=record.float_layers, types=FLOAT_OPERATIONS, validate=False),
        advanced_parameters=nncf.AdvancedQuantizationParameters(
            smooth_quant_alphas=nncf.AdvancedSmoothQuantParameters(matmul=SMOOTHING),
            overflow_fix=nncf.OverflowFix.ENABLE if part == "int7" else nncf.OverflowFix.DISABLE,
            disable_bias_correction=True,
        ),
    )
    save_part(quantised, folder, part)
    _report(step="quantise", fraction=1)


class _Calibration:
    """The pictures, which report progress as NNCF goes through them twice."""

    def __init__(self, record: ModelRecord) -> None:
        self._pictures = [model_pixels(rgb, record) for rgb in drawn_pictures(CALIBRATION_PICTURES, seed=0)]
        self._served = 0

    def __iter__(self) -> Iterator[NDArray[np.uint8]]:
        for pixels in self._pictures:
            _report(step="quantise", fraction=min(0.9, 0.45 * self._served / CALIBRATION_PICTURES))
            self._served += 1
            yield pixels


def save_part(model: Any, folder: PreparedFolder, part: str) -> None:
    for name in PARTS[part][:2]:  # another process may have the old file mapped
        (folder.path / name).unlink(missing_ok=True)
    openvino().save_model(model, folder.path / f"{part}.xml", compress_to_fp16=part in ("float", "decoder"))
    folder.seal(part)


def _report(**message: object) -> None:
    print("\n" + json.dumps(message), file=sys.__stdout__, flush=True)


def main(model: str, source: str, prepared: str, *parts: str) -> int:
    warnings.simplefilter("ignore")
    sys.stdout = sys.stderr
    record, folder = find_record(model), PreparedFolder(Path(prepared))
    try:
        openvino()
        if converted := [part for part in parts if not part.startswith("int")]:
            convert(record, Path(source), folder, converted)
        for part in parts:
            if part.startswith("int"):
                quantise(record, folder, part)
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
