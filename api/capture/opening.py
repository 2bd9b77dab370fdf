"""Opens a source of frames from what the user typed."""

import re
from pathlib import Path

from api.capture.devices import (
    STREAM_SCHEMES,
    ChosenWebcam,
    list_webcams,
    shown_address,
    stream_openers,
    webcam_openers,
)
from api.capture.live import Listener, LiveSource
from api.capture.playback import FrameSequence, Playback, repeated
from api.capture.source import CaptureError, Source
from api.capture.video import VideoFile
from verifier.imaging.decode import begins_as_picture, read_picture

_MAX_CAMERA = 99  # OpenCV reads the hundreds digit of a camera number as a back end's id
_PREVIEW_SIDE = 1920
_PHOTO_SECONDS = 2


def open_source(
    source: str | int | Path,
    *,
    paced: bool = False,
    backend: str | None = None,
    on_change: Listener | None = None,
    name: str = "",
) -> Source:
    """Opens a webcam's number, a stream's URL, a video file or a photo.

    A bad file or address raises at once. A webcam or stream opens in the background: see `LiveSource`.
    `paced` plays a video in real time, and repeats a photo indefinitely. `backend` is one of `camera_backends()`.
    `name` is the webcam's remembered name, which takes precedence over its number.
    """
    if isinstance(source, Path):
        return _open_file(source, paced)
    text = str(source).strip()
    if not text:
        raise CaptureError("source_empty")
    if camera := re.fullmatch(r"(?:/dev/video)?(-?[0-9]{1,9})", text):
        return _open_webcam(ChosenWebcam(int(camera[1]), name), backend, on_change)
    if address := re.match(r"(\w{2,})://(.*)", text, re.DOTALL):
        scheme, rest = address[1].lower(), address[2]
        if scheme not in STREAM_SCHEMES or not rest or not rest.isprintable():
            raise CaptureError("stream_address", source=shown_address(text))
        return LiveSource(stream_openers(f"{scheme}://{rest}"), shown_address(text), "stream", on_change)
    try:
        return _open_file(Path(str(source)), paced)
    except CaptureError as error:
        if error.code == "video_missing" and re.search(r":.*@|^[\w.-]{2,}:[\d/]|^\d+(\.\d+){3}|\?.*=", text):
            raise CaptureError("stream_address", source=shown_address(text)) from None  # "http://" was left out
        raise


def _open_webcam(webcam: ChosenWebcam, backend: str | None, on_change: Listener | None) -> Source:
    openers = webcam_openers(webcam, backend)
    name = f"{webcam.number} ({webcam.name})" if webcam.name else str(webcam.number)
    missing, listed = CaptureError("camera_missing", source=name), list_webcams()
    if listed and webcam.name not in [other.name for other in listed]:
        found = ", ".join(f"{other.number} ({other.name})" for other in listed)
        missing = CaptureError("camera_number_missing", source=name, found=found)
    if not 0 <= webcam.number <= _MAX_CAMERA:
        raise missing
    return LiveSource(openers, name, "camera", on_change, missing=missing)


def _open_file(path: Path, paced: bool) -> Source:
    start = _first_bytes(path)
    # A GIF may be animated, so it is opened as a video.
    is_photo = start.startswith(b"BM") or (begins_as_picture(start) and not start.startswith(b"GIF"))
    if is_photo and path.suffix.lower() not in (".mjpeg", ".mjpg"):  # these videos start like a JPEG photo
        if paced:
            return Playback(repeated(read_picture(path, _PREVIEW_SIDE).rgb), str(path))
        return FrameSequence(repeated(read_picture(path).rgb, _PHOTO_SECONDS), str(path))
    video = VideoFile(path)
    return Playback(video, video.name) if paced else video


def _first_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise CaptureError("video_is_folder", file=str(path))
        if path.exists() and not path.is_file():  # a pipe or a device, which could block for ever
            raise CaptureError("video_unknown", file=str(path))
        with path.open("rb") as file:
            start = file.read(16)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise CaptureError("video_missing", file=str(path)) from None
    except OSError as error:
        raise CaptureError("video_unreadable", file=str(path), cause=error.strerror) from None
    if not start:
        raise CaptureError("video_empty", file=str(path))
    return start
