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
# A camera that lacks this resolution gives its nearest one.
_SIZE = {cv2.CAP_PROP_FRAME_WIDTH: 1920, cv2.CAP_PROP_FRAME_HEIGHT: 1080}
_MJPEG = {cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG")}  # uncompressed 1080p fills USB 2 at 5 frames a second
_STREAM_OPEN_MS, _STREAM_READ_MS = 10_000, 5_000
_VIDEO_CODECS = ("h264", "avc1", "hevc", "hev1", "hvc1", "h265", "fmp4", "mp4v", "vp80", "vp90", "av01")


@dataclass(frozen=True)
class Webcam:
    number: int
    """The camera's index in the system's list, which changes as cameras are plugged in and out."""
    name: str
    path: str = field(default="", compare=False)
    """The device path, which tells apart cameras of the same name. It may change after replugging."""


def camera_backends() -> dict[str, int]:
    """This system's OpenCV camera back ends, in the order in which they are tried."""
    systems = {
        "win32": {"dshow": cv2.CAP_DSHOW, "msmf": cv2.CAP_MSMF},  # DirectShow opens much sooner
        "darwin": {"avfoundation": cv2.CAP_AVFOUNDATION},
        "linux": {"v4l2": cv2.CAP_V4L2},
    }
    return systems.get(sys.platform, {"any": cv2.CAP_ANY})


def list_webcams(backend: str | None = None) -> list[Webcam]:
    """Lists the webcams without switching any on. The list is empty if the system cannot enumerate them."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        backends = camera_backends()
        found = enumerate_cameras(backends[backend or next(iter(backends))])
        # On Windows, a path ends with the back end's own GUID.
        webcams = (Webcam(it.index, it.name or "", (it.path or "").partition("#{")[0].lower()) for it in found)
        return sorted(webcams, key=lambda webcam: webcam.number)
    except Exception:  # native code can raise anything, and a camera still opens by number without the list
        return []


class ChosenWebcam:
    """A webcam chosen by number, or by name if one is given, and found again when its number changes."""

    def __init__(self, number: int, name: str = "") -> None:
        self.number, self.name = number, name
        self._path = ""
        self._twins: set[str] = set()
        self._recognise()

    def number_for(self, backend: str) -> int | None:
        """The camera's number under this back end (each has its own numbering), or None if it is unplugged."""
        if not self._path:
            self._recognise()
        if not self.name:  # the camera is not in the system's list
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
    """The URL's scheme and host only, since a password may be before the host, in the path or in the query."""
    scheme, rest = re.fullmatch(r"(\w+://|)(.*)", url, re.DOTALL).groups()  # type: ignore[union-attr]
    before, _, after = rest.rpartition("@")
    host = re.match(r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?(?=$|[/?#])", after)
    # An "@" that follows a "=" may be part of a password, so the text after it is not shown as the host.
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
    # DirectShow rebuilds its graph at each `set`, so it gets the mode when opening. The other back ends fail to open on
    # a parameter that they refuse. Of those, only V4L2 accepts a format, which must come before the size.
    at_opening, afterwards = {"dshow": (_MJPEG | _SIZE, {}), "v4l2": ({}, _MJPEG | _SIZE)}.get(backend, ({}, _SIZE))
    capture = cv2.VideoCapture(number, camera_backends()[backend], [it for pair in at_opening.items() for it in pair])
    if not capture.isOpened():
        return None
    for setting, value in afterwards.items():
        capture.set(setting, value)
    return _Capture(capture)


def _open_stream(url: str) -> Device | None:
    _check_certificate(url)
    prepare_opencv()
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_OPEN_MS),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_READ_MS),
        *(cv2.CAP_PROP_N_THREADS, 1),  # each extra decoding thread adds one frame of latency
    ]
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, options)
    return _Capture(capture) if capture.isOpened() else None


def _check_certificate(url: str) -> None:
    """Refuses a self-signed certificate, as phone apps use. One FFmpeg accepts it, and another does not say why not."""
    address = urlsplit(url)
    if address.scheme in _TLS_PORTS and address.hostname:
        with socket.create_connection((address.hostname, address.port or _TLS_PORTS[address.scheme]), 3) as connection:
            try:
                ssl.create_default_context().wrap_socket(connection, server_hostname=address.hostname).close()
            except ssl.SSLCertVerificationError:
                raise CaptureError("stream_certificate", source=shown_address(url), plain=address.scheme[:-1]) from None
