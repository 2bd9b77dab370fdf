"""What the referee found in the draft's photos, with the table's fixes laid over it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from api.services.check.spreads import Pairing
from api.services.review.draft.reading import Reading
from api.services.review.findings import ReviewLine, paired
from api.services.review.repeats import Repeats
from api.services.review.sittings import game_numbers
from api.storage.review_draft import Draft, DraftPhoto, Fix
from engine.cards.deck import Card, Tier
from engine.cards.words import Language
from verifier.imaging.geometry import Box, Point
from verifier.judge.verdict import SeenObject, Verdict
from verifier.observe.observation import Observation

SAME_PLACE_FROM = 0.5
"""The overlap at which a fix still applies, once another model has drawn the box a little otherwise."""


@dataclass(frozen=True, eq=False)
class Spot:
    finding: ReviewLine
    fix: Fix
    """With its anchor, even if nothing has been said yet."""
    card: Card | None
    box: Box | None
    """The object's."""
    observation: Observation | None
    card_corners: list[Point]

    @property
    def seen(self) -> SeenObject | None:
        return self.finding.verdict.seen if self.finding.verdict else None

    @property
    def counts(self) -> bool:
        """An object counts even without its card: the final count then asks for it."""
        is_repeat = any(note.code == "same_pair" for note in self.finding.notes)
        return self.box is not None and not is_repeat if self.fix.counts is None else self.fix.counts


@dataclass(frozen=True)
class Laid:
    """A photo with what lies in it."""

    photo: DraftPhoto
    game: int
    reading: Reading | None
    spots: list[Spot]


def lay_out(draft: Draft, language: Language, reading_of: Callable[[DraftPhoto], Reading | None]) -> list[Laid]:
    """In order of game, then of time."""
    times = [datetime.fromisoformat(it.taken_at) if it.taken_at else None for it in draft.photos]
    games = game_numbers(times, [it.player if it.in_folder else None for it in draft.photos])
    numbered = [(photo.game or game, photo) for photo, game in zip(draft.photos, games, strict=True)]
    repeats, laid = Repeats(), []
    for game, photo in sorted(numbered, key=lambda it: (it[0], it[1].taken_at or "")):
        reading, spots = reading_of(photo), []
        for number, (pair, seen, fix) in enumerate(_places(photo, reading) if reading else (), 1):
            blank = ReviewLine(
                photo.name, language, Path(photo.id), number, player=fix.player or photo.player, game=game
            )
            spot = _spot(blank, pair, seen, fix)
            spots.append(replace(spot, finding=repeats.checked(spot.finding)) if spot.counts else spot)
        laid.append(Laid(photo, game, reading, spots))
    return laid


def _places(photo: DraftPhoto, reading: Reading) -> Iterator[tuple[Pairing, SeenObject | None, Fix]]:
    unused = list(photo.fixes)
    for pair, seen in reading.pairs:
        box = seen.box if seen else pair.card.box if pair.card else Box(0, 0, *photo.size)
        overlaps = {fix: box.overlap(Box(*fix.anchor)) for fix in unused if fix.anchor}
        fix = max(overlaps, key=overlaps.__getitem__, default=None)
        if fix and overlaps[fix] >= SAME_PLACE_FROM:
            unused.remove(fix)
            yield pair, seen, fix
        else:
            yield pair, seen, Fix(anchor=(box.x, box.y, box.width, box.height))
    for fix in unused:  # added by people, or vouched for by them and no longer found
        if fix.area or (fix.card and fix.counts is not False):
            yield Pairing(None, None), None, fix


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
    return Spot(finding, fix, card, box, pair.observation if seen else None, corners)
