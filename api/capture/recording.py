"""Writing frames to a video file, and keeping a camera's last minute in memory."""

import io
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import cv2
from PIL import Image

from api.capture.opencv import prepare_opencv
from api.capture.source import CaptureError, Frame
from verifier.imaging.decode import decode_picture
from verifier.imaging.geometry import Rgb
from verifier.imaging.resize import fit_within, resize

# The encoders that OpenCV's wheels have on every system.
_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
KEPT_SECONDS, KEPT_FPS, KEPT_SIDE = 60, 10, 1280
"""The buffer's length, frame rate and longest side in pixels: about 50 MB, and enough to replay a missed event."""


class Recording:
    """Writes frames of any timing as a constant-rate video. The file reaches `path` on exit, even after an error."""

    def __init__(self, path: Path, fps: float) -> None:
        if path.suffix.lower() not in _CODECS:
            raise CaptureError("recording_format", file=str(path), allowed=", ".join(_CODECS))
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            raise CaptureError("recording_unwritable", file=str(path))
        self._path, self._fps, self._written = path, fps, 0
        self._folder = tempfile.TemporaryDirectory()  # OpenCV misreads accents and "%" in a file name
        self._draft = Path(self._folder.name, f"clip{path.suffix.lower()}")
        self._writer: cv2.VideoWriter | None = None

    def add(self, rgb: Rgb, time: float) -> None:
        if self._writer is None:
            prepare_opencv()
            self._start, self._size = time, (rgb.shape[1], rgb.shape[0])
            codec = cv2.VideoWriter.fourcc(*_CODECS[self._draft.suffix])
            self._writer = cv2.VideoWriter(str(self._draft), cv2.CAP_FFMPEG, codec, self._fps, self._size)
            if not self._writer.isOpened():
                raise CaptureError("recording_unwritable", file=str(self._path))
        bgr = cv2.cvtColor(resize(rgb, *self._size), cv2.COLOR_RGB2BGR)
        while self._written <= round((time - self._start) * self._fps):
            self._writer.write(bgr)
            self._written += 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._folder:
            if self._writer and self._writer.isOpened():
                self._writer.release()
                shutil.move(self._draft, self._path)


def write_video(path: Path, frames: Iterable[Rgb], fps: float) -> None:
    with Recording(path, fps) as recording:
        for number, rgb in enumerate(frames):
            recording.add(rgb, number / fps)


class LastMinute:
    """A buffer of the latest frames. One thread adds frames, and any thread may ask for the clip."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, bytes]] = deque()

    def add(self, frame: Frame) -> None:
        if self._frames and int(frame.time * KEPT_FPS) == int(self._frames[-1][0] * KEPT_FPS):
            return
        encoded = io.BytesIO()
        Image.fromarray(fit_within(frame.rgb, KEPT_SIDE)).save(encoded, "JPEG", quality=80)
        self._frames.append((frame.time, encoded.getvalue()))
        while not 0 <= frame.time - self._frames[0][0] <= KEPT_SECONDS:
            self._frames.popleft()

    def clip(self) -> bytes | None:
        """The buffered frames as the bytes of an MP4 file, or None before the first frame."""
        if not (frames := self._frames.copy()):
            return None
        with tempfile.TemporaryDirectory() as folder:
            with Recording(path := Path(folder, "clip.mp4"), KEPT_FPS) as recording:
                for time, jpeg in frames:
                    recording.add(decode_picture(jpeg, KEPT_SIDE).rgb, time)
            return path.read_bytes()
