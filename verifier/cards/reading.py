"""The ways to read cards in a picture."""

from verifier.cards.markers import MarkerReader
from verifier.cards.seen import SeenCard

__all__ = ["MarkerReader", "SeenCard"]
