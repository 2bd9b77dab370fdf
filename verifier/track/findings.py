"""What the second stage makes of a region that came to rest."""

from dataclasses import dataclass
from enum import StrEnum

from models.encoder import Floats
from verifier.cards.seen import SeenCard
from verifier.imaging.region import Region


class Cause(StrEnum):
    """Why a region changed, or why a change was no event. It is worded under the key `watch_reason.<cause>`."""

    OBJECT = "object"
    UNCOVERED = "uncovered"
    HELD = "held"
    CARD = "card"
    LEFT = "left"
    HIDDEN = "hidden"
    FRAGMENT = "fragment"
    NUDGED = "nudged"
    COMPLETED = "completed"
    PERSON = "person"
    LIGHT = "light"
    # Decided later, by the tracks and the naming model.
    UNSTEADY = "unsteady"
    IGNORED = "ignored"
    PAWN = "pawn"


@dataclass(frozen=True, eq=False)
class Finding:
    cause: Cause
    region: Region
    appearance: Floats | None = None
    track: int | None = None
    """The known thing that has left, or is hidden. None for scenery."""
    card: SeenCard | None = None
    on_bare_table: bool = False
    """Whether nothing but the table or a card lay where this object now does."""
    card_like: bool = False
    """It has a card's look, and bears nothing legible: a discard, a pile, or a flat box."""
    hand: Region | None = None
    """A hand that touches the object, and may hide some of it."""


@dataclass(frozen=True, eq=False)
class Known:
    """What the tracks tell the second stage of a thing that lies on the table."""

    id: int
    region: Region
    is_card: bool = False
    on_bare_table: bool = False
    is_read: bool = False
    hand: Region | None = None
