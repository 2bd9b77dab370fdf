"""The detector's result for one picture."""

from dataclasses import dataclass, field

from verifier.cards.seen import SeenCard
from verifier.imaging.region import Region


@dataclass(frozen=True, eq=False)
class Detected:
    objects: list[Region] = field(default_factory=list)
    cards: list[SeenCard] = field(default_factory=list)
    """All the cards, including those that could not be read."""
    held: list[Region] = field(default_factory=list)
    """The subset of `objects` that are in a hand."""
    blanks: list[Region] = field(default_factory=list)
    """The subset of `objects` that look like a card but have nothing legible on them."""
    hands: list[Region] = field(default_factory=list)
    bodies: list[Region] = field(default_factory=list)
    """Heads, and the clothes that people wear."""
    is_complete: bool = True
    """False if the search stopped at its limit."""
    lacks_finder: bool = False
    """True if the detector's networks were unavailable, so that only cards with markers were found."""
