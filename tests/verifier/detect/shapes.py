import numpy as np

from verifier.cards.layout import rectangle
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region


def block(x, y, width=100, height=100):
    return Region(Box(x, y, width, height), np.ones((8, 8), bool))


def card(x, y, text="rouge", card_id=None):
    return SeenCard(rectangle(x, y, 100, 140), text, None, card_id, "marker")
