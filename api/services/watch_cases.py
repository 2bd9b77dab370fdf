"""The slow work on each arrival: looks by the model and searches for text, off the frames' thread when live."""

import dataclasses
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from api.services.watch_events import Placement
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask
from verifier.observe.observation import Observation
from verifier.table.watch.happenings import Arrival, Doubt, Excerpt, TableCard

Result = TypeVar("Result")

SAME_OBJECT = 0.87  # a cosine: one object seen twice gives over 0.9, and two different ones rarely 0.8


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
    parting: Future[Mask | None] | None = None
    """The search for the object in a shape that may include its card."""
    parted: bool = False
    figment: bool = False
    searching: Future[list[SeenCard]] | None = None
    present: bool = True
    moved_to: Box | None = None
    left_from: Box | None = None
    """Set from its departure until that has been reported."""

    @property
    def read_card(self) -> SeenCard | None:
        seen = self.card.seen if self.card else None
        return seen if seen and seen.text else None

    @property
    def box(self) -> Box:
        return self.left_from or self.moved_to or self.placement.box

    @property
    def jobs(self) -> list[Future[Any]]:
        return [job for job in (self.parting, self.looking, self.searching) if job]

    def part(self, found: Mask | None) -> None:
        """If an object was found, the case is about that alone, and the rest is its card."""
        self.parting = None
        if found is not None and (mask := found & self.placement.mask).any():
            box = Box.around(mask).moved(*self.placement.crop_box[:2])
            self.placement = dataclasses.replace(self.placement, box=box, mask=mask)
            if self.arrival.itself:
                self.card = self.arrival.itself
                self.arrival = dataclasses.replace(self.arrival, on=self.card, itself=None, doubt=Doubt.ARTWORK)

    def may_be(self, earlier: "Case") -> bool:
        """Whether this arrival lies where an earlier object did, and on no new card."""
        shared = self.box.intersection(earlier.box).area
        lately_there = earlier.announced and (earlier.present or earlier.left_from is not None)
        fresh_card = self.arrival.on is not None and self.arrival.on is not earlier.card
        least = 0.75 if earlier.present else 0.4  # beside an object that has not moved, it may be its twin
        return lately_there and not fresh_card and shared > least * min(self.box.area, earlier.box.area)

    def looks_like(self, earlier: "Case") -> bool:
        return bool(self.looks and earlier.looks and self.looks[0].vector @ earlier.looks[0].vector > SAME_OBJECT)

    def in_frame(self, observation: Observation) -> Observation:
        x, y = self.placement.crop_box[:2]
        outline = tuple((across + x, down + y) for across, down in observation.outline)
        return dataclasses.replace(observation, box=self.placement.box, outline=outline)
