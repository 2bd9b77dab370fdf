"""A camera that the host's page opens, and whose frames it sends."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Literal

from api.capture.newest import LatestFrame
from api.capture.source import CaptureError, Frame, Source, Status
from verifier.imaging.geometry import Rgb

Trouble = Literal["asking", "refused", "busy", "missing", "frozen"]
"""Why the page has no picture. `asking` means that the browser is waiting for the user's permission."""

SILENCE = 4.0
"""Seconds without a request after which the page is assumed to be closed. A reload takes less."""
_TRANSITS = 100
_GAP = 2.0  # seconds; after a longer gap between frames, an object may have arrived unseen


class BrowserSource(Source):
    """Only one page supplies frames at a time. Another page takes over when that one stops sending."""

    live = True

    def __init__(self, name: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.name, self._clock = name, clock
        self._opened_at = self._heard_at = clock()
        self._page: str | None = None
        self._trouble: Trouble | None = None
        self._transits: deque[float] = deque(maxlen=_TRANSITS)
        self._newest, self._lock, self._closed = LatestFrame(), threading.Lock(), False

    def receive(self, page: str, name: str, rgb: Rgb, filmed: float | None = None) -> bool:
        """Returns False if another page is filming, since interleaved frames would look like movement.

        `filmed` is the capture time on the page's clock. Without it, the frame's arrival time is used.
        """
        with self._lock:
            was_live = self.status is Status.LIVE and page == self._page
            if not self._hear(page, None):
                return False
            now, last = self._clock() - self._opened_at, self._newest.frame
            if not was_live:
                self._transits.clear()
            if filmed is not None:
                # The smallest recent delay is the best estimate of the clock offset, and it follows clock drift.
                self._transits.append(now - filmed)
                now = max(filmed + min(self._transits), last.time if last else 0)
            resumed = last is not None and (not was_live or now - last.time > _GAP)
            self.name = name
            self._newest.put(Frame(rgb, now, last.index + 1 if last else 0, resumed))
            return True

    def report(self, page: str, trouble: Trouble) -> bool:
        with self._lock:
            return self._hear(page, trouble)

    @property
    def status(self) -> Status:
        if self._closed:
            return Status.ENDED
        if self._is_silent or self._trouble not in (None, "asking"):
            return Status.LOST
        return Status.LIVE if self._newest.frame and not self._trouble else Status.STARTING

    @property
    def problem(self) -> CaptureError | None:
        trouble = "closed" if self._is_silent else self._trouble
        return CaptureError(f"browser_camera_{trouble}") if trouble and not self._closed else None

    def read(self, timeout: float | None = None) -> Frame | None:
        frame = self._newest.take(timeout)
        return frame if self.status is Status.LIVE else None

    @property
    def latest(self) -> Frame | None:
        return self._newest.frame if self.status is Status.LIVE else None

    def snapshot(self, timeout: float = 3) -> Frame | None:
        return None if self.status is Status.LOST else self._newest.next_filmed(timeout)

    def close(self) -> None:
        self._closed = True
        self._newest.close()

    @property
    def _is_silent(self) -> bool:
        return self._clock() - self._heard_at > SILENCE

    def _hear(self, page: str, trouble: Trouble | None) -> bool:
        if self._closed or (self._page not in (None, page) and self.status is Status.LIVE):
            return False
        self._page, self._trouble, self._heard_at = page, trouble, self._clock()
        return True
