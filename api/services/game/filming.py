"""The thread that feeds one source's frames to the watcher, and its events to the current game."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from api.capture.recording import LastMinute
from api.capture.source import Source, Status
from api.services.common.changes import Changes
from api.services.common.errors import NotFound
from api.services.common.pictures import NewPicture
from api.services.game import arriving
from api.services.game.camera_events import CameraEvents, picture_of
from api.services.game.games import Games
from api.services.game.live_game import LiveGame
from api.services.watch import Watch
from api.services.worker import ModelWorker
from api.storage.database import StorageError
from engine.cards.deck import Card, Deck
from engine.cards.words import Language
from engine.game.state import Phase
from verifier.imaging.geometry import Rgb
from verifier.track.advice import Advice
from verifier.track.events import CardRead, Doubted, Event, Observed, Placed, Placement
from verifier.track.zones import Zones

_POLL = 0.02  # seconds to wait for a frame before looking for finished verdicts
_AFTER_FAULT = 1.0
_DATED_FRAMES = 3600  # frames: at least two minutes of video

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrialDrop:
    number: int
    placement: Placement
    picture: NewPicture


class Filming:
    def __init__(
        self,
        source: Source,
        games: Games,
        model: ModelWorker,
        changes: Changes,
        zones: Callable[[], Zones],
        language: Language,
    ) -> None:
        self.source = source
        self.paused = False
        self.size: tuple[int, int] | None = None
        self.advice: tuple[Advice, ...] = ()
        self.test_drop: TrialDrop | None = None
        self.camera_events: CameraEvents | None = None
        self._games, self._model, self._changes, self._zones, self._language = games, model, changes, zones, language
        self._watch: Watch | None = None
        self._cards: tuple[Deck, Language, tuple[Card, ...]] | None = None
        self._was_paused = self._is_afresh = False
        self._read_at: deque[tuple[float, float]] = deque(maxlen=_DATED_FRAMES)
        """Each frame's source time, and the game clock when it was read. The two drift in sleep, and for a file."""
        self.last_minute = LastMinute()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._film, name="camera", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self.source.close()
        self._thread.join()

    def annotated(self, rgb: Rgb, side: int) -> Rgb:
        return watch.annotated(rgb, side) if (watch := self._watch) else rgb

    def _film(self) -> None:
        shown: object = None
        while not self._closed.is_set() and self.source.status is not Status.ENDED:
            try:
                self._step()
            except Exception:  # the game goes on, with a fresh watcher
                log.exception("The camera's picture could not be watched")
                self._drop_watch()
                self._closed.wait(_AFTER_FAULT)
            problem = self.source.problem
            if shown != (shown := (self.source.status, problem and problem.code, self.size, self.advice)):
                self._changes.announce()
        if self._watch and not self._closed.is_set():
            self._hand_over(self._watch.finish())
        self._drop_watch()
        self._changes.announce()

    def _step(self) -> None:
        if frame := self.source.read(_POLL):
            self._read_at.append((frame.time, self._games.clock()))
        watch = self._follow_game()
        if frame:
            self.size = frame.rgb.shape[1], frame.rgb.shape[0]
            self.last_minute.add(frame)
            if self._is_afresh and not self._was_paused:
                self._is_afresh = False
                if self.camera_events:
                    self.camera_events.look_for_objects(watch.expect, self.size)
        self._hand_over(watch.feed(frame) if frame and not self._was_paused else watch.poll())
        self._expect(watch.pending_since)
        self.advice = watch.advice

    def _follow_game(self) -> Watch:
        """Syncs the watcher with the current game. After a start or a pause, all but the game's objects are scenery."""
        current = self._games.current
        language = current.state.setup.language if current else self._language
        deck = current.deck if current else self._games.decks.load(None, language)
        cards = deck, language, current.known_cards if current else ()
        if self._watch is None or cards != self._cards:
            self._drop_watch()
            readers = self._games.decks.readers(deck, language)
            self._watch = Watch(
                deck, self._model.knowledge, language, live=self.source.live, judges=False, readers=readers
            )
            self._cards = cards
        watch, game = self._watch, current if current and _is_filmed(current) else None
        if game is not (self.camera_events.game if self.camera_events else None) or self.paused != self._was_paused:
            watch.reset()
            self._hand_over(watch.poll())
            self._expect(None)
            self._is_afresh = True
            if self.camera_events:
                self.camera_events.forget_table()
            if game is None or self.camera_events is None or game is not self.camera_events.game:
                self.camera_events, self.test_drop = CameraEvents(game) if game else None, None
            self._was_paused = self.paused
        watch.zones, watch.referee = self._zones(), self._model.tools.referee if self._model.tools else None
        watch.detector = self._model.detector.get(wait=not self.source.live)
        return watch

    def _hand_over(self, events: list[Event]) -> None:
        size = self.size or (1, 1)
        for event in events:
            if self.camera_events:
                # The game was deleted, or a card was not saved and will be asked for at the count.
                with suppress(NotFound, StorageError):
                    self.camera_events.take(event, size, self._moment_of)
            elif isinstance(event, Placed | Doubted | Observed | CardRead):
                self._note_test_drop(event, size)

    def _moment_of(self, source_time: float) -> float:
        later = takewhile(lambda it: it[0] >= source_time, reversed(self._read_at))
        return min((moment for _, moment in later), default=self._games.clock())

    def _expect(self, source_time: float | None) -> None:
        if self.camera_events:
            arriving.expect(
                self.camera_events.game, "camera", None if source_time is None else self._moment_of(source_time)
            )

    def _note_test_drop(self, event: Placed | Doubted | Observed | CardRead, size: tuple[int, int]) -> None:
        last, placement = self.test_drop, event.placement
        if isinstance(event, Placed | Doubted):
            self.test_drop = TrialDrop(last.number + 1 if last else 1, placement, picture_of(placement, size))
        elif last and last.placement.id == placement.id:
            self.test_drop = TrialDrop(last.number, placement, last.picture)
        self._changes.announce()

    def _drop_watch(self) -> None:
        if self._watch:
            self._watch.close()
        self._expect(None)
        if self.camera_events:
            self.camera_events.forget_table()
        self._watch = self.camera_events = None


def _is_filmed(game: LiveGame) -> bool:
    return game.options.webcam and game.state.phase not in (Phase.READY, Phase.CLOSED)
