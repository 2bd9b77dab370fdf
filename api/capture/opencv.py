"""OpenCV helpers for cameras and video files. OpenCV's environment variables are set in `api/__init__.py`."""

from functools import cache

import cv2
import numpy as np

from verifier.imaging.geometry import Rgb


@cache
def prepare_opencv() -> None:
    """Silences OpenCV's log, which means nothing to a player and quotes URLs with their passwords."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def read_rgb(capture: cv2.VideoCapture) -> Rgb | None:
    try:
        found, picture = capture.read()
    except cv2.error:
        return None
    if not found or picture is None or not picture.size:
        return None
    if picture.ndim == 2:
        return np.asarray(cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB), dtype=np.uint8)
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB, dst=picture), dtype=np.uint8)


def codec_of(capture: cv2.VideoCapture) -> str:
    code = int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF
    return code.to_bytes(4, "little").decode("latin-1").strip("\0").lower()
