import subprocess
from types import SimpleNamespace

import pytest

from api.translations import explain
from models.errors import ModelError
from models.finders import features


@pytest.mark.parametrize(
    ("status", "code"),
    [
        (features.UNREACHABLE, "finder_unreachable"),
        (features.DAMAGED, "model_download_damaged"),
        (features.DISK_FULL, "model_disk_full"),
        (-9, "finder_conversion_failed"),
    ],
)
def test_a_failed_preparation_is_worded(tmp_path, monkeypatch, status, code):
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(returncode=status))
    with pytest.raises(ModelError) as raised:
        features.prepare(tmp_path)
    assert raised.value.code == code
    assert explain(raised.value, "en") != explain(raised.value, "fr")
