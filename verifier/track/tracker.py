"""From what came to rest to events with their verdicts: the second and third stages, and the model's word."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from engine.cards.words import Language
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect.closeup import is_cut
from verifier.detect.detector import Detector
from verifier.detect.pairing import card_width
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region
from verifier.judge.judge import Judge
from verifier.knowledge.lexicon import Lexicon
from verifier.observe.cutouts import placed
from verifier.observe.observer import Observer
from verifier.track import settings
from verifier.track.background import Background
from verifier.track.change import THINGS, Change
from verifier.track.events import CardRead, CardSeen, Event, Moved, Observed, Placed, Placement, Removed
from verifier.track.findings import Cause, Finding
from verifier.track.motion import Rest
from verifier.track.regions import RegionQueue
from verifier.track.registration import offset_of, scaled
from verifier.track.screening import mistaken_for
from verifier.track.tracks import Track, Tracks, TrackState, Transition
from verifier.track.view import View
from verifier.track.zones import Zones


@dataclass(frozen=True)
class Terms:
    """What may change while a table is watched."""

    language: Language
    model: tuple[Observer, Judge] | None = None
    card: str | None = None
    """One card for every object."""
    zones: Zones = field(default_factory=Zones)


class Tracker:
    """Whatever lies in the first frame is scenery. It has no thread and no clock."""

    def __init__(
        self, first: View, detector: Detector, readers: CardReaders, lexicon: Lexicon, ids: Iterator[int]
    ) -> None:
        self.tracks = Tracks(ids)
        self.decisions: deque[tuple[float, Finding]] = deque(maxlen=40)
        """The latest, for the overlay."""
        self.regions: deque[tuple[float, Region]] = deque(maxlen=20)
        self.cards_read: deque[SeenCard] = deque(maxlen=9)
        self._detector, self._readers, self._lexicon = detector, readers, lexicon
        self._background, self._view, self._terms = Background(first), first, Terms("en")
        self._queue = RegionQueue(first.coarse.shape)
        self._placements: dict[int, Placement] = {}
        self._unobserved: list[int] = []

    def recover(self, boxes: Mapping[int, Box]) -> list[Event]:
        """Takes up the objects that an earlier watcher knew, if they still lie there. Each that does has `Moved`."""
        view, events = self._view, list[Event]()
        for number, box in boxes.items():
            search = self._detector.search(
                view.full, box.square(2.5 * max(box[2:])).slid_into(view.bounds), settings.VIEW_PATCHES[0]
            )
            near = search.find(
                search.probability(*THINGS),
                [it.region for it in self.tracks.objects],
                search.wide.cells(Region.of_box(box)),
            )
            best = max(near, key=lambda it: it.region.box.overlap(box), default=None)
            if best and best.region.box.overlap(box) > settings.FOUND_AGAIN:
                track = Track(number, best.region, best.appearance, TrackState.RESTING, view.time)
                self.tracks.objects.append(track)
                self._placements[number] = self._placement(track)
                events.append(Moved(view.time, number, track.region.box))
        return events

    def step(self, rest: Rest, terms: Terms) -> Iterator[Event]:
        view = self._view = rest.view
        self._terms = terms
        if not np.array_equal(rest.shift, np.eye(3)):
            self._background.shift(rest.shift, view)
            self.tracks.shift(partial(offset_of, scaled(rest.shift, view)))
        self._queue.add(rest)
        if not self._queue.is_empty:
            scene = self._background.compare(rest)
            for place in self._queue.take_due(scene.foreground, rest):
                self.regions.append((view.time, view.region(place)))
                change = Change(self._detector, self._readers, self._background, scene, place)
                findings = change.findings(self.tracks.known)
                self._queue.people.note(view, change.looked_at, change.people)
                self._queue.postpone(change.unsettled(findings), view.time + settings.SECOND_LOOK)
                self.decisions.extend((view.time, found) for found in findings)
                for happened in self.tracks.update(findings, view.time):
                    yield from self._card_seen(happened) if isinstance(happened, SeenCard) else self._report(*happened)
        self._background.refresh(view, rest.still_for)
        yield from self._advance(view.time, lambda region: _still_for(rest, region))
        yield from self.catch_up(terms)

    def finish(self, terms: Terms) -> Iterator[Event]:
        """The frames have ended, so what has left will not come back."""
        yield from self._advance(self._view.time + settings.LEAVING + settings.STEP, lambda _: 0)
        yield from self.catch_up(terms)

    def catch_up(self, terms: Terms) -> Iterator[Event]:
        """Judges what was placed before there was a model."""
        self._terms = terms
        while terms.model and self._unobserved:
            number = self._unobserved.pop(0)
            self._placements[number] = self._judged(self._placements[number])
            yield Observed(self._view.time, self._placements[number])
        followed = {*(track.id for track in self.tracks.objects), *self._unobserved}
        self._placements = {number: it for number, it in self._placements.items() if number in followed}

    def _advance(self, time: float, still_for: Callable[[Region], float]) -> Iterator[Event]:
        return itertools.chain.from_iterable(itertools.starmap(self._report, self.tracks.advance(time, still_for)))

    def _card_seen(self, card: SeenCard) -> Iterator[Event]:
        self.cards_read.append(card)
        if card.text:
            yield CardSeen(self._view.time, card, self._seat(card.box))

    def _report(self, transition: Transition, track: Track) -> Iterator[Event]:
        time, box = self._view.time, track.region.box.intersection(self._view.bounds)
        match transition:
            case Transition.PLACED:
                yield from self._announce(track)
            case Transition.DROPPED | Transition.MOVED:
                cause = Cause.NUDGED if transition is Transition.MOVED else Cause.UNSTEADY
                self.decisions.append((time, Finding(cause, track.region)))
                yield from [Moved(time, track.id, box)] if transition is Transition.MOVED and track.is_find else []
            case Transition.CARD_READ:
                self._placements[track.id] = self._judged(replace(self._placements[track.id], card=track.card))
                yield CardRead(time, self._placements[track.id])
            case Transition.REMOVED if track.is_find:
                yield Removed(time, track.id, box, self._placements[track.id].seat)
            case Transition.REMOVED if track.is_scenery and not self._ignores(box):
                is_sleeve = is_cut(track.region, self._view.bounds)
                if not is_sleeve and max(box[2:]) >= settings.PAWN_LENGTH * self._card_width():
                    yield Removed(time, None, box, self._seat(box))

    def _announce(self, track: Track) -> Iterator[Event]:
        placement, cause = self._placement(track), Cause.IGNORED if self._ignores(track.region.box) else None
        if cause is None:
            placement = self._observed(placement)
            cause = mistaken_for(track, placement.observation, self._card_width(), self._lexicon)
        if cause:
            track.is_find, track.card = False, None
            self.decisions.append((self._view.time, Finding(cause, track.region)))
            return
        self._placements[track.id] = self._judged(placement)
        self._unobserved += [] if placement.observation else [track.id]
        yield Placed(self._view.time, self._placements[track.id])

    def _placement(self, track: Track) -> Placement:
        box = track.region.box.intersection(self._view.bounds)
        frame = box.grown(8 + max(box[2:]) // 8).intersection(self._view.bounds)
        crop, mask = self._view.full[frame.slices].copy(), track.region.drawn(frame, *frame[2:])
        return Placement(track.id, track.since, box, self._seat(box), crop, mask, frame, track.card)

    def _observed(self, placement: Placement) -> Placement:
        if placement.observation or not self._terms.model:
            return placement
        white = next((card.white for card in (placement.card, *reversed(self.cards_read)) if card and card.white), None)
        seen = placed(self._terms.model[0].observe(placement.crop, placement.mask, white), placement.crop_box, 1)
        return replace(placement, observation=replace(seen, box=placement.box))

    def _judged(self, placement: Placement) -> Placement:
        placement, terms = self._observed(placement), self._terms
        if not (terms.model and (seen := placement.observation)):
            return placement
        if not seen.shows_object:  # but it was seen to be put down
            seen = replace(seen, hindrance=None)
        card = terms.card or (placement.card.text if placement.card else None)
        return replace(placement, observation=seen, verdict=terms.model[1].decide(seen, card, terms.language))

    def _card_width(self) -> float:
        widths = [card_width(card) for card in self.cards_read if card.text]
        return float(np.median(widths)) if widths else settings.CARD_WIDTH * self._view.span

    def _seat(self, box: Box) -> int | None:
        return self._terms.zones.seat_at(*np.divide(box.centre, self._view.bounds[2:]))

    def _ignores(self, box: Box) -> bool:
        return self._terms.zones.ignores(*np.divide(box.centre, self._view.bounds[2:]))


def _still_for(rest: Rest, region: Region) -> float:
    """But for a few pixels: compression makes some flicker for ever, and a shadow may cross a corner."""
    seconds = rest.still_for[rest.view.mask(region)]
    return float(np.quantile(seconds, 0.25)) if seconds.size else settings.REST
