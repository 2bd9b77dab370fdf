"""R2: three piles of cards, worth one, two and three points."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from engine.cards.traits import Trait, parse_traits
from engine.problem import Problem


class Tier(StrEnum):
    GREEN = "green"
    YELLOW = "yellow"
    RED = "red"

    @property
    def points(self) -> int:
        return _POINTS[self]


_POINTS = {Tier.GREEN: 1, Tier.YELLOW: 2, Tier.RED: 3}


class InvalidDeck(Problem):
    """These cards cannot be played as a deck."""


@dataclass(frozen=True)
class Card:
    """`id` is the card's number in its deck, or None for a card that was typed or read as text."""

    id: int | None
    tier: Tier
    text: str
    tier_known: bool = field(default=True, kw_only=True, repr=False, metadata={"omit_default": True})
    """False if the text was read but not the colour: `tier` is then a guess that the table must replace."""
    written: str | None = field(default=None, kw_only=True, repr=False, metadata={"omit_default": True})
    """The deck file's own text, if that omits the plus sign. The printed markers are derived from it."""

    def __post_init__(self) -> None:
        parse_traits(self.text)

    @property
    def points(self) -> int:
        return self.tier.points

    @property
    def traits(self) -> tuple[Trait, ...]:
        return parse_traits(self.text)


@dataclass(frozen=True)
class Deck:
    cards: tuple[Card, ...]

    def __post_init__(self) -> None:
        if not self.cards:
            raise InvalidDeck("deck_empty")
        ids = Counter(card.id for card in self.cards)
        if None in ids or len(ids) < len(self.cards):
            raise InvalidDeck("deck_ids")

    def pile(self, tier: Tier) -> tuple[Card, ...]:
        return tuple(card for card in self.cards if card.tier is tier)

    def card(self, card_id: int) -> Card | None:
        return next((card for card in self.cards if card.id == card_id), None)
