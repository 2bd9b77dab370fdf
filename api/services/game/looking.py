"""Observing a game's pictures, each once. It runs on the model's thread."""

from dataclasses import replace
from functools import cache, partial

from api.services.cards.decks import Decks
from api.services.game.live_game import LiveGame
from api.services.worker import Tools
from engine.game.setup import Cards
from verifier.cards.seen import SeenCard
from verifier.imaging.decode import Picture
from verifier.observe.observation import Observation


class GameObserver:
    def __init__(self, decks: Decks) -> None:
        self._decks = decks
        self._cards: dict[str, SeenCard | None] = {}

    def observe(self, tools: Tools, game: LiveGame, picture_id: str) -> Observation:
        """The picture's cached observation. Pixels are reloaded on demand: a whole game's would not fit in memory."""
        seen = game.observations.get(picture_id)
        if seen is None or (seen.lacks_finder and tools.referee.networks.finder.is_at_hand):
            seen = game.observations[picture_id] = replace(self._look(tools, game, picture_id), view=None)
        return seen.in_picture(lambda: Picture(game.pixels(picture_id)[0], game.pictures[picture_id].size))

    def card_in(self, tools: Tools, game: LiveGame, picture_id: str) -> SeenCard | None:
        """The paper card that was photographed with the object."""
        self.observe(tools, game, picture_id)
        return self._cards.pop(picture_id, None)

    def _look(self, tools: Tools, game: LiveGame, picture_id: str) -> Observation:
        (rgb, mask), facts, setup = game.pixels(picture_id), game.pictures[picture_id], game.state.setup
        if mask is not None:
            return tools.referee.observer.observe(rgb, mask, facts.white)
        detect = cache(partial(self._decks.detect, rgb, game.deck, setup.language))
        subject = tools.referee.subject_in(rgb, detect, may_glance=setup.cards is not Cards.PAPER)
        if setup.cards is Cards.PAPER:
            legible = [card for card in detect().cards if card.text]
            self._cards[picture_id] = subject.card or (legible[0] if len(legible) == 1 else None)
        return subject.seen
