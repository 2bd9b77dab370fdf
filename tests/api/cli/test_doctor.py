import json
import sys
import threading
from importlib import metadata

import pytest

from api.capture import devices
from api.cli.main import main
from api.services.doctor import computer, examination
from api.translations import catalogue
from models.prepared import PreparedFolder, alone
from models.record import find_record


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def examine(monkeypatch, capsys):
    def one_topic(topic):
        monkeypatch.setattr(examination, "CHECKS", {topic: checks[topic]})
        status = main(["doctor", "--json"])
        [report] = map(json.loads, capsys.readouterr().out.splitlines())
        assert status == (report["status"] == "problem")
        return report["status"], f"{report['found']} | {report['mend']}"

    checks = examination.CHECKS
    return one_topic


@pytest.fixture
def begun(cache):
    folder = PreparedFolder.of(find_record(None), cache)
    folder.path.mkdir(parents=True)
    return folder


def test_a_new_installation_is_told_to_prepare_and_left_as_it_was(cache, home, capsys):
    assert main(["doctor", "--language", "fr"]) == 0
    output = capsys.readouterr().out
    assert "→  Lancez « referee prepare »" in output and str(home) in output and str(cache) in output
    assert not cache.exists() and not home.exists()


def test_a_damaged_model_is_named(examine, begun):
    (begun.path / "calibration.npz").write_bytes(b"whole")
    begun.seal("calibration")
    (begun.path / "calibration.npz").write_bytes(b"half")
    status, text = examine("model")
    assert status == "warning" and "damaged files (calibration)" in text


def test_a_preparation_under_way_is_not_waited_for(examine, begun):
    holding, done = threading.Event(), threading.Event()

    def prepare():
        with alone(begun, print):
            holding.set()
            done.wait(60)

    threading.Thread(target=prepare).start()
    holding.wait(60)
    status, text = examine("backend")
    done.set()
    assert status == "warning" and "under way" in text


def test_an_unknown_model_is_a_problem(examine, monkeypatch):
    monkeypatch.setenv("REFEREE_MODEL", "clip")
    status, text = examine("model")
    assert status == "problem" and "Set REFEREE_MODEL" in text


def test_a_folder_that_cannot_be_written_to_comes_with_its_setting(examine, home):
    home.touch()
    status, text = examine("data")
    assert status == "problem" and str(home) in text and "REFEREE_HOME" in text


def test_a_mistake_in_the_users_lexicon_is_found(examine, home):
    home.mkdir()
    (home / "lexicon.csv").write_text("en,grams\na widget,heavy\n")
    status, text = examine("lexicon")
    assert status == "problem" and "lexicon.csv" in text


@pytest.mark.parametrize(
    ("name", "version", "advice"),
    [("scipy", None, "not installed: scipy"), ("opencv-python", "5", "uninstall opencv-python-headless opencv-python")],
)
def test_a_missing_library_or_a_second_opencv_is_a_problem(examine, monkeypatch, name, version, advice):
    real = computer._version
    monkeypatch.setattr(computer, "_version", lambda asked: version if asked == name else real(asked))
    status, text = examine("libraries")
    assert status == "problem" and advice in text


def test_a_library_that_does_not_load_is_named(examine, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    status, text = examine("libraries")
    assert status == "problem" and "pillow_heif does not load" in text


def test_a_check_that_crashes_is_a_finding(examine, monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda name: 1 / 0)
    status, text = examine("libraries")
    assert status == "problem" and "ZeroDivisionError" in text


def test_cameras_are_listed_by_number_and_name(examine, monkeypatch):
    monkeypatch.setattr(devices, "list_webcams", lambda: [devices.Webcam(0, "Built-in"), devices.Webcam(2, "{USB}")])
    assert examine("cameras") == ("ok", "0 (Built-in), 2 ({USB}) | None")


def test_every_topic_has_a_label():
    assert {f"doctor.topic.{topic}" for topic in examination.CHECKS} <= set(catalogue("fr"))
