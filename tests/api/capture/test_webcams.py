import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import cv2
import pytest

from api.capture import macos
from api.capture.devices import Webcam, list_webcams
from api.capture.opening import open_source
from api.capture.source import CaptureError, Status
from api.translations import explain
from tests.api.capture.fakes import FakeWebcams, eventually

WIDTH, HEIGHT, FORMAT = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FOURCC


def failure(source, **options):
    with pytest.raises(CaptureError) as raised, open_source(source, **options) as opened:
        next(iter(opened))
    return explain(raised.value, "en")


@pytest.mark.parametrize("number", ["97", "/dev/video97", -1, "700"])
def test_a_camera_that_does_not_exist_says_what_to_try(number, capfd):
    assert "try another number" in failure(number)
    assert tuple(capfd.readouterr()) == ("", "")


@pytest.fixture
def windows(monkeypatch):
    return FakeWebcams(monkeypatch, "win32", ["Laptop", "Table"])


def test_the_next_back_end_opens_the_same_webcam_in_rgb(windows):
    windows.broken_backends = {cv2.CAP_DSHOW}
    assert list_webcams() == [Webcam(0, "Laptop"), Webcam(1, "Table")]
    with open_source("1") as source:
        assert source.read(20).rgb[..., 2].min() >= 200
    assert [(it.name, it.backend) for it in windows.opened] == [("Table", cv2.CAP_DSHOW), ("Table", cv2.CAP_MSMF)]


def test_a_wrong_number_is_answered_with_the_webcams_names(windows):
    assert "0 (Laptop), 1 (Table)" in failure(4)


def test_the_user_can_choose_the_back_end(windows):
    with open_source(1, backend="MSMF") as source:
        assert source.read(20)
    assert [(it.name, it.backend) for it in windows.opened] == [("Table", cv2.CAP_MSMF)]
    assert "dshow, msmf" in failure(1, backend="v4l2")


@pytest.mark.parametrize("other", ["Laptop", "Table/2"])
def test_no_other_camera_films_in_place_of_an_unplugged_one(windows, other):
    windows.plugged = ["Table", other]
    with open_source(0) as source:
        assert source.read(20)
        windows.plugged = [other]
        eventually(lambda: source.status is Status.LOST)
        assert source.read(0.6) is None
        windows.plugged = [other, "Table"]
        assert source.read(20).resumed
    assert {it.name for it in windows.opened} == {"Table"}


def test_a_remembered_webcam_that_is_gone_is_named(windows):
    assert failure(0, name="Garden").startswith("Camera 0 (Garden) was not found")
    assert windows.opened == []


@pytest.mark.parametrize(
    ("platform", "at_opening", "afterwards"),
    [("win32", [FORMAT, WIDTH, HEIGHT], []), ("linux", [], [FORMAT, WIDTH, HEIGHT]), ("darwin", [], [WIDTH, HEIGHT])],
)
def test_each_back_end_is_told_the_mode_once_in_the_way_that_it_takes(monkeypatch, platform, at_opening, afterwards):
    webcams = FakeWebcams(monkeypatch, platform, ["Table"])
    with open_source(0) as source:
        assert source.read(20)
    assert [(it.parameters[::2], it.settings) for it in webcams.opened] == [(at_opening, afterwards)]


def test_opencv_finds_its_switches_set_when_it_is_imported():
    program = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "cv2":
        print(*(os.environ.get(f"OPENCV_{it}") for it in sys.argv[1:]), flush=True)
        os._exit(0)
sys.addaudithook(watch)
import api.cli.watch
"""
    command = [sys.executable, "-c", program, "VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "AVFOUNDATION_SKIP_AUTH"]
    clean = {name: value for name, value in os.environ.items() if not name.startswith("OPENCV_")}
    assert subprocess.check_output(command, env=clean, text=True).split() == ["0", "None"]


@pytest.fixture
def mac(monkeypatch):
    """A new Mac. Its `questions` wait for an `answer`."""
    mac = FakeWebcams(monkeypatch, "darwin", ["Table"])
    mac.status, mac.questions, mac.run_loops = 0, [], []

    def answer(allowed):
        eventually(lambda: mac.questions)
        assert mac.opened == []
        mac.status = 3 if allowed else 2
        mac.questions.pop()(allowed)

    mac.answer = answer
    run_loop = SimpleNamespace(runUntilDate_=lambda date: mac.run_loops.append(threading.current_thread()))
    framework = SimpleNamespace(
        AVMediaTypeVideo="vide",
        AVCaptureDevice=SimpleNamespace(
            authorizationStatusForMediaType_=lambda kind: mac.status,
            requestAccessForMediaType_completionHandler_=lambda kind, handler: mac.questions.append(handler),
        ),
        NSDate=SimpleNamespace(date=lambda: 0),
        NSRunLoop=SimpleNamespace(currentRunLoop=lambda: run_loop),
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setattr(macos, "sys", SimpleNamespace(platform="darwin"))
    return mac


def test_a_new_mac_is_asked_for_its_camera_and_its_main_run_loop_turns(mac):
    with open_source(0) as source:
        mac.answer(allowed=True)
        assert source.read(20)
    assert (mac.questions, mac.run_loops) == ([], [threading.main_thread()])


def test_a_refusal_on_a_mac_says_where_the_switch_is(mac):
    with open_source(0) as source:
        mac.answer(allowed=False)
        eventually(lambda: source.status is Status.LOST)
        assert "Privacy & Security > Camera" in explain(source.problem, "en")
    assert (mac.questions, mac.opened) == ([], [])
