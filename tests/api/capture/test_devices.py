import base64
import contextlib
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.capture import devices
from api.capture.devices import Webcam, list_webcams, shown_address
from api.capture.opening import open_source
from api.capture.source import CaptureError, Status
from api.simulator.stage import jpeg
from api.translations import explain
from tests.api.capture.fakes import eventually


class Phone(BaseHTTPRequestHandler):
    """Streams a noisy red picture, as the phone apps do."""

    def do_GET(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(b"gina:s3cret").decode():
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        random = np.random.default_rng()
        with contextlib.suppress(OSError):
            while self.server.state != "hung up":
                if self.server.state == "filming":
                    data = jpeg(np.add(random.integers(0, 30, (120, 160, 3)), (200, 20, 20)).astype(np.uint8), 90)
                if self.server.state != "silent":
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                    self.wfile.write(head.encode() + data + b"\r\n")
                time.sleep(0.02)

    def log_message(self, *_):
        pass


@pytest.fixture
def phone(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.state, server.host = "filming", f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.state = "hung up"
        server.shutdown()


@pytest.mark.parametrize("fault", ["hung up", "silent", "frozen"])
def test_a_phone_is_read_lost_and_found_again(phone, fault, capfd):
    with open_source(f"HTTP://gina:s3cret@{phone.host}/video") as source:
        frame = source.read(20)
        assert frame.rgb.mean(axis=(0, 1)) == pytest.approx((215, 35, 35), abs=6)
        phone.state = fault
        eventually(lambda: source.status is Status.LOST)
        assert f"http://{phone.host} has stopped" in explain(source.problem, "en")
        phone.state = "filming"
        assert source.read(20).resumed
    assert tuple(capfd.readouterr()) == ("", "")


def test_a_program_that_leaves_its_source_open_still_exits_cleanly(phone):
    program = "import sys; from api.capture.opening import open_source; assert open_source(sys.argv[1]).read(20)"
    ended = subprocess.run([sys.executable, "-c", program, f"http://gina:s3cret@{phone.host}/"], capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_a_wrong_password_is_an_error_that_does_not_repeat_it(phone, capfd):
    with open_source(f"http://gina:oops@{phone.host}/video") as source, pytest.raises(CaptureError) as raised:
        next(iter(source))
    assert raised.value.code == "stream_missing"
    assert "oops" not in explain(raised.value, "fr") + str(raised.value) + source.name
    assert tuple(capfd.readouterr()) == ("", "")


@given(
    st.text("QZ@:/?#=&% ", max_size=8),
    st.sampled_from(["rtsp://me:{}@cam:554/a", "http://cam/v?pwd={}", "rtsp://cam/password={}_1", "me:{}@cam/v"]),
)
def test_no_part_of_a_password_is_shown(middle, url):
    assert not set("QZ") & set(shown_address(url.format(f"Q{middle}Z")))


@pytest.mark.parametrize(
    "text", ["htp://me:s3cret@localhost/v", "me:s3cret@localhost/v", "127.0.0.1:8080/v", "http://"]
)
def test_a_mistyped_address_is_refused_unopened(text):
    with pytest.raises(CaptureError) as raised:
        open_source(text)
    assert raised.value.code == "stream_address"
    assert "s3cret" not in explain(raised.value, "en")


@pytest.mark.parametrize("number", ["97", "/dev/video97", -1, "700"])
def test_a_camera_that_does_not_exist_says_what_to_try(number, capfd):
    with pytest.raises(CaptureError) as raised, open_source(number) as source:
        next(iter(source))
    assert "try another number" in explain(raised.value, "en")
    assert tuple(capfd.readouterr()) == ("", "")


@pytest.fixture
def windows(monkeypatch):
    """Two webcams that DirectShow lists but cannot open, and that Media Foundation numbers the other way round."""
    names = {cv2.CAP_DSHOW: ["Laptop", "Table"], cv2.CAP_MSMF: ["Table", "Laptop"]}
    opened = []

    class Capture:
        def __init__(self, number, backend):
            opened.append((number, backend))
            self.isOpened = lambda: backend == cv2.CAP_MSMF and number < 2
            self.set = self.get = self.release = lambda *_: 0

        def read(self):
            time.sleep(0.01)
            return True, np.add(np.random.default_rng().integers(0, 5, (8, 8, 3)), (200, 0, 0)).astype(np.uint8)

    def listed(backend):
        return [SimpleNamespace(index=index, name=name) for index, name in enumerate(names[backend])]

    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listed)
    return opened


def test_the_next_back_end_opens_the_same_webcam_in_rgb(windows):
    assert list_webcams() == [Webcam(0, "Laptop"), Webcam(1, "Table")]
    with open_source("1") as source:
        assert source.read(20).rgb[..., 2].min() >= 200
    assert windows == [(1, cv2.CAP_DSHOW), (0, cv2.CAP_MSMF)]


def test_a_wrong_number_is_answered_with_the_webcams_names(windows):
    with open_source(4) as source, pytest.raises(CaptureError) as raised:
        next(iter(source))
    assert "0 (Laptop), 1 (Table)" in explain(raised.value, "en")


def test_the_user_can_choose_the_back_end(windows):
    with open_source(1, backend="MSMF") as source:
        assert source.read(20)
    assert windows == [(0, cv2.CAP_MSMF)]
    with pytest.raises(CaptureError) as raised:
        open_source(1, backend="v4l2")
    assert "dshow, msmf" in explain(raised.value, "en")
