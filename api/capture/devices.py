"""Webcams and network streams, through OpenCV."""

import re
import sys
from dataclasses import dataclass
from functools import partial

import cv2

from api.capture.live import Device, Opener
from api.capture.opencv import codec_of, prepare_opencv, read_rgb
from api.capture.source import CaptureError
from verifier.imaging.geometry import Rgb

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")

_WANTED_SIZE = 1920, 1080  # a camera that lacks it gives its nearest
_STREAM_OPEN_MS, _STREAM_READ_MS = 10_000, 5_000
_VIDEO_CODECS = ("h264", "avc1", "hevc", "hev1", "hvc1", "h265", "fmp4", "mp4v", "vp80", "vp90", "av01")


@dataclass(frozen=True)
class Webcam:
    number: int
    name: str


def camera_backends() -> dict[str, int]:
    """This system's ways to reach a webcam, in the order in which they are tried."""
    systems = {
        "win32": {"dshow": cv2.CAP_DSHOW, "msmf": cv2.CAP_MSMF},  # DirectShow opens much sooner
        "darwin": {"avfoundation": cv2.CAP_AVFOUNDATION},
        "linux": {"v4l2": cv2.CAP_V4L2},
    }
    return systems.get(sys.platform, {"any": cv2.CAP_ANY})


def list_webcams(backend: str | None = None) -> list[Webcam]:
    """By the system's names, without switching any on. Empty where the system does not tell."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        backends = camera_backends()
        found = enumerate_cameras(backends[backend or next(iter(backends))])
        return sorted((Webcam(camera.index, camera.name or "") for camera in found), key=lambda webcam: webcam.number)
    except Exception:  # it calls into the system's own libraries, and a camera still opens by number without it
        return []


def webcam_openers(number: int, backend: str | None) -> dict[str, Opener]:
    names = list(camera_backends())
    if backend and backend.lower() not in names:
        raise CaptureError("camera_backend_unknown", backend=backend, allowed=", ".join(names))
    return {name: partial(_open_webcam, number, name) for name in ([backend.lower()] if backend else names)}


def stream_openers(url: str) -> dict[str, Opener]:
    return {"ffmpeg": partial(_open_stream, url)}


def shown_address(url: str) -> str:
    """Scheme and host only: cameras take passwords before the host, in the path and in the query."""
    scheme, rest = re.fullmatch(r"(\w+://|)(.*)", url, re.DOTALL).groups()  # type: ignore[union-attr]
    before, _, after = rest.rpartition("@")
    host = re.match(r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?(?=$|[/?#])", after)
    # After a "=", an "@" may be inside a password, and what follows it is no host.
    return scheme.lower() + (host.group() if host and "=" not in before else "…")


class _Capture:
    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self.repeats_when_still = codec_of(capture) in _VIDEO_CODECS

    def read(self) -> Rgb | None:
        return read_rgb(self._capture)

    def close(self) -> None:
        self._capture.release()


def _open_webcam(number: int, backend: str) -> Device | None:
    prepare_opencv()
    capture = cv2.VideoCapture(_number_for(backend, number), camera_backends()[backend])
    if not capture.isOpened():
        return None
    # Uncompressed 1080p fills USB 2 at 5 frames a second. V4L2 wants the format before the size, DirectShow after.
    mjpeg = cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")
    size = (cv2.CAP_PROP_FRAME_WIDTH, _WANTED_SIZE[0]), (cv2.CAP_PROP_FRAME_HEIGHT, _WANTED_SIZE[1])
    for setting, value in (mjpeg, *size, mjpeg):
        capture.set(setting, value)
    return _Capture(capture)


def _number_for(backend: str, number: int) -> int:
    """Windows' back ends number the cameras differently, and ours are the first one's numbers."""
    if backend == next(iter(camera_backends())):
        return number
    name = next((webcam.name for webcam in list_webcams() if webcam.number == number), None)
    namesakes = [webcam.number for webcam in list_webcams(backend) if webcam.name == name]
    return namesakes[0] if len(namesakes) == 1 else number


def _open_stream(url: str) -> Device | None:
    prepare_opencv()
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_OPEN_MS),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_READ_MS),
        *(cv2.CAP_PROP_N_THREADS, 1),  # each further decoding thread holds one frame back
    ]
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, options)
    return _Capture(capture) if capture.isOpened() else None
