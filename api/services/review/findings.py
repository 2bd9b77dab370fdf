"""One line of a review: an object with its card, either one alone, a copy, or a file that could not be used."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from api.tables import Row
from engine.cards.deck import Tier
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from engine.outcome import Outcome
from engine.problem import Problem
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Point
from verifier.judge.verdict import Verdict

KINDS = ("yes", "no", "unsure", "unpaired", "copy", "error")


@dataclass(frozen=True, slots=True)
class Note:
    """Something for the table to look at, worded under the key `review.note.<code>`."""

    code: str
    values: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ReviewLine:
    photo: str
    """The photo's name or path, as the user gave it."""
    language: Language
    path: Path | None = None
    number: int = 0
    """The object's number in its photo, or its row in a claims file."""
    verdict: Verdict | None = None
    problem: Problem | None = None
    duplicate_of: str | None = None
    same_card_as: str | None = None
    card: SeenCard | None = None
    row: Row | None = None
    """The source row, if the line comes from a claims file."""
    player: str | None = None
    game: int = 1
    tier: Tier | None = None
    counts: bool = False
    """Whether it enters the final count. It then has a tier."""
    notes: tuple[Note, ...] = ()

    @property
    def outcome(self) -> Outcome | None:
        return self.verdict.outcome if self.verdict else None

    @property
    def kind(self) -> str:
        """One of `KINDS`."""
        if self.problem or self.duplicate_of:
            return "error" if self.problem else "copy"
        if not self.row and not (self.verdict and self.verdict.seen and self.verdict.card):
            return "unpaired"
        return self.outcome or "unpaired"

    @property
    def is_missing(self) -> bool:
        """Whether this is a photo that could not be opened, and may hold any number of objects."""
        return self.problem is not None and self.row is None

    @property
    def is_unjudged(self) -> bool:
        """Whether this is one object that scores nothing, because it lacks a usable photo or a card."""
        return any(note.code == "unjudged" for note in self.notes)

    @property
    def shows_nothing(self) -> bool:
        return any(note.code == "nothing" for note in self.notes)

    @property
    def is_doubtful(self) -> bool:
        return self.kind != "copy" and (bool(self.notes) or self.kind not in ("yes", "no"))

    @property
    def card_corners(self) -> list[Point]:
        return [(round(x), round(y)) for x, y in self.card.corners.tolist()] if self.card else []

    def noted(self, code: str, /, **values: object) -> "ReviewLine":
        return replace(self, notes=(*self.notes, Note(code, values)))


def counted(finding: ReviewLine, card: str | None, tier: Tier | None) -> ReviewLine:
    """R2: a card with one trait is green. With two and no colour given, it is worth a yellow one at least."""
    if tier is None and card is not None:
        tier = Tier.GREEN if len(parse_traits(card)) == 1 else Tier.YELLOW
        finding = finding.noted("tier_assumed") if tier is Tier.YELLOW else finding
    return replace(finding, tier=tier, counts=tier is not None)


def paired(finding: ReviewLine, verdict: Verdict, tier: Tier | None, is_shown: bool = False) -> ReviewLine:
    """What was found at one place in a photo. Half a pair is reported, and never guessed at.

    `is_shown` says that people have pointed at an object that the referee did not see.
    """
    finding = replace(finding, verdict=verdict, tier=tier)
    if verdict.seen is None and not is_shown:
        return finding.noted("bare_card" if finding.card or verdict.card else "nothing")
    if verdict.card is None:
        return finding.noted("unread_card" if finding.card else "hidden_card").noted("unjudged")
    finding = counted(finding, verdict.card, tier)
    return finding.noted("green_assumed") if tier is None and finding.tier is Tier.GREEN else finding
