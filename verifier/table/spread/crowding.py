"""On a crowded table objects touch. Where their looks leave a doubt, a card for each settles it."""

from collections.abc import Sequence

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Mask
from verifier.table.spread.found import Found
from verifier.table.spread.look import Look
from verifier.table.spread.pairing import gap, pair_up
from verifier.table.spread.pieces import at_a_waist, by_looks, grown, likeness

UNLIKE_BELOW = 0.65
"""Three pairs of touching objects in four are this unlike, and so are the two ends of one object in ten."""
ALIKE_FROM = 0.5
CLOSE_WITHIN = 0.4
"""In card widths."""


def parted_by_cards(look: Look, cards: Sequence[SeenCard]) -> list[Mask]:
    """The look's things, cut in two where there is a card for each half, and joined where they share one."""
    things = list(look.things)
    while more := _one_more(things, look, cards):
        things = more
    return _rejoined(things, look, cards)


def _rejoined(things: list[Mask], look: Look, cards: Sequence[SeenCard]) -> list[Mask]:
    """Two bodies that touch, look alike and lie on one card are one object with a waist, such as a pepper mill."""
    placed = [Found.within(look.frame, thing) for thing in things]
    chosen = pair_up(placed, cards)
    whole = dict(enumerate(things))
    for lone in (at for at in range(len(things)) if at not in chosen):
        for at, own in chosen.items():
            touches = gap(placed[lone], cards[own]) == 0 and (grown(things[lone], 1) & things[at]).any()
            if touches and likeness(things[lone], things[at], look.maps) > ALIKE_FROM:
                whole[at] = whole[at] | whole.pop(lone)
                break
    return list(whole.values())


def _one_more(things: list[Mask], look: Look, cards: Sequence[SeenCard]) -> list[Mask] | None:
    placed = [Found.within(look.frame, thing) for thing in things]
    chosen = pair_up(placed, cards)
    spare = [card for at, card in enumerate(cards) if at not in chosen.values()]
    for at, own in chosen.items():
        near = [card for card in spare if gap(placed[at], card) <= CLOSE_WITHIN]
        if near and (parts := _halves(things[at], look)):
            halves, candidates = [Found.within(look.frame, part) for part in parts], [cards[own], *near]
            pairs = pair_up(halves, candidates)
            if sum(gap(halves[half], candidates[card]) <= CLOSE_WITHIN for half, card in pairs.items()) == 2:
                return [*things[:at], *parts, *things[at + 1 :]]
    return None


def _halves(thing: Mask, look: Look) -> tuple[Mask, Mask] | None:
    if parts := at_a_waist(thing):
        return parts
    parts = by_looks(thing, look.maps)
    return parts if parts and likeness(*parts, look.maps) < UNLIKE_BELOW else None
