"""The interface of every source of frames: a webcam, a stream, a video file or a photo."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from engine.problem import Problem
from verifier.imaging.geometry import Rgb


class CaptureError(Problem):
    """The camera, stream or video cannot be used."""


@dataclass(frozen=True, eq=False)
class Frame:
    rgb: Rgb
    time: float
    """Seconds into the video, or since a live source was opened."""
    index: int = 0
    """The frame's number among all captured frames. A reader of a live source sees gaps where it missed some."""
    resumed: bool = False
    """True for the first frame after the camera was lost, when the table may have changed unseen."""


class Status(StrEnum):
    STARTING = "starting"
    LIVE = "live"
    LOST = "lost"
    ENDED = "ended"


class Source(ABC):
    """An iterable of frames that must be closed, preferably by a `with` block."""

    name: str
    """A name that is safe to display: it contains no password."""
    live: bool
    """True if frames arrive in real time, and are dropped when nobody reads them."""

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    def problem(self) -> CaptureError | None:
        """Why there is no picture, in words for the user."""
        return None

    @abstractmethod
    def read(self, timeout: float | None = None) -> Frame | None:
        """Returns the next unread frame, or None on timeout or at the end; `status` tells which."""

    @property
    @abstractmethod
    def latest(self) -> Frame | None:
        """The newest frame, read or not, for a preview. None unless the source is live or has ended."""

    def snapshot(self, timeout: float = 3) -> Frame | None:
        """Returns a frame captured after this call, for a verdict on request. `read` still gets that frame."""
        return self.latest

    @abstractmethod
    def close(self) -> None: ...

    def __iter__(self) -> Iterator[Frame]:
        while self.status is not Status.ENDED:
            if frame := self.read(0.25):  # a wait with no timeout would block Ctrl+C on Windows
                yield frame

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
