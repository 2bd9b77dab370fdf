"""What OpenCV must be told before it opens anything."""

import os
from functools import cache

import cv2
import numpy as np

from verifier.imaging.geometry import Rgb


@cache
def prepare_opencv() -> None:
    """Its messages and FFmpeg's mean nothing to a player, and they quote URLs with their passwords."""
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"  # AV_LOG_QUIET
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    # Otherwise one stream that is slow to open holds a lock against every other.
    os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")
    # Hardware transforms are what makes Media Foundation take up to minutes to start.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    # OpenCV's own request for permission works on the main thread only. macOS asks the user anyway.
    os.environ.setdefault("OPENCV_AVFOUNDATION_SKIP_AUTH", "1")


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
