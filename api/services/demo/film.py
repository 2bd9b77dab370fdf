"""The simulated clip as a camera source, which advances only as far as the director allows."""

import threading
import time

from api.capture.source import Frame, Source, Status
from api.simulator.clip import Clip

_FPS = 15  # the watcher processes no more frames a second than this


class Film(Source):
    """No frame is dropped: a slow computer plays the clip more slowly, so the game is the same everywhere."""

    live = False

    def __init__(self, clip: Clip, name: str, paced: bool) -> None:
        self.name, self._clip, self._paced = name, clip, paced
        self._latest = clip.frame(0)
        self._shown = self._watched = self._allowed = 0
        self._due = 0.0
        self._closed = False
        self._changed = threading.Condition()

    @property
    def status(self) -> Status:
        return Status.ENDED if self._closed else Status.LIVE

    @property
    def latest(self) -> Frame:
        return self._latest

    def run_to(self, seconds: float) -> None:
        """Returns when the watcher has dealt with every frame up to then."""
        with self._changed:
            self._allowed = max(self._allowed, round(seconds * _FPS))
            self._changed.notify_all()
            while self._watched < self._allowed and not self._closed:
                self._changed.wait(0.25)  # a wait with no timeout ignores Ctrl+C on Windows

    def read(self, timeout: float | None = None) -> Frame | None:
        with self._changed:
            self._watched = self._shown
            self._changed.notify_all()
            if not self._changed.wait_for(lambda: self._shown < self._allowed or self._closed, timeout) or self._closed:
                return None
            self._shown += 1
        frame = self._clip.frame(round(self._shown * self._clip.camera.fps / _FPS))
        if self._paced:
            time.sleep(max(0.0, self._due - time.monotonic()))
            self._due = time.monotonic() + 1 / _FPS
        self._latest = frame
        return frame

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
