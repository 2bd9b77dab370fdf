"""Referee mode: an object is observed once, then judged against any number of cards and names."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from api.services.cards.decks import Decks
from api.services.check.wording import typo_warnings, verdict_json
from api.services.common.errors import NotFound
from api.services.common.pictures import area_of, point_of
from api.services.desk.picture import DeskPicture, Target
from api.services.learning.lessons import learned_json
from api.services.worker import Tools
from api.translations import explain
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.problem import Problem
from models.on_demand import OnDemand
from verifier.cards.markers import MarkerReader
from verifier.cards.reading import CardReaders
from verifier.detect.cards import marked_cards
from verifier.detect.detector import Detector
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.resize import fit_within
from verifier.observe.cutouts import WHOLE_SIDE, cropped
from verifier.observe.learned import is_recognisable

PICTURE_SIDE = 2048
"""The longest side in pixels: enough to pick out one object among dozens."""
MOST_PICTURES = 4


class Desk:
    """Any thread may add and find pictures. `judge` and `teach` must run on the model's thread."""

    def __init__(
        self, decks: Decks, deck_in_play: Callable[[Language], Deck | None], finder: OnDemand[Detector]
    ) -> None:
        self._decks, self._deck_in_play, self._finder = decks, deck_in_play, finder
        self._pictures: OrderedDict[str, DeskPicture] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, rgb: Rgb, language: Language) -> DeskPicture:
        shown = DeskPicture(fit_within(rgb, PICTURE_SIDE), self._finder, partial(self._readers, language))
        with self._lock:
            self._pictures[shown.id] = shown
            if len(self._pictures) > MOST_PICTURES:
                self._pictures.popitem(last=False)
        return shown

    def find(self, picture_id: str) -> DeskPicture:
        with self._lock:
            if picture_id not in self._pictures:
                raise NotFound("desk_picture_gone")
            self._pictures.move_to_end(picture_id)
            return self._pictures[picture_id]

    def judge(
        self,
        tools: Tools,
        shown: DeskPicture,
        target: Target,
        card: str | None,
        name: str | None,
        language: Language,
        spot: tuple[float, float] | None = None,
        is_left_over: bool = False,
    ) -> dict[str, Any]:
        """Without `card`, the card that lies by the object is taken. `spot` is where a player points, in fractions.

        If `card` `is_left_over` from an earlier object, a card read beside this object replaces it.
        A crowded picture with no target gets no verdict, only the `choices`: its objects' boxes, in fractions.
        """
        knowledge, subject = tools.referee.knowledge, shown.subject(tools.referee.observer, target)
        if subject.choices:
            return {"choices": [area_of(it.box, shown.size) for it in subject.choices]}
        seen, read = subject.seen, None if card and not is_left_over else subject.card
        card = read.text if read else card
        known, point = tools.memory.recognise(seen, language), spot and point_of(spot, shown.size)
        verdict = tools.referee.judge.decide(known, card, language, name, point)
        traits = [trait.trait for trait in verdict.traits]
        problems = [explain(tools.memory.problem, language)] if tools.memory.problem else []
        likeliest = tools.memory.likeliest(seen)
        return {
            **verdict_json(verdict, knowledge, language, details=True),
            "card_read": read and {"text": read.text, "tier": read.tier and read.tier.value},
            "fault": seen.fault,
            "teachable": is_recognisable(seen),
            "properties": [text for text in traits if knowledge.is_teachable(text, language)],
            "learned": likeliest and {**learned_json(likeliest[0], knowledge, language), "recognised": likeliest[1]},
            "warnings": problems + typo_warnings(traits, knowledge, language),
        }

    def teach(
        self,
        tools: Tools,
        shown: DeskPicture,
        target: Target,
        language: Language,
        *,
        name: str | None,
        colour: str | None,
        properties: Mapping[str, bool],
        same_as: str | None,
    ) -> dict[str, Any]:
        subject = shown.subject(tools.referee.observer, target)
        if not is_recognisable(subject.seen):
            raise Problem("desk_not_teachable")
        rgb, mask = (
            cropped(shown.rgb, subject.region)[:2] if subject.region else (fit_within(shown.rgb, WHOLE_SIDE), None)
        )
        learned = tools.memory.teach(rgb, mask, subject.seen, language, name, colour, properties, same_as)
        if learned is None:
            raise NotFound("learned_unknown") if same_as else Problem("desk_nothing_taught")
        return learned_json(learned, tools.referee.knowledge, language)

    def _readers(self, language: Language, rgb: Rgb) -> CardReaders:
        """The readers for the game's deck, unless the picture's markers belong to another deck that is loaded."""
        decks, whole = self._decks, Box(0, 0, rgb.shape[1], rgb.shape[0])
        played = filter(None, [self._deck_in_play(language)])
        known = [*played, decks.load(None, language), *(decks.load(it["id"], language) for it in decks.listed())]
        for deck in known if len(known) > 1 else ():
            if all(card.advice != "other_deck" for card in marked_cards(MarkerReader(deck), rgb, whole)):
                return decks.readers(deck, language)
        return decks.readers(known[0], language)
