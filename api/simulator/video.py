"""Writing frames to a video file."""

import itertools
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

import cv2

from api.capture.opencv import prepare_opencv
from verifier.imaging.geometry import Rgb

# The encoders that OpenCV's wheels have on every system.
_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}


def write_video(path: Path, frames: Iterable[Rgb], fps: float) -> None:
    if path.suffix.lower() not in _CODECS:
        raise ValueError(f"{path.name} must end in one of {', '.join(_CODECS)}")
    prepare_opencv()
    remaining = iter(frames)
    first = next(remaining)
    with tempfile.TemporaryDirectory() as folder:  # OpenCV mistakes accents and "%" in a name
        draft = Path(folder, f"clip{path.suffix.lower()}")
        codec = cv2.VideoWriter.fourcc(*_CODECS[draft.suffix])
        writer = cv2.VideoWriter(str(draft), cv2.CAP_FFMPEG, codec, fps, (first.shape[1], first.shape[0]))
        try:
            if not writer.isOpened():
                raise OSError(f"OpenCV cannot encode {path.suffix} files here")
            for rgb in itertools.chain([first], remaining):
                writer.write(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
        finally:
            writer.release()
        shutil.move(draft, path)
