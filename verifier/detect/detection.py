"""What the detector gives."""

from dataclasses import dataclass, field

from verifier.cards.seen import SeenCard
from verifier.imaging.region import Region


@dataclass(frozen=True, eq=False)
class Detected:
    objects: list[Region] = field(default_factory=list)
    cards: list[SeenCard] = field(default_factory=list)
    """Even those that could not be read."""
    held: list[Region] = field(default_factory=list)
    """Those of the objects that are in a hand."""
    blanks: list[Region] = field(default_factory=list)
    """Those of the objects that look like a card, and bear nothing legible."""
    hands: list[Region] = field(default_factory=list)
    bodies: list[Region] = field(default_factory=list)
    """Heads, and the clothes that people wear."""
    is_complete: bool = True
    """False if the search stopped at its limit."""
    lacks_finder: bool = False
    """Then only the cards that bear markers were found."""
