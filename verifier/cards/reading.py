"""The ways to read cards in a picture."""

from dataclasses import dataclass

from verifier.cards.markers import MarkerReader
from verifier.cards.rectangles import find_rectangles
from verifier.cards.seen import SeenCard
from verifier.cards.text import TextReader
from verifier.imaging.geometry import Rgb

__all__ = ["CardReaders", "MarkerReader", "SeenCard", "TextReader", "find_rectangles"]


@dataclass(frozen=True)
class CardReaders:
    """Markers take milliseconds and text takes tenths of a second, so a live caller runs the two apart."""

    markers: MarkerReader
    text: TextReader

    def read(self, rgb: Rgb) -> list[SeenCard]:
        """Every card in a picture: ours by their markers, the others by their text."""
        marked = self.markers.read(rgb)
        return marked + self.text.read(rgb, skip=marked)
