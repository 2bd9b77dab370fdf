"""The third stage: from findings to what happened to each thing. It uses no picture and no network."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from models.encoder import Floats
from verifier.cards.seen import SeenCard
from verifier.detect.identity import same_look
from verifier.detect.pairing import gap, pair_up
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region
from verifier.track import settings
from verifier.track.findings import Cause, Finding, Known


class TrackState(StrEnum):
    TENTATIVE = "tentative"
    """Seen at rest, not yet for long enough."""
    RESTING = "resting"
    LEAVING = "leaving"
    """Its place is empty, but it may turn up beside it."""
    GONE = "gone"


class Transition(StrEnum):
    PLACED = "placed"
    MOVED = "moved"
    REMOVED = "removed"
    CARD_READ = "card_read"
    DROPPED = "dropped"
    """A tentative track moved on."""


@dataclass(eq=False)
class Track:
    id: int
    region: Region
    appearance: Floats | None
    state: TrackState
    since: float
    is_find: bool = True
    """False for scenery, a pawn or a discard, which are followed only so that they are not taken for new."""
    is_scenery: bool = False
    on_bare_table: bool = False
    card_like: bool = False
    card: SeenCard | None = None
    hand: Region | None = None
    vacated: tuple[Region, float] | None = None
    """The place that it last left, and when."""


class Tracks:
    def __init__(self, ids: Iterator[int] | None = None) -> None:
        self.objects: list[Track] = []
        self.cards: dict[int, SeenCard] = {}
        self._ids = ids or itertools.count(1)
        self._card_ids = itertools.count(-1, -1)

    @property
    def known(self) -> list[Known]:
        lying = [it for it in self.objects if it.state in (TrackState.TENTATIVE, TrackState.RESTING)]
        return [
            *(Known(it.id, it.region, on_bare_table=it.on_bare_table, hand=it.hand) for it in lying),
            *(Known(key, card.region, is_card=True, is_read=bool(card.text)) for key, card in self.cards.items()),
        ]

    def update(self, findings: Sequence[Finding], time: float) -> Iterator[tuple[Transition, Track] | SeenCard]:
        """Gives what has happened to the objects, and each card that is newly read."""
        for found in findings:
            if found.cause is Cause.LEFT:
                yield from self._left(found, time)
        for card in (found.card for found in findings if found.card):
            yield from self._card_shown(card, time)
        for found in findings:
            if found.cause in (Cause.OBJECT, Cause.UNCOVERED, Cause.NUDGED):
                yield from self._arrived(found, time)
            elif found.cause is Cause.COMPLETED:
                yield from self._completed(found)

    def advance(self, time: float, still_for: Callable[[Region], float]) -> Iterator[tuple[Transition, Track]]:
        """What time alone decides."""
        for track in list(self.objects):
            waited = time - track.since
            if track.state is TrackState.TENTATIVE and still_for(track.region) >= settings.REST:
                track.state, track.card = TrackState.RESTING, self._free_card(track.region)
                yield Transition.PLACED, track
            elif track.state is TrackState.LEAVING and not 0 <= waited < settings.LEAVING:
                track.state = TrackState.GONE
                yield Transition.REMOVED, track
            elif track.state is TrackState.GONE and not 0 <= waited < settings.UNCOVERS_WITHIN:
                self.objects.remove(track)

    def shift(self, move: Callable[[Box], tuple[int, int]]) -> None:
        """The camera was knocked. `move` says by how much at each place."""
        for track in self.objects:
            track.region = Region(track.region.box.moved(*move(track.region.box)), track.region.mask)
        for key, card in self.cards.items():
            self.cards[key] = card.moved(*move(card.box))
            for track in self.objects:
                track.card = self.cards[key] if track.card is card else track.card

    def _left(self, found: Finding, time: float) -> Iterator[tuple[Transition, Track]]:
        if found.track in self.cards:
            del self.cards[found.track]
            return
        track = next((it for it in self.objects if it.id == found.track), None)
        if track is None and self._is_remnant(found.region, time):
            return
        if track is None:
            track = Track(
                next(self._ids), found.region, found.appearance, TrackState.RESTING, time, False, is_scenery=True
            )
            self.objects.append(track)
        if track.state is TrackState.TENTATIVE:
            self.objects.remove(track)
            yield Transition.DROPPED, track
        else:
            track.state, track.since, track.vacated = TrackState.LEAVING, time, (track.region, time)

    def _is_remnant(self, region: Region, time: float) -> bool:
        """The remembered table may keep a stalk or an edge that the mask of a departed object had missed."""
        vacated = [it.vacated for it in self.objects if it.vacated]
        places = [place for place, since in vacated if time - since < settings.UNCOVERS_WITHIN]
        return any(region.area < settings.BIT * it.area and region.box.overlap(it.box) for it in places)

    def _arrived(self, found: Finding, time: float) -> Iterator[tuple[Transition, Track]]:
        earlier = [it for it in self.objects if self._is_the_same(it, found)]
        if track := min(earlier, key=lambda it: _lengths_apart(it.region, found.region), default=None):
            track.region, track.appearance, track.hand = found.region, found.appearance, found.hand
            if track.state is not TrackState.TENTATIVE:
                track.state = TrackState.RESTING
                yield Transition.MOVED, track
        elif found.cause is Cause.OBJECT:
            track = Track(next(self._ids), found.region, found.appearance, TrackState.TENTATIVE, time)
            track = replace(track, on_bare_table=found.on_bare_table, card_like=found.card_like, hand=found.hand)
            self.objects.append(track)

    def _completed(self, found: Finding) -> Iterator[tuple[Transition, Track]]:
        """The first of its parts stands for it."""
        parts = [it for it in self.objects if it.hand and it.region.share_in(found.region) > 0.7]
        for track in parts[:1]:
            track.region, track.appearance, track.hand = found.region, found.appearance, None
            if not track.is_find:  # so small a part passed for a pawn
                track.state, track.is_find, track.card_like = TrackState.TENTATIVE, True, False
            yield from [(Transition.MOVED, track)] if track.state is TrackState.RESTING else []
        self.objects = [it for it in self.objects if it not in parts[1:]]

    def _is_the_same(self, track: Track, found: Finding) -> bool:
        is_alike = same_look(track.region, track.appearance, found.region, found.appearance)
        if track.state is not TrackState.LEAVING:
            least = settings.SAME_OUTLINE if not is_alike else 0.3 if found.cause is Cause.NUDGED else 0.6
            return track.state is not TrackState.GONE and track.region.iou(found.region) > least
        slid_off = any(
            track.region.iou(card.region) and not found.region.share_in(card.region) > 0.5
            for card in self.cards.values()
        )
        is_near = _lengths_apart(track.region, found.region) < (
            settings.SLIDE if slid_off and not self._free_card(found.region) else settings.NUDGE
        )
        return is_near and is_alike

    def _card_shown(self, card: SeenCard, time: float) -> Iterator[tuple[Transition, Track] | SeenCard]:
        """It takes the place of the card that it covers, unless it is a worse reading of that one."""
        same = [key for key, old in self.cards.items() if card.region.share_in(old.region) > 0.6]
        for key in same:
            if self.cards[key].text and card.text in (None, self.cards[key].text):
                return
        for key in same:
            del self.cards[key]
        self.cards[next(self._card_ids)] = card
        yield card
        owners = [it for it in self.objects if it.is_find and it.card is None and it.state is not TrackState.TENTATIVE]
        places = [
            it.vacated[0] if it.vacated and time - it.vacated[1] < settings.UNCOVERS_WITHIN else it.region
            for it in owners
        ]
        shares = [max(place.share_in(card.region), card.region.share_in(place)) for place in places]
        if card.text and shares and max(shares) > 0.3:
            owner = owners[shares.index(max(shares))]
            owner.card = card
            yield Transition.CARD_READ, owner

    def _free_card(self, region: Region) -> SeenCard | None:
        taken = [it.card for it in self.objects if it.state in (TrackState.RESTING, TrackState.LEAVING)]
        free = [card for card in self.cards.values() if card not in taken and gap(region, card) <= settings.ON_CARD]
        chosen = pair_up([region], free).get(0)
        return free[chosen] if chosen is not None and free[chosen].text else None


def _lengths_apart(one: Region, other: Region) -> float:
    return math.dist(one.box.centre, other.box.centre) / max(*one.box[2:], *other.box[2:])
