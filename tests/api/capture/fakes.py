import threading
import time

import numpy as np

from api.capture.live import Patience

QUICK = Patience(silence=0.5, opening=0.8, retry=0.1)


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
