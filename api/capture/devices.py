"""Webcams and network streams, through OpenCV."""

import re
import socket
import ssl
import sys
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

import cv2

from api.capture.live import Device, Opener
from api.capture.macos import ask_for_cameras
from api.capture.opencv import codec_of, prepare_opencv, read_rgb
from api.capture.source import CaptureError
from verifier.imaging.geometry import Rgb

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")

_TLS_PORTS = {"https": 443, "rtsps": 322}
_SIZE = {cv2.CAP_PROP_FRAME_WIDTH: 1920, cv2.CAP_PROP_FRAME_HEIGHT: 1080}  # a camera that lacks it gives its nearest
_MJPEG = {cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG")}  # uncompressed 1080p fills USB 2 at 5 frames a second
_STREAM_OPEN_MS, _STREAM_READ_MS = 10_000, 5_000
_VIDEO_CODECS = ("h264", "avc1", "hevc", "hev1", "hvc1", "h265", "fmp4", "mp4v", "vp80", "vp90", "av01")


@dataclass(frozen=True)
class Webcam:
    number: int
    """Its place in the system's list, which changes as cameras come and go."""
    name: str
    path: str = field(default="", compare=False)
    """Tells two of the same name apart. It may change when the camera is plugged in again."""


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
        # On Windows, a path ends with the back end's own GUID.
        webcams = (Webcam(it.index, it.name or "", (it.path or "").partition("#{")[0].lower()) for it in found)
        return sorted(webcams, key=lambda webcam: webcam.number)
    except Exception:  # it calls into the system's own libraries, and a camera still opens by number without it
        return []


class ChosenWebcam:
    """The camera that has this number now, or this name if one is given, whatever number it has later."""

    def __init__(self, number: int, name: str = "") -> None:
        self.number, self.name = number, name
        self._path = ""
        self._twins: set[str] = set()
        self._recognise()

    def number_for(self, backend: str) -> int | None:
        """None while it is unplugged. Each back end numbers the cameras in its own way."""
        if not self._path:
            self._recognise()
        if not self.name:  # the system's list does not have it
            return self.number
        namesakes = [it for it in list_webcams(backend) if it.name == self.name and it.path not in self._twins]
        return min(namesakes, key=lambda webcam: webcam.path != self._path).number if namesakes else None

    def _recognise(self) -> None:
        listed = list_webcams()
        candidates = [it for it in listed if (it.name == self.name if self.name else it.number == self.number)]
        if candidates:
            found = min(candidates, key=lambda webcam: webcam.number != self.number)
            self.number, self.name, self._path = found.number, found.name, found.path
            self._twins = {webcam.path for webcam in listed if webcam.name == found.name} - {found.path}


def webcam_openers(webcam: ChosenWebcam, backend: str | None) -> dict[str, Opener]:
    names = list(camera_backends())
    if backend and backend.lower() not in names:
        raise CaptureError("camera_backend_unknown", backend=backend, allowed=", ".join(names))
    return {name: partial(_open_webcam, webcam, name) for name in ([backend.lower()] if backend else names)}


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


def _open_webcam(webcam: ChosenWebcam, backend: str) -> Device | None:
    prepare_opencv()
    ask_for_cameras()
    if (number := webcam.number_for(backend)) is None:
        return None
    # DirectShow builds its whole graph again at each `set`, so it is told the mode as it opens. The others fail to
    # open on a parameter that they refuse, and only V4L2 lets the format be chosen, before the size.
    at_opening, afterwards = {"dshow": (_MJPEG | _SIZE, {}), "v4l2": ({}, _MJPEG | _SIZE)}.get(backend, ({}, _SIZE))
    capture = cv2.VideoCapture(number, camera_backends()[backend], [it for pair in at_opening.items() for it in pair])
    if not capture.isOpened():
        return None
    for setting, value in afterwards.items():
        capture.set(setting, value)
    return _Capture(capture)


def _open_stream(url: str) -> Device | None:
    prepare_opencv()
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_OPEN_MS),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_READ_MS),
        *(cv2.CAP_PROP_N_THREADS, 1),  # each further decoding thread holds one frame back
    ]
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, options)
    if capture.isOpened():
        return _Capture(capture)
    _check_certificate(url)
    return None


def _check_certificate(url: str) -> None:
    """FFmpeg refuses the certificates that phones' apps sign themselves, and does not say so."""
    address = urlsplit(url)
    if address.scheme in _TLS_PORTS and address.hostname:
        with socket.create_connection((address.hostname, address.port or _TLS_PORTS[address.scheme]), 3) as connection:
            try:
                ssl.create_default_context().wrap_socket(connection, server_hostname=address.hostname).close()
            except ssl.SSLCertVerificationError:
                raise CaptureError("stream_certificate", source=shown_address(url), plain=address.scheme[:-1]) from None
