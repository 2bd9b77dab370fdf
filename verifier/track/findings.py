"""The results of a look, which is the analysis of one changed region that has come to rest."""

from dataclasses import dataclass, replace
from enum import StrEnum

from models.encoder import Floats
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Rgb
from verifier.imaging.masks import Array
from verifier.imaging.region import Region


class Cause(StrEnum):
    """Why a region changed, or why a change gave no event. It is translated under the key `watch_reason.<cause>`."""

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
    """The id of the known thing that left, was pushed or is hidden. None for scenery, which has no track yet."""
    card: SeenCard | None = None
    card_like: bool = False
    """True if it looks like a card but has nothing legible on it: a discard, a pile or a flat box."""
    is_on_paper: bool = False
    """True if the object arrived together with a card, which it hides."""
    probability: float = 1
    """The probability that this is a real, newly arrived thing."""
    hand: Region | None = None
    """Fingers that touch it, and may hide some of it."""
    laid: float = 0
    """The time at which the thing came to rest."""

    def transformed(self, shift: Array) -> "Finding":
        return replace(self, region=self.region.transformed(shift), card=self.card and self.card.transformed(shift))


@dataclass(frozen=True, eq=False)
class Paper:
    """A card-like region with no marker. Its picture is kept, so that OCR can run later."""

    rgb: Rgb
    region: Region
    probability: float
    has_come: bool = False
    blank: Finding | None = None
    """The finding to report if no text is read. None if the paper was already there, or has an object on it."""


@dataclass(frozen=True, eq=False)
class KnownThing:
    """A tracked object or card on the table, as passed to a look."""

    id: int
    region: Region
    is_card: bool = False
    is_read: bool = False
