"""From a card as it was picked, typed or read, to a card of the game."""

from collections.abc import Mapping

from api.services.live.game import LiveGame
from engine.cards.deck import Card, Deck, Tier
from engine.cards.traits import parse_traits
from engine.cards.words import fold
from engine.game.errors import InvalidRecord
from engine.game.records import from_record
from engine.problem import Problem
from verifier.cards.seen import SeenCard


def given_card(deck: Deck, record: object, likely_tier: Tier | None) -> Card:
    """`{"id": 12}`, or `{"text": "C + violet"}` with a `tier` if nothing else tells it."""
    if not isinstance(record, Mapping):
        raise InvalidRecord("record_invalid", field="card")
    if record.get("id") is not None:
        if (card := deck.card(from_record(int, record["id"]))) is None:
            raise Problem("card_not_in_deck")
        return card
    text = " + ".join(trait.text for trait in parse_traits(from_record(str, record.get("text"))))
    tier = from_record(Tier, record["tier"]) if record.get("tier") else likely_tier or _tier_by_words(deck, text)
    if tier is None:
        raise Problem("card_tier_needed", card=text)
    return Card(None, tier, text)


def read_card(
    game: LiveGame, seen: SeenCard | None, player: str | None, likely_tier: Tier | None = None
) -> Card | None:
    """Two traits are yellow or red. If nothing tells which, the lower counts and the table is told."""
    if seen is None or not seen.text:
        return None
    if seen.card_id is not None and (card := game.deck.card(seen.card_id)):
        return card
    tier = seen.tier or likely_tier or _tier_by_words(game.deck, seen.text)
    if tier is None:
        game.notify("card_points_unread", player)
    return Card(None, tier or Tier.YELLOW, seen.text)


def _tier_by_words(deck: Deck, text: str) -> Tier | None:
    words = [fold(trait.text) for trait in parse_traits(text)]
    tiers = {card.tier for card in deck.cards if [fold(trait.text) for trait in card.traits] == words}
    if len(tiers) == 1:
        return tiers.pop()
    return Tier.GREEN if len(words) == 1 else None
