"""Sources that replay existing frames as if they came from a camera."""

import atexit
import itertools
import threading
import time
from collections.abc import Iterable, Iterator

from api.capture.newest import LatestFrame
from api.capture.source import CaptureError, Frame, Source, Status
from verifier.imaging.geometry import Rgb

_PHOTO_FPS = 10


class Playback(Source):
    """Plays a video or simulated clip in real time, from the first request for a frame. Slow readers miss frames."""

    live = True

    def __init__(self, frames: Iterable[Frame], name: str, speed: float = 1) -> None:
        self.name = name
        self.started_at: float | None = None
        """A `time.monotonic` value. Each frame is due at `started_at + frame.time / speed`."""
        self._frames, self._speed = frames, speed
        self._newest = LatestFrame()
        self._failure: Exception | None = None
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._player = threading.Thread(target=self._play, name="playback", daemon=True)
        self._player.start()
        atexit.register(self.close)  # exiting while a thread is inside OpenCV aborts the process

    @property
    def status(self) -> Status:
        if self._newest.exhausted and not self._failure:
            return Status.ENDED
        return Status.LIVE if self._newest.frame else Status.STARTING

    @property
    def problem(self) -> CaptureError | None:
        return self._frames.problem if isinstance(self._frames, Source) else None

    @property
    def latest(self) -> Frame | None:
        self._wanted.set()
        return self._newest.frame

    def read(self, timeout: float | None = None) -> Frame | None:
        self._wanted.set()
        frame = self._newest.take(timeout)
        if frame is None and self._failure:
            failure, self._failure = self._failure, None
            raise failure
        return frame

    def snapshot(self, timeout: float = 3) -> Frame | None:
        self._wanted.set()
        return self._newest.next_filmed(timeout) or self._newest.frame

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        self._wanted.set()
        self._player.join()
        self._newest.discard()

    def _play(self) -> None:
        try:
            for frame in self._frames:
                self._wanted.wait()
                if self.started_at is None:
                    self.started_at = time.monotonic() - frame.time / self._speed
                if self._closed.wait(self.started_at + frame.time / self._speed - time.monotonic()):
                    break
                self._newest.put(frame)
        except Exception as error:  # raised again in the reader's thread
            self._failure = error
        finally:
            if isinstance(self._frames, Source):
                self._frames.close()
            self._newest.close()


def repeated(rgb: Rgb, seconds: float | None = None) -> Iterator[Frame]:
    """Repeats a photo as video frames for `seconds`, or indefinitely if that is None."""
    indices = itertools.count() if seconds is None else range(round(seconds * _PHOTO_FPS))
    return (Frame(rgb.copy(), index / _PHOTO_FPS, index) for index in indices)


class FrameSequence(Source):
    """Any frames, such as a simulated clip's, as a source that is read at the reader's pace."""

    live = False

    def __init__(self, frames: Iterable[Frame], name: str) -> None:
        self.name = name
        self._frames = iter(frames)
        self._latest: Frame | None = None
        self._ended = False

    @property
    def status(self) -> Status:
        return Status.ENDED if self._ended else Status.LIVE

    @property
    def latest(self) -> Frame | None:
        return self._latest

    def read(self, timeout: float | None = None) -> Frame | None:
        frame = None if self._ended else next(self._frames, None)
        self._ended, self._latest = frame is None, frame or self._latest
        return frame

    def close(self) -> None:
        self._ended = True
