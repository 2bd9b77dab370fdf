import dataclasses
import platform
import shutil

import numpy as np
import pytest

from models import agreement
from models.backends import open_encoder
from models.drawn_pictures import drawn_pictures
from models.encoder import no_progress
from models.errors import ConversionFailed, ModelError
from models.openvino_encoder import OpenVinoEncoder
from models.prepared import PARTS
from models.shipped_vectors import CHECK_TEXT, ShippedVectors


@pytest.fixture
def choose(preparation, folder, monkeypatch):
    """Opens the model on a new processor, where only some back ends agree with the reference."""
    for name in PARTS["int8"]:
        shutil.copy(folder.path / name, folder.path / name.replace("int8", "int7"))
    folder.seal("int7")

    def on(machine, faithful, backend="auto"):
        monkeypatch.setattr(platform, "machine", lambda: machine)
        monkeypatch.setattr(agreement, "processor", lambda: machine)
        monkeypatch.setattr(OpenVinoEncoder, "agreement", lambda encoder: 1.0 if encoder.backend in faithful else 0.0)
        return open_encoder(preparation.record, folder, backend, None, no_progress).backend

    return on


INT8, INT7, FLOAT = "openvino-int8", "openvino-int7", "openvino-float"


@pytest.mark.parametrize(
    ("machine", "faithful", "expected"),
    [
        ("x86_64", [INT8, INT7, FLOAT], INT8),
        ("AMD64", [INT7, FLOAT], INT7),
        ("x86_64", [FLOAT], FLOAT),
        ("x86_64", [], "torch"),
        ("arm64", [INT8, FLOAT], FLOAT),
    ],
)
def test_the_fastest_back_end_that_agrees_is_chosen(choose, machine, faithful, expected):
    assert choose(machine, faithful) == expected


def test_agreement_is_measured_once_for_each_processor(choose):
    assert choose("x86_64", [FLOAT]) == FLOAT
    assert choose("x86_64", [INT8]) == FLOAT
    assert choose("AMD64", [INT8]) == INT8


def test_a_back_end_that_was_asked_for_is_never_replaced(choose):
    with pytest.raises(ModelError, match="model_unfaithful"):
        choose("x86_64", [FLOAT], backend="int8")


@pytest.mark.parametrize("failure", [ImportError("DLL load failed"), RuntimeError(), ConversionFailed("code")])
def test_torch_takes_over_where_openvino_fails(preparation, folder, monkeypatch, failure):
    def fail():
        raise failure

    monkeypatch.setattr(agreement, "processor", fail)
    steps = []
    encoder = open_encoder(preparation.record, folder, "auto", None, lambda step, fraction: steps.append(step))
    assert (encoder.backend, steps) == ("torch", ["fallback"])
    with pytest.raises(ModelError):
        open_encoder(preparation.record, folder, "openvino", None, no_progress)


@pytest.mark.parametrize(("backend", "code"), [("auto", "model_failed"), ("torch", "torch_missing")])
def test_without_torch_the_cause_is_named(preparation, folder, monkeypatch, backend, code):
    def fail():
        raise ImportError("DLL load failed")

    monkeypatch.setattr(agreement, "processor", fail)
    monkeypatch.setattr("models.backends.has_torch", lambda: False)
    with pytest.raises(ModelError) as raised:
        open_encoder(preparation.record, folder, backend, None, no_progress)
    assert raised.value.code == code


def test_a_model_from_a_folder_gives_the_same_vectors_on_both_back_ends(preparation, folder):
    [picture] = drawn_pictures(1, seed=5)
    ours, reference = (
        open_encoder(preparation.record, folder, name, None, no_progress) for name in ("openvino", "torch")
    )
    assert ours.encode_picture(picture).patches == pytest.approx(reference.encode_picture(picture).patches, abs=0.05)
    cosines = ours.open_texts(no_progress)(["cup", "spoon"]) @ reference.encode_texts(["CUP", "Spoon"]).T
    assert np.diag(cosines).min() > 0.999


def test_a_text_encoder_that_misses_the_shipped_vectors_gives_way_to_torch(preparation, folder, monkeypatch):
    elsewhere = {CHECK_TEXT: np.ones(32), ("another",): np.zeros(32)}
    ShippedVectors.write(folder.path / "table.npz", "revision", elsewhere)
    monkeypatch.setattr(ShippedVectors, "of", lambda *_: ShippedVectors(folder.path / "table.npz", "revision"))
    steps = []
    for known in folder.path.glob("text-*.agreement"):
        known.unlink()
    ours = open_encoder(preparation.record, folder, "int8", None, no_progress)
    encode = ours.open_texts(lambda step, fraction: steps.append(step))
    reference = open_encoder(preparation.record, folder, "torch", None, no_progress)
    assert (encode(["cup"]).tolist(), steps[-1]) == (reference.encode_texts(["cup"]).tolist(), "fallback")


def test_a_folder_with_damaged_weights_is_named(preparation, folder, small_model, tmp_path):
    copy = shutil.copytree(small_model, tmp_path / "copy")
    (copy / "model.safetensors").write_bytes(b"half a file")
    with pytest.raises(ModelError, match="model_folder_damaged"):
        open_encoder(dataclasses.replace(preparation.record, folder=copy), folder, "torch", None, no_progress)
