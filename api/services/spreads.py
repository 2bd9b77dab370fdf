"""From a photo of one object, or of a player's whole spread, to objects paired with their cards."""

import hashlib

from api.services.cards import card_readers
from api.services.referee import Referee
from api.settings import Settings
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.problem import Problem
from models.encoder import Progress, no_progress
from models.finders.features import FeatureNetwork
from models.finders.yolo import Yolo
from verifier.imaging.decode import Picture
from verifier.table.spread.detector_finder import DetectorFinder
from verifier.table.spread.found import Finder
from verifier.table.spread.patch_finder import PatchFinder
from verifier.table.spread.survey import Pairing, Surveyor

__all__ = ["FINDERS", "SPREAD_SIDE", "Pairing", "SpreadReader", "open_finder"]

FINDERS = ("auto", "yolo")
"""The names for `--finder`."""

SPREAD_SIDE = 4096
"""Decode a photo with this `max_side`: a 12-megapixel one stays whole, for its small objects and far cards."""


def open_finder(
    settings: Settings, name: str = "auto", weights: str | None = None, progress: Progress = no_progress
) -> Finder:
    """Only Ultralytics takes weights, so giving some chooses it. The first time, this downloads a network."""
    if name not in FINDERS:
        raise Problem("finder_unknown", name=name, allowed=", ".join(FINDERS))
    if name == "yolo" or weights:
        return DetectorFinder(Yolo(weights, settings.cache, settings.threads))
    return PatchFinder(FeatureNetwork(settings.cache, settings.threads, progress))


class SpreadReader:
    """Safe to share between threads."""

    def __init__(
        self,
        referee: Referee,
        deck: Deck,
        language: Language,
        settings: Settings,
        finder: str = "auto",
        weights: str | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self._finder = open_finder(settings, finder, weights, progress)
        readers = card_readers(deck, language, referee.knowledge, settings.threads)
        self._surveyor = Surveyor(self._finder, readers, referee.observer)
        parts = repr([referee.fingerprint, deck.cards, language, self._finder.fingerprint])
        self.fingerprint = hashlib.sha256(parts.encode()).hexdigest()[:16]
        """Changes with anything that could change a reading: model, lexicon, deck, language, finder, weights."""

    def read(self, picture: Picture) -> list[Pairing]:
        """In reading order, and in the pixels of the full-size picture. An empty table gives an empty list."""
        return [pair.scaled(picture.scale, *picture.full_size) for pair in self._surveyor.survey(picture.rgb)]

    def close(self) -> None:
        self._finder.close()
