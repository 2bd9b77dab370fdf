"""A slot that passes only the newest frame from the capture thread to its readers."""

import threading

from api.capture.source import Frame


class LatestFrame:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._frame: Frame | None = None
        self._count = 0
        self._unread = False
        self._closed = False

    @property
    def frame(self) -> Frame | None:
        return self._frame

    @property
    def exhausted(self) -> bool:
        with self._changed:
            return self._closed and not self._unread

    def put(self, frame: Frame) -> None:
        with self._changed:
            if self._closed:
                return
            if self._unread and self._frame and self._frame.resumed:  # a slow reader must still learn of the gap
                frame = Frame(frame.rgb, frame.time, frame.index, resumed=True)
            self._frame, self._unread = frame, True
            self._count += 1
            self._changed.notify_all()

    def take(self, timeout: float | None) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._unread or self._closed, timeout)
            unread, self._unread = self._unread, False
            return self._frame if unread else None

    def next_filmed(self, timeout: float) -> Frame | None:
        with self._changed:
            wanted = self._count + 2  # the exposure of the very next frame began before this call
            self._changed.wait_for(lambda: self._count >= wanted or self._closed, timeout)
            return self._frame if self._count >= wanted else None

    def discard(self) -> None:
        with self._changed:
            self._unread = False

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
