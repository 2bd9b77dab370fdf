"""Referee mode: an object is observed once, then held against as many cards and names as the table likes."""

import math
import secrets
import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from api.services.lessons import learned_json
from api.services.live.app import LiveApp
from api.services.live.errors import NotFound
from api.services.live.model import Tools
from api.services.live.pictures import Area, box_of, in_crop, shrunk
from api.services.referee import PHOTO_SIDE
from api.services.wording import typo_warnings, verdict_json
from api.translations import explain
from engine.cards.deck import Card, Deck
from engine.cards.words import Language
from engine.problem import Problem
from verifier.cards.markers import MarkerReader
from verifier.imaging.geometry import Box, Rgb
from verifier.knowledge.terms import Kind
from verifier.observe.learned import is_recognisable
from verifier.observe.observation import Observation
from verifier.observe.pointing import Pointer, set_apart

PICTURE_SIDE = 2048
"""Enough for one object among dozens."""
MOST_PICTURES, MOST_TARGETS = 4, 8
_SMALLEST_BOX = 8  # pixels

Target = tuple[float, float] | Area | None
"""A tap or a box, in fractions of the picture, or None for its main object."""


@dataclass(frozen=True, eq=False)
class _Sight:
    rgb: Rgb
    seen: Observation
    """In the pixels of `rgb`."""
    placed: Observation
    """In the pixels of the whole picture."""


@dataclass(eq=False)
class Exhibit:
    """A picture that the table argues over. It is never written to disk."""

    id: str
    rgb: Rgb
    sights: dict[Target, _Sight] = field(default_factory=dict)
    cards: dict[Deck, list[tuple[Box, Card]]] = field(default_factory=dict)

    @property
    def size(self) -> tuple[int, int]:
        return self.rgb.shape[1], self.rgb.shape[0]


class Desk:
    """Any thread may add and find pictures. `judge` and `teach` belong to the model's thread."""

    def __init__(self, app: LiveApp) -> None:
        self._app = app
        self._exhibits: OrderedDict[str, Exhibit] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, rgb: Rgb) -> Exhibit:
        exhibit = Exhibit(secrets.token_hex(8), shrunk(rgb, PICTURE_SIDE))
        with self._lock:
            self._exhibits[exhibit.id] = exhibit
            if len(self._exhibits) > MOST_PICTURES:
                self._exhibits.popitem(last=False)
        return exhibit

    def find(self, exhibit_id: str) -> Exhibit:
        with self._lock:
            if exhibit_id not in self._exhibits:
                raise NotFound("desk_picture_gone")
            self._exhibits.move_to_end(exhibit_id)
            return self._exhibits[exhibit_id]

    def judge(
        self, tools: Tools, exhibit: Exhibit, target: Target, card: str | None, name: str | None, language: Language
    ) -> dict[str, Any]:
        """Without `card`, a printed card of ours that lies by the object is taken."""
        knowledge, seen = tools.referee.knowledge, _sight(tools, exhibit, target).placed
        read = None if card else self._card_by(exhibit, seen.box, language)
        card = read.text if read else card
        verdict = tools.referee.judge.decide(tools.memory.recognise(seen, language), card, language, name)
        traits = [trait.trait for trait in verdict.traits]
        problems = [explain(tools.memory.problem, language)] if tools.memory.problem else []
        likeliest = tools.memory.likeliest(seen)
        return {
            **verdict_json(verdict, knowledge, language, details=True),
            "card_read": read and {"text": read.text, "tier": read.tier.value},
            "hindrance": seen.hindrance,
            "teachable": is_recognisable(seen),
            "properties": [text for text in traits if knowledge.meaning(text).kind in (Kind.PROPERTY, Kind.FREE)],
            "learned": likeliest and {**learned_json(likeliest[0], knowledge, language), "recognised": likeliest[1]},
            "warnings": problems + typo_warnings(traits, knowledge, language),
        }

    def teach(
        self,
        tools: Tools,
        exhibit: Exhibit,
        target: Target,
        language: Language,
        *,
        name: str | None,
        colour: str | None,
        properties: Mapping[str, bool],
        same_as: str | None,
    ) -> dict[str, Any]:
        sight = _sight(tools, exhibit, target)
        if not is_recognisable(sight.seen):
            raise Problem("desk_not_teachable")
        learned = tools.memory.teach(sight.rgb, None, sight.seen, language, name, colour, properties, same_as)
        if learned is None:
            raise NotFound("learned_unknown") if same_as else Problem("desk_nothing_taught")
        return learned_json(learned, tools.referee.knowledge, language)

    def _card_by(self, exhibit: Exhibit, box: Box, language: Language) -> Card | None:
        game = self._app.games.current
        deck = game.deck if game and game.state.setup.language == language else self._app.decks.load(None, language)
        if deck not in exhibit.cards:
            read = ((seen.box, deck.card(seen.card_id or 0)) for seen in MarkerReader(deck).read(exhibit.rgb))
            exhibit.cards[deck] = [(place, card) for place, card in read if card]
        near = [(place, card) for place, card in exhibit.cards[deck] if box.overlap(place.grown(place.width // 2))]
        return min(near, key=lambda found: math.dist(found[0].centre, box.centre))[1] if near else None


def _sight(tools: Tools, exhibit: Exhibit, target: Target) -> _Sight:
    if target not in exhibit.sights:
        sight = _look(tools, exhibit, target)
        exhibit.sights = dict([*exhibit.sights.items(), (target, sight)][-MOST_TARGETS:])
    return exhibit.sights[target]


def _look(tools: Tools, exhibit: Exhibit, target: Target) -> _Sight:
    whole, frame = exhibit.rgb, Box(0, 0, *exhibit.size)
    if target:
        whole, frame = set_apart(exhibit.rgb, _box(tools, exhibit, target))
    rgb = shrunk(whole, PHOTO_SIDE)
    seen = tools.referee.observer.observe(rgb)
    placed = in_crop(in_crop(seen, (0, 0), max(whole.shape[:2]) / max(rgb.shape[:2])), (-frame.x, -frame.y))
    return _Sight(rgb, seen, replace(placed, box=placed.box.clipped(*exhibit.size)))


def _box(tools: Tools, exhibit: Exhibit, target: tuple[float, float] | Area) -> Box:
    if len(target) == 4:
        box = box_of(target, exhibit.size)
        if min(box.width, box.height) < _SMALLEST_BOX:
            raise Problem("desk_box_too_small")
        return box
    pointer, (width, height) = Pointer(tools.referee.encoder), exhibit.size
    if (found := pointer.box_at(exhibit.rgb, (int(target[0] * width), int(target[1] * height)))) is None:
        raise Problem("desk_nothing_there")
    return found
