"""A webcam or stream source that gives its newest frame, reports its status and reconnects indefinitely."""

import atexit
import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from api.capture.macos import notice_plugged_cameras
from api.capture.newest import LatestFrame
from api.capture.source import CaptureError, Frame, Source, Status
from verifier.imaging.geometry import Rgb

_MAX_THREADS = 8  # a thread stuck in a read cannot be stopped, only abandoned, so their number is capped
_SLUGGISH_FPS = 3  # webcams fall to 5 frames a second in dim light; a back end that gives fewer is at fault
_PROVEN_FRAMES = 10


class Device(Protocol):
    repeats_when_still: bool
    """True for video codecs, which repeat frames of a still table. Otherwise a repeat means that the camera froze."""

    def read(self) -> Rgb | None:
        """Returns the next frame, or None on failure. It may also block or raise."""

    def close(self) -> None: ...


Opener = Callable[[], Device | None]
"""Opens a device. It returns None on failure, or raises `CaptureError` if it knows the cause."""
Listener = Callable[[Status, CaptureError | None], None]


@dataclass(frozen=True)
class Timeouts:
    """Timeouts, in seconds."""

    silence: float = 2
    """Time without a new frame before the user is told. A loss must be reported within 3 seconds."""
    opening: float = 8
    """Time to wait for a back end's first frame before the next back end is tried in parallel."""
    retry: float = 1


@dataclass(eq=False)
class _Attempt:
    backend: str
    began: float
    opened: bool = False
    first_frame_at: float = 0
    frames: int = 0
    dropped: bool = False


class LiveSource(Source):
    """Opens in the background, trying `backends` in order. `on_change` is called from another thread.

    If the camera has never given a frame, iterating raises its `problem`, whereas `read` keeps waiting.
    """

    live = True

    def __init__(
        self,
        backends: Mapping[str, Opener],
        name: str,
        kind: Literal["camera", "stream"] = "camera",
        on_change: Listener | None = None,
        patience: Timeouts | None = None,
        missing: CaptureError | None = None,
    ) -> None:
        self.name = name
        self._backends, self._kind, self._on_change = backends, kind, on_change
        self._patience = patience or Timeouts()
        self._missing = missing or self._error("missing")
        self._refusal: CaptureError | None = None
        self._newest = LatestFrame()
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._threads: dict[_Attempt, threading.Thread] = {}
        self._filming: _Attempt | None = None
        self._turn = 0
        self._next_try = self._opened_at = self._seen_at = time.monotonic()
        self._failed: set[str] = set()
        self._sluggish: set[str] = set()
        self._supervisor = threading.Thread(target=self._supervise, name="camera-supervisor", daemon=True)
        self._supervisor.start()
        atexit.register(self.close)  # exiting while a thread is inside OpenCV aborts the process

    @property
    def backend(self) -> str | None:
        """The name of the back end that is delivering frames, if any."""
        filming = self._filming
        return filming.backend if filming else None

    @property
    def status(self) -> Status:
        return self._state()[0]

    @property
    def problem(self) -> CaptureError | None:
        return self._state()[1]

    @property
    def latest(self) -> Frame | None:
        return self._newest.frame if self.status is Status.LIVE else None

    def read(self, timeout: float | None = None) -> Frame | None:
        notice_plugged_cameras()
        with self._lock:
            if self.status is not Status.LIVE:
                self._newest.discard()
        return self._newest.take(timeout)

    def snapshot(self, timeout: float = 3) -> Frame | None:
        return self._newest.next_filmed(timeout)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        self._newest.close()
        if threading.current_thread() is not self._supervisor:
            self._supervisor.join()
        deadline = time.monotonic() + 1  # allows one second to release the camera, in case a thread is stuck
        for thread in self._threads.values():
            thread.join(max(0, deadline - time.monotonic()))

    def __iter__(self) -> Iterator[Frame]:
        while self.status is Status.STARTING:
            self._closed.wait(0.02)
        if self._newest.frame is None and (problem := self.problem):
            raise problem
        yield from super().__iter__()

    def _state(self) -> tuple[Status, CaptureError | None]:
        with self._lock:
            silent = time.monotonic() - self._seen_at > self._patience.silence
            if self._closed.is_set():
                return Status.ENDED, None
            if self._newest.frame:
                return (Status.LOST, self._error("lost")) if silent else (Status.LIVE, None)
            if self._failed >= set(self._backends):
                return Status.LOST, self._refusal or self._missing
            return Status.STARTING, self._error("slow") if silent else None

    def _error(self, what: str) -> CaptureError:
        return CaptureError(f"{self._kind}_{what}", source=self.name)

    def _supervise(self) -> None:
        told: tuple[Status, str | None] = Status.STARTING, None
        while True:
            with self._lock:
                self._check_filming()
                self._try_next()
            status, problem = self._state()
            if status is Status.ENDED:
                return
            if self._on_change and told != (told := (status, problem.code if problem else None)):
                with contextlib.suppress(Exception):  # a failing listener must not stop reconnection
                    self._on_change(status, problem)
            self._closed.wait(self._patience.silence / 40)

    def _check_filming(self) -> None:
        now, filming, names = time.monotonic(), self._filming, list(self._backends)
        for attempt in self._threads:
            if attempt.opened and not attempt.frames and now - attempt.began > self._patience.opening:
                attempt.dropped = True
                self._failed.add(attempt.backend)
        if filming is None:
            return
        seconds = now - filming.first_frame_at
        lost = now - self._seen_at > self._patience.silence or not self._threads[filming].is_alive()
        sluggish = seconds > 2 * self._patience.silence and filming.frames < _SLUGGISH_FPS * seconds
        # Each back end is dropped only once for being slow: if the others are no faster, slow frames beat none.
        if lost or (sluggish and len(names) > 1 and filming.backend not in self._sluggish):
            if sluggish:
                self._sluggish.add(filming.backend)
            proven = filming.frames >= _PROVEN_FRAMES and not sluggish
            filming.dropped, self._filming = True, None
            self._turn = names.index(filming.backend) + (not proven)
            # The dropped attempt needs time to release the device.
            self._next_try = now + self._patience.retry / 4

    def _try_next(self) -> None:
        now, names = time.monotonic(), list(self._backends)
        self._threads = {
            attempt: thread
            for attempt, thread in self._threads.items()
            if thread.is_alive() or attempt is self._filming
        }
        pending = [attempt for attempt in self._threads if not attempt.dropped]
        if self._filming or now < self._next_try or len(self._threads) >= _MAX_THREADS or self._closed.is_set():
            return
        if any(now - attempt.began < self._patience.opening for attempt in pending):
            return
        backend = names[self._turn % len(names)]
        self._turn += 1
        if all(attempt.backend != backend for attempt in pending):
            attempt = _Attempt(backend, now)
            self._threads[attempt] = threading.Thread(target=self._film, args=(attempt,), name="camera", daemon=True)
            self._threads[attempt].start()
            self._next_try = now + (self._patience.retry if self._turn % len(names) == 0 else 0)

    def _film(self, attempt: _Attempt) -> None:
        refusal = None
        try:
            if device := self._backends[attempt.backend]():
                with contextlib.closing(device):
                    attempt.began, attempt.opened = time.monotonic(), True
                    self._drain(device, attempt)
        except Exception as error:  # whatever a driver raises, the remedy is to reopen the device
            refusal = error if isinstance(error, CaptureError) else None
        with self._lock:
            self._refusal = refusal
            self._failed.add(attempt.backend)

    def _drain(self, device: Device, attempt: _Attempt) -> None:
        """Reads continuously, so that the driver's queue never holds a stale frame."""
        new_at = time.monotonic()
        while not (attempt.dropped or self._closed.is_set()):
            rgb, last = device.read(), self._newest.frame
            if rgb is not None and (last is None or device.repeats_when_still or not _same(rgb, last.rgb)):
                self._publish(rgb, attempt)
                new_at = time.monotonic()
            elif time.monotonic() - new_at > self._patience.silence:
                return
            else:
                # Avoid a busy loop: reads from a dead device return immediately.
                self._closed.wait(0.005 if rgb is not None else 0.03)

    def _publish(self, rgb: Rgb, attempt: _Attempt) -> None:
        with self._lock:
            if attempt.dropped:
                return
            now, last = time.monotonic(), self._newest.frame
            resumed = last is not None and (not attempt.frames or now - self._seen_at > self._patience.silence)
            if not attempt.frames:
                self._filming, attempt.first_frame_at = attempt, now
                for other in self._threads:
                    other.dropped = other is not attempt
            attempt.frames += 1
            self._seen_at = now
            self._newest.put(Frame(rgb, now - self._opened_at, last.index + 1 if last else 0, resumed))


def _same(first: Rgb, second: Rgb) -> bool:
    """Compares a few rows first: sensor noise makes those differ unless the camera is frozen."""
    return np.array_equal(first[::64], second[::64]) and np.array_equal(first, second)
