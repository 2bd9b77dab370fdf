"""Which cards of a picture a player is showing, with an object or before it."""

from dataclasses import replace

from verifier.cards.seen import SeenCard
from verifier.detect import closeup
from verifier.detect.cards import unread_card
from verifier.detect.detection import Detected
from verifier.imaging.geometry import Box
from verifier.observe.room import Room

NEAR_FROM = 0.2
"""A card with no hand on it counts as shown if it spans this fraction of the laptop's picture."""
RIVAL_FROM = 0.5
"""A card rivals the most prominent one if it has this fraction of its prominence."""


def with_shown_cards(found: Detected, whole: Box, room: Room | None) -> Detected:
    """Drops the cards that only lie about. Blanks become unread cards, unless a legible card is being shown."""
    cards = [card for card in found.cards if _is_shown(card, found, whole, room)]
    if any(card.text for card in cards):
        return replace(found, cards=cards)
    unread = (card for card in map(unread_card, found.blanks) if _is_shown(card, found, whole, room))
    return replace(found, cards=[*cards, *unread], objects=[it for it in found.objects if it not in found.blanks])


def chief_cards(found: Detected, whole: Box) -> list[SeenCard]:
    """The most prominent legible card, and any that rival it."""
    ranks = {card: closeup.prominence(card.region, whole) for card in found.cards if card.text}
    return [card for card, rank in ranks.items() if rank >= RIVAL_FROM * max(ranks.values())]


def _is_shown(card: SeenCard, found: Detected, whole: Box, room: Room | None) -> bool:
    if room is None or any(card.region.contact_with(hand, 3) for hand in found.hands):
        return True
    return closeup.reach(card.region, whole) >= NEAR_FROM and not room.stood_before(card.region, [])
