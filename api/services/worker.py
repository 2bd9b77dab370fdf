"""The one thread that opens the model and then runs it, so that no request ever does."""

import itertools
import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

from api.services.check.referee import Networks, Referee
from api.services.common.changes import Changes
from api.services.common.detecting import detector_on_demand
from api.services.common.errors import Busy, NotReady
from api.services.common.knowledge import load_knowledge
from api.services.common.time_left import TimeLeft
from api.services.learning.memory import HomeMemory
from api.settings import Settings
from api.translations import USER_ERRORS, explain, say
from engine.cards.words import Language
from engine.problem import Problem
from models.encoder import Progress
from models.errors import ModelError
from models.network import Role
from models.on_demand import OnDemand
from verifier.imaging.decode import BUDGET

Result = TypeVar("Result")
OpenReferee = Callable[[Settings, Progress], Referee]

MOST_WAITING = 32
"""The most jobs in the queue, as each request holds a photo. All of the games' pending verdicts take one place."""

_PATIENCE = 3  # seconds

log = logging.getLogger(__name__)


class _Abandoned(BaseException):
    """Aborts the model's preparation. As a `BaseException`, it skips the handlers that would try another back end."""


class _Priority(IntEnum):
    STOP = 0
    GAME = 1
    REQUEST = 2
    BACKGROUND = 3


@dataclass(frozen=True)
class Tools:
    referee: Referee
    memory: HomeMemory


class ModelWorker:
    def __init__(self, settings: Settings, changes: Changes, open_referee: OpenReferee) -> None:
        self.knowledge = load_knowledge(settings)
        self.detector = detector_on_demand(settings)
        self.detector.never_wait(changes.announce)
        self.networks: dict[str, OnDemand[Any]] = {Role.FINDER: self.detector}
        """The on-demand networks by role. Only the finder is here until the model is open."""
        self.tools: Tools | None = None
        self.failure: Problem | ModelError | None = None
        self._settings, self._changes, self._open_referee = settings, changes, open_referee
        self._progress: tuple[str | None, float] = None, 0.0
        self._time_left = TimeLeft()
        self._jobs: queue.PriorityQueue[tuple[int, int, Callable[[Tools], Any], Future[Any]]] = queue.PriorityQueue()
        self._order = itertools.count()
        self._wanted = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="model", daemon=True)

    def start(self) -> None:
        BUDGET.room_makers.add(self._make_room)
        self._thread.start()

    def load_detector(self) -> None:
        """Loads the detector unasked, as every way of playing needs it. A download waits for the image encoder's."""
        load = partial(self.detector.fetch, load=True)
        if self.detector.is_prepared():
            _start_thread(load)
        else:
            self._in_background(load)

    def fetch_text_encoder(self) -> None:
        """Prefetches the text encoder for a game likely to need it. A failure is shown only once a verdict needs it."""
        self._in_background(lambda: self.networks[Role.TEXT].fetch())

    def fetch_all(self) -> None:
        """Fetches every network for offline play: one at a time, to save memory, stopping at the first failure."""

        def fetch() -> None:
            for network in self.networks.values():
                network.is_wanted, network.failure = True, None
                network.fetch()
                if network.failure:
                    return

        self._in_background(fetch)

    def retry(self) -> None:
        """Retries whatever failed, as the connection may be back or disk space freed."""
        for network in list(self.networks.values()):
            network.retry()
        if self.failure:
            self.failure, self._progress = None, (None, 0.0)
            self._wanted.set()
            self._changes.announce()

    def submit(self, job: Callable[[Tools], Result], background: bool = False) -> Future[Result]:
        """Queues a job, which waits while the model is being prepared. Background jobs run after all others."""
        if self.failure or self._closed:
            raise NotReady("model_unavailable")
        if self._jobs.qsize() >= MOST_WAITING:
            raise Busy("referee_busy")
        return self._put(_Priority.BACKGROUND if background else _Priority.REQUEST, job)

    def submit_first(self, job: Callable[[Tools], object]) -> None:
        """Queues a job ahead of all requests, ignoring the limit. The caller must queue only one at a time."""
        self._put(_Priority.GAME, job)

    def require_ready(self) -> Tools:
        if self.tools is None:
            raise NotReady("model_unavailable" if self.failure else "model_preparing")
        return self.tools

    def status(self, language: Language) -> dict[str, Any]:
        if self.tools:
            ready = {"status": "ready", "step": None, "fraction": 1.0, "text": None}
            works_offline = all(network.is_at_hand for network in self.networks.values())
            return ready | {"networks": self._awaited(language), "works_offline": works_offline}
        step, fraction = self._progress
        if failure := self.failure:
            return {"status": "failed", "step": step, "fraction": fraction, "text": explain(failure, language)}
        text = say(f"preparing.{step}" if step else "app.model_loading", language)
        worded = self._time_left.text(1 - fraction, language)
        left = {"time_left": say("preparing.step_left", language, step=text, left=worded)} if worded else {}
        return {"status": "preparing", "step": step, "fraction": fraction, "text": text, **left}

    def close(self) -> None:
        """Stops the thread. A preparation stops at its next step, or is abandoned after a timeout, which is safe."""
        self._closed = True
        BUDGET.room_makers.discard(self._make_room)
        self._put(_Priority.STOP, lambda tools: None)
        self._wanted.set()
        if self._thread.is_alive():
            self._thread.join(None if self.tools else _PATIENCE)
        self._drop_jobs(from_priority=_Priority.STOP)

    def _make_room(self) -> None:
        """For decoding a huge picture. These two networks take 650 MB, are seldom needed, and load within 2 s."""
        for role in self.networks.keys() & {Role.TEXT, Role.ANSWERER}:
            self.networks[role].unload()

    def _in_background(self, fetch: Callable[[], None]) -> None:
        """Runs `fetch` on its own thread once the image encoder is open, so that it delays no verdict."""
        self.submit_first(lambda _: _start_thread(fetch))

    def _put(self, priority: _Priority, job: Callable[[Tools], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((priority, next(self._order), job, future))
        return future

    def _work(self) -> None:
        tools = self._prepare()
        while tools and not self._closed:
            _, _, job, future = self._jobs.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job(tools))
                except Exception as error:
                    future.set_exception(error)
            del job, future  # they may hold a large photo

    def _prepare(self) -> Tools | None:
        while not self._closed:
            self._wanted.clear()
            try:
                referee = self._open_referee(self._settings, self._note_progress)
            except _Abandoned:
                break
            except USER_ERRORS as error:
                self.failure = error
            except Exception as error:
                log.exception("The model could not be opened")
                self.failure = Problem("model_broken", cause=str(error)[:200])
            else:
                self._adopt(referee.networks)
                self.tools = Tools(referee, HomeMemory(self._settings, referee))
                self._changes.announce()
                return self.tools
            self._drop_jobs(from_priority=_Priority.REQUEST)
            self._changes.announce()
            if not self._closed:
                self._wanted.wait()
        return None

    def _adopt(self, networks: Networks) -> None:
        networks.finder = self.detector
        for network in networks.on_demand:
            network.never_wait(self._changes.announce)
        self.networks = {network.role: network for network in networks.on_demand}

    def _awaited(self, language: Language) -> list[dict[str, Any]]:
        """The networks that something has called for, and that are on their way or have failed."""
        awaited = []
        for network in (network for network in self.networks.values() if network.is_wanted):
            if step := network.step:
                text = say(f"preparing.{step[0]}", language)
                awaited.append({"role": network.role, "status": "preparing", "fraction": step[1], "text": text})
            elif failure := network.failure:
                awaited.append({"role": network.role, "status": "failed", "text": explain(failure, language)})
        return awaited

    def _note_progress(self, step: str, fraction: float) -> None:
        if self._closed:
            raise _Abandoned
        self._time_left.note(step, fraction)
        if (progress := (step, round(fraction, 2))) != self._progress:
            self._progress = progress
            self._changes.announce()

    def _drop_jobs(self, from_priority: _Priority) -> None:
        kept = []
        try:
            while item := self._jobs.get_nowait():
                if item[0] < from_priority:
                    kept.append(item)
                elif item[3].set_running_or_notify_cancel():
                    item[3].set_exception(NotReady("model_unavailable"))
        except queue.Empty:
            for item in kept:
                self._jobs.put(item)


def _start_thread(fetch: Callable[[], None]) -> None:
    threading.Thread(target=fetch, name="networks", daemon=True).start()
