"""Opening the detector. Its networks are loaded once, for the review, referee mode and the watcher alike."""

import logging
import threading
import time
from pathlib import Path

from api.settings import Settings
from engine.problem import Problem
from models.encoder import Progress, no_progress
from models.errors import ModelError
from models.finders.features import FeatureNetwork
from models.finders.networks import NETWORKS
from models.finders.segmenter import Segmenter
from models.finders.yolo import Yolo
from verifier.detect.detector import Detector

FINDERS = ("auto", "yolo")
"""The names for `--finder`."""

_RETRY_AFTER = 30  # seconds

log = logging.getLogger(__name__)
_networks: dict[tuple[Path, int | None], tuple[FeatureNetwork, Segmenter]] = {}
_loading = threading.Lock()


def open_detector(
    settings: Settings, finder: str = "auto", weights: str | None = None, progress: Progress = no_progress
) -> Detector:
    """Only Ultralytics takes weights, so giving some chooses it. The first time, this downloads two networks."""
    if finder not in FINDERS:
        raise Problem("finder_unknown", name=finder, allowed=", ".join(FINDERS))
    boxes = Yolo(weights, settings.cache, settings.threads) if finder == "yolo" or weights else None
    key = settings.cache, settings.threads
    with _loading:
        if key not in _networks:
            _networks[key] = FeatureNetwork(*key, progress), Segmenter(*key, progress)
    return Detector(*_networks[key], boxes)


def detector_if_prepared(settings: Settings) -> Detector | None:
    """For a verdict that can do without it, and must not wait for a download."""
    is_loaded = (settings.cache, settings.threads) in _networks
    return open_detector(settings) if is_loaded or all(it.is_prepared(settings.cache) for it in NETWORKS) else None


class BackgroundDetector:
    """Opened on a thread of its own, so that no frame and no verdict waits for the download."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self._detector: Detector | None = None
        self._thread: threading.Thread | None = None
        self._retry_at = 0.0

    def get(self, wait: bool = False) -> Detector | None:
        """None until it is ready. After a failure it is tried again now and then: the network may be back."""
        with self._lock:
            if not (self._detector or (self._thread and self._thread.is_alive()) or time.monotonic() < self._retry_at):
                self._thread = threading.Thread(target=self._open, name="detector", daemon=True)
                self._thread.start()
        if wait and self._thread:
            self._thread.join()
        return self._detector

    def _open(self) -> None:
        try:
            self._detector = open_detector(self._settings)
        except (ModelError, OSError) as error:
            log.info("The detector could not be prepared: %s", error)
        finally:
            self._retry_at = time.monotonic() + _RETRY_AFTER
