import shutil
import sys
import threading
import zlib
from types import SimpleNamespace

import pytest

from api.translations import explain
from models import preparation as module
from models.backends import open_encoder
from models.drawn_pictures import drawn_pictures
from models.encoder import no_progress
from models.errors import ConversionFailed, DownloadFailed, ModelError
from models.network import Network, Role
from models.openvino_encoder import siglip_network
from models.preparation import ensure
from models.prepared import PARTS, PreparedFolder, alone

DAMAGES = {
    "deleted": lambda path: path.unlink(),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-3]),
    "one bit": lambda path: path.write_bytes((content := path.read_bytes())[:-1] + bytes([content[-1] ^ 1])),
}


@pytest.fixture
def remade(preparation, monkeypatch):
    """The parts that were asked for. They are copied from the real preparation, which is quicker than converting."""
    asked = []

    def convert(network, parts, progress):
        folder = network.folder
        asked.extend(parts)
        for part in parts:
            for name in PARTS[part]:
                shutil.copy(preparation.folder.path / name, folder.path)
            folder.seal(part)

    monkeypatch.setattr(module, "_convert", convert)
    return asked


def test_an_interrupted_preparation_goes_on_from_where_it_was(preparation):
    assert list(dict.fromkeys(preparation.steps_before_interruption)) == ["convert"]
    assert list(dict.fromkeys(preparation.steps_after_interruption)) == ["convert", "check"]
    assert not preparation.work_was_redone


def test_a_prepared_model_opens_without_any_step(preparation, folder):
    steps = []
    encoder = open_encoder(preparation.record, folder, "int8", 1, lambda step, fraction: steps.append(step))
    encode = encoder.open_texts(lambda step, fraction: steps.append(step))
    assert (encoder.backend, len(encode(["cup", "spoon"])), steps) == ("openvino-int8", 2, [])


def test_pictures_are_judged_before_the_text_encoder_is_there(preparation, folder, remade):
    for name in PARTS["text"]:
        (folder.path / name).unlink()
    open_encoder(preparation.record, folder, "int8", 1, no_progress).encode_picture(*drawn_pictures(1, seed=3))
    assert remade == []


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("name", ["int8.bin", "int8.xml", "int8.crc", "text.bin", "tokens.npy", "tokenizer"])
def test_a_damaged_part_alone_is_made_again(preparation, folder, remade, name, damage):
    DAMAGES[damage](folder.path / name)
    open_encoder(preparation.record, folder, "int8", 1, no_progress).open_texts(no_progress)
    assert remade == ["int8" if name.startswith("int8") else "text"]


def test_what_a_damaged_part_is_made_from_is_mended_first(preparation, folder, remade):
    for name in ("int8.bin", "calibration.npz"):
        (folder.path / name).write_bytes(b"")
    open_encoder(preparation.record, folder, "int8", 1, no_progress)
    assert remade == ["calibration", "int8"]


def test_a_second_preparation_waits_for_the_first_and_repeats_nothing(preparation, folder, remade):
    (folder.path / "text.crc").unlink()
    waiting = threading.Event()
    network = siglip_network(preparation.record, folder, Role.TEXT)
    second = threading.Thread(target=ensure, args=[network, ["text"], lambda *_: waiting.set()])
    with alone(folder, no_progress):
        second.start()
        assert waiting.wait(60)
        folder.seal("text")
    second.join()
    assert remade == []


def test_a_full_disk_is_named_before_anything_is_converted(preparation, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**6))
    with pytest.raises(ModelError, match="model_disk_full"):
        ensure(siglip_network(preparation.record, PreparedFolder(tmp_path), Role.TEXT), ["text"], no_progress)


@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize(("failure", "words"), [("model_unreachable", "internet once"), ("download_busy", "too busy")])
def test_a_failed_download_is_worded_for_each_network(tmp_path, role, failure, words):
    def fetch(progress):
        raise DownloadFailed(failure, model="a/model", size=1, status=429)

    with pytest.raises(DownloadFailed) as caught:
        ensure(Network(role, PreparedFolder(tmp_path), fetch, ""), ["float"], no_progress)
    assert words in explain(caught.value, "en")


@pytest.mark.parametrize("role", Role)
@pytest.mark.skipif(sys.platform == "win32", reason="the crash is played by a shell script")
def test_a_conversion_that_crashes_names_the_cause_and_its_log(tmp_path, monkeypatch, role):
    crash = tmp_path / "python"
    crash.write_text("#!/bin/sh\necho out of memory >&2\nexit 137\n")
    crash.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(crash))
    with pytest.raises(ConversionFailed) as caught:
        ensure(Network(role, PreparedFolder(tmp_path), lambda _: tmp_path, ""), ["float"], no_progress)
    assert f"out of memory (see {tmp_path / 'conversion.log'})" in explain(caught.value, "en")
    assert "out of memory" in (tmp_path / "conversion.log").read_text()


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_compiled_network_is_compiled_again(preparation, folder, damage):
    def vector():
        return open_encoder(preparation.record, folder, "int8", 1, no_progress).encode_picture(picture).vector.tolist()

    (picture,) = drawn_pictures(1, seed=3)
    expected = vector()
    (kept,) = folder.path.glob("int8-*.compiled")
    DAMAGES[damage](kept)
    assert vector() == expected
    (kept,) = folder.path.glob("int8-*.compiled")
    assert kept.stem.endswith(f"{zlib.crc32(kept.read_bytes()):08x}")
