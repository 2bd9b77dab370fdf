"""Which cards of a picture a player is showing, with an object or before it."""

from dataclasses import replace

from verifier.cards.seen import SeenCard
from verifier.detect import closeup
from verifier.detect.cards import unread_card
from verifier.detect.detection import Detected
from verifier.imaging.geometry import Box
from verifier.observe.room import Room

NEAR_FROM = 0.2
"""Of the laptop's picture's side, for a card on which no hand was found."""
RIVAL_FROM = 0.5
"""Of the chief card's prominence."""


def with_shown_cards(found: Detected, whole: Box, room: Room | None) -> Detected:
    """Without the cards that only lie about. A blank is an unread card, unless it is the object of a legible one."""
    cards = [card for card in found.cards if _is_shown(card, found, whole, room)]
    if any(card.text for card in cards):
        return replace(found, cards=cards)
    unread = (card for card in map(unread_card, found.blanks) if _is_shown(card, found, whole, room))
    return replace(found, cards=[*cards, *unread], objects=[it for it in found.objects if it not in found.blanks])


def chief_cards(found: Detected, whole: Box) -> list[SeenCard]:
    """The legible card that stands out, or several that do alike."""
    ranks = {card: closeup.prominence(card.region, whole) for card in found.cards if card.text}
    return [card for card, rank in ranks.items() if rank >= RIVAL_FROM * max(ranks.values())]


def _is_shown(card: SeenCard, found: Detected, whole: Box, room: Room | None) -> bool:
    if room is None or any(card.region.contact_with(hand, 3) for hand in found.hands):
        return True
    return closeup.reach(card.region, whole) >= NEAR_FROM and not room.stood_before(card.region, [])
