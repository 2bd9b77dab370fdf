"""What every source of frames looks like, be it a webcam, a stream, a video file or a photo."""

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
    """Counts every frame filmed, so a live source's skips those that nobody read."""
    resumed: bool = False
    """The first frame after the camera was lost: anything may have happened meanwhile."""


class Status(StrEnum):
    STARTING = "starting"
    LIVE = "live"
    LOST = "lost"
    ENDED = "ended"


class Source(ABC):
    """Iterate over it for its frames, and close it, best with `with`."""

    name: str
    """Fit to be shown: it holds no password."""
    live: bool
    """Whether frames go by whether or not they are read."""

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    def problem(self) -> CaptureError | None:
        """Why there is no picture, in words for the user."""
        return None

    @abstractmethod
    def read(self, timeout: float | None = None) -> Frame | None:
        """A frame not read before. None if none came in time, or at the end: `status` tells which."""

    @property
    @abstractmethod
    def latest(self) -> Frame | None:
        """The newest frame, read or not, for a preview. None unless the source is live or has ended."""

    def snapshot(self, timeout: float = 3) -> Frame | None:
        """A frame filmed after this call, for a verdict on request. It takes nothing from `read`."""
        return self.latest

    @abstractmethod
    def close(self) -> None: ...

    def __iter__(self) -> Iterator[Frame]:
        while self.status is not Status.ENDED:
            if frame := self.read(0.25):  # an endless wait would not hear Ctrl+C on Windows
                yield frame

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
