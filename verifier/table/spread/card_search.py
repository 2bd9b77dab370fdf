"""Reading a whole photo's cards with no more effort than it takes."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from verifier.cards.layout import Quad
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.framing import square_around
from verifier.table.spread.cutting import view
from verifier.table.spread.found import Found

FIRST_SIDE = 2048
SECOND_SIDE = 640
MAX_SECOND_LOOKS = 16
WORTH_READING, WORTH_REPORTING = 0.1, 0.45
"""How much of a card must show, where other cards give the size."""
OVERSIZED_FROM = 2.5
"""Times the usual card's area. A slant makes the nearest card less than twice that."""
MIN_CONTRAST = 30


class CardSearch:
    def __init__(self, readers: CardReaders) -> None:
        self._readers = readers

    def marked(self, rgb: Rgb) -> list[SeenCard]:
        small, scale = _shrunk(rgb, Box(0, 0, rgb.shape[1], rgb.shape[0]), FIRST_SIDE)
        return _once_each([card.moved(scale=scale) for card in self._readers.markers.read(small)])

    def written(self, rgb: Rgb, known: Sequence[SeenCard]) -> list[SeenCard]:
        small, scale = _shrunk(rgb, Box(0, 0, rgb.shape[1], rgb.shape[0]), FIRST_SIDE)
        skip = [card.moved(scale=1 / scale) for card in known]
        return _once_each([card.moved(scale=scale) for card in self._readers.text.read(small, skip)])

    def completed(self, rgb: Rgb, known: Sequence[SeenCard], papers: Sequence[Found]) -> list[SeenCard]:
        """Adds the cards that the finder saw and the readers missed. A second, closer reading often tells them."""
        cards, usual = well_outlined(known), _usual_area(known)
        papers = [paper for paper in papers if paper.area >= WORTH_READING * usual and _bears_print(rgb, paper)]
        for card in (card for card in known if card not in cards):
            inside = [paper for paper in papers if card.contains(paper.box.centre)]
            cards.append(replace(card, corners=_corners(inside[0])) if len(inside) == 1 else card)
        for card in [card for card in cards if card.read_by == "text" and card.text is None][:MAX_SECOND_LOOKS]:
            others = [other for other in cards if other is not card]
            cards += self._read_near(rgb, card.box, round(1.4 * max(card.box[2:])), others)
        for paper in sorted(papers, key=lambda paper: -paper.area)[:MAX_SECOND_LOOKS]:
            if any(card.contains(paper.box.centre) for card in cards):
                continue
            read = self._read_near(rgb, paper.box, round(max(2.2 * usual**0.5, 1.3 * max(paper.box[2:]))), cards)
            cards += read
            if not read and WORTH_REPORTING * usual <= paper.area <= 1.5 * usual:
                cards.append(SeenCard(_corners(paper), None, None, None, "text", confidence=0, advice="unreadable"))
        return _once_each(cards)

    def _read_near(self, rgb: Rgb, place: Box, side: int, known: Sequence[SeenCard]) -> list[SeenCard]:
        square = square_around(place, 0)
        frame = square.grown((side - square.width) // 2).clipped(rgb.shape[1], rgb.shape[0])
        crop, scale = _shrunk(rgb, frame, SECOND_SIDE)

        def new(cards: Sequence[SeenCard]) -> list[SeenCard]:
            placed = [card.moved(frame.x, frame.y, scale) for card in cards]
            near = [card for card in placed if card.box.intersection(place).area > 0.3 * place.area]
            return [card for card in near if not any(other.contains(card.centre) for other in known)]

        skip = [card.moved(-frame.x / scale, -frame.y / scale, 1 / scale) for card in known]
        if marked := new(self._readers.markers.read(crop)):
            return marked
        return new(self._readers.text.read(crop, skip))


def well_outlined(cards: Sequence[SeenCard]) -> list[SeenCard]:
    """A text card's outline is partly a guess, and may take in the table around it."""
    largest = OVERSIZED_FROM * _usual_area(cards)
    return [card for card in cards if card.read_by == "marker" or cv2.contourArea(card.corners) <= largest]


def _usual_area(cards: Sequence[SeenCard]) -> float:
    return float(np.median([cv2.contourArea(card.corners) for card in cards])) if cards else 0.0


def _bears_print(rgb: Rgb, paper: Found) -> bool:
    """A plain table between a few cards can pass for one."""
    inner = cv2.erode(paper.drawn(paper.box, 64, 64).astype(np.uint8), np.ones((9, 9), np.uint8), borderValue=(0,)) > 0
    pixels = view(rgb, paper.box, 64, 64)[inner]
    return not len(pixels) or float(np.ptp(np.quantile(pixels, (0.02, 0.98), axis=0), axis=0).max()) > MIN_CONTRAST


def _once_each(cards: Sequence[SeenCard]) -> list[SeenCard]:
    """Two corners of a bent card, or the band that bears a card's points, may each be read as a card."""
    kept: list[SeenCard] = []
    for card in sorted(cards, key=lambda card: (card.text is None, -card.confidence)):
        twins = [other for other in kept if card.text in (other.text, None)]
        shared = sum(cv2.intersectConvexConvex(card.corners, other.corners)[0] for other in twins)
        if shared <= 0.2 * cv2.contourArea(card.corners):
            kept.append(card)
    return kept


def _shrunk(rgb: Rgb, frame: Box, side: int) -> tuple[Rgb, float]:
    """By halves, which is fast and keeps print sharp."""
    scale = 1
    while max(frame.width, frame.height) > 1.3 * side * scale and min(frame.width, frame.height) >= 2 * scale:
        scale *= 2
    width, height = frame.width // scale, frame.height // scale
    whole = Box(frame.x, frame.y, width * scale, height * scale)
    return (view(rgb, whole, width, height) if scale > 1 else rgb[frame.slices]), scale


def _corners(paper: Found) -> Quad:
    places = (np.argwhere(paper.mask)[:, ::-1] + 0.5) / paper.mask.shape[::-1] * paper.box[2:] + paper.box[:2]
    return cv2.boxPoints(cv2.minAreaRect(places.astype(np.float32))).astype(np.float32)
