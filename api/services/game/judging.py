"""Judging objects in the background. The queue is derived from game state, so a crash or a slow model loses nothing."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from api.services.common.errors import NotFound
from api.services.common.pictures import point_of
from api.services.game.cards import read_card
from api.services.game.dangers import danger_in
from api.services.game.games import Games
from api.services.game.live_game import OWN_ID, LiveGame, own_id
from api.services.game.looking import GameObserver
from api.services.worker import ModelWorker, Tools
from api.storage.database import StorageError
from engine.game import actions
from engine.game.errors import IllegalAction
from engine.game.pieces import Placement
from engine.game.state import Phase
from engine.outcome import Outcome
from verifier.judge.verdict import Verdict

Step = Callable[[Tools], None]

log = logging.getLogger(__name__)


class Judging:
    def __init__(self, games: Games, model: ModelWorker, observer: GameObserver) -> None:
        self.problem: StorageError | None = None
        """Why the last verdict could not be stored. Call `retry` now and then."""
        self._games, self._model, self._observer = games, model, observer
        self._queued = threading.Lock()
        self._searched: set[tuple[str, bool]] = set()
        """Each picture searched for a card, and whether the detector was ready. Without it, only markers are read."""
        self._minded: set[str] = set()

    def attend(self, game: LiveGame) -> None:
        """Schedules the game's pending work. Call it after every change, including those that it makes itself."""
        unseen = (it for it in game.state.awaiting_verdict if it.picture is None and it.ruling is None)
        if (placement := next(unseen, None)) and not game.deleted:
            try:
                _record(game, placement, None)  # with no picture, there is no need to wait for the model
            except StorageError as error:
                self.problem = error
        if any(self._steps(game)):
            self._wake()

    def retry(self) -> None:
        self.problem = None
        for game in self._games.loaded:
            self.attend(game)

    def attend_awaited(self) -> None:
        """Call it periodically: a verdict that was unsure because a network was missing is redone once that loads."""
        for game in self._games.loaded:
            roles = {role for _, awaited in _awaiting(game) for role in awaited}
            for network in filter(None, map(self._model.networks.get, roles)):
                if not network.is_at_hand:
                    network.get(wait=False)
            if roles or game.state.unread:
                self.attend(game)

    def _wake(self) -> None:
        if self._queued.acquire(blocking=False):
            self._model.submit_first(self._work)

    def _work(self, tools: Tools) -> None:
        """Runs one step per job, so that a challenge never waits for more than one step."""
        self._queued.release()
        games = sorted(self._games.loaded, key=lambda game: game is not self._games.current)
        if (step := next((step for game in games for step in self._steps(game)), None)) is None:
            return
        try:
            with suppress(NotFound, IllegalAction):  # the game was deleted or corrected meanwhile
                step(tools)
        except StorageError as error:
            self.problem = error
        except Exception:  # tried again at the game's next change
            log.exception("A step of judging failed")
        else:
            self.problem = None
            self._wake()

    def _steps(self, game: LiveGame) -> Iterator[Step]:
        state = game.state
        for placement in state.awaiting_verdict:
            if placement.picture:
                yield partial(self._judge, game, placement, placement.picture)
        networks = self._model.networks
        for placement, roles in _awaiting(game):
            if placement.picture and all(role in networks and networks[role].is_at_hand for role in roles):
                yield partial(self._judge, game, placement, placement.picture)
        for placement in state.unread if state.phase is not Phase.CLOSED else ():
            picture, has_finder = placement.picture, self._model.detector.is_at_hand
            if picture and (picture, has_finder) not in self._searched and game.pictures[picture].source == "photo":
                yield partial(self._read_card, game, placement, picture)
            if picture and picture not in self._minded and state.setup.minds_danger:
                yield partial(self._point_out_danger, game, placement, picture)

    def _judge(self, game: LiveGame, placement: Placement, picture: str, tools: Tools) -> None:
        assert placement.card
        language, verdict = game.state.setup.language, None
        try:
            seen = tools.memory.recognise(self._observer.observe(tools, game, picture), language)
            spot = placement.spot and point_of(placement.spot, game.pictures[picture].size)
            verdict = tools.referee.judge.decide(seen, placement.card.text, language, placement.claimed_name, spot)
            self._point_out_danger(game, placement, picture, tools)
            self._point_out_reuse(tools, game, placement, picture)
        except Exception as error:  # one bad picture must not hold up a game: the table will decide
            if game.deleted or (verdict and isinstance(error, StorageError)):
                raise
            log.exception("An object could not be judged")
        _record(game, placement, verdict)

    def _point_out_danger(self, game: LiveGame, placement: Placement, picture: str, tools: Tools) -> None:
        """Flags a dangerous object, regardless of its card (which may be unread) or of the name that it is given."""
        self._minded.add(picture)
        if (setup := game.state.setup).minds_danger:
            seen = tools.memory.recognise(self._observer.observe(tools, game, picture), setup.language)
            sight = tools.referee.judge.decide(seen, None, setup.language).seen
            if danger := danger_in(sight, tools.referee.knowledge.lexicon):
                game.play(actions.PointOutDanger(placement.id, danger))

    def _point_out_reuse(self, tools: Tools, game: LiveGame, placement: Placement, picture: str) -> None:
        """Flags an object that is used twice. This must precede the verdict, which could win a challenge."""
        state, lying, scene = game.state, game.stage.lying, game.pictures[picture].scene
        if (now := state.find(placement.id)) is None:
            return
        shown = list(game.pictures)  # ordered by picture, since a plea may show an object that someone brought later
        for other in state.placements:
            if other.id == placement.id or not other.counts or not other.picture:
                continue
            in_one_photo = scene is not None and scene == game.pictures[other.picture].scene
            if in_one_photo or (placement.id in lying and other.id in lying):
                continue  # two objects seen at the same time cannot be one
            first, second = (other, now) if shown.index(other.picture) < shown.index(picture) else (now, other)
            seen = self._observer.observe(tools, game, picture), self._observer.observe(tools, game, other.picture)
            if not second.is_decided and second.same_object_as is None and tools.memory.same_object(*seen):
                game.play(actions.PointOutReuse(second.id, first.id))
                return

    def _read_card(self, game: LiveGame, placement: Placement, picture: str, tools: Tools) -> None:
        self._searched.add((picture, self._model.detector.is_at_hand))
        action_id = f"{OWN_ID}read-{picture}"  # a fixed id, so that an undone reading is not redone after a restart
        try:
            seen = None if game.game.entry(action_id) else self._observer.card_in(tools, game, picture)
        except Exception:
            log.exception("A card could not be read")
            return
        with game.lock:
            now = game.state.find(placement.id)
            if now and now.card is None and (card := read_card(game, seen, now.tier)):
                game.play(actions.NameCard(now.id, card), action_id)


def _awaiting(game: LiveGame) -> Iterator[tuple[Placement, tuple[str, ...]]]:
    """The placements whose verdict lacked a network, with the roles missing. Those already decided are skipped."""
    for placement in game.state.placements if game.state.phase is not Phase.CLOSED else ():
        verdict = game.verdicts.get(placement.evidence or "")
        if verdict and verdict.awaits and placement.card and not (placement.is_decided or placement.awaits_verdict):
            yield placement, verdict.awaits


def _record(game: LiveGame, placement: Placement, verdict: Verdict | None) -> None:
    action_id = own_id()
    outcome = verdict.outcome if verdict and verdict.outcome else Outcome.UNSURE
    judge = actions.Judge(placement.id, outcome, placement.revision, action_id if verdict else None)
    game.play(judge, action_id, verdict=verdict)
