import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

from api.translations import explain
from models.errors import ModelError
from models.finders import networks
from models.prepared import PreparedFolder


@pytest.mark.parametrize(
    ("download", "status", "code"),
    [
        ("model_unreachable", 0, "finder_unreachable"),
        ("model_download_damaged", 0, "model_download_damaged"),
        (None, networks.DISK_FULL, "model_disk_full"),
        (None, -9, "finder_conversion_failed"),
    ],
)
def test_a_failed_preparation_is_worded(tmp_path, monkeypatch, download, status, code):
    def fetch(source, downloads, progress):
        if download:
            raise ModelError(download, model=source.repository, size=source.download_megabytes)
        return tmp_path

    monkeypatch.setattr(networks, "source_folder", fetch)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(returncode=status))
    with pytest.raises(ModelError) as raised:
        networks.SEGMENTER.prepare(tmp_path)
    assert raised.value.code == code
    assert explain(raised.value, "en") != explain(raised.value, "fr")


def test_arithmetic_that_disagrees_with_torch_gives_way_to_float32_and_is_not_tried_again(tmp_path):
    np.save(tmp_path / "reference.npy", [[1.0, 0.0]])
    tried = []

    def compile_with(options):
        tried.append(options.get("INFERENCE_PRECISION_HINT"))
        return tried[-1]

    def answers(precision):
        return [np.array([1.0, 0.0 if precision == "f32" else 1.0])]

    assert [networks.open_checked(PreparedFolder(tmp_path), 1, compile_with, answers) for _ in range(2)] == ["f32"] * 2
    assert tried == [None, "f32", "f32"]
