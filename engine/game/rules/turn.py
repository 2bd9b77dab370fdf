"""One action being worked out. If a rule refuses it, the whole turn is dropped and nothing has changed."""

from dataclasses import dataclass, field

from engine.cards.deck import Card
from engine.game.actions import Dated
from engine.game.errors import IllegalAction
from engine.game.events import CardReleased, CardTaken, Event
from engine.game.evolve import evolve
from engine.game.setup import Cards
from engine.game.state import State


@dataclass
class Turn:
    state: State
    id: str
    at: float
    events: list[Event] = field(default_factory=list)

    def record(self, event: Event) -> None:
        self.state = evolve(self.state, event)
        self.events.append(event)

    def moment_of(self, action: Dated) -> float:
        return self.at if action.laid is None else min(action.laid, self.at)

    @property
    def deals(self) -> bool:
        return self.state.setup.cards is Cards.DEALT

    @property
    def deals_by_itself(self) -> bool:
        return self.deals and self.state.setup.auto_draw

    def require_not_stopped(self) -> None:
        if self.state.ending:
            raise IllegalAction("R13", "game_stopped")
        if not self.state.started:
            raise IllegalAction("R7", "game_not_started")

    def require_open_play(self) -> None:
        self.require_not_stopped()
        if self.state.challenge:
            raise IllegalAction("R11", "challenge_on")

    def is_on_table(self, card: Card) -> bool:
        """Whether this exact card, not just one with the same text, is under an object or in a challenge."""
        if card.id is None:
            return False
        challenges = (challenge.card for challenge in self.state.challenges if challenge.is_on)
        return card in (*challenges, *(placement.card for placement in self.state.placements if placement.counts))

    def take(self, card: Card) -> None:
        """Fetches a dealt card from wherever it lies, so that it is never in two places."""
        if not self.deals:
            return
        if self.is_on_table(card):
            raise IllegalAction("R2", "card_on_table", card=card.text)
        if card.id is not None:
            self.record(CardTaken(card))

    def release(self, card: Card | None, owner: str | None = None) -> None:
        """Gives a dealt card back to its owner or, if they have drawn another, puts it out of play at no cost."""
        if self.deals and card is not None and card.id is not None:
            seat = None if owner is None else self.state.holder(owner)
            self.record(CardReleased(card, seat.player if seat and seat.hand is None else None))
