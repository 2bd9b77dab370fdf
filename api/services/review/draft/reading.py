"""Reading the draft's photos in the background, one at a time, so that a live game's verdicts slip in between."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from api.services.check.spreads import SpreadReader
from api.services.common.errors import Busy, NotReady
from api.services.review.looks import look_at_spread
from api.services.review.pace import Pace
from api.services.worker import ModelWorker, Tools
from api.settings import Settings
from api.storage.review_cache import ReviewCache
from api.translations import USER_ERRORS
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.problem import Problem
from models.errors import ModelError
from verifier.judge.verdict import SeenObject
from verifier.observe.observation import Observation
from verifier.observe.survey import Pairing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    pairs: Sequence[tuple[Pairing, SeenObject | None]] = ()
    problem: Problem | None = None


class Readings:
    def __init__(self, model: ModelWorker, cache: ReviewCache, settings: Settings) -> None:
        self.pace = Pace()
        self.preparing: str | None = None
        """The step of the finder's own preparation, on its first use."""
        self.failure: Problem | ModelError | None = None
        """Why no photo can be read until `retry`."""
        self._model, self._cache, self._settings = model, cache, settings
        self._lock = threading.Lock()
        self._wanted: Sequence[Path] = ()
        self._cards: tuple[Deck, Language] | None = None
        self._lessons = ""
        self._reader: SpreadReader | None = None
        self._done: dict[Path, Reading] = {}
        self._job: Future[None] | None = None

    def of(self, photo: Path) -> Reading | None:
        return self._done.get(photo)

    def want(self, photos: Sequence[Path], deck: Deck, language: Language, lessons: str) -> None:
        """Sets the photos to read, dropping all others. `lessons` is the memory's fingerprint. Safe to call often."""
        with self._lock:
            if self._cards != (deck, language):
                self._cards, self._reader, self._done = (deck, language), None, {}
            if self._lessons != lessons:  # what was seen is in the cache, so this is quick
                self._lessons, self._done = lessons, {}
            self._wanted, self._done = photos, {path: self._done[path] for path in photos if path in self._done}
            if not self._is_busy():
                self.pace.start("judging", 0)
            self.pace.total = self.pace.done + len(photos) - len(self._done)
            self._queue()

    def retry(self) -> None:
        self._model.retry()
        with self._lock:
            self.failure, self._done = None, {path: it for path, it in self._done.items() if not it.problem}

    def _queue(self) -> None:
        if len(self._done) < len(self._wanted) and not (self._is_busy() or self.failure):
            with suppress(Busy, NotReady):  # the page asks again in a moment
                self._job = self._model.submit(self._read_next, background=True)

    def _is_busy(self) -> bool:
        """Checks the future, because a job is dropped without running if the model fails."""
        return self._job is not None and not self._job.done()

    def _read_next(self, tools: Tools) -> None:
        try:
            self._read(tools)
        except USER_ERRORS as error:
            self.failure = error
        except Exception as error:
            log.exception("The object finder could not be opened")
            self.failure = Problem("model_broken", cause=str(error)[:200])
        with self._lock:
            self._job, self.preparing = None, None
            self._queue()

    def _read(self, tools: Tools) -> None:
        with self._lock:
            cards, lessons, reader = self._cards, self._lessons, self._reader
            path = next((path for path in self._wanted if path not in self._done), None)
        if path is None or cards is None:
            return
        if reader is None:
            reader = SpreadReader(tools.referee, *cards, self._settings, progress=self._note_step)
            # Leave the models' loading time out of the estimate.
            self.pace.start("judging", self.pace.total - self.pace.done)
        reading, is_fresh = _reading(path, reader, self._cache, tools, cards[1])
        with self._lock:
            if self._cards is cards:
                self._reader = reader
                if path in self._wanted and lessons == self._lessons:
                    self._done[path] = reading
                    self.pace.advance(is_fresh)

    def _note_step(self, step: str, fraction: float) -> None:
        self.preparing = step if fraction < 1 else None


def _reading(
    path: Path, reader: SpreadReader, cache: ReviewCache, tools: Tools, language: Language
) -> tuple[Reading, bool]:
    try:
        look = look_at_spread(path, reader, cache)
    except Problem as problem:
        return Reading(problem=problem), False

    def recognised(seen: Observation) -> Observation:
        # The view would keep the whole photo in memory.
        return replace(tools.memory.recognise(seen, language), view=None)

    known = [replace(it, observation=it.observation and recognised(it.observation)) for it in look.seen]
    seen = (tools.referee.judge.decide(pair.observation, None, language).seen for pair in known)
    pairs = [(pair, it) for pair, it in zip(known, seen, strict=True) if it or pair.card]
    return Reading(pairs), look.is_fresh
