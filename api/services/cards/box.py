"""The family's own paper cards, as they were read or typed in games: "my box"."""

import threading
from contextlib import suppress

from api.storage.database import StorageError
from api.storage.preferences import Preferences
from engine.cards.deck import Card, Tier
from engine.cards.traits import parse_traits
from engine.cards.words import LANGUAGES, Language, fold
from engine.game.setup import Cards
from engine.game.state import State

MOST_CARDS = 500
"""The limit for each language. Beyond it, the oldest cards are dropped."""
_VERSION = 1


class MyBox:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences, self._lock = preferences, threading.Lock()
        saved = preferences.get("box") or {"cards": {}}
        self._cards = {
            language: tuple(Card(None, Tier(it["tier"]), it["text"]) for it in saved["cards"].get(language, ()))
            for language in LANGUAGES
        }
        self._brought: set[tuple[str, Card]] = set()
        """A (game id, card) pair for each card that a game added to the box."""

    def cards(self, language: Language) -> tuple[Card, ...]:
        return self._cards[language]

    def follow(self, game_id: str, before: State | None, after: State) -> None:
        """Adds the cards that a game shows, and removes any that the same game corrects, as those were misread."""
        if after.setup.cards is not Cards.PAPER:
            return
        (had, has), language = (_own_cards(before), _own_cards(after)), after.setup.language
        if had == has:
            return
        with self._lock, suppress(StorageError):  # the cards are stored in the game, and will be seen again
            kept = [it for it in self._cards[language] if it in has or (game_id, it) not in self._brought]
            for card in has:
                known = (words(it.text) for it in kept if it.tier is card.tier)
                if card not in had and words(card.text) not in known:
                    kept.append(card)
                    self._brought.add((game_id, card))
            self._keep(language, kept)

    def forget(self, language: Language, card: Card | None) -> None:
        """Removes a card from the box, or every card if `card` is None."""
        with self._lock:
            self._keep(language, [it for it in self._cards[language] if card not in (None, it)])

    def _keep(self, language: Language, kept: list[Card]) -> None:
        if (cards := self._cards | {language: tuple(kept[-MOST_CARDS:])}) != self._cards:
            records = {key: [{"tier": it.tier.value, "text": it.text} for it in own] for key, own in cards.items()}
            self._preferences.set("box", {"version": _VERSION, "cards": records})
            self._cards = cards


def words(card: str) -> tuple[str, ...]:
    """A key for a card's text that ignores the traits' order, case and accents."""
    return tuple(sorted(fold(trait.text) for trait in parse_traits(card)))


def _own_cards(state: State | None) -> dict[Card, None]:
    """The game's cards in order, except numbered ones (they belong to a deck) and those of unknown colour."""
    shown = (*(it.card for it in state.placements), *(it.card for it in state.challenges)) if state else ()
    return {card: None for card in shown if card and card.id is None and card.tier_known}
