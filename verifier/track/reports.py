"""Turns track transitions into events, adding the naming model's observation and the verdict."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from engine.cards.words import Language
from verifier.cards.seen import SeenCard
from verifier.detect.closeup import is_cut
from verifier.detect.detector import Detector
from verifier.detect.pairing import card_width
from verifier.imaging.geometry import Box
from verifier.judge.judge import Judge
from verifier.knowledge.lexicon import Lexicon
from verifier.observe.cutouts import placed
from verifier.observe.observer import Observer
from verifier.track import settings
from verifier.track.events import CardRead, CardSeen, Doubted, Event, Moved, Observed, Placed, Placement, Removed
from verifier.track.findings import Cause, Finding
from verifier.track.screening import mistaken_for
from verifier.track.tracks import Track, Transition
from verifier.track.view import View
from verifier.track.zones import Zones


@dataclass(frozen=True)
class Conditions:
    """The models and options that may change while a table is watched."""

    language: Language
    detector: Detector | None = None
    observer: Observer | None = None
    judge: Judge | None = None
    """None when a game gives the verdicts itself."""
    card: str | None = None
    """A card text that applies to every object, overriding the cards on the table."""
    zones: Zones = field(default_factory=Zones)


class Reporter:
    def __init__(self, first: View, lexicon: Lexicon) -> None:
        self.time, self.conditions = first.time, Conditions("en")
        self.decisions: deque[tuple[float, Finding]] = deque(maxlen=40)
        """The most recent findings and their times, for the overlay."""
        self.cards_read: deque[SeenCard] = deque(maxlen=9)
        self._bounds, self._span, self._lexicon = first.bounds, first.span, lexicon
        self._placements: dict[int, Placement] = {}
        self._unobserved: list[int] = []

    @property
    def has_unobserved(self) -> bool:
        return bool(self.conditions.observer and self._unobserved)

    def picture(self, track: Track, view: View) -> None:
        """Saves the object's crop from the frame in which it was found, as an arm may cover it before it is named."""
        box = track.region.box.intersection(self._bounds)
        frame = box.grown(8 + max(box[2:]) // 8).intersection(self._bounds)
        crop, mask = view.full[frame.slices].copy(), track.region.drawn(frame, *frame[2:])
        self._placements[track.id] = Placement(track.id, track.laid, box, self._seat(box), crop, mask, frame)

    def is_unnamed(self, track: Track) -> bool:
        placement = self._placements.get(track.id)
        return bool(
            self.conditions.observer and placement and not placement.observation and not self.ignores(placement.box)
        )

    def name(self, track: Track, card: SeenCard | None) -> None:
        """Runs the naming model early, while the track is still tentative."""
        self._placements[track.id] = self._observed(replace(self._placements[track.id], card=card))

    def keep_only(self, followed: set[int]) -> None:
        self._placements = {
            key: it for key, it in self._placements.items() if key in followed or key in self._unobserved
        }

    def catch_up(self) -> Event:
        """Judges the first of the objects that were placed before there was a model."""
        number = self._unobserved.pop(0)
        self._placements[number] = self._judged(self._placements[number])
        return Observed(self.time, self._placements[number])

    def card_seen(self, card: SeenCard) -> Iterator[Event]:
        self.cards_read.append(card)
        if card.text:
            yield CardSeen(self.time, card, self._seat(card.box))

    def report(self, transition: Transition, track: Track) -> Iterator[Event]:
        time, box = self.time, track.region.box.intersection(self._bounds)
        match transition:
            case Transition.PLACED:
                yield from self._announce(track)
            case Transition.DROPPED:
                self.decisions.append((time, Finding(Cause.UNSTEADY, track.region)))
            case Transition.MOVED if track.is_find:
                yield Moved(time, track.id, box)
            case Transition.CARD_READ if track.is_find:
                self._placements[track.id] = self._judged(replace(self._placements[track.id], card=track.card))
                yield CardRead(time, self._placements[track.id])
            case Transition.REMOVED if track.is_find:
                yield Removed(time, track.id, box, self._placements[track.id].seat)
            case Transition.REMOVED if track.is_scenery and not self.ignores(box):
                is_sleeve = is_cut(track.region, self._bounds)
                if not is_sleeve and max(box[2:]) >= settings.PAWN_LENGTH * self._card_width():
                    yield Removed(time, None, box, self._seat(box))

    def _announce(self, track: Track) -> Iterator[Event]:
        placement = replace(self._placements[track.id], card=track.card)
        track.is_find, cause = False, Cause.IGNORED if self.ignores(track.region.box) else None
        if cause is None:
            placement = self._observed(placement)
            cause = mistaken_for(track, placement.observation, self._card_width(), bool(self.cards_read), self._lexicon)
        if cause:
            track.card = None
            self.decisions.append((self.time, Finding(cause, track.region)))
            yield from [Doubted(self.time, self._judged(placement))] if cause is Cause.DOUBTFUL else []
            return
        self._placements[track.id], track.is_find = self._judged(placement), True
        self._unobserved += [] if placement.observation else [track.id]
        yield Placed(self.time, self._placements[track.id])

    def _observed(self, placement: Placement) -> Placement:
        if placement.observation or not (observer := self.conditions.observer):
            return placement
        white = next((card.white for card in (placement.card, *reversed(self.cards_read)) if card and card.white), None)
        seen = placed(observer.observe(placement.crop, placement.mask, white), placement.crop_box, 1)
        return replace(placement, observation=replace(seen, box=placement.box))

    def _judged(self, placement: Placement) -> Placement:
        placement, conditions = self._observed(placement), self.conditions
        if not (seen := placement.observation):
            return placement
        if not seen.shows_object:  # overrule the fault: the object was seen being put down
            seen = replace(seen, fault=None)
        card = conditions.card or (placement.card.text if placement.card else None)
        verdict = conditions.judge.decide(seen, card, conditions.language) if conditions.judge else None
        return replace(placement, observation=seen, verdict=verdict)

    def _card_width(self) -> float:
        widths = [card_width(card) for card in self.cards_read if card.text]
        return float(np.median(widths)) if widths else settings.CARD_WIDTH * self._span

    def _seat(self, box: Box) -> int | None:
        return self.conditions.zones.seat_at(*np.divide(box.centre, self._bounds[2:]))

    def ignores(self, box: Box) -> bool:
        return self.conditions.zones.ignores(*np.divide(box.centre, self._bounds[2:]))
