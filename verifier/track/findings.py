"""What a look makes of a region that came to rest."""

from dataclasses import dataclass, replace
from enum import StrEnum

from models.encoder import Floats
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Rgb
from verifier.imaging.masks import Array
from verifier.imaging.region import Region


class Cause(StrEnum):
    """Why a region changed, or why a change was no event. It is worded under the key `watch_reason.<cause>`."""

    OBJECT = "object"
    NUDGED = "nudged"
    CARD = "card"
    LEFT = "left"
    HIDDEN = "hidden"
    PERSON = "person"
    NOTHING = "nothing"
    IGNORED = "ignored"
    # Decided later, by the tracks and the naming model.
    UNSTEADY = "unsteady"
    PAWN = "pawn"
    DOUBTFUL = "doubtful"


@dataclass(frozen=True, eq=False)
class Finding:
    cause: Cause
    region: Region
    appearance: Floats | None = None
    track: int | None = None
    """The known thing that has left, was pushed, or is hidden. None for scenery."""
    card: SeenCard | None = None
    card_like: bool = False
    """It has a card's look, and bears nothing legible: a discard, a pile, or a flat box."""
    is_on_paper: bool = False
    """It came on a card, which it hides."""
    probability: float = 1
    """That it is a thing, and has come."""
    hand: Region | None = None
    """Fingers that touch it, and may hide some of it."""
    laid: float = 0
    """When it came to rest."""

    def transformed(self, shift: Array) -> "Finding":
        return replace(self, region=self.region.transformed(shift), card=self.card and self.card.transformed(shift))


@dataclass(frozen=True, eq=False)
class Paper:
    """What looks like a card and has no marker. Its words can wait, since its picture is kept."""

    rgb: Rgb
    region: Region
    probability: float
    has_come: bool = False
    blank: Finding | None = None
    """What it is if it bears no words. None if it lay there before, or bears an object."""


@dataclass(frozen=True, eq=False)
class KnownThing:
    """What the tracks tell a look of a thing that lies on the table."""

    id: int
    region: Region
    is_card: bool = False
    is_read: bool = False
