"""The application: commands, the web app, storage and services."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["ModelError", "Referee", "Settings", "explain"]

# On Windows, OpenCV copies the environment as it is imported, so these come before any module of ours.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"  # quiet: FFmpeg's messages quote URLs with their passwords
os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")  # or a stream that is slow to open blocks every other
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or a webcam can take minutes to start

if TYPE_CHECKING:
    from api.services.check.referee import Referee
    from api.settings import Settings
    from api.translations import explain
    from models.errors import ModelError
else:
    _MODULES = {
        "ModelError": "models.errors",
        "Referee": "api.services.check.referee",
        "Settings": "api.settings",
        "explain": "api.translations",
    }

    def __getattr__(name: str) -> object:
        """Loaded on first use: `referee score` should not wait for OpenCV."""
        if name not in _MODULES:
            raise AttributeError(f"module 'api' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
