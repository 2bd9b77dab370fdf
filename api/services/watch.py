"""Watching a table: frames in, events out.

    with Watch(deck, knowledge, "fr", zones=Zones.for_seats(4), live=True) as watch:
        watch.referee = referee              # now, or from any thread once the model is ready
        for frame in source:
            for event in watch.feed(frame):  # see watch_events
                ...

Call `feed`, `poll`, `reset` and `finish` from one thread. `referee`, `zones`, `card` and `language` may be set
from any. To pause, stop feeding: what changed meanwhile is reported when frames come again, unless `reset` is called.
"""

import dataclasses
from concurrent.futures import wait
from typing import Self

from api.capture.source import Frame
from api.services.cards import card_readers
from api.services.referee import Referee
from api.services.watch_cards import TextQueue, card_within, printed_faces
from api.services.watch_cases import Case, Worker
from api.services.watch_events import Advised, CardRead, CardSeen, Event, Moved, Observed, Placed, Placement, Removed
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.outcome import Outcome
from verifier.cards.reading import CardReaders
from verifier.imaging.geometry import Box, Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.table.watch.advice import BLIND_LEVEL, Advice, Adviser, brightness
from verifier.table.watch.happenings import Arrival, CardSighted, CardUncovered, Departure, Happening, Move, TableCard
from verifier.table.watch.scene import Kind
from verifier.table.watch.second_opinion import as_object, mistaken_for
from verifier.table.watch.tracker import Tracker
from verifier.table.watch.view import View
from verifier.table.zones import Zones

STEP = 0.06  # seconds between analysed frames: a card that shows for a third of a second is seen five times
MOST_LOOKS = 3
LOOK_GAP = 0.1  # seconds, for the sensor's noise to be new
LOOKS_WITHIN = 0.35  # seconds: what is left of the second in which a verdict is due
TEXT_WAIT = 0.5  # seconds for which a live placement waits for its card's text
SURE_NAME = 0.5


class Watch:
    def __init__(
        self,
        deck: Deck,
        knowledge: Knowledge,
        language: Language,
        *,
        referee: Referee | None = None,
        card: str | None = None,
        zones: Zones | None = None,
        live: bool = False,
        readers: CardReaders | None = None,
        threads: int | None = None,
    ) -> None:
        """`card` fixes one card for every object. With `live`, neither the model nor OCR holds up `feed`."""
        self.referee, self.card, self.language, self.zones = referee, card, language, zones or Zones()
        self._readers = readers or card_readers(deck, language, knowledge, threads)
        self._lexicon = knowledge.lexicon
        self._faces = printed_faces(deck, language)
        self._model, self._text = Worker("watch-model", live), TextQueue(self._readers, live)
        self._adviser = Adviser()
        self._advised: set[Advice] = set()
        self._tracker: Tracker | None = None
        self._view: View | None = None
        self._cases: dict[int, Case] = {}
        self._events: list[Event] = []
        self._white: tuple[float, float, float] | None = None
        self._time, self._next_id = 0.0, 1

    @property
    def advice(self) -> tuple[Advice, ...]:
        """What is wrong with the set-up just now."""
        return self._adviser.advice

    def feed(self, frame: Frame) -> list[Event]:
        """Give every frame, or as many as there is time for. What lies in the first is scenery."""
        self._time, last = frame.time, self._view
        if last and 0 <= frame.time - last.time < STEP and not frame.resumed:
            return self.poll()
        if last and last.full.shape != frame.rgb.shape:
            self.reset()
        view = self._view = View.of(frame.rgb, frame.time)
        self._adviser.note_frame(view)
        if brightness(view) >= BLIND_LEVEL:
            self._tracker = self._tracker or Tracker(view, self._readers.markers.read, self._faces, self._next_id)
            for happening in self._tracker.see(view, frame.resumed):
                self._take(happening)
        for advice in self.advice:
            if advice not in self._advised:
                self._advised.add(advice)
                self._events.append(Advised(frame.time, advice))
        return self.poll()

    def poll(self) -> list[Event]:
        """The events whose slow work has ended. `feed` does this too: call it when no frame comes."""
        return self._advance(hurry=False)

    def reset(self) -> None:
        """Take what lies in the next frame as scenery. Objects seen so far still get their observation."""
        if self._tracker:
            self._next_id = self._tracker.next_id()
        self._tracker = self._view = None
        for case in self._cases.values():
            case.present = False

    def finish(self) -> list[Event]:
        """The frames have ended: wait for the slow work, and give the last events."""
        for happening in self._tracker.finish() if self._tracker else ():
            self._take(happening)
        self._text.wait()
        events = self._advance(hurry=True)
        while jobs := [job for case in self._cases.values() for job in (case.looking, case.searching) if job]:
            wait(jobs)  # type: ignore[arg-type]
            events += self._advance(hurry=True)
        return events

    def close(self) -> None:
        self._model.close()
        self._text.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self, happening: Happening) -> None:
        match happening:
            case Arrival() if self._ignores(happening.box):
                self._dismiss(happening.id, Kind.CARD if happening.itself else Kind.CLUTTER)
            case Arrival(id=number, box=box, excerpt=excerpt):
                placement = Placement(
                    number, self._time, box, self._seat(box), excerpt.rgb, happening.mask, excerpt.box
                )
                clues = [] if self.card else list(happening.clues)
                self._cases[number] = Case(happening, placement, happening.on, clues)
            case CardSighted(card=card) if card.seen:
                self._note_card(card)
            case CardSighted():
                self._text.add(happening)
            case CardUncovered(id=number) if number in self._cases:
                self._cases[number].card = happening.card
            case Move(id=number) if number in self._cases:
                self._move(self._cases[number], happening.box)
            case Departure(id=None, box=box) if not self._ignores(box):
                self._events.append(Removed(self._time, None, box, self._seat(box)))
            case Departure(id=int(number)) if number in self._cases:
                self._cases[number].present, self._cases[number].left_from = False, happening.box

    def _note_card(self, card: TableCard) -> None:
        assert card.seen
        self._adviser.note_card(card.seen)
        self._white = card.seen.white or self._white
        if self._tracker:
            self._tracker.note(card)
        if card.seen.text:
            self._events.append(CardSeen(self._time, card.seen, self._seat(card.seen.box)))

    def _advance(self, hurry: bool) -> list[Event]:
        for card in self._text.collect():
            self._note_card(card)
        for case in sorted(self._cases.values(), key=lambda case: case.announced):  # an arrival may undo a departure
            while self._step(case, hurry or not case.present):
                pass
        events, self._events = self._events, []
        return events

    def _step(self, case: Case, hurry: bool) -> bool:
        """Take a case one step further. False when it has to wait, or is closed."""
        if case.searching and case.searching.done():
            if seen := card_within(case.searching.result(), case.placement.box):
                case.card = self._tracker.adopt(case.placement.id, seen) or case.card if self._tracker else case.card
            case.searching = None
        if case.looking:
            if not case.looking.done():
                return False
            self._looked(case)
        itself = case.arrival.itself
        if not case.announced and itself and itself.seen:
            return self._dismiss(case.placement.id, Kind.CARD)
        if self.referee and case.placement.observation is None:
            return self._look(case, case.placement.crop)
        if case.clues and not (case.read_card or case.searching or self._text.is_reading(case.card)):
            case.searching = self._text.search(case.clues.pop(0))
            return True
        if case.read_card and case.read_card is not case.placement.card:
            return self._look(case, None)
        reading = case.searching is not None or self._text.is_reading(case.card)
        if not case.announced:
            return not self._text.is_reading(itself) and self._announce(case, hurry, reading)
        if case.left_from and any(not other.announced and other.may_be(case) for other in self._cases.values()):
            return False
        if case.left_from:
            self._events.append(Removed(self._time, case.placement.id, case.left_from, case.placement.seat))
            case.left_from = None
        if not case.present and not reading and case.placement.observation:
            del self._cases[case.placement.id]
        return False

    def _announce(self, case: Case, hurry: bool, reading: bool) -> bool:
        placement, waited = case.placement, self._time - case.placement.time
        if kind := mistaken_for(case.arrival, case.looks[0] if case.looks else None, self._lexicon):
            return self._dismiss(placement.id, kind)
        if earlier := next((old for old in self._cases.values() if case.may_be(old) and case.looks_like(old)), None):
            return self._merge(case, earlier)
        if not hurry and reading and 0 <= waited < TEXT_WAIT:
            return False
        if not hurry and _is_unsure(placement) and len(case.looks) < MOST_LOOKS and 0 <= waited < LOOKS_WITHIN:
            view = self._view
            if (
                view
                and self._tracker
                and view.time >= case.looked_at + LOOK_GAP
                and self._tracker.is_clear(placement.box)
            ):
                return self._look(case, view.full[placement.crop_box.slices].copy())
            return False
        case.announced = True
        self._events.append(Placed(self._time, placement))
        return True

    def _look(self, case: Case, crop: Rgb | None) -> bool:
        """Observe one more crop if there is one, and judge the object against its card as it is now known."""
        referee, language, fixed = self.referee, self.language, self.card
        placement = dataclasses.replace(case.placement, card=case.read_card)
        white = (placement.card.white if placement.card else None) or self._white

        def job() -> Placement:
            if referee is None:
                return placement
            if crop is not None:
                case.looks.append(referee.observer.observe(crop, placement.mask, white))
            looks = [as_object(look) for look in case.looks]
            observation = case.in_frame(looks[0] if len(looks) == 1 else referee.observer.combine(looks))
            card = fixed or (placement.card.text if placement.card else None)
            verdict = referee.judge.decide(observation, card, language)
            return dataclasses.replace(placement, observation=observation, verdict=verdict)

        case.looked_at = self._time
        case.looking = (self._model if referee else Worker("", threaded=False)).run(job)
        return True

    def _looked(self, case: Case) -> None:
        assert case.looking
        job, case.looking = case.looking, None
        before, case.placement = case.placement, job.result()
        if case.announced and case.placement.card is not before.card:
            self._events.append(CardRead(self._time, case.placement))
        if case.announced and case.placement.observation and not before.observation:
            self._events.append(Observed(self._time, case.placement))

    def _move(self, case: Case, box: Box) -> None:
        case.moved_to = box
        if case.announced:
            self._events.append(Moved(self._time, case.placement.id, box))

    def _merge(self, case: Case, earlier: Case) -> bool:
        """The model knows a pushed object again where its pixels have changed too much."""
        del self._cases[case.placement.id]
        if self._tracker and case.present:
            self._tracker.merge(case.placement.id, earlier.placement.id)
            earlier.present, earlier.left_from = True, None
            self._move(earlier, case.box)
        return False

    def _dismiss(self, number: int, kind: Kind) -> bool:
        self._cases.pop(number, None)
        if self._tracker:
            self._tracker.dismiss(number, kind)
        return False

    def _seat(self, box: Box) -> int | None:
        return self.zones.seat_at(*self._fractions(box))

    def _ignores(self, box: Box) -> bool:
        return self.zones.ignores(*self._fractions(box))

    def _fractions(self, box: Box) -> tuple[float, float]:
        height, width = self._view.full.shape[:2] if self._view else (1, 1)
        return box.centre[0] / width, box.centre[1] / height


def _is_unsure(placement: Placement) -> bool:
    if placement.verdict is None or placement.observation is None:
        return False
    if placement.verdict.outcome is None:
        return float(placement.observation.things.max()) < SURE_NAME
    return placement.verdict.outcome is Outcome.UNSURE
