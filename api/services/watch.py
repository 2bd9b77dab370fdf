"""Watching a table: frames in, events out.

    with Watch(deck, knowledge, "fr", zones=Zones.for_seats(4), live=True) as watch:
        watch.referee = referee              # now, or from any thread once the model is ready
        for frame in source:
            for event in watch.feed(frame):  # see watch_events
                ...

Call `feed`, `poll`, `reset` and `finish` from one thread. `referee`, `zones`, `card` and `language` may be set
from any. To pause, stop feeding: what changed meanwhile is reported when frames come again, unless `reset` is called.
"""

from typing import Self

from api.capture.source import Frame
from api.services.cards import card_readers
from api.services.referee import Referee
from api.services.watch_cards import TextQueue, printed_faces
from api.services.watch_cases import Case, Worker
from api.services.watch_docket import Docket, Terms
from api.services.watch_events import Advised, CardSeen, Event, Placement, Removed
from engine.cards.deck import Deck
from engine.cards.words import Language
from verifier.cards.reading import CardReaders
from verifier.imaging.geometry import Box
from verifier.knowledge.knowledge import Knowledge
from verifier.table.watch.advice import Advice, Adviser
from verifier.table.watch.happenings import Arrival, CardSighted, CardUncovered, Departure, Happening, Move, TableCard
from verifier.table.watch.scene import Kind
from verifier.table.watch.tracker import Tracker
from verifier.table.watch.view import View
from verifier.table.zones import Zones

STEP = 0.06  # seconds between analysed frames: a card that shows for a third of a second is seen five times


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
        self._faces = printed_faces(deck, language)
        self._model, self._text = Worker("watch-model", live), TextQueue(self._readers, live)
        self._adviser = Adviser()
        self._advised: set[Advice] = set()
        self._docket = Docket(knowledge.lexicon, self._model, self._text)
        self._next_id = 1

    @property
    def advice(self) -> tuple[Advice, ...]:
        """What is wrong with the set-up just now."""
        return self._adviser.advice

    def feed(self, frame: Frame) -> list[Event]:
        """Give every frame, or as many as there is time for. What lies in the first is scenery."""
        docket = self._docket
        docket.time, last = frame.time, docket.view
        if last and 0 <= frame.time - last.time < STEP and not frame.resumed:
            return self.poll()
        if last and last.full.shape != frame.rgb.shape:
            self.reset()
        view = docket.view = View.of(frame.rgb, frame.time)
        self._adviser.note_frame(view)
        if not self._adviser.is_blind:
            docket.tracker = docket.tracker or Tracker(view, self._readers.markers.read, self._faces, self._next_id)
            for happening in docket.tracker.see(view, frame.resumed):
                self._take(happening)
        for advice in self.advice:
            if advice not in self._advised:
                self._advised.add(advice)
                docket.events.append(Advised(frame.time, advice))
        return self.poll()

    def poll(self) -> list[Event]:
        """The events whose slow work has ended. `feed` does this too: call it when no frame comes."""
        return self._advance(hurry=False)

    def reset(self) -> None:
        """Take what lies in the next frame as scenery. Objects seen so far still get their observation."""
        if self._docket.tracker:
            self._next_id = self._docket.tracker.next_id()
        self._docket.tracker = self._docket.view = None
        for case in self._docket.cases.values():
            case.present = False

    def finish(self) -> list[Event]:
        """The frames have ended: wait for the slow work, and give the last events."""
        for happening in self._docket.tracker.finish() if self._docket.tracker else ():
            self._take(happening)
        self._text.wait()
        events = self._advance(hurry=True)
        while jobs := [job for case in self._docket.cases.values() for job in case.jobs]:
            for job in jobs:
                job.result()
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
        docket = self._docket
        match happening:
            case Arrival() if self._ignores(happening.box):
                docket.dismiss(happening.id, Kind.CARD if happening.itself else Kind.CLUTTER)
            case Arrival(id=number, box=box, excerpt=excerpt):
                placement = Placement(
                    number, docket.time, box, self._seat(box), excerpt.rgb, happening.mask, excerpt.box
                )
                clues = [] if self.card else list(happening.clues)
                docket.cases[number] = Case(happening, placement, happening.on, clues)
            case CardSighted(card=card) if card.seen:
                self._note_card(card)
            case CardSighted():
                self._text.add(happening)
            case CardUncovered(id=number) if number in docket.cases:
                docket.cases[number].card = happening.card
            case Move(id=number) if number in docket.cases:
                docket.move(docket.cases[number], happening.box)
            case Departure(id=None, box=box) if not self._ignores(box):
                docket.events.append(Removed(docket.time, None, box, self._seat(box)))
            case Departure(id=int(number)) if number in docket.cases:
                docket.cases[number].present, docket.cases[number].left_from = False, happening.box

    def _note_card(self, card: TableCard) -> None:
        assert card.seen
        self._adviser.note_card(card.seen)
        self._docket.white = card.seen.white or self._docket.white
        if self._docket.tracker:
            self._docket.tracker.note(card)
        if card.seen.text:
            self._docket.events.append(CardSeen(self._docket.time, card.seen, self._seat(card.seen.box)))

    def _advance(self, hurry: bool) -> list[Event]:
        for card in self._text.collect():
            self._note_card(card)
        return self._docket.advance(Terms(self.referee, self.language, self.card), hurry)

    def _seat(self, box: Box) -> int | None:
        return self.zones.seat_at(*self._fractions(box))

    def _ignores(self, box: Box) -> bool:
        return self.zones.ignores(*self._fractions(box))

    def _fractions(self, box: Box) -> tuple[float, float]:
        height, width = self._docket.view.full.shape[:2] if self._docket.view else (1, 1)
        return box.centre[0] / width, box.centre[1] / height
