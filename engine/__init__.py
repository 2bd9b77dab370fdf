"""The game: cards, rules and the final count. No pictures, input, output or clock."""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.cards.deck import Card, Deck, Tier
from engine.level import Level
from engine.outcome import Outcome
from engine.problem import Problem

__all__ = [
    "Card",
    "Cards",
    "CountedCard",
    "Deck",
    "Entry",
    "Game",
    "HouseRules",
    "IllegalAction",
    "InvalidRecord",
    "Ledger",
    "Level",
    "Mode",
    "Outcome",
    "Pawns",
    "Phase",
    "Placement",
    "Player",
    "Problem",
    "Setup",
    "State",
    "Tally",
    "Tier",
    "Variant",
    "Verdicts",
    "actions",
    "events",
    "final_count",
    "from_record",
    "to_record",
]

if TYPE_CHECKING:
    from engine.game import actions, events
    from engine.game.count import CountedCard, Ledger, Tally, final_count
    from engine.game.errors import IllegalAction, InvalidRecord
    from engine.game.game import Entry, Game
    from engine.game.pieces import Placement
    from engine.game.records import from_record, to_record
    from engine.game.setup import Cards, HouseRules, Mode, Pawns, Player, Setup, Variant, Verdicts
    from engine.game.state import Phase, State
else:

    def __getattr__(name: str) -> object:
        """Loads the game on first use: judging one photo needs only cards, and should not wait for it."""
        if name in ("actions", "events"):
            return import_module(f"engine.game.{name}")
        if name in __all__:
            for part in ("errors", "setup", "count", "pieces", "state", "records", "game"):
                if name in (found := vars(import_module(f"engine.game.{part}"))):
                    globals()[name] = found[name]
                    return found[name]
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
