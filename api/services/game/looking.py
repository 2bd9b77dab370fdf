"""Observing a game's pictures, each once. It runs on the model's thread."""

from api.services.cards.decks import Decks
from api.services.game.live_game import LiveGame
from api.services.worker import Tools
from engine.game.setup import Cards
from verifier.cards.seen import SeenCard
from verifier.imaging.decode import Picture
from verifier.observe.observation import Observation
from verifier.observe.survey import survey


class GameObserver:
    def __init__(self, decks: Decks) -> None:
        self._decks = decks
        self._cards: dict[str, SeenCard | None] = {}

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
        if setup.cards is Cards.PAPER:
            detections = self._decks.detect(rgb, game.deck, setup.language)
            legible = [found.card for found in detections if found.card and found.card.text]
            self._cards[picture_id] = legible[0] if len(legible) == 1 else None
            pairings = survey(rgb, detections, tools.referee.observer) if any(it.card for it in detections) else []
            if objects := [(it.card, it.observation) for it in pairings if it.observation]:
                card, observation = max(objects, key=lambda pair: (pair[0] is not None, pair[1].box.area))
                self._cards[picture_id] = card if card and card.text else self._cards[picture_id]
                return observation
        return tools.referee.observe_picture(Picture(rgb, facts.size))
