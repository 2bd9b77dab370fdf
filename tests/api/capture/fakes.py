import threading
import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np

from api.capture import devices
from api.capture.live import Timeouts

QUICK = Timeouts(silence=0.5, opening=0.8, retry=0.1)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


class FakeCamera:
    """A table of one grey `level`, with sensor noise. Its `fault`: repeat, fail-once, fail, raise or block."""

    repeats_when_still = False

    def __init__(self, interval=0.01):
        self.level, self.fault, self.interval = 50, None, interval
        self.opened = self.closed = 0
        self.unblocked = threading.Event()
        self._random = np.random.default_rng(0)
        self._last = None

    def open(self):
        if self.fault == "fail":
            return None
        self.opened += 1
        return self

    def read(self):
        time.sleep(self.interval)
        if self.fault == "block":
            self.unblocked.wait()
        if self.fault == "raise":
            raise RuntimeError("the driver gave up")
        if self.fault == "fail-once":
            self.fault = "repeat"
            return None
        if self.fault == "fail":
            return None
        if self.fault != "repeat":
            self._last = self.film()
        return self._last.copy()

    def film(self):
        return self._random.integers(self.level, self.level + 3, (24, 32, 3), dtype=np.uint8)

    def close(self):
        self.closed += 1


class FakeWebcams:
    """A system's cameras as OpenCV meets them: a number is a place in `plugged`, counted from the end by Media
    Foundation. "Table/2" is a second camera named "Table"."""

    def __init__(self, monkeypatch, platform, plugged):
        self.plugged, self.opened, self.broken_backends = plugged, [], set()
        monkeypatch.setattr(devices, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(cv2, "VideoCapture", self._open)
        monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", self._enumerate)

    def _in_order(self, backend):
        return self.plugged[:: -1 if backend == cv2.CAP_MSMF else 1]

    def _enumerate(self, backend):
        return [
            SimpleNamespace(index=index, name=name.partition("/")[0], path=f"usb#{name}#{{{backend}}}")
            for index, name in enumerate(self._in_order(backend))
        ]

    def _open(self, number, backend, parameters):
        name = dict(enumerate(self._in_order(backend))).get(number)

        def read():
            time.sleep(0.01)
            blue = np.add(np.random.default_rng().integers(0, 5, (90, 160, 3)), (200, 0, 0)).astype(np.uint8)
            return (True, blue) if name in self.plugged else (False, None)

        capture = SimpleNamespace(name=name, backend=backend, parameters=parameters, settings=[], read=read)
        capture.isOpened = lambda: name is not None and backend not in self.broken_backends
        capture.set = lambda setting, value: capture.settings.append(setting)
        capture.get = capture.release = lambda *_: 0
        self.opened.append(capture)
        return capture
