"""The ways to read cards in a picture."""

from dataclasses import dataclass

from verifier.cards.faces import KnownFaces
from verifier.cards.markers import MarkerReader
from verifier.cards.text import TextReader


@dataclass(frozen=True)
class CardReaders:
    """Marker reading takes milliseconds and locates the card. OCR takes a tenth of a second and needs its outline."""

    markers: MarkerReader
    text: TextReader
    faces: KnownFaces
