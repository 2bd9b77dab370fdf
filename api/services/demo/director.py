"""The table's part in the demo: it turns the hourglass, stops the game and rules on what is disputed."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress

from api.services.app.live_app import LiveApp
from api.services.common.errors import NotFound
from api.services.demo.film import Film
from api.services.demo.scenario import CHALLENGE_CALLED, CHALLENGE_OVER, CHALLENGE_WINNER, PLAYERS, Scenario
from api.services.game import final_count, moves
from api.services.game.games import coloured
from api.services.game.live_game import LiveGame, Options
from api.services.game.running_order import FINALE
from engine.game import actions
from engine.game.errors import IllegalAction
from engine.game.game import Game
from engine.game.setup import MAX_SECONDS, Cards, HouseRules, Player, Setup

_AUDIENCE_WAIT = 30  # seconds for a browser to open the page


class Stopped(Exception):
    """The app is closing."""


class Director:
    """Plays the demo. With an `audience` it pauses on each screen, and a viewer's own taps take priority."""

    def __init__(self, app: LiveApp, scenario: Scenario, film: Film, audience: bool) -> None:
        self._app, self._scenario, self._film, self._audience = app, scenario, film, audience
        house = (
            HouseRules() if audience else HouseRules(MAX_SECONDS)
        )  # with no audience, a slow computer must not time the challenge out
        players = coloured([Player(name) for name in PLAYERS])
        setup = Setup(players, app.settings.language, cards=Cards.PAPER, house=house)
        kept = app.games.keep(Game.new(setup, at=app.clock()), Options(), scenario.deck)
        self.game: LiveGame = app.games.open(kept.id)

    def play(self) -> None:
        for _ in self.steps():
            pass

    def steps(self) -> Iterator[None]:
        """Plays the game, yielding whenever something may have happened."""
        with suppress(Stopped, NotFound):
            self._wait_for(lambda: self._app.model.tools)
            if self._audience:
                self._wait_for(lambda: self._app.changes.are_followed, _AUDIENCE_WAIT)
                self._pause(2)
                with suppress(IllegalAction):
                    moves.count_down(self.game, 3)
                self._pause(3)
            self._tap(actions.Start())
            yield from self._film_until(0, CHALLENGE_CALLED)
            yield from self._challenge()
            yield from self._film_until(CHALLENGE_OVER, self._scenario.clip.seconds)
            yield from self._count()

    def _challenge(self) -> Iterator[None]:
        if not self.game.state.challenges:
            self._tap(actions.CallChallenge(PLAYERS[0]))
        self._pause(3)
        self._tap(actions.StartChallenge())
        yield from self._film_until(CHALLENGE_CALLED, CHALLENGE_OVER)
        if self.game.state.challenge:  # the camera was unsure
            self._pause(3)
            self._tap(actions.AwardChallenge(CHALLENGE_WINNER))
        yield
        self._pause(2)

    def _count(self) -> Iterator[None]:
        self._pause(2)
        self._tap(actions.EndGame())
        yield
        self._pause(4)
        state = self.game.state
        for player in sorted(PLAYERS, key=state.square):
            for placement in sorted(state.cards_of(player), key=lambda placement: placement.is_settled):
                with suppress(IllegalAction):
                    final_count.move(self.game, "examine", placement=placement.id)
                self._pause(3 if placement.is_settled else 5)
                if placement.id in (unsettled.id for unsettled in self.game.state.unsettled):
                    self._tap(actions.Rule(placement.id, accept=placement.card != self._scenario.false_match))
                    self._pause(2)
        while (cursor := self.game.cursor) and cursor.beat not in (None, FINALE):
            final_count.move(self.game, "next")
        self._pause(3)
        self._tap(actions.Close())
        yield

    def _film_until(self, start: float, end: float) -> Iterator[None]:
        for second in range(math.floor(start) + 1, math.ceil(end) + 1):
            self._film.run_to(min(second, end))
            self._pause(0)
            if not self._audience or second >= end:
                self._wait_for(lambda: not any(it.picture for it in self.game.state.awaiting_verdict))
            yield

    def _tap(self, action: actions.Action) -> None:
        with suppress(IllegalAction):
            self.game.play(action)

    def _pause(self, seconds: float) -> None:
        if self._app.closing.wait(seconds if self._audience else 0):
            raise Stopped

    def _wait_for(self, condition: Callable[[], object], seconds: float = math.inf) -> None:
        deadline = self._app.clock() + seconds
        while not condition() and self._app.clock() < deadline:
            if self._app.closing.wait(0.02):
                raise Stopped
