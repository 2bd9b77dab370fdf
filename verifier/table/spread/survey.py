"""Everything that a photo shows, paired and observed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.light import White
from verifier.observe.observation import Hindrance, Observation
from verifier.observe.observer import Observer
from verifier.table.spread import closeup
from verifier.table.spread.card_search import CardSearch, well_outlined
from verifier.table.spread.cutting import fitted
from verifier.table.spread.found import Finder, Found
from verifier.table.spread.pairing import pair_up

OBSERVED_SIDE, WHOLE_SIDE = 448, 1000
UNSEEN_FROM = 0.15
_NOT_AN_OBJECT = (Hindrance.EMPTY, Hindrance.CARD, Hindrance.BODY)


@dataclass(frozen=True, eq=False)
class Pairing:
    """An object and its card. At least one of the two is there."""

    observation: Observation | None
    """None for a bare card."""
    card: SeenCard | None
    """None if it is hidden or absent. A card that shows but cannot be read has no `text`."""

    @property
    def box(self) -> Box:
        shown = self.observation or self.card
        assert shown
        return shown.box

    def scaled(self, scale: float, width: int, height: int) -> "Pairing":
        """In a picture `scale` times as large, which has that size."""
        seen = self.observation and _placed(self.observation, Box(0, 0, width, height), scale)
        return Pairing(seen, self.card and self.card.moved(scale=scale))


class Surveyor:
    def __init__(self, finder: Finder, readers: CardReaders, observer: Observer) -> None:
        self._finder, self._cards, self._observer = finder, CardSearch(readers), observer

    def survey(self, rgb: Rgb) -> list[Pairing]:
        """In reading order. An empty table gives an empty list."""
        whole = Box(0, 0, rgb.shape[1], rgb.shape[0])
        objects, cards = self._objects_and_cards(rgb)
        if not cards:
            objects = closeup.subjects(objects, whole)
            if len(objects) < 2 and all(closeup.fills(found, whole) for found in objects):
                return self._close_up(rgb, whole, objects)
        chosen = pair_up(objects, cards)
        pairings = [Pairing(None, card) for at, card in enumerate(cards) if at not in chosen.values()]
        for at, found in enumerate(objects):
            if at in chosen:
                pairings.append(Pairing(self._observe(rgb, found, cards), cards[chosen[at]]))
            elif not (cards and closeup.is_mostly_outside(found, whole)):
                pairings.append(Pairing(self._observe(rgb, found, cards), None))
        return in_reading_order([pair for pair in pairings if pair.card or _is_object(pair.observation)])

    def _objects_and_cards(self, rgb: Rgb) -> tuple[Sequence[Found], list[SeenCard]]:
        marked = self._cards.marked(rgb)
        cards = marked or self._cards.written(rgb, [])
        finds = self._finder.find(rgb, well_outlined(cards))
        if finds.papers is not None:
            cards = self._cards.completed(rgb, cards, finds.papers)
        elif marked:
            cards = cards + self._cards.written(rgb, marked)
        objects = [found for found in finds.objects if not any(_is_card(found, card) for card in cards)]
        return objects, [card for card in cards if not any(_is_label(card, found) for found in objects)]

    def _observe(self, rgb: Rgb, found: Found, cards: Sequence[SeenCard]) -> Observation:
        """The observer sees the object's own pixels and no others, so no card's words can sway it."""
        frame = found.box.grown(max(found.box[2:]) // 4).clipped(rgb.shape[1], rgb.shape[0])
        crop, scale = fitted(rgb, frame, OBSERVED_SIDE)
        mask = found.drawn(frame, crop.shape[1], crop.shape[0])
        seen = _placed(self._observer.observe(crop, mask, _white_near(found, cards)), frame, scale)
        if seen.hindrance is Hindrance.CARD and sum(_shared_area(found, card) for card in cards) < found.area / 2:
            return replace(seen, hindrance=Hindrance.WRITING)  # a notebook or a ticket: reported, and left to the table
        return seen

    def _close_up(self, rgb: Rgb, whole: Box, objects: Sequence[Found]) -> list[Pairing]:
        """With no card to keep out, the whole photo says most. An object may fill it, and then shows no outline."""
        picture, scale = fitted(rgb, whole, WHOLE_SIDE)
        seen = _placed(self._observer.observe(picture), whole, scale)
        if objects and not (_is_object(seen) and seen.box.overlap(objects[0].box) > 0.25):
            seen = self._observe(rgb, objects[0], [])
        elif not objects and seen.box.area < UNSEEN_FROM * whole.area and seen.hindrance is not Hindrance.DARK:
            return []  # a dot or a flower of the cloth: the finder would have seen an object of that size
        return [Pairing(seen, None)] if _is_object(seen) else []


def in_reading_order(pairings: Sequence[Pairing]) -> list[Pairing]:
    rows: list[list[Pairing]] = []
    usual_height = float(np.median([pair.box.height for pair in pairings])) if pairings else 0
    for pair in sorted(pairings, key=lambda pair: pair.box.centre[1]):
        if not rows or pair.box.centre[1] - rows[-1][0].box.centre[1] > 0.7 * usual_height:
            rows.append([])
        rows[-1].append(pair)
    return [pair for row in rows for pair in sorted(row, key=lambda pair: pair.box.centre[0])]


def _is_object(seen: Observation | None) -> bool:
    return seen is not None and seen.hindrance not in _NOT_AN_OBJECT


def _shared_area(found: Found, card: SeenCard) -> float:
    if not found.box.intersection(card.box).area:
        return 0
    corners = (card.corners - found.box[:2]) / found.box[2:] * found.mask.shape[::-1]
    inside = cv2.fillConvexPoly(np.zeros(found.mask.shape, np.uint8), corners.round().astype(np.int32), (1,))
    return float(np.mean(found.mask & (inside > 0))) * found.box.area


def _is_card(found: Found, card: SeenCard) -> bool:
    """A card that was read shows, so whatever has its very outline is the card itself."""
    shared = _shared_area(found, card)
    return card.text is not None and shared > 0.75 * (found.area + cv2.contourArea(card.corners) - shared)


def _is_label(card: SeenCard, found: Found) -> bool:
    """Words in a frame on a tin or a book. A card would say its points."""
    is_bare_words = card.read_by == "text" and card.tier is None
    return is_bare_words and _shared_area(found, card) > 0.9 * cv2.contourArea(card.corners)


def _white_near(found: Found, cards: Sequence[SeenCard]) -> White | None:
    """From the three nearest cards: its own may lie in its shadow, or take a tinge from it."""
    nearest = sorted(cards, key=lambda card: math.dist(card.centre, found.box.centre))
    whites = [card.white for card in nearest if card.white][:3]
    if not whites:
        return None
    red, green, blue = np.median(whites, axis=0).tolist()
    return red, green, blue


def _placed(seen: Observation, frame: Box, scale: float) -> Observation:
    """From a view of `frame`, shrunk by `scale`, to the picture."""
    box = seen.box.scaled(scale).clipped(frame.width, frame.height)
    outline = tuple((frame.x + int(x * scale), frame.y + int(y * scale)) for x, y in seen.outline)
    return replace(seen, box=box.moved(frame.x, frame.y), outline=outline)
