"""Taking each arrival to its verdict: a look by the model, its card, further looks, and the announcement."""

import dataclasses
from typing import NamedTuple

from api.services.referee import Referee
from api.services.watch_cards import TextQueue, card_within
from api.services.watch_cases import Case, Worker
from api.services.watch_events import CardRead, Event, Moved, Observed, Placed, Placement, Removed
from engine.cards.words import Language
from engine.outcome import Outcome
from verifier.imaging.geometry import Box, Rgb
from verifier.knowledge.lexicon import Lexicon
from verifier.table.watch.scene import Kind
from verifier.table.watch.second_opinion import (
    as_object,
    is_figment,
    may_include_card,
    mistaken_for,
    object_on_card,
    reads_as_card,
)
from verifier.table.watch.tracker import Tracker
from verifier.table.watch.view import View

MOST_LOOKS = 3
LOOKS_WITHIN = 0.35  # seconds: what is left of the second in which a verdict is due
TEXT_WAIT = 0.5  # seconds for which a live placement waits for its card's text
SURE_NAME = 0.8


class Terms(NamedTuple):
    referee: Referee | None
    language: Language
    card: str | None


class Docket:
    """The open cases. The watch keeps `tracker`, `view`, `time` and `white` up to date."""

    def __init__(self, lexicon: Lexicon, model: Worker, text: TextQueue) -> None:
        self._lexicon, self._model, self._text = lexicon, model, text
        self._terms = Terms(None, "en", None)
        self.cases: dict[int, Case] = {}
        self.events: list[Event] = []
        self.tracker: Tracker | None = None
        self.view: View | None = None
        self.time = 0.0
        self.white: tuple[float, float, float] | None = None

    def advance(self, terms: Terms, hurry: bool) -> list[Event]:
        """Take every case as far as it can go, and hand over the events so far."""
        self._terms = terms
        for case in sorted(self.cases.values(), key=lambda case: case.announced):  # an arrival may undo a departure
            while self._step(case, hurry or not case.present):
                pass
        events, self.events = self.events, []
        return events

    def _step(self, case: Case, hurry: bool) -> bool:
        """Take a case one step further. False when it has to wait, or is closed."""
        if case.searching and case.searching.done():
            if seen := card_within(case.searching.result(), case.placement.box):
                case.card = self.tracker.adopt(case.placement.id, seen) or case.card if self.tracker else case.card
            case.searching = None
        if case.looking:
            if not case.looking.done():
                return False
            self._looked(case)
        if (referee := self._terms.referee) and not case.parted:
            case.parted = True
            if may_include_card(case.arrival):
                crop = case.placement.crop
                case.parting = self._model.run(lambda: object_on_card(crop, referee.observer, self._lexicon))
        if case.parting:
            if not case.parting.done():
                return False
            case.part(case.parting.result())
        itself = case.arrival.itself
        if not case.announced and reads_as_card(case.arrival):
            return self.dismiss(case.placement.id, Kind.CARD)
        if referee and case.placement.observation is None:
            return self._look(case, case.placement.crop)
        if case.clues and not (case.read_card or case.searching or self._text.is_reading(case.card)):
            case.searching = self._text.search(case.clues.pop(0))
            return True
        if case.read_card and case.read_card is not case.placement.card:
            return self._look(case, None)
        reading = case.searching is not None or self._text.is_reading(case.card)
        if not case.announced:
            return not self._text.is_reading(itself) and self._announce(case, hurry, reading)
        if case.left_from and any(not other.announced and other.may_be(case) for other in self.cases.values()):
            return False
        if case.left_from:
            self.events.append(Removed(self.time, case.placement.id, case.left_from, case.placement.seat))
            case.left_from = None
        if not case.present and not reading and case.placement.observation:
            del self.cases[case.placement.id]
        return False

    def _announce(self, case: Case, hurry: bool, reading: bool) -> bool:
        placement, waited = case.placement, self.time - case.placement.time
        if kind := mistaken_for(case.arrival, case.looks[0] if case.looks else None, self._lexicon):
            return self.dismiss(placement.id, kind)
        if case.figment:
            return self.dismiss(placement.id, Kind.CARD if case.arrival.itself else Kind.CLUTTER)
        if earlier := next((old for old in self.cases.values() if case.may_be(old) and case.looks_like(old)), None):
            return self._merge(case, earlier)
        if not hurry and reading and 0 <= waited < TEXT_WAIT:
            return False
        if not hurry and _is_unsure(placement) and len(case.looks) < MOST_LOOKS and 0 <= waited < LOOKS_WITHIN:
            if self.view is None or self.view.time <= case.looked_at:
                return False
            clear = self.tracker and self.tracker.is_clear(placement.box)
            return self._look(case, self.view.full[placement.crop_box.slices].copy() if clear else placement.crop)
        case.announced = True
        if self.tracker:
            self.tracker.confirm(placement.id)
        self.events.append(Placed(self.time, placement))
        return True

    def _look(self, case: Case, crop: Rgb | None) -> bool:
        """Observe one more crop if there is one, and judge the object against its card as it is now known."""
        referee, language, fixed = self._terms
        placement = dataclasses.replace(case.placement, card=case.read_card)
        white = (placement.card.white if placement.card else None) or self.white

        def job() -> Placement:
            if referee is None:
                return placement
            if crop is not None:
                case.looks.append(referee.observer.observe(crop, placement.mask, white, glance=len(case.looks)))
                if len(case.looks) == 1 and not case.announced:
                    case.figment = is_figment(case.arrival, case.looks[0], referee.observer)
            looks = [as_object(look) for look in case.looks]
            observation = case.in_frame(looks[0] if len(looks) == 1 else referee.observer.combine(looks))
            card = fixed or (placement.card.text if placement.card else None)
            verdict = referee.judge.decide(observation, card, language)
            return dataclasses.replace(placement, observation=observation, verdict=verdict)

        case.looked_at = self.time
        case.looking = (self._model if referee else Worker("", threaded=False)).run(job)
        return True

    def _looked(self, case: Case) -> None:
        assert case.looking
        job, case.looking = case.looking, None
        before, case.placement = case.placement, job.result()
        if case.announced and case.placement.card is not before.card:
            self.events.append(CardRead(self.time, case.placement))
        if case.announced and case.placement.observation and not before.observation:
            self.events.append(Observed(self.time, case.placement))

    def move(self, case: Case, box: Box) -> None:
        case.moved_to = box
        if case.announced:
            self.events.append(Moved(self.time, case.placement.id, box))

    def _merge(self, case: Case, earlier: Case) -> bool:
        """The model knows a pushed object again where its pixels have changed too much."""
        del self.cases[case.placement.id]
        if self.tracker and case.present:
            self.tracker.merge(case.placement.id, earlier.placement.id)
            earlier.present, earlier.left_from = True, None
            self.move(earlier, case.box)
        return False

    def dismiss(self, number: int, kind: Kind) -> bool:
        self.cases.pop(number, None)
        if self.tracker:
            self.tracker.dismiss(number, kind)
        return False


def _is_unsure(placement: Placement) -> bool:
    if placement.verdict is None or placement.observation is None:
        return False
    return placement.verdict.outcome is Outcome.UNSURE or float(placement.observation.things.max()) < SURE_NAME
