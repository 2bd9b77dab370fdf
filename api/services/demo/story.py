"""A game told in lines of text, with no verdict before the screens would show it."""

from collections.abc import Iterator

from api.services.check.score import word_line, word_winners
from api.services.check.wording import MARKS, object_name, reason_text
from api.services.game.live_game import LiveGame
from api.translations import say
from engine.game import events
from engine.game.count import Ledger, Step
from engine.game.pieces import Placement
from engine.outcome import Outcome
from verifier.knowledge.knowledge import Knowledge


class Story:
    def __init__(self, game: LiveGame, knowledge: Knowledge) -> None:
        self._game, self._knowledge, self._language = game, knowledge, game.state.setup.language
        self._told = 0

    def news(self) -> Iterator[str]:
        """What has happened since the last call."""
        entries = self._game.game.entries[self._told :]
        self._told += len(entries)
        for entry in entries:
            for event in entry.events:
                yield from self._lines(event)

    def _lines(self, event: events.Event) -> Iterator[str]:
        state = self._game.state
        match event:
            case events.Started():
                yield self._say("started", first=state.seats[0].player, second=state.seats[1].player)
            case events.Placed(challenge=None):
                card = event.card.text if event.card else "?"
                yield self._say("placed", player=event.player, card=card, points=event.points)
            case events.ChallengeCalled():
                yield self._say("challenge", player=event.caller)
            case events.ChallengeCardKnown():
                yield "  " + self._say("challenge_card", card=event.card.text)
            case events.Judged() if (attempt := state.placement(event.placement)).challenge:
                yield from self._verdict(attempt)
            case events.ChallengeWon():
                yield "  " + self._say("challenge_won", player=event.player)
            case events.Ended():
                yield from ("", self._say("ended"))
                for seat in state.seats:
                    for placement in state.cards_of(seat.player):
                        yield from self._verdict(placement)
            case events.Ruled() if (ruled := state.placement(event.placement)).card:
                yield self._say("accepted" if event.accept else "refused", player=ruled.player, card=ruled.card.text)
            case events.Closed():
                yield from self._ledger(event.ledger)

    def _verdict(self, placement: Placement) -> Iterator[str]:
        verdict = self._game.verdicts.get(placement.evidence or "")
        if verdict is None or verdict.outcome is None:
            return
        seen = verdict.seen
        name = object_name(seen, self._knowledge, self._language) if seen else say("object.none", self._language)
        line = self._say(f"verdict_{verdict.outcome}", player=placement.player, name=name, card=verdict.card)
        yield f"  {MARKS[verdict.outcome]} {line}"
        for trait in verdict.traits:
            if trait.outcome is not Outcome.YES:
                yield f"      {reason_text(trait.reason, self._knowledge, self._language)}"

    def _ledger(self, ledger: Ledger) -> Iterator[str]:
        for account in ledger.accounts:
            yield from ("", self._say("account", player=account.player, points=account.points))
            for line in account.lines:
                if line.step is not Step.MATCH:
                    yield f"  {line.rule}  {word_line(line, account.card_sum, self._language)}"
        yield from ("", word_winners(ledger, self._language))

    def _say(self, key: str, **values: object) -> str:
        return say(f"demo.{key}", self._language, **values)
