"""Reads every frame of a video file, upright and timestamped, with the same result on every run."""

import contextlib
import queue
import threading
from collections.abc import Iterator
from pathlib import Path

import cv2

from api.capture.opencv import codec_of, prepare_opencv, read_rgb
from api.capture.source import CaptureError, Frame, Source, Status

_AHEAD = 4  # frames decoded ahead of the reader: 25 MB at 1080p
_USUAL_FPS = 30
_DAMAGED_FRAMES = 250  # failed reads in a row before giving up: the longest usual gap between key frames
_TEXT_CODECS = ("ansi", "bint", "xbin", "idf")  # FFmpeg uses these to render a text file as a video


class VideoFile(Source):
    """A file that stops well short of its stated length gives the frames that it has, and then a `problem`."""

    live = False

    def __init__(self, path: Path) -> None:
        prepare_opencv()
        self.name = str(path)
        self._files = contextlib.ExitStack()
        self._capture = self._open(path)
        first = read_rgb(self._capture) if self._capture.isOpened() else None
        if first is None or codec_of(self._capture) in _TEXT_CODECS or _is_text(path):
            self._release()
            raise CaptureError("video_unknown", file=self.name)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps: float = fps if 0 < fps <= 1000 else _USUAL_FPS
        count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.seconds: float | None = count / fps if count > 0 and fps > 0 else None
        self.size: tuple[int, int] = first.shape[1], first.shape[0]
        self._latest = Frame(first, 0.0)
        self._problem: CaptureError | None = None
        self._ended = threading.Event()
        self._decoded: queue.Queue[Frame | Exception | None] = queue.Queue(_AHEAD)
        # Killing a daemon thread inside FFmpeg can crash at exit, so this thread stops itself when the main one ends.
        self._decoder = threading.Thread(target=self._decode, args=(self._latest,), name="video", daemon=False)
        self._decoder.start()

    @property
    def status(self) -> Status:
        return Status.ENDED if self._ended.is_set() else Status.LIVE

    @property
    def problem(self) -> CaptureError | None:
        return self._problem if self._ended.is_set() else None

    @property
    def latest(self) -> Frame | None:
        return self._latest

    def read(self, timeout: float | None = None) -> Frame | None:
        """Ignores `timeout` and waits for the decoder, so that results do not depend on the machine's load."""
        while not self._ended.is_set():
            with contextlib.suppress(queue.Empty):
                decoded = self._decoded.get(timeout=0.1)
                if isinstance(decoded, Frame):
                    self._latest = decoded
                    return decoded
                self._ended.set()
                if decoded:
                    raise decoded
        return None

    def close(self) -> None:
        self._ended.set()
        self._decoder.join()

    def _open(self, path: Path) -> cv2.VideoCapture:
        name = str(path.absolute())  # FFmpeg would take "game:1.mp4" for a protocol
        capture: cv2.VideoCapture
        try:
            name.encode()
        except UnicodeEncodeError:  # OpenCV cannot take a file name that is not valid UTF-8
            capture = cv2.VideoCapture(self._files.enter_context(path.open("rb")), cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        else:
            capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        return capture

    def _decode(self, first: Frame) -> None:
        try:
            if all(self._hand_over(frame) for frame in self._frames(first)):
                self._hand_over(None)
        except Exception as error:  # passed to the reader, which would otherwise wait for ever
            self._hand_over(error)
        finally:
            self._release()

    def _frames(self, frame: Frame) -> Iterator[Frame]:
        origin = self._capture.get(cv2.CAP_PROP_POS_MSEC)
        yield frame
        failures = 0
        while failures < _DAMAGED_FRAMES:
            if (rgb := read_rgb(self._capture)) is None:
                failures += 1
                continue
            # Phones vary their frame rate, so the file's timestamps are preferred to the nominal rate.
            stamp = (self._capture.get(cv2.CAP_PROP_POS_MSEC) - origin) / 1000
            frame = Frame(rgb, stamp if stamp > frame.time else frame.time + 1 / self.fps, frame.index + 1)
            failures = 0
            yield frame
        if self.seconds and frame.time + 1 < 0.9 * self.seconds:  # stated lengths are estimates
            self._problem = CaptureError(
                "video_truncated", file=self.name, at=round(frame.time), length=round(self.seconds)
            )

    def _hand_over(self, decoded: Frame | Exception | None) -> bool:
        while not self._ended.is_set() and threading.main_thread().is_alive():
            with contextlib.suppress(queue.Full):
                self._decoded.put(decoded, timeout=0.05)
                return True
        self._ended.set()
        return False

    def _release(self) -> None:
        self._capture.release()
        self._files.close()


def _is_text(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(4096)
    return not start.startswith(b"YUV4MPEG") and all(byte >= 32 or byte in b"\t\n\r\x1b" for byte in start)
