import json
import os
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from models.backends import open_encoder
from models.encoder import no_progress
from models.prepared import PreparedFolder
from models.record import ModelRecord, find_record

# Python runs this at the start of the conversion's process. Every connection or look-up is noted, and stopped.
NETWORK_GUARD = """
import pathlib, sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        with pathlib.Path(__file__).with_name("attempts").open("a") as file:
            print(event, arguments, file=file)
        raise OSError("no network")
sys.addaudithook(guard)
pathlib.Path(__file__).with_name("attempts").touch()
"""


@dataclass
class Preparation:
    record: ModelRecord
    folder: PreparedFolder
    steps_before_interruption: list[str]
    steps_after_interruption: list[str]
    work_was_redone: bool
    users_home: Path
    network_attempts: str


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """The default model's architecture, with few and random weights: it converts in seconds, and sees nothing."""
    import tokenizers
    import torch

    from models.runtime import silence_telemetry

    silence_telemetry()
    import transformers

    folder, record = tmp_path_factory.mktemp("modèle à moi"), find_record(None)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    text_sizes = {**sizes, "vocab_size": record.vocabulary_size}
    torch.manual_seed(0)
    model = transformers.SiglipModel(transformers.SiglipConfig(text_config=text_sizes, vision_config=sizes))
    for layer in model.modules():
        if isinstance(layer, torch.nn.LayerNorm):  # as in a trained one: OpenVINO misquantises a bare normalisation
            torch.nn.init.normal_(layer.weight, 1, 0.1)
            torch.nn.init.normal_(layer.bias, 0, 0.1)
    model.save_pretrained(folder)
    words = tokenizers.models.WordLevel({record.pad_token: 0, "?": 1, "cup": 2, "spoon": 3}, unk_token="?")
    tokenizers.Tokenizer(words).save(str(folder / "tokenizer.json"))
    assert json.loads((folder / "config.json").read_bytes())["model_type"] == record.model_type
    return folder


@pytest.fixture(scope="session")
def preparation(small_model, tmp_path_factory):
    """A real preparation of the small model, stopped by Ctrl+C halfway and started again."""
    # Without VNNI, sums of random weights saturate, and int7 would take the place of the int8 that these tests damage.
    record = replace(find_record(str(small_model)), min_agreement=0.5)
    scratch = tmp_path_factory.mktemp("préparation")
    folder, users_home = PreparedFolder.of(record, scratch / "cache"), scratch / "home"
    users_home.mkdir()
    (scratch / "sitecustomize.py").write_text(NETWORK_GUARD)
    before, after = [], []

    def interrupt(step, fraction):
        before.append(step)
        if step == "convert" and fraction > 0:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(scratch), prepend=os.pathsep)
        patch.setenv("HOME", str(users_home))
        for name in ("CI", "DO_NOT_TRACK", "HF_HUB_DISABLE_TELEMETRY"):  # each would silence a library by itself
            patch.delenv(name, raising=False)
        with pytest.raises(KeyboardInterrupt):
            open_encoder(record, folder, "int8", 1, interrupt)
        calibrated = (folder.path / "calibration.npz").stat().st_mtime_ns
        open_encoder(record, folder, "int8", 1, lambda step, fraction: after.append(step)).open_texts(no_progress)
    redone = (folder.path / "calibration.npz").stat().st_mtime_ns != calibrated
    return Preparation(record, folder, before, after, redone, users_home, (scratch / "attempts").read_text())


@pytest.fixture
def folder(preparation, tmp_path):
    """A copy of the prepared folder, free to be damaged."""
    return PreparedFolder(shutil.copytree(preparation.folder.path, tmp_path / "prepared"))
