"""From a card as it was picked, typed or read, to a card of the game."""

from collections.abc import Iterable, Mapping

from api.services.cards.box import words
from api.services.cards.decks import BUILT_IN
from api.services.game.live_game import LiveGame
from engine.cards.deck import Card, Deck, Tier
from engine.cards.traits import parse_traits
from engine.game.errors import InvalidRecord
from engine.game.records import from_record
from engine.problem import Problem
from verifier.cards.seen import SeenCard


def given_card(deck: Deck, record: object, known_tier: Tier | None) -> Card:
    """Parses `{"id": 12}`, or `{"text": "C + violet"}` with a `tier` if that cannot be inferred."""
    if not isinstance(record, Mapping):
        raise InvalidRecord("record_invalid", field="card")
    if record.get("id") is not None:
        if (card := deck.card(from_record(int, record["id"]))) is None:
            raise Problem("card_not_in_deck")
        return card
    text = " + ".join(trait.text for trait in parse_traits(from_record(str, record.get("text"))))
    tier = from_record(Tier, record["tier"]) if record.get("tier") else known_tier or _tier_by_words(deck.cards, text)
    if tier is None:
        raise Problem("card_tier_needed", card=text)
    return Card(None, tier, text)


def read_card(game: LiveGame, seen: SeenCard | None, known_tier: Tier | None = None) -> Card | None:
    """A card with two traits is yellow or red. If nothing says which, `tier_known` is False and the table is asked."""
    if seen is None or not seen.text:
        return None
    if seen.card_id is not None and (card := game.deck.card(seen.card_id)):
        return card
    if tier := seen.tier or known_tier:
        return Card(None, tier, seen.text)
    if tier := _tier_by_words(game.known_cards, seen.text):
        return Card(None, tier, seen.text)
    tier = _tier_by_words(game.deck.cards, seen.text)
    # A card with no marker may be from the family's box, where the same words may be worth other points than in ours.
    is_sure = tier is Tier.GREEN or (tier is not None and game.options.deck not in (None, BUILT_IN))
    return Card(None, tier or Tier.YELLOW, seen.text, tier_known=is_sure)


def _tier_by_words(cards: Iterable[Card], text: str) -> Tier | None:
    wanted = words(text)
    tiers = {card.tier for card in cards if words(card.text) == wanted}
    if len(tiers) == 1:
        return tiers.pop()
    return Tier.GREEN if len(wanted) == 1 else None
