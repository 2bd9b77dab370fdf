"""Detects faults in the camera set-up that the players could fix."""

import statistics
from collections.abc import Iterable
from enum import StrEnum

import numpy as np

from verifier.cards.layout import side_lengths
from verifier.cards.seen import SeenCard
from verifier.observe.light import is_blurred
from verifier.track.view import View

BLIND_LEVEL = 22  # of 255, at the 95th percentile of brightness; darker is a lens cap or a camera starting up
DARK_LEVEL = 60
BURNT_SHARE = 0.3
SMALL_CARD = 62  # width in pixels, below which a marker has under three pixels per cell
PATIENCE, LONG_PATIENCE = 1.0, 3.0  # seconds, so that a passing arm or a hunting autofocus raises no alarm
BLUR_EVERY = 0.5  # seconds


class Advice(StrEnum):
    DARK = "dark"
    GLARE = "glare"
    BLURRED = "blurred"
    CARDS_SMALL = "cards_small"
    NO_DETECTOR = "no_detector"
    MIRRORED = "mirrored"
    OTHER_DECK = "other_deck"
    MOVED = "moved"
    BEHIND = "behind"


class Adviser:
    def __init__(self) -> None:
        self.cards: tuple[SeenCard, ...] = ()
        """The cards seen most recently."""
        self._since: dict[Advice, float] = {}
        self._time = 0.0
        self.is_blind = self._is_blurred = False

    def note_frame(self, view: View, others: Iterable[Advice] = ()) -> None:
        """`others` are current faults that the caller knows of and that the frame cannot show."""
        if view.time // BLUR_EVERY != self._time // BLUR_EVERY:
            self._is_blurred = is_blurred(view.coarse)
        self._time = view.time
        red, green, blue = view.coarse[::8, ::8].reshape(-1, 3).T
        burnt = float(np.mean(np.minimum(np.minimum(red, green), blue) > 250))
        brightness = np.sort(np.maximum(np.maximum(red, green), blue))[int(0.95 * len(red))]
        self.is_blind = bool(brightness < BLIND_LEVEL)
        faults = {Advice.DARK: brightness < DARK_LEVEL, Advice.GLARE: burnt > BURNT_SHARE}
        faults |= {Advice.BLURRED: self._is_blurred, **dict.fromkeys(others, True)}
        self._since = {advice: self._since.get(advice, view.time) for advice, holds in faults.items() if holds}

    @property
    def advice(self) -> tuple[Advice, ...]:
        found = [advice for advice, since in self._since.items() if self._time - since >= _patience(advice)]
        if self.cards:
            if statistics.median([min(side_lengths(card.corners)) for card in self.cards]) < SMALL_CARD:
                found.append(Advice.CARDS_SMALL)
            found += [advice for advice in (Advice.MIRRORED, Advice.OTHER_DECK) if self.cards[-1].advice == advice]
        return tuple(found)


def _patience(advice: Advice) -> float:
    if advice in (Advice.MOVED, Advice.BEHIND):
        return 0
    return LONG_PATIENCE if advice in (Advice.BLURRED, Advice.NO_DETECTOR) else PATIENCE
