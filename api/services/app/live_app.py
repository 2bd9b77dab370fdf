"""Everything that a running app owns."""

import logging
import threading
import time
from contextlib import ExitStack, suppress
from typing import Any, Self

from api.capture.source import Source
from api.services.app.phone_camera import PhoneCamera
from api.services.cards.box import MyBox
from api.services.cards.decks import BUILT_IN, Decks
from api.services.check.referee import Referee
from api.services.common.changes import Changes
from api.services.common.errors import NotFound
from api.services.desk.desk import Desk
from api.services.game import timekeeping, unassigned
from api.services.game.camera import Camera
from api.services.game.game_view import GameViews
from api.services.game.games import Games
from api.services.game.judging import Judging
from api.services.game.live_game import Clock, LiveGame
from api.services.game.looking import GameObserver
from api.services.game.phones import Phones
from api.services.learning.memory import HomeMemory
from api.services.review.draft.editor import DraftEditor
from api.services.worker import ModelWorker, OpenReferee
from api.settings import Settings
from api.storage.database import Database, StorageError
from api.storage.games import GameStore
from api.storage.preferences import DeckStore, Preferences
from engine.game.actions import Occasion
from engine.game.setup import Cards, Pawns
from engine.game.state import Phase
from verifier.knowledge.nodes import Visible, Written, leaves

RESUMES_WITHIN = 2 * 3600
"""A restart switches the camera and phones back on if the game's last move was less than this many seconds ago."""
_TICK = 0.1
_TICKS_BEFORE_RETRY = 20

log = logging.getLogger(__name__)


class LiveApp:
    """A context manager. The caller must ensure that no other process runs an app on the same data folder."""

    def __init__(
        self,
        settings: Settings,
        open_referee: OpenReferee | None = None,
        camera: Source | str | None = None,
        *,
        demo: bool = False,
        started_from: str | None = None,
        clock: Clock = time.time,
    ) -> None:
        self.settings, self.demo, self.clock = settings, demo, clock
        self.started_from = started_from
        """For a demo: the URL of the app that started it."""
        self.changes = Changes()
        self.model = ModelWorker(settings, self.changes, open_referee or Referee.open)
        self.memory = HomeMemory(settings)
        self.database = Database(settings.home)
        preferences = Preferences(self.database)
        self.decks = Decks(
            DeckStore(self.database), MyBox(preferences), self.model.knowledge, settings, self.model.detector
        )
        self.games = Games(GameStore(self.database), preferences, self.decks, clock, self._game_changed)
        self.views = GameViews(self.model.knowledge)
        self.observer = GameObserver(self.decks)
        self.camera = Camera(self.games, self.model, preferences, self.changes, settings.language, camera)
        self.phones = Phones(self.games, preferences, self.changes)
        self.phone_camera = PhoneCamera(self.changes)
        self.desk = Desk(self.decks, self.games.deck_in_play, self.model.detector)
        self.review = DraftEditor(self.games, self.decks, self.model, self.memory, settings)
        self.problem: StorageError | None = None
        """Why the app's own moves, such as verdicts, cannot be stored just now."""
        self.closing = threading.Event()
        self._judging = Judging(self.games, self.model, self.observer)
        self._foreseen: str | None = None
        """The id of the last game that was checked for networks to prefetch."""
        self._open = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self.database.close)
            self.games.resume()
            with suppress(StorageError):  # read everything, so that damage is reported at start-up
                self.games.summaries()
                self.decks.listed()
            if not self.resumes_game:
                with suppress(StorageError):
                    self.phones.forget_all()
            self._tick()
            stack.callback(self.review.close)
            stack.callback(self.camera.close)
            game = self.games.current
            self.camera.start(resuming=self.resumes_game and game is not None and game.options.webcam)
            self.model.start()
            stack.callback(self.model.close)
            ticker = threading.Thread(target=self._keep_time, name="clock", daemon=True)
            ticker.start()
            stack.callback(ticker.join)
            self._open = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._open.close()

    @property
    def resumes_game(self) -> bool:
        game = self.games.current
        if game is None or game.state.phase is Phase.CLOSED:
            return False
        return self.clock() - game.game.entries[-1].at < RESUMES_WITHIN

    def view(self, game: LiveGame) -> dict[str, Any]:
        return self.views.of(game, current=game is self.games.current)

    def view_text(self, game: LiveGame, since: int = 0) -> tuple[str, int]:
        return self.views.text(game, game is self.games.current, since)

    def assign_object(self, game: LiveGame, object_id: str, player: str, occasion: Occasion | None = None) -> None:
        """Gives an unassigned object to a player. The watcher keeps tracking it, and may still read its card."""
        placement, filming = unassigned.adopt(game, object_id, player, occasion), self.camera.filming
        if placement and filming and (camera_events := filming.camera_events) and camera_events.game is game:
            camera_events.adopt(object_id, placement)

    def _game_changed(self, game: LiveGame) -> None:
        self.changes.announce()
        self._judging.attend(game)
        if game is self.games.current and game.id != self._foreseen:
            self._foreseen = game.id
            if self._may_need_captions(game):
                self.model.fetch_text_encoder()

    def _may_need_captions(self, game: LiveGame) -> bool:
        """Whether to prefetch the text encoder for close looks. Many paper cards need it, and none is known ahead."""
        setup, knowledge = game.state.setup, self.model.knowledge
        if game.state.phase is Phase.CLOSED:
            return False
        if setup.cards is Cards.PAPER and setup.pawns is Pawns.PLAYERS:
            return True
        own_cards = () if game.options.deck in (None, BUILT_IN) else game.deck.cards
        texts = {trait.text for card in own_cards for trait in card.traits}
        asked = (leaf for text in texts for leaf in leaves(knowledge.parse(text, setup.language)))
        return any(isinstance(leaf, Visible | Written) for leaf in map(knowledge.looked, asked))

    def _keep_time(self) -> None:
        ticks = 0
        while not self.closing.wait(_TICK):
            ticks += 1
            try:
                self._tick(retry=ticks % _TICKS_BEFORE_RETRY == 0)
                self.camera.follow_game()
            except Exception:  # one error must not stop the clock for every game
                log.exception("The clock missed a tick")

    def _tick(self, retry: bool = False) -> None:
        problem = self._judging.problem
        for game in self.games.loaded:
            try:
                with suppress(NotFound):
                    timekeeping.tick(game)
            except StorageError as error:
                problem = error
        if retry and self._judging.problem:
            self._judging.retry()
        elif retry:
            self._judging.attend_awaited()
        was, self.problem = self.problem, problem
        if (was is None) != (problem is None):
            self.changes.announce()
