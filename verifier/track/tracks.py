"""The state machine of each tracked object, driven by findings. It uses no picture and no network."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from models.encoder import Floats
from verifier.cards.seen import SeenCard
from verifier.detect.identity import same_look
from verifier.detect.pairing import gap, pair_up
from verifier.imaging.masks import Array
from verifier.imaging.region import Region
from verifier.track import settings
from verifier.track.findings import Cause, Finding, KnownThing


class TrackState(StrEnum):
    TENTATIVE = "tentative"
    """The object is at rest, but has not been for long enough to count."""
    RESTING = "resting"
    LEAVING = "leaving"
    """The object's place is empty, but it may turn up nearby."""
    GONE = "gone"


class Transition(StrEnum):
    PLACED = "placed"
    MOVED = "moved"
    REMOVED = "removed"
    CARD_READ = "card_read"
    DROPPED = "dropped"
    """A tentative object left before it was confirmed."""


@dataclass(eq=False)
class Track:
    id: int
    region: Region
    appearance: Floats | None
    state: TrackState
    since: float
    laid: float
    """The time at which the object came to rest."""
    has_rested: bool = False
    """True if the object had already been still for long enough while its job was queued."""
    is_find: bool = True
    """False for scenery, a pawn or a discard, which are followed only so that they are not taken for new."""
    is_scenery: bool = False
    card_like: bool = False
    probability: float = 1
    """The probability that this is a real, newly arrived thing."""
    card: SeenCard | None = None
    is_on_paper: bool = False
    """True if the object lies on a card that could not be read."""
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
    def known(self) -> list[KnownThing]:
        lying = [it for it in self.objects if it.state in (TrackState.TENTATIVE, TrackState.RESTING)]
        return [
            *(KnownThing(it.id, it.region) for it in lying),
            *(KnownThing(key, card.region, is_card=True, is_read=bool(card.text)) for key, card in self.cards.items()),
        ]

    def update(self, findings: Sequence[Finding], time: float) -> Iterator[tuple[Transition, Track] | SeenCard]:
        """Applies the findings, and yields each object's transitions and each newly seen card."""
        for found in findings:
            if found.cause is Cause.LEFT:
                yield from self._left(found, time)
        for card in (found.card for found in findings if found.card):
            yield from self._card_shown(card, time)
        for found in findings:
            if found.cause in (Cause.OBJECT, Cause.NUDGED):
                yield from self._arrived(found, time)

    def advance(self, time: float, is_decided: Callable[[Track], bool]) -> Iterator[tuple[Transition, Track]]:
        """Applies the transitions that depend on time. `is_decided` can hold back a placement or a removal."""
        for track in list(self.objects):
            waited = time - track.since
            if track.state is TrackState.TENTATIVE and is_decided(track):
                track.state, track.card = TrackState.RESTING, self.free_card(track.region)
                papers = [it.region for it in self.objects if it.card_like and not it.is_find]
                papers += [it.region for it in self.cards.values()]
                track.is_on_paper |= not track.card_like and any(track.region.share_in(it) > 0.5 for it in papers)
                yield Transition.PLACED, track
            elif track.state is TrackState.LEAVING and not 0 <= waited < settings.LEAVING and is_decided(track):
                track.state = TrackState.GONE
                yield Transition.REMOVED, track
            elif track.state is TrackState.GONE and not 0 <= waited < settings.UNCOVERS_WITHIN:
                self.objects.remove(track)

    def shift(self, shift: Array) -> None:
        """Moves every track and card by `shift`, after the camera or the table has moved."""
        for track in self.objects:
            track.region = track.region.transformed(shift)
        for key, card in self.cards.items():
            self.cards[key] = card.transformed(shift)
            for track in self.objects:
                track.card = self.cards[key] if track.card is card else track.card

    def _left(self, found: Finding, time: float) -> Iterator[tuple[Transition, Track]]:
        if found.track in self.cards:
            del self.cards[found.track]
            return
        track = next((it for it in self.objects if it.id == found.track), None)
        if track is None:
            track = Track(
                next(self._ids),
                found.region,
                found.appearance,
                TrackState.RESTING,
                time,
                time,
                is_find=False,
                is_scenery=True,
            )
            self.objects.append(track)
        if track.state is TrackState.TENTATIVE:
            self.objects.remove(track)
            yield Transition.DROPPED, track
        else:
            track.state, track.since, track.vacated = TrackState.LEAVING, time, (track.region, time)

    def _arrived(self, found: Finding, time: float) -> Iterator[tuple[Transition, Track]]:
        earlier = [it for it in self.objects if self._is_the_same(it, found)]
        if track := min(earlier, key=lambda it: _lengths_apart(it.region, found.region), default=None):
            track.region, track.appearance = found.region, found.appearance
            if track.state is not TrackState.TENTATIVE:
                track.state = TrackState.RESTING
                yield Transition.MOVED, track
        elif track := next((it for it in self.objects if self._is_remaining_part(it, found, time)), None):
            track.region, track.hand = Region.union(track.region, found.region), None
            yield from [(Transition.MOVED, track)] if track.state is TrackState.RESTING else []
        elif found.cause is Cause.OBJECT:
            for swapped in self.objects:  # an object whose place is taken has gone, which frees its card
                if swapped.state is TrackState.LEAVING and swapped.region.iou(found.region) > settings.SWAPPED_FROM:
                    swapped.state = TrackState.GONE
                    yield Transition.REMOVED, swapped
            track = Track(next(self._ids), found.region, found.appearance, TrackState.TENTATIVE, time, found.laid)
            track.card_like, track.probability, track.hand = found.card_like, found.probability, found.hand
            track.is_on_paper = found.is_on_paper
            self.objects.append(track)

    def _is_remaining_part(self, track: Track, found: Finding, time: float) -> bool:
        """Whether the finding is the rest of a tracked object, which the fingers had hidden."""
        is_lying = track.state in (TrackState.TENTATIVE, TrackState.RESTING) and track.is_find and not track.card_like
        was_hidden = track.hand is not None and found.region.share_in(track.hand) > 0.5
        is_soon = was_hidden or 0 <= time - track.since < settings.ONE_GESTURE
        if not (is_lying and is_soon and found.cause is Cause.OBJECT and not found.card_like):
            return False
        has_its_own_card = self.free_card(found.region) not in (None, self.free_card(track.region))
        is_a_part = was_hidden or found.region.area < track.region.area
        return is_a_part and not has_its_own_card and found.region.contact_with(track.region, 4) > 0.1

    def _is_the_same(self, track: Track, found: Finding) -> bool:
        if found.track is not None:
            return found.track == track.id and track.state is not TrackState.GONE
        is_alike = same_look(track.region, track.appearance, found.region, found.appearance)
        if track.state is not TrackState.LEAVING:
            least = settings.SAME_OUTLINE if not is_alike else 0.3 if found.cause is Cause.NUDGED else 0.45
            return track.state is not TrackState.GONE and track.region.iou(found.region) > least
        slid_off = any(
            track.region.iou(card.region) and not found.region.share_in(card.region) > 0.5
            for card in self.cards.values()
        )
        is_near = _lengths_apart(track.region, found.region) < (
            settings.SLIDE if slid_off and not self.free_card(found.region) else settings.NUDGE
        )
        return is_near and is_alike

    def _card_shown(self, card: SeenCard, time: float) -> Iterator[tuple[Transition, Track] | SeenCard]:
        """Records a card in place of any that it covers, unless it only repeats or fails to read one already read."""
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

    def free_card(self, region: Region) -> SeenCard | None:
        taken = [it.card for it in self.objects if it.state in (TrackState.RESTING, TrackState.LEAVING)]
        free = [card for card in self.cards.values() if card not in taken and gap(region, card) <= settings.ON_CARD]
        chosen = pair_up([region], free).get(0)
        return free[chosen] if chosen is not None and free[chosen].text else None


def _lengths_apart(one: Region, other: Region) -> float:
    return math.dist(one.box.centre, other.box.centre) / max(*one.box[2:], *other.box[2:])
