import base64
import contextlib
import shutil
import ssl
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.capture.devices import shown_address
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


@contextlib.contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.state, server.host = "filming", f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.state = "hung up"
        server.shutdown()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def phone():
    with serving() as server:
        yield server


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


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl, to sign a certificate as a phone's app does")
def test_a_certificate_that_the_phone_signed_itself_is_named_as_the_cause(tmp_path):
    signing = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=phone -keyout key -out certificate"
    subprocess.run(signing.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with serving(context) as phone, open_source(f"https://gina:s3cret@{phone.host}/video") as source:
        eventually(lambda: source.status is Status.LOST)
        message = explain(source.problem, "en")
    assert ("certificate" in message, "http:// address" in message, "s3cret" in message) == (True, True, False)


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
