"""Watching a table: frames in, events out. This supplies the thread; `verifier.track` does the seeing.

    with Watch(deck, knowledge, "fr", zones=Zones.for_seats(4), live=True) as watch:
        watch.detector, watch.referee = detector, referee  # now, or once they are ready
        for frame in source:
            for event in watch.feed(frame):
                ...

Call its methods from one thread; its attributes may be set from any. To pause, stop feeding: what changed meanwhile is
reported when frames come again, unless `reset` is called.
"""

import ctypes
import itertools
import platform
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Self

from api.capture.source import Frame
from api.services.cards.readers import card_readers
from api.services.check.referee import Referee
from api.translations import say
from engine.cards.deck import Deck
from engine.cards.words import Language
from verifier.cards.reading import CardReaders
from verifier.detect.detector import Detector
from verifier.imaging.geometry import Box, Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.track import overlay
from verifier.track.advice import Advice, Adviser
from verifier.track.events import Advised, Event
from verifier.track.reports import Conditions
from verifier.track.settings import BEHIND, STEP
from verifier.track.tracker import Tracker
from verifier.track.view import View
from verifier.track.zones import Zones

TOLD_FOR = {Advice.MOVED: 15.0, Advice.BEHIND: 3.0}
"""Seconds that each piece of advice stays on show, so that there is time to read it."""
TRIM_EVERY = 20.0  # seconds


class Watch:
    def __init__(
        self,
        deck: Deck,
        knowledge: Knowledge,
        language: Language,
        *,
        detector: Detector | None = None,
        referee: Referee | None = None,
        card: str | None = None,
        zones: Zones | None = None,
        live: bool = False,
        judges: bool = True,
        readers: CardReaders | None = None,
        threads: int | None = None,
    ) -> None:
        """`card` is the card for every object. With `live`, networks run on another thread and never block `feed`.

        A game passes `judges=False`, because it gives its own verdicts, with its dealt cards and its lessons.
        """
        self.detector, self.referee, self._judges = detector, referee, judges
        self.card, self.language, self.zones = card, language, zones or Zones()
        self._readers, self._lexicon = readers or card_readers(deck, language, knowledge, threads), knowledge.lexicon
        self._pool = ThreadPoolExecutor(1, "watch") if live else None
        self._job: Future[None] | None = self._pool.submit(self._readers.text.load) if self._pool else None
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._ids, self._adviser, self._advised = itertools.count(1), Adviser(), set[Advice]()
        self._tracker: Tracker | None = None
        self._last: View | None = None
        self._expected: dict[int, Box] = {}
        self._noted_at: dict[Advice, float] = {}

    @property
    def advice(self) -> tuple[Advice, ...]:
        """What is wrong with the set-up just now."""
        return self._adviser.advice

    @property
    def pending_since(self) -> float | None:
        """The time of the oldest thing that may yet be reported as placed."""
        return self._tracker.pending_since if self._tracker and self.detector else None

    def feed(self, frame: Frame) -> list[Event]:
        """Pass every frame, or as many as there is time for. Whatever is in the first frame is scenery."""
        if self._last and 0 <= frame.time - self._last.time < STEP and not frame.resumed:
            return self.poll()
        if self._last and self._last.full.shape != frame.rgb.shape:
            self.reset()
        if self._last and frame.time // TRIM_EVERY != self._last.time // TRIM_EVERY:
            _trim_heap()
        view = self._last = View.of(frame.rgb, frame.time)
        self._adviser.note_frame(view, self._troubles(view.time))
        if not self._adviser.is_blind:
            if self._tracker is None:
                self._tracker = Tracker(view, self._readers, self._lexicon, self._ids, self._expected)
                self._expected = {}
            self._tracker.see(view, frame.resumed, self._conditions())
            if self._tracker.is_lost or self._tracker.moved_at == view.time:
                self._noted_at[Advice.MOVED] = view.time
            if self._tracker.is_lost:
                self.reset()
        for advice in self.advice:
            if advice not in self._advised:
                self._advised.add(advice)
                self._events.put(Advised(frame.time, advice))
        return self.poll()

    def poll(self) -> list[Event]:
        """The events whose slow work has ended. `feed` does this too: call it when no frame comes."""
        self._work(wait=False)
        return [self._events.get() for _ in range(self._events.qsize())]

    def expect(self, boxes: Sequence[Box]) -> list[int]:
        """Before the first frame, takes earlier objects' boxes and returns their ids. Each one found gets a `Moved`."""
        self._expected = {next(self._ids): box for box in boxes}
        return list(self._expected)

    def reset(self) -> None:
        """Take what lies in the next frame as scenery. What was seen so far is still reported."""
        if self._tracker:
            self._tracker.hurry()
        self._work(wait=True)
        self._tracker = self._last = None

    def finish(self) -> list[Event]:
        """The frames have ended: wait for the slow work, and give the last events."""
        if self._tracker:
            self._tracker.hurry()
            self._work(wait=True)
            self._tracker.finish()
            self._work(wait=True)
        return self.poll()

    def annotated(self, rgb: Rgb, side: int) -> Rgb:
        """A frame, no larger than `side`, with what has been decided so far. Any thread may call it."""
        marks = []
        if tracker := self._tracker:
            with tracker.lock:
                marks = overlay.marks_of(tracker, lambda key: say(f"watch_reason.{key}", self.language))
        return overlay.drawn_on(rgb, marks, side)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _work(self, wait: bool) -> None:
        if tracker := self._tracker:
            tracker.reporter.conditions = self._conditions()
            if self._pool is None:
                self._do_jobs(tracker)
            elif tracker.has_work and (self._job is None or self._job.running() or self._job.done()):
                self._job = self._pool.submit(self._do_jobs, tracker)
        if wait and self._job:
            self._job.result()

    def _do_jobs(self, tracker: Tracker) -> None:
        for event in tracker.work():
            self._events.put(event)
        self._adviser.cards = tuple(tracker.reporter.cards_read)

    def _troubles(self, time: float) -> Iterator[Advice]:
        if self.detector is None:
            yield Advice.NO_DETECTOR
        elif self._tracker and self._tracker.lag > BEHIND:
            self._noted_at[Advice.BEHIND] = time
        yield from (advice for advice, since in self._noted_at.items() if 0 <= time - since < TOLD_FOR[advice])

    def _conditions(self) -> Conditions:
        observer, judge = (self.referee.observer, self.referee.judge) if self.referee else (None, None)
        return Conditions(
            self.language, self.detector, observer, judge if self._judges else None, self.card, self.zones
        )


def _trim_heap() -> None:
    """Returns free heap memory to the system. glibc keeps what frames leave behind: 200 MB over an evening."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
