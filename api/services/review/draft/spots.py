"""What the referee found in the draft's photos, with the table's fixes laid over it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from api.services.game.live_game import LiveGame
from api.services.review.draft.reading import Reading
from api.services.review.findings import ReviewLine, paired
from api.services.review.repeats import Repeats
from api.services.review.sittings import game_numbers, time_in_name
from api.storage.review_draft import Draft, DraftPhoto, Fix
from engine.cards.deck import Card, Tier
from engine.cards.words import Language
from engine.game.state import State
from verifier.imaging.geometry import Box, Point
from verifier.judge.verdict import SeenObject, Verdict
from verifier.observe.observation import Observation
from verifier.observe.survey import Pairing

SAME_PLACE_FROM = 0.5
"""The IoU from which a fix still applies to a box, which another model may have drawn slightly differently."""


@dataclass(frozen=True, eq=False)
class Spot:
    finding: ReviewLine
    fix: Fix
    """The fix in force. It has an anchor even if the players have corrected nothing."""
    card: Card | None
    box: Box | None
    """The object's box."""
    observation: Observation | None
    card_corners: list[Point]
    pair: Pairing
    said: Fix
    """The fix as the draft stores it. Once the photo is counted, `fix` has the count's version instead."""

    @property
    def seen(self) -> SeenObject | None:
        return self.finding.verdict.seen if self.finding.verdict else None

    @property
    def lesson(self) -> str:
        """A digest of what the referee has been taught about the object."""
        lesson = self.observation and self.observation.lesson
        return hashlib.sha256(repr((lesson,)).encode()).hexdigest()[:12] if lesson else ""

    @property
    def counts(self) -> bool:
        """An object counts even without its card: the final count then asks for it."""
        is_repeat = any(note.code == "same_pair" for note in self.finding.notes)
        return self.box is not None and not is_repeat if self.fix.counts is None else self.fix.counts


@dataclass(frozen=True)
class PhotoContents:
    """A photo with what lies in it."""

    photo: DraftPhoto
    game: int
    reading: Reading | None
    spots: list[Spot]
    count: LiveGame | None
    """The game that the photo's objects were added to."""


def lay_out(
    draft: Draft,
    language: Language,
    reading_of: Callable[[DraftPhoto], Reading | None],
    count_of: Callable[[DraftPhoto], LiveGame | None],
) -> list[PhotoContents]:
    """The photos by game, then by time. A counted object appears as its count has it."""
    counts = {photo.id: count_of(photo) for photo in draft.photos}
    numbered = zip(_game_numbers(draft.photos, counts), draft.photos, strict=True)
    repeats, laid = Repeats(), []
    for game, photo in sorted(numbered, key=lambda it: (it[0], time_of(it[1]) or datetime.min)):
        reading, count, spots = reading_of(photo), counts[photo.id], []
        for number, (pair, seen, said) in enumerate(_places(photo, reading) if reading else (), 1):
            fix = as_counted(said, photo, count.state) if count else said
            blank = ReviewLine(
                photo.name, language, Path(photo.id), number, player=fix.player or photo.player, game=game
            )
            spot = replace(_spot(blank, pair, seen, fix), said=said)
            checked = repeats.checked(spot.finding) if spot.counts else spot.finding
            spots.append(spot if count else replace(spot, finding=checked))
        laid.append(PhotoContents(photo, game, reading, spots, count))
    return laid


def with_changes(laid: PhotoContents, spot: Spot | None, changes: dict[str, Any], language: Language) -> Spot:
    """A changed spot, or a new one if `spot` is None. Marking an area counts it; a new card voids its ruling."""
    old = spot.fix if spot else Fix()
    fix = replace(old, **changes)
    if laid.count and "area" in changes and "counts" not in changes:
        fix = replace(fix, counts=True)
    if (fix.card and fix.card.text) != (old.card and old.card.text):
        fix = replace(fix, ruling=None)
    blank = ReviewLine(laid.photo.name, language, player=fix.player or laid.photo.player)
    return _spot(blank, spot.pair if spot else Pairing(None, None), spot.seen if spot else None, fix)


def time_of(photo: DraftPhoto) -> datetime | None:
    return datetime.fromisoformat(photo.taken_at) if photo.taken_at else time_in_name(photo.name)


def as_counted(fix: Fix, photo: DraftPhoto, state: State) -> Fix:
    if (placement := state.find(fix.placement or "")) is None:
        return replace(fix, counts=False)
    player = None if placement.player == photo.player else placement.player
    name, ruling = placement.claimed_name, placement.ruling
    return replace(fix, counts=True, player=player, card=placement.card, name=name, ruling=ruling)


def taken_back(photo: DraftPhoto, state: State) -> DraftPhoto:
    """The photo, detached from its count, with the table's corrections there kept as fixes."""
    fixes = (replace(as_counted(fix, photo, state), placement=None) if fix.placement else fix for fix in photo.fixes)
    return replace(photo, fixes=tuple(fixes), counted_in=None)


def _game_numbers(photos: Sequence[DraftPhoto], counts: Mapping[str, LiveGame | None]) -> list[int]:
    """Each photo's game number. Adding photos never splits one count, nor merges two."""
    by_time = game_numbers([time_of(it) for it in photos], [it.player if it.in_folder else None for it in photos])
    numbers = [(counts[photo.id], photo.game or number) for photo, number in zip(photos, by_time, strict=True)]
    claimed: dict[LiveGame | None, int] = {}
    for (count, number), _ in Counter(it for it in numbers if it[0]).most_common():
        free = max([*(it for _, it in numbers), *claimed.values()]) + 1
        claimed.setdefault(count, free if number in claimed.values() else number)
    return [claimed.get(count, number) for count, number in numbers]


def _places(photo: DraftPhoto, reading: Reading) -> Iterator[tuple[Pairing, SeenObject | None, Fix]]:
    unused = list(photo.fixes)
    for pair, seen in reading.pairs:
        box = seen.box if seen else pair.card.box if pair.card else Box(0, 0, *photo.size)
        fix = max(unused, key=lambda it: _likeness(it, box, pair), default=None)
        if fix and _likeness(fix, box, pair) >= SAME_PLACE_FROM:
            unused.remove(fix)
            yield pair, seen, fix
        else:
            yield pair, seen, Fix(anchor=(box.x, box.y, box.width, box.height))
    for fix in unused:  # added by people, or vouched for by them and no longer found
        if fix.area or fix.placement or (fix.card and fix.counts is not False):
            yield Pairing(None, None), None, fix


def _likeness(fix: Fix, box: Box, pair: Pairing) -> float:
    """How well a fix matches a detection, from 0 to 1. A fix with no position is matched by its card."""
    if fix.anchor or fix.area:
        return box.iou(Box(*fix.anchor)) if fix.anchor else 0
    return (fix.card and fix.card.text) == (pair.card and pair.card.text)


def _spot(blank: ReviewLine, pair: Pairing, seen: SeenObject | None, fix: Fix) -> Spot:
    shown = fix.area or (None if seen or pair.card else fix.anchor)
    box, seen = (Box(*shown), None) if shown else (seen.box if seen else None, seen)
    read = pair.card
    text = fix.card.text if fix.card else read.text if read else None
    tier = fix.card.tier if fix.card else read.tier if read else None
    finding = paired(replace(blank, card=read), Verdict(text, None, seen), tier, is_shown=bool(box))
    corners = finding.card_corners
    if fix.card:  # the marker's number was wrong too
        finding = replace(finding, card=None)
    card = fix.card
    if read and text and not card:
        card = Card(read.card_id, finding.tier or Tier.YELLOW, text, tier_known=tier is not None)
    return Spot(finding, fix, card, box, pair.observation if seen else None, corners, pair, fix)
