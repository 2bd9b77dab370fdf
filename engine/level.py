"""Player levels, which make a game fair between ages."""

from enum import StrEnum

from engine.cards.deck import Tier


class Level(StrEnum):
    """Not in the rulebook. A child draws no red cards and discards for free; an expert draws no green cards."""

    CHILD = "child"
    STANDARD = "standard"
    EXPERT = "expert"

    @property
    def tiers(self) -> tuple[Tier, ...]:
        shut = {Level.CHILD: Tier.RED, Level.EXPERT: Tier.GREEN}.get(self)
        return tuple(tier for tier in Tier if tier is not shut)
