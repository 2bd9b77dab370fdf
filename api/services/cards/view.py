"""A card as the screens show it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from api.render.pictograms import pictogram_of
from engine.cards.deck import Card
from engine.cards.words import fold
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import TermKind

Json = dict[str, Any]


class CardViews:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._cached = lru_cache(1024)(self._build)

    def of(self, card: Card | None) -> Json | None:
        return self._cached(card) if card else None

    def choices(self, deck: Iterable[Card], box: Iterable[Card]) -> Json:
        """The cards to pick from."""
        in_order = sorted(box, key=lambda card: (card.points, fold(card.text)))
        return {"cards": list(map(self.of, deck)), "box": list(map(self.of, in_order))}

    def _build(self, card: Card) -> Json:
        traits = []
        for trait in card.traits:
            meaning = self._knowledge.meaning(trait.text)
            colour = meaning.key if meaning.kind is TermKind.COLOUR and not meaning.negated else None
            pictogram = None if colour else pictogram_of(trait.text)
            traits.append({"text": trait.text, "kind": meaning.kind.value, "colour": colour, "pictogram": pictogram})
        tier, points = (card.tier.value, card.points) if card.tier_known else (None, None)
        return {"id": card.id, "tier": tier, "text": card.text, "points": points, "traits": traits}
