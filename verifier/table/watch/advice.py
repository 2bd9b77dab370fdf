"""What the players could mend in their set-up."""

import statistics
from collections import deque
from enum import StrEnum

import numpy as np

from verifier.cards.seen import SeenCard
from verifier.table.watch.rectangles import sides
from verifier.table.watch.view import View

BLIND_LEVEL = 22  # of 255, for the brightest twentieth of the picture: a lens cap, or a camera still waking
DARK_LEVEL = 60
BURNT_SHARE = 0.3
SMALL_CARD = 62  # pixels wide: under it, a marker has less than three pixels a cell
PATIENCE = 1.0  # seconds, so that a passing arm raises no alarm


class Advice(StrEnum):
    DARK = "dark"
    GLARE = "glare"
    CARDS_SMALL = "cards_small"
    MIRRORED = "mirrored"
    OTHER_DECK = "other_deck"


class Adviser:
    def __init__(self) -> None:
        self._cards: deque[SeenCard] = deque(maxlen=5)
        self._since: dict[Advice, float] = {}
        self._time = 0.0
        self.is_blind = False

    def note_frame(self, view: View) -> None:
        self._time = view.time
        red, green, blue = view.coarse[::8, ::8].reshape(-1, 3).T
        burnt = float(np.mean(np.minimum(np.minimum(red, green), blue) > 250))
        brightness = np.sort(np.maximum(np.maximum(red, green), blue))[int(0.95 * len(red))]
        self.is_blind = bool(brightness < BLIND_LEVEL)
        faults = {Advice.DARK: brightness < DARK_LEVEL, Advice.GLARE: burnt > BURNT_SHARE}
        self._since = {advice: self._since.get(advice, view.time) for advice, holds in faults.items() if holds}

    def note_card(self, card: SeenCard) -> None:
        self._cards.append(card)

    @property
    def advice(self) -> tuple[Advice, ...]:
        found = [advice for advice, since in self._since.items() if self._time - since >= PATIENCE]
        if self._cards:
            if statistics.median([sides(card.corners)[0] for card in self._cards]) < SMALL_CARD:
                found.append(Advice.CARDS_SMALL)
            found += [advice for advice in (Advice.MIRRORED, Advice.OTHER_DECK) if self._cards[-1].advice == advice]
        return tuple(found)
