"""A table to play tests at: it numbers the actions and keeps the time."""

import pytest

from api.translations import explain
from engine import Card, Deck, Game, IllegalAction, Outcome, Player, Setup, Tier
from engine import actions as a

GREEN, YELLOW, RED = Tier
YES, NO, UNSURE = Outcome
NAMES = ("Gina", "Léo", "Ana", "Bob", "Zoé", "Max")


def deck_of(green=36, yellow=36, red=36):
    tiers = [GREEN] * green + [YELLOW] * yellow + [RED] * red
    return Deck(tuple(Card(number, tier, f"trait {number}") for number, tier in enumerate(tiers, start=1)))


DECK = deck_of()


class Table:
    def __init__(self, players=2, deck=DECK, start=True, **setup):
        seated = tuple(map(Player, NAMES[:players])) if isinstance(players, int) else players
        self.game = Game.new(Setup(seated, **setup), deck)
        self.now = 0.0
        if start:
            self.do(a.Start())

    @property
    def state(self):
        return self.game.state

    def do(self, *actions):
        """Returns the id of the last action."""
        for action in actions:
            action_id = f"a{len(self.game.entries)}"
            self.game = self.game.play(action, id=action_id, at=self.now)
        return action_id

    def refuses(self, action, rule, code):
        with pytest.raises(IllegalAction) as refusal:
            self.do(action)
        assert (refusal.value.rule, refusal.value.code) == (rule, code)
        assert explain(refusal.value, "fr") != explain(refusal.value, "en")

    def find(self, player, tier, verdict=None):
        placement = self.do(a.Draw(player, tier), a.Place(player))
        if verdict:
            self.do(a.Judge(placement, verdict))
        return placement

    def run(self, player, *tiers):
        """Finds a match for each tier; nobody wins the challenges on the way."""
        for tier in tiers:
            self.pass_challenges()
            self.find(player, tier, YES)

    def pass_challenges(self):
        while self.state.challenge:
            self.do(a.AwardChallenge(None))

    def last(self, kind):
        return [event for event in self.game.entries[-1].events if isinstance(event, kind)]

    def points(self):
        return {account.player: account.points for account in self.state.ledger.accounts}

    def steps(self, player):
        account = next(account for account in self.state.ledger.accounts if account.player == player)
        return [(line.rule, line.step, line.squares) for line in account.lines]
