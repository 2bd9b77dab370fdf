"""From a photo of one object, or of a player's whole spread, to objects paired with their cards."""

import hashlib

from api.services.cards.readers import card_readers
from api.services.check.referee import Referee
from api.services.common.detecting import open_detector
from api.settings import Settings
from engine.cards.deck import Deck
from engine.cards.words import Language
from models.encoder import Progress, no_progress
from verifier.imaging.decode import Picture
from verifier.observe.survey import Pairing, survey

SPREAD_SIDE = 4096
"""Decode a photo with this `max_side`: a 12-megapixel one stays whole, for its small objects and far cards."""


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
        self._detector = open_detector(settings, finder, weights, progress)
        self._readers = card_readers(deck, language, referee.knowledge, settings.threads)
        self._observer = referee.observer
        parts = repr([referee.fingerprint, deck.cards, language, self._detector.fingerprint])
        self.fingerprint = hashlib.sha256(parts.encode()).hexdigest()[:16]
        """Changes with anything that could change a reading: model, lexicon, deck, language, finder, weights."""

    def read(self, picture: Picture) -> list[Pairing]:
        """In reading order, and in the pixels of the full-size picture. An empty table gives an empty list."""
        pairings = survey(picture.rgb, self._detector.detect(picture.rgb, self._readers), self._observer)
        return [pair.scaled(picture.scale, *picture.full_size) for pair in pairings]

    def close(self) -> None:
        self._detector.close()
