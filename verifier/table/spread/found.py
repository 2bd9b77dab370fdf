"""What an object finder gives, whichever it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb


@dataclass(frozen=True, eq=False)
class Found:
    box: Box
    mask: Mask
    """The object's pixels inside `box`."""


class Finder(Protocol):
    def find(self, rgb: Rgb, cards: Sequence[SeenCard]) -> list[Found]:
        """Every object in the picture. `cards` are those already read, and are not objects."""
