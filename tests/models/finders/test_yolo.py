"""The worker and its errors, against a stand-in library. `benchmarks.spread_yolo` runs the real one."""

import importlib.util
import os
import sys

import numpy as np
import pytest

from api.translations import explain
from models.errors import ModelError
from models.finders.yolo import Yolo

LIBRARY = """
import os, pathlib, types, numpy
__version__, settings = "0", {}
assert os.environ["YOLO_OFFLINE"] == "true" and os.environ["YOLO_AUTOINSTALL"] == "false"
print("a banner")

class YOLO:
    def __init__(self, file):
        assert settings == {"sync": False}
        self.task = pathlib.Path(file.replace("'", "")).read_bytes().decode().split()[0]

    def predict(self, bgr, **options):
        if not bgr.any():
            os._exit(1)
        class Boxes(list):
            cls, conf, xyxyn = [bgr[0, 0].argmax()], numpy.array([0.5]), numpy.array([[0, 0, 1, 0.5]])
        return [types.SimpleNamespace(boxes=Boxes([0]), masks=None, names=["blue", "green", "red"])]
"""
UTILS = """
import pathlib, types

def fetch(name):
    if name == "far.pt":
        raise ConnectionError
    pathlib.Path(name).write_text("detect")

downloads = types.SimpleNamespace(GITHUB_ASSETS_NAMES={"yolo11n-seg.pt", "far.pt"}, attempt_download_asset=fetch)
"""
RED = np.full((300, 400, 3), (255, 0, 0), np.uint8)


@pytest.fixture
def open_yolo(tmp_path, monkeypatch):
    package = tmp_path / "library" / "ultralytics"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(LIBRARY)
    (package / "utils.py").write_text(UTILS)
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    monkeypatch.chdir(tmp_path)
    return lambda weights: Yolo(weights, tmp_path / "cache", threads=1)


def test_official_weights_detect_without_touching_this_process(open_yolo, tmp_path):
    before = dict(os.environ)
    assert open_yolo(None).detect(RED) == [("red", 0.5, [0, 0, 1, 0.5], None)]
    assert "ultralytics" not in sys.modules and dict(os.environ) == before
    assert not list(tmp_path.glob("*.pt"))


def test_the_fingerprint_follows_the_file_content(open_yolo, tmp_path):
    fingerprints = []
    for content in ("detect 1", "detect 2"):
        (tmp_path / "soirée d'été.pt").write_text(content)
        fingerprints.append(open_yolo("soirée d'été.pt").fingerprint)
    assert fingerprints[0] != fingerprints[1]


@pytest.mark.parametrize(
    ("weights", "content", "code"),
    [
        ("yolo99", None, "yolo_weights_unknown"),
        ("no/such.pt", None, "yolo_weights_unknown"),
        ("library", None, "yolo_weights_unknown"),
        ("far", None, "yolo_unreachable"),
        ("empty.pt", "", "yolo_weights_unusable"),
        ("classifier.pt", "classify", "yolo_weights_unusable"),
    ],
)
def test_bad_weights_are_named(open_yolo, tmp_path, weights, content, code):
    if content is not None:
        (tmp_path / weights).write_text(content)
    with pytest.raises(ModelError) as raised:
        open_yolo(weights)
    assert raised.value.code == code
    assert all(weights in explain(raised.value, language) for language in ("en", "fr"))
    assert content is None or (tmp_path / weights).read_text() == content


def test_a_photo_that_kills_the_worker_does_not_fail_the_next(open_yolo):
    yolo = open_yolo(None)
    with pytest.raises(ModelError, match="yolo_failed"):
        yolo.detect(0 * RED)
    assert yolo.detect(RED)[0].label == "red"


def test_a_missing_library_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ModelError) as raised:
        Yolo(None, tmp_path)
    assert "[yolo]" in explain(raised.value, "en")
