"""Everything that a photo shows, paired and observed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.problem import Problem
from verifier.cards.seen import SeenCard
from verifier.detect import closeup
from verifier.detect.detection import Detected
from verifier.detect.pairing import pair_up
from verifier.detect.search import MOST_THINGS
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.cutouts import observe_region, placed
from verifier.observe.observation import Observation
from verifier.observe.observer import Observer
from verifier.observe.subject import choose_subject


@dataclass(frozen=True, eq=False)
class Pairing:
    """An object and its card. At least one of the two is present."""

    observation: Observation | None
    """None for a bare card."""
    card: SeenCard | None
    """None if the card is hidden or absent. A card that shows but cannot be read has no `text`."""

    @property
    def box(self) -> Box:
        shown = self.observation or self.card
        assert shown
        return shown.box

    def scaled(self, scale: float, width: int, height: int) -> "Pairing":
        """The pairing in a picture `scale` times as large, whose size is `width` x `height`."""
        seen = self.observation and placed(self.observation, Box(0, 0, width, height), scale)
        return Pairing(seen, self.card and self.card.moved(scale=scale))


def survey(rgb: Rgb, detected: Detected, observer: Observer) -> list[Pairing]:
    """The photo's objects and cards, paired, in reading order. An empty table gives an empty list."""
    if not detected.is_complete:
        raise Problem("photo_too_crowded", limit=MOST_THINGS)
    whole, cards = Box(0, 0, rgb.shape[1], rgb.shape[0]), detected.cards
    objects = detected.objects if cards else closeup.in_foreground(detected, whole)
    if not cards and len(objects) < 2:
        seen = choose_subject(rgb, observer, lambda: detected, may_glance=False).seen
        return [Pairing(seen, None)] if seen.shows_object else []
    chosen = pair_up(objects, cards)
    pairings = [Pairing(None, card) for at, card in enumerate(cards) if at not in chosen.values()]
    for at, found in enumerate(objects):
        if at in chosen or not (cards and closeup.is_mostly_outside(found, whole)):
            seen = observe_region(rgb, found, detected, observer)
            if at in chosen or seen.shows_object:
                pairings.append(Pairing(seen, cards[chosen[at]] if at in chosen else None))
    return in_reading_order(pairings)


def in_reading_order(pairings: Sequence[Pairing]) -> list[Pairing]:
    rows: list[list[Pairing]] = []
    usual_height = float(np.median([pair.box.height for pair in pairings])) if pairings else 0
    for pair in sorted(pairings, key=lambda pair: pair.box.centre[1]):
        if not rows or pair.box.centre[1] - rows[-1][0].box.centre[1] > 0.7 * usual_height:
            rows.append([])
        rows[-1].append(pair)
    return [pair for row in rows for pair in sorted(row, key=lambda pair: pair.box.centre[0])]
