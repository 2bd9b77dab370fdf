"""A picture that a table argues over, with all that has been seen in it. It is never written to disk."""

import math
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from api.services.live.pictures import Area, box_of, in_crop, shrunk
from api.services.referee import PHOTO_SIDE
from engine.cards.deck import Card, Deck
from engine.problem import Problem
from models.errors import ModelError
from verifier.cards.markers import MarkerReader
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.observation import Observation
from verifier.observe.observer import Observer
from verifier.table.pointing import is_crowded, set_apart, tapped
from verifier.table.spread.found import Finder, Found

MOST_SIGHTS = 8
_SMALLEST_BOX = 8  # pixels

Target = tuple[float, float] | Area | None
"""A tap or a box, in fractions of the picture, or None for its main object."""


@dataclass(frozen=True, eq=False)
class Sight:
    rgb: Rgb
    seen: Observation
    """In the pixels of `rgb`."""
    placed: Observation
    """In the pixels of the whole picture."""


class Exhibit:
    """Its methods belong to the model's thread."""

    def __init__(self, rgb: Rgb, finder: Callable[[], Finder]) -> None:
        self.id, self.rgb, self.size = secrets.token_hex(8), rgb, (rgb.shape[1], rgb.shape[0])
        self._whole, self._finder = Box(0, 0, *self.size), finder
        self._objects: Sequence[Found] | None = None
        self._cards: dict[Deck, list[SeenCard]] = {}
        self._sights: dict[Box | None, Sight] = {}

    def choices(self, deck: Deck) -> list[Box]:
        """Its objects, if it is unclear which one is meant."""
        objects = self._objects_in(deck)
        return [found.box for found in objects] if is_crowded(objects, self._whole) else []

    def sight(self, observer: Observer, target: Target, deck: Deck) -> Sight:
        box, neighbours = self._singled_out(target, deck)
        if box not in self._sights:
            part, frame = set_apart(self.rgb, box, neighbours) if box else (self.rgb, self._whole)
            rgb = shrunk(part, PHOTO_SIDE)
            seen = observer.observe(rgb)
            placed = in_crop(in_crop(seen, (0, 0), max(part.shape[:2]) / max(rgb.shape[:2])), (-frame.x, -frame.y))
            sight = Sight(rgb, seen, replace(placed, box=placed.box.clipped(*self.size)))
            self._sights = dict([*self._sights.items(), (box, sight)][-MOST_SIGHTS:])
        return self._sights[box]

    def card_by(self, box: Box, deck: Deck) -> Card | None:
        """The printed card that lies under an object, or beside it."""
        near = [card for card in self._cards_in(deck) if box.overlap(card.box.grown(card.box.width // 2))]
        nearest = min(near, key=lambda card: math.dist(card.centre, box.centre), default=None)
        return deck.card(nearest.card_id) if nearest and nearest.card_id else None

    def _singled_out(self, target: Target, deck: Deck) -> tuple[Box | None, Sequence[Found]]:
        if target is None:
            return None, ()
        if len(target) == 4:
            box = box_of(target, self.size)
            if min(box.width, box.height) < _SMALLEST_BOX:
                raise Problem("desk_box_too_small")
            return box, ()
        objects = self._objects_in(deck)
        found = tapped(objects, self._whole, target[0] * self.size[0], target[1] * self.size[1])
        if found is None:
            raise Problem("desk_nothing_there")
        return found.box, [other for other in objects if other is not found]

    def _cards_in(self, deck: Deck) -> list[SeenCard]:
        if deck not in self._cards:
            self._cards[deck] = MarkerReader(deck).read(self.rgb)
        return self._cards[deck]

    def _objects_in(self, deck: Deck) -> Sequence[Found]:
        if self._objects is None:
            try:
                self._objects = self._finder().find(self.rgb, self._cards_in(deck)).objects
            except ModelError:  # offline before its download: the whole picture and drawn boxes still work
                self._objects = ()
        return self._objects
