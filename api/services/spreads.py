"""From a photo of one object, or of a player's whole spread, to objects paired with their cards."""

import hashlib
import math
from dataclasses import dataclass, replace

from api.services.cards import card_readers
from api.services.referee import Referee
from api.settings import Settings
from engine.cards.deck import Deck
from engine.cards.words import Language
from verifier.cards.seen import SeenCard
from verifier.imaging.decode import Picture
from verifier.observe.locator import Locator
from verifier.observe.observation import Observation
from verifier.table.spread.first import PatchFinder

FINDERS = ("auto", "yolo")
"""The names for `--finder`."""

SPREAD_SIDE = 2048
"""Decode a photo with this `max_side`."""


@dataclass(frozen=True, eq=False)
class Pairing:
    """An object and its card, in the pixels of the full-size picture. At least one of the two is there."""

    observation: Observation | None
    """None for a bare card."""
    card: SeenCard | None
    """None if it is hidden or absent. A card that shows but cannot be read has no `text`."""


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
    ) -> None:
        self._referee = referee
        self._cards = card_readers(deck, language, referee.knowledge, settings.threads)
        self._finder = PatchFinder(referee.encoder, Locator(referee.encoder.record.thresholds()["locator"]))
        parts = repr([referee.fingerprint, deck.cards, language, finder, weights])
        self.fingerprint = hashlib.sha256(parts.encode()).hexdigest()[:16]
        """Changes with anything that could change a reading: model, lexicon, deck, language, finder, weights."""

    def read(self, picture: Picture) -> list[Pairing]:
        """In reading order. An empty table gives an empty list."""
        rgb, scale = picture.rgb, picture.scale
        cards = self._cards.read(rgb)
        free, pairings = [card.moved(scale=scale) for card in cards], []
        for found in self._finder.find(rgb, cards):
            seen = self._referee.observer.observe(rgb[found.box.slices], found.mask)
            outline = tuple((int((x + found.box.x) * scale), int((y + found.box.y) * scale)) for x, y in seen.outline)
            box = found.box.scaled(scale).clipped(*picture.full_size)
            near = [card for card in free if card.box.intersection(box.grown(card.box.width // 2)).area]
            card = min(near, key=lambda card: math.dist(card.centre, box.centre), default=None)
            free = [other for other in free if other is not card]
            pairings.append(Pairing(replace(seen, box=box, outline=outline), card))
        return pairings + [Pairing(None, card) for card in free]
