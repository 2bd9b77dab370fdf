"""Reading the cards that the tracker points out."""

import functools
from collections.abc import Callable
from concurrent.futures import Future, wait

import cv2
import numpy as np

from api.render.faces import render_face
from api.services.watch_cases import Worker
from engine.cards.deck import Deck
from engine.cards.words import Language
from verifier.cards.layout import Quad
from verifier.cards.reading import CardReaders, SeenCard
from verifier.imaging.geometry import Box, Rgb
from verifier.table.watch.happenings import CardSighted, Excerpt, TableCard

MOST_WAITING = 16  # more than six players can lay in the time that it takes to read them
_FACE_WIDTH = 64  # pixels: about a card in the watcher's working picture


def printed_faces(deck: Deck, language: Language) -> Callable[[SeenCard], Rgb | None]:
    @functools.lru_cache(maxsize=128)
    def face(card_id: int) -> Rgb | None:
        card = deck.card(card_id)
        return render_face(card, deck, language, _FACE_WIDTH) if card else None

    return lambda seen: None if seen.card_id is None else face(seen.card_id)


class TextQueue:
    def __init__(self, readers: CardReaders, live: bool) -> None:
        self._readers, self._worker = readers, Worker("watch-text", live)
        self._waiting: list[tuple[CardSighted, Future[list[SeenCard]]]] = []
        self._loading = self._worker.run(readers.text.load if live else lambda: None)

    def search(self, excerpt: Excerpt, outline: Quad | None = None) -> Future[list[SeenCard]]:
        """The cards in an excerpt, with their corners in the frame. `outline` is where one seems to lie."""
        x, y = excerpt.box[:2]
        return self._worker.run(lambda: [card.moved(x, y) for card in self._read(excerpt.rgb, outline)])

    def _read(self, rgb: Rgb, outline: Quad | None) -> list[SeenCard]:
        marked, text = self._readers.markers.read(rgb), self._readers.text
        if outline is None:
            return marked + text.read(rgb, skip=marked)
        if any(card.contains(outline.mean(axis=0)) for card in marked):
            return marked
        first = text.read_outlined(rgb, outline)
        if first and first.text:
            return [first]
        return [*text.read(rgb, skip=marked), *filter(None, [first])]

    def add(self, sighted: CardSighted) -> None:
        if len(self._waiting) >= MOST_WAITING and self._waiting[1][1].cancel():
            del self._waiting[1]
        self._waiting.append((sighted, self.search(sighted.excerpt, sighted.outline)))

    def is_reading(self, card: TableCard | None) -> bool:
        return any(sighted.card is card for sighted, _ in self._waiting)

    def collect(self) -> list[TableCard]:
        """Write the finished readings on their cards, and return those cards."""
        done = [entry for entry in self._waiting if entry[1].done()]
        self._waiting = [entry for entry in self._waiting if entry not in done]
        read = []
        for sighted, future in done:
            box = sighted.excerpt.box
            seen = card_within(future.result(), box.grown(-min(box.width, box.height) // 4))
            if seen and not (sighted.card.seen and sighted.card.seen.text):
                sighted.card.seen = seen
                read.append(sighted.card)
        return read

    def wait(self) -> None:
        wait([future for _, future in self._waiting])
        wait([self._loading])

    def close(self) -> None:
        self._worker.close()


def card_within(cards: list[SeenCard], box: Box) -> SeenCard | None:
    """The card that lies most under a box, not a neighbour that the excerpt took in."""
    x, y, width, height = box
    outline = np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], np.float32)

    def share(card: SeenCard) -> float:
        shared = cv2.intersectConvexConvex(cv2.convexHull(card.corners), outline)[0]
        return shared / max(1.0, min(cv2.contourArea(card.corners), box.area))

    return max(
        (card for card in cards if share(card) > 0.35), key=lambda card: (bool(card.text), share(card)), default=None
    )
