"""Observing a game's pictures, each once. It runs on the model's thread."""

import logging
import threading
from functools import lru_cache

from api.services.live.decks import Decks
from api.services.live.game import LiveGame
from api.services.live.model import Tools
from api.services.spreads import Pairing, SpreadReader
from api.settings import Settings
from engine.game.setup import Cards
from models.errors import ModelError
from models.finders import features
from verifier.cards.seen import SeenCard
from verifier.imaging.decode import Picture
from verifier.observe.observation import Observation

log = logging.getLogger(__name__)


class Looker:
    def __init__(self, settings: Settings, decks: Decks) -> None:
        self._settings, self._decks = settings, decks
        self._spreads = lru_cache(1)(lambda referee, deck, language: SpreadReader(referee, deck, language, settings))
        self._finder_usable = True
        self._cards: dict[str, SeenCard | None] = {}

    def fetch_finder(self) -> None:
        """On a thread of its own, so that no verdict waits for the download. Photos are judged whole meanwhile."""

        def fetch() -> None:
            try:
                features.prepare(self._settings.cache)
                self._finder_usable = True
            except (ModelError, OSError) as error:
                log.info("The object finder could not be prepared: %s", error)

        self._finder_usable = False
        threading.Thread(target=fetch, name="finder", daemon=True).start()

    def observe(self, tools: Tools, game: LiveGame, picture_id: str) -> Observation:
        if picture_id not in game.observations:
            game.observations[picture_id] = self._look(tools, game, picture_id)
        return game.observations[picture_id]

    def card_in(self, tools: Tools, game: LiveGame, picture_id: str) -> SeenCard | None:
        """The paper card that was photographed with the object."""
        self.observe(tools, game, picture_id)
        return self._cards.pop(picture_id, None)

    def _look(self, tools: Tools, game: LiveGame, picture_id: str) -> Observation:
        (rgb, mask), facts, setup = game.pixels(picture_id), game.pictures[picture_id], game.state.setup
        if mask is not None:
            return tools.referee.observer.observe(rgb, mask, facts.white)
        picture = Picture(rgb, facts.size)
        if setup.cards is Cards.PAPER and (cards := self._decks.readers(game.deck, setup.language).read(rgb)):
            legible = [card for card in cards if card.text]
            self._cards[picture_id] = legible[0] if len(legible) == 1 else None
            objects = [(it.card, it.observation) for it in self._pairings(tools, game, picture) if it.observation]
            if objects:  # the largest of those that have a card
                card, observation = max(objects, key=lambda pair: (pair[0] is not None, pair[1].box.area))
                self._cards[picture_id] = card if card and card.text else self._cards[picture_id]
                return observation
        return tools.referee.observe_picture(picture)

    def _pairings(self, tools: Tools, game: LiveGame, picture: Picture) -> list[Pairing]:
        try:
            if self._finder_usable:
                return self._spreads(tools.referee, game.deck, game.state.setup.language).read(picture)
        except ModelError:
            self._finder_usable = False
        return []
