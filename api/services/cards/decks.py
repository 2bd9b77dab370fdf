"""The decks that a game can be played with, and the readers of their cards."""

import hashlib
import threading
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Any

from api.services.cards.box import MyBox
from api.services.cards.deck_files import DeckFile, load_deck, parse_deck_file
from api.services.cards.readers import card_readers
from api.services.common.detecting import detected
from api.services.common.errors import NotFound
from api.settings import Settings
from api.storage.preferences import DeckStore
from api.translations import one_line
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.game.records import to_record
from engine.game.setup import MAX_NAME_LENGTH
from engine.problem import Problem
from models.on_demand import OnDemand
from verifier.cards.reading import CardReaders
from verifier.detect.detection import Detected
from verifier.detect.detector import Detector
from verifier.imaging.geometry import Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.subject import MOST_CANDIDATES

BUILT_IN = "built-in"
MOST_CARDS = 2000
MOST_KILOBYTES = 1000


class Decks:
    def __init__(
        self, store: DeckStore, box: MyBox, knowledge: Knowledge, settings: Settings, finder: OnDemand[Detector]
    ) -> None:
        self.box, self._finder = box, finder
        self._store, self._settings, self._lock = store, settings, threading.Lock()
        self._built_in = lru_cache(2)(lambda language: load_deck(None, language))
        self._readers = lru_cache(2)(
            lambda deck, language, box: card_readers(deck, language, knowledge, settings.threads, box)
        )

    def load(self, deck_id: str | None, language: Language) -> Deck:
        if deck_id in (None, BUILT_IN):
            return self._built_in(language)
        if (found := self._store.all().get(deck_id or "")) is None:
            raise NotFound("deck_unknown")
        return found[1]

    def readers(self, deck: Deck, language: Language) -> CardReaders:
        """The card readers for a deck, which also expect the cards currently in the family's box."""
        with self._lock:
            return self._readers(deck, language, self.box.cards(language))

    def detect(self, rgb: Rgb, deck: Deck, language: Language) -> Detected:
        """Detects the objects and cards in a picture that was taken of one object or one card."""
        return detected(rgb, self.readers(deck, language), self._finder, MOST_CANDIDATES)

    def listed(self) -> list[dict[str, Any]]:
        return [{"id": key, "name": name, "cards": len(deck.cards)} for key, (name, deck) in self._store.all().items()]

    def add(self, data: bytes, file_name: str, language: Language) -> tuple[dict[str, Any], DeckFile]:
        """Stores an uploaded deck. Its id is a hash of its cards, so uploading it twice gives one deck."""
        path = PureWindowsPath(one_line(file_name))  # accepts both kinds of slash
        if len(data) > MOST_KILOBYTES * 1000:
            raise Problem("request_too_heavy", limit=f"{MOST_KILOBYTES} kB")
        file = parse_deck_file(data, path.name[:MAX_NAME_LENGTH], language)
        deck = file.deck
        if len(deck.cards) > MOST_CARDS:
            raise Problem("deck_too_many_cards", limit=MOST_CARDS)
        deck_id, name = hashlib.sha256(repr(to_record(deck)).encode()).hexdigest()[:12], path.stem[:MAX_NAME_LENGTH]
        self._store.save(deck_id, name, deck)
        return {"id": deck_id, "name": name, "cards": len(deck.cards)}, file

    def delete(self, deck_id: str) -> None:
        """Existing games are unaffected: each stores its own copy of its deck."""
        if not self._store.delete(deck_id):
            raise NotFound("deck_unknown")
