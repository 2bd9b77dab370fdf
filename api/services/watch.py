"""Watching a table: frames in, events out. This supplies the thread; `verifier.track` does the seeing.

    with Watch(deck, knowledge, "fr", zones=Zones.for_seats(4), live=True) as watch:
        watch.detector, watch.referee = detector, referee  # now, or once they are ready
        for frame in source:
            for event in watch.feed(frame):
                ...

Call its methods from one thread; its attributes may be set from any. To pause, stop feeding: what changed meanwhile is
reported when frames come again, unless `reset` is called.
"""

import itertools
from collections import deque
from collections.abc import Iterable, Sequence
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
from verifier.track.motion import Motion, Rest
from verifier.track.settings import STEP
from verifier.track.tracker import Terms, Tracker
from verifier.track.view import View
from verifier.track.zones import Zones

MOST_WAITING = 20
"""Frames kept for the networks."""
FRESH, STALE_STEP = 0.4, 0.6
"""Seconds. Frames that have waited longer are thinned to one a step, which may lose a card that showed only briefly."""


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
        readers: CardReaders | None = None,
        threads: int | None = None,
    ) -> None:
        """`card` fixes one card for every object. With `live`, no network holds up `feed`."""
        self.detector, self.referee = detector, referee
        self.card, self.language, self.zones = card, language, zones or Zones()
        self._readers, self._lexicon = readers or card_readers(deck, language, knowledge, threads), knowledge.lexicon
        self._pool = ThreadPoolExecutor(1, "watch") if live else None
        self._job: Future[None] | None = self._pool.submit(self._readers.text.load) if self._pool else None
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._ids, self._adviser, self._advised = itertools.count(1), Adviser(), set[Advice]()
        self._motion: Motion | None = None
        self._tracker: Tracker | None = None
        self._first: View | None = None
        self._last: View | None = None
        self._waiting: deque[Rest] = deque()
        self._expected: dict[int, Box] = {}
        self._marks: list[overlay.Mark] = []

    @property
    def advice(self) -> tuple[Advice, ...]:
        """What is wrong with the set-up just now."""
        return self._adviser.advice

    def feed(self, frame: Frame) -> list[Event]:
        """Give every frame, or as many as there is time for. What lies in the first is scenery."""
        if self._last and 0 <= frame.time - self._last.time < STEP and not frame.resumed:
            return self.poll()
        if self._last and self._last.full.shape != frame.rgb.shape:
            self.reset()
        view = self._last = View.of(frame.rgb, frame.time)
        self._adviser.note_frame(view, self.detector is not None)
        if not self._adviser.is_blind:
            if self._motion is None:
                self._motion, self._first = Motion(view), view
            self._queue(self._motion.see(view, frame.resumed))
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
        """Before the first frame: objects that were placed earlier. Each that still lies there has a `Moved`."""
        self._expected = {next(self._ids): box for box in boxes}
        return list(self._expected)

    def reset(self) -> None:
        """Take what lies in the next frame as scenery. What was seen so far is still reported."""
        self._work(wait=True)
        self._motion = self._tracker = self._first = self._last = None
        self._waiting.clear()
        self._marks = []

    def finish(self) -> list[Event]:
        """The frames have ended: wait for the slow work, and give the last events."""
        self._work(wait=True)
        if self._tracker:
            self._emit(self._tracker.finish(self._terms()))
        return self.poll()

    def annotated(self, rgb: Rgb, side: int) -> Rgb:
        """A frame, no larger than `side`, with what has been decided so far. Any thread may call it."""
        return overlay.drawn_on(rgb, self._marks, side)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _queue(self, rest: Rest) -> None:
        if self._waiting and not self._waiting[-1].settled.any():
            rest = rest.after(self._waiting.pop())
        self._waiting.append(rest)
        kept: deque[Rest] = deque()
        for later in self._waiting:
            # A hand's every pause would cost a look, and a slow computer would never catch up.
            is_stale = bool(kept) and rest.view.time - kept[-1].view.time > FRESH
            is_same_step = is_stale and kept[-1].view.time // STALE_STEP == later.view.time // STALE_STEP
            kept.append(later.after(kept.pop()) if is_same_step else later)
        if len(kept) > MOST_WAITING:
            oldest = kept.popleft()
            kept[0] = kept[0].after(oldest)
        self._waiting = kept

    def _work(self, wait: bool) -> None:
        """One job at a time, so the tracker needs no lock."""
        while self._job is None or wait or self._job.done():
            if job := self._job:
                self._job = None
                job.result()
            if not (self._waiting and self._first and self.detector):
                return
            if self._tracker is None:
                self._tracker = Tracker(self._first, self.detector, self._readers, self._lexicon, self._ids)
            rests, expected, self._expected = list(self._waiting), self._expected, {}
            self._waiting.clear()
            if self._pool:
                self._job = self._pool.submit(self._track, self._tracker, rests, expected)
            else:
                self._track(self._tracker, rests, expected)

    def _track(self, tracker: Tracker, rests: list[Rest], expected: dict[int, Box]) -> None:
        self._emit(tracker.recover(expected))
        for rest in rests:
            self._emit(tracker.step(rest, self._terms()))
            self._marks = overlay.marks_of(
                tracker, rest.view.time, lambda key: say(f"watch_reason.{key}", self.language)
            )
        self._adviser.cards = tuple(tracker.cards_read)

    def _emit(self, events: Iterable[Event]) -> None:
        for event in events:
            self._events.put(event)

    def _terms(self) -> Terms:
        referee = self.referee
        return Terms(self.language, (referee.observer, referee.judge) if referee else None, self.card, self.zones)
