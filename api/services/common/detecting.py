"""Opening the detector. Its networks are loaded once, for the review, referee mode and the watcher alike."""

import threading
from pathlib import Path

from api.settings import Settings
from engine.problem import Problem
from models.encoder import Progress, no_progress
from models.errors import NetworkMissing
from models.finders.features import FeatureNetwork
from models.finders.networks import unprepared
from models.finders.segmenter import Segmenter
from models.finders.yolo import Yolo
from models.network import Role
from models.on_demand import OnDemand
from verifier.cards.reading import CardReaders
from verifier.detect.cards import marked_cards
from verifier.detect.detection import Detected
from verifier.detect.detector import Detector
from verifier.detect.search import MOST_THINGS
from verifier.imaging.geometry import Box, Rgb

FINDERS = ("auto", "yolo")
"""The names for `--finder`."""

_networks: dict[tuple[Path, int | None], tuple[FeatureNetwork, Segmenter]] = {}
_loading = threading.Lock()


def open_detector(
    settings: Settings, finder: str = "auto", weights: str | None = None, progress: Progress = no_progress
) -> Detector:
    """Giving `weights` selects YOLO, the only finder that takes any. The first call downloads two networks."""
    if finder not in FINDERS:
        raise Problem("finder_unknown", name=finder, allowed=", ".join(FINDERS))
    boxes = Yolo(weights, settings.cache, settings.threads) if finder == "yolo" or weights else None
    key = settings.cache, settings.threads
    with _loading:
        if key not in _networks:
            _networks[key] = FeatureNetwork(*key, progress), Segmenter(*key, progress)
    return Detector(*_networks[key], boxes)


def detector_on_demand(settings: Settings, progress: Progress = no_progress) -> OnDemand[Detector]:
    def open_default(report: Progress) -> Detector:
        return open_detector(settings, progress=report)

    return OnDemand(Role.FINDER, lambda: not unprepared(settings.cache), open_default, progress)


def detected(rgb: Rgb, readers: CardReaders, finder: OnDemand[Detector], most: int = MOST_THINGS) -> Detected:
    try:
        return finder.need().detect(rgb, readers, most)
    except NetworkMissing:
        return Detected(cards=marked_cards(readers.markers, rgb, Box(0, 0, *rgb.shape[1::-1])), lacks_finder=True)
