"""What the tracker reports. Boxes are in pixels of the full frame."""

from dataclasses import dataclass
from enum import Enum, auto

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch.masks import Array


@dataclass(eq=False)
class TableCard:
    """One physical card, or something shaped like one."""

    corners: Array
    """In fine pixels. They follow the card."""
    seen: SeenCard | None = None
    """Its reading. Markers are read at once; whoever reads its text later puts the result here."""
    offered: bool = False
    """Whether a picture of it has been handed out for reading."""
    whole: bool = True
    """False if its corners are only those of a part of it."""
    used: bool = False
    """Whether an object has been put on it."""


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Part of a full frame."""

    rgb: Rgb
    box: Box
    zoom: float = 1
    """Full pixels to a fine one."""


class Doubt(Enum):
    """What else an arrival may be, for the model to settle."""

    CARD = auto()
    BACK = auto()
    """It has a card's shape, and is the same upside down."""
    SCRAP = auto()
    """It is white or printed, and no larger than a card: the part of one that shows on a pale table."""
    ARTWORK = auto()
    """It lies wholly inside a card that was never seen bare."""
    ARM = auto()
    """It touches the picture's edge."""
    HAND = auto()
    """A faint arm may lead to it."""
    PAWN = auto()
    LIGHT = auto()


@dataclass(frozen=True, eq=False)
class Arrival:
    id: int
    box: Box
    excerpt: Excerpt
    mask: Mask
    """Over the excerpt."""
    on: TableCard | None
    itself: TableCard | None = None
    """Set if it may be a card."""
    doubt: Doubt | None = None
    clues: tuple[Excerpt, ...] = ()
    """Earlier views of the place, where the text of its card may show. Likeliest first."""


@dataclass(frozen=True)
class Departure:
    id: int | None
    """None for scenery."""
    box: Box


@dataclass(frozen=True)
class Move:
    id: int
    box: Box


@dataclass(frozen=True, eq=False)
class CardSighted:
    """A card has been laid. If it has no reading, the excerpt is worth searching for text."""

    card: TableCard
    excerpt: Excerpt

    @property
    def outline(self) -> Array | None:
        """The card's corners in the excerpt, if they are known."""
        if not self.card.whole:
            return None
        return ((self.card.corners + 0.5) * self.excerpt.zoom - 0.5 - self.excerpt.box[:2]).astype("float32")


@dataclass(frozen=True, eq=False)
class CardUncovered:
    """The card of an earlier arrival has come into view."""

    id: int
    card: TableCard


Happening = Arrival | Departure | Move | CardSighted | CardUncovered
