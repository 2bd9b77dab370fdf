"""The slow work on each arrival: looks by the model and searches for text, off the frames' thread when live."""

import dataclasses
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from api.services.watch_events import Placement
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.observe.observation import Observation
from verifier.table.watch.happenings import Arrival, Excerpt, TableCard

Result = TypeVar("Result")


class Worker:
    """Runs jobs in order: on a thread of its own, or at once, so that a file gives the same events every time."""

    def __init__(self, name: str, threaded: bool) -> None:
        self._pool = ThreadPoolExecutor(1, name) if threaded else None

    def run(self, job: Callable[[], Result]) -> Future[Result]:
        if self._pool:
            return self._pool.submit(job)
        done: Future[Result] = Future()
        done.set_result(job())
        return done

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


@dataclass(eq=False)
class Case:
    """One arrival, from the moment that it is seen until it leaves."""

    arrival: Arrival
    placement: Placement
    card: TableCard | None
    clues: list[Excerpt]
    announced: bool = False
    looks: list[Observation] = field(default_factory=list)
    looking: Future[Placement] | None = None
    looked_at: float = 0.0
    searching: Future[list[SeenCard]] | None = None
    present: bool = True
    left_from: Box | None = None
    """Set from its departure until that has been reported."""

    @property
    def read_card(self) -> SeenCard | None:
        seen = self.card.seen if self.card else None
        return seen if seen and seen.text else None

    def in_frame(self, observation: Observation) -> Observation:
        x, y = self.placement.crop_box[:2]
        outline = tuple((across + x, down + y) for across, down in observation.outline)
        return dataclasses.replace(observation, box=self.placement.box, outline=outline)
