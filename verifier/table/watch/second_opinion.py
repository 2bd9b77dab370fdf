"""Weighing the model's opinion of an arrival against what its shape and its place already say."""

import dataclasses
from collections.abc import Iterable

import numpy as np

from verifier.imaging.geometry import Mask, Rgb
from verifier.knowledge.lexicon import Lexicon
from verifier.observe.framing import resized_mask
from verifier.observe.looking import cut_out, is_on_card
from verifier.observe.observation import Hindrance, Observation
from verifier.observe.observer import Observer
from verifier.table.watch import masks
from verifier.table.watch.bare_card import print_amount
from verifier.table.watch.happenings import Arrival, Doubt
from verifier.table.watch.rectangles import quadrilateral, sides
from verifier.table.watch.scene import Kind

# What the model calls a card, a pawn or a hand when it has to name one.
PLAYING_CARDS = frozenset({"playing-card", "playing-cards", "card-game", "trading-card", "index-card"})
CARD_LIKE = PLAYING_CARDS | frozenset(
    """business-card loyalty-card bank-card sim-card memory-card greeting-card postcard postage-stamp paper-ticket
    adhesive-label lanyard-badge sticky-notes coaster sticker handwritten-note letter notepad printed-document
    paper-scrap cardboard-piece mouse-pad""".split()  # noqa: SIM905
)
PAWN_LIKE = frozenset({"game-pawn", "chess-piece", "trolley-token", "marble", "hourglass"})
HAND_LIKE = frozenset(
    """glove mitten hand-puppet disposable-glove leather-glove rubber-gloves work-gloves goalkeeper-glove oven-glove
    long-sleeved-top""".split()  # noqa: SIM905
)
NAMED = 0.35  # the likeliest name's probability, above which the model has recognised something
GUESSED = 0.12
WELL_NAMED = 0.55  # what it takes to overrule a card's shape: a game has far more cards than things shaped like one
SURELY_NAMED = 0.75
BEYOND_DOUBT = 0.9
LEAST_OBJECT = 0.07  # of a close view
LEAST_PRINT = 0.01  # of a shape's pixels

_KINDS = {
    Doubt.CARD: Kind.CARD,
    Doubt.BACK: Kind.CARD,
    Doubt.SCRAP: Kind.CARD,
    Doubt.ARTWORK: Kind.CLUTTER,
    Doubt.ARM: Kind.BODY,
    Doubt.HAND: Kind.BODY,
    Doubt.PAWN: Kind.CLUTTER,
    Doubt.LIGHT: Kind.CLUTTER,
}
_NEEDED = {Doubt.CARD: 0.5, Doubt.BACK: WELL_NAMED, Doubt.HAND: GUESSED}
_NOTHING = Hindrance.EMPTY, Hindrance.CARD, Hindrance.WRITING


def mistaken_for(arrival: Arrival, observation: Observation | None, lexicon: Lexicon) -> Kind | None:
    """What the arrival is, if it is no object. Without a model, `observation` is None."""
    if reads_as_card(arrival):
        return Kind.CARD
    doubt = arrival.doubt
    on_card = bool(arrival.on and arrival.on.seen) and doubt is not Doubt.ARTWORK
    if observation is None:
        return None if doubt is None or (on_card and doubt is not Doubt.LIGHT) else _KINDS[doubt]
    hindrance, best = observation.hindrance, float(observation.things.max())
    handy = doubt in (Doubt.ARM, Doubt.HAND)
    if hindrance is Hindrance.BODY and (doubt is Doubt.ARM or arrival.on is None):
        return Kind.BODY
    if (handy or not on_card) and _chance_of(HAND_LIKE, observation, lexicon) >= best:
        return Kind.BODY
    card_like = _chance_of(PLAYING_CARDS if on_card else CARD_LIKE, observation, lexicon) >= best
    pawn_like = _chance_of(PAWN_LIKE, observation, lexicon) >= best
    if doubt is None:
        nothing = hindrance in (Hindrance.EMPTY, Hindrance.CARD) and (best < NAMED or card_like)
        nothing |= (card_like or pawn_like) and best < 0.8
        return Kind.CLUTTER if nothing and arrival.on is None else None
    if doubt is Doubt.PAWN:
        return Kind.CLUTTER if hindrance in _NOTHING or best < NAMED or pawn_like else None
    if doubt is Doubt.ARTWORK and arrival.on and not hindrance:
        needed = SURELY_NAMED if _is_band(arrival.mask) else GUESSED  # the model sees a thing in what a card bears
    else:
        covers = on_card or (doubt is Doubt.SCRAP and arrival.on is not None)  # a card too small to read
        needed = 0 if covers and doubt is not Doubt.ARM else _NEEDED.get(doubt, NAMED)
    mistaken = card_like or best < needed or (hindrance in _NOTHING and best < WELL_NAMED)
    return _KINDS[doubt] if mistaken else None


def _is_band(mask: Mask) -> bool:
    """Whether it has the shape of the coloured strip that bears a card's points, which passes for an eraser."""
    solid = masks.filled(mask)
    corners, straightness = quadrilateral(solid)
    (short, long), bulk = sides(corners), masks.share(solid, masks.polygon_mask(corners, solid.shape))
    return straightness > 0.8 and bulk > 0.7 and 1.5 * short < long < 4.5 * short


def reads_as_card(arrival: Arrival) -> bool:
    """What shows of the card under an object may be read too, and is not the object's own text."""
    own, under = (card.seen if card else None for card in (arrival.itself, arrival.on))
    return own is not None and (under is None or own.text not in (None, under.text))


def may_include_card(arrival: Arrival) -> bool:
    """Children put card and object down in one gesture, and the two then show as one shape."""
    if arrival.on or arrival.itself:
        return arrival.on is None
    return print_amount(arrival.excerpt.rgb, arrival.mask) > LEAST_PRINT * masks.count(arrival.mask)


def object_on_card(rgb: Rgb, observer: Observer, lexicon: Lexicon) -> Mask | None:
    """A thin thing hardly changes a card's outline, but the model names it rather than the card."""
    look = observer.looker.at_whole(rgb)
    seen = observer.interpret(look)
    best = float(seen.things.max())
    if not is_on_card(look) or best < NAMED or _chance_of(CARD_LIKE, seen, lexicon) >= best:
        return None
    mask = resized_mask(cut_out(look), *rgb.shape[1::-1])
    pieces = masks.parts(mask, least_area=0.15 * masks.count(mask))  # the others are printed letters
    return np.logical_or.reduce(pieces) if pieces else None


def is_figment(arrival: Arrival, observation: Observation, observer: Observer) -> bool:
    """Cut out, a card's band is an eraser and a patch of cloth a sock. Among their surroundings they are not."""
    if arrival.on or observation.things.max() >= BEYOND_DOUBT:
        return False
    look = observer.looker.at_whole(arrival.excerpt.rgb)
    return look.layout.object_area < LEAST_OBJECT and observer.interpret(look).hindrance in _NOTHING


def as_object(observation: Observation) -> Observation:
    """Something was seen to be put down, which outweighs the model's feeling that there is nothing."""
    absent = observation.hindrance in (Hindrance.EMPTY, Hindrance.CARD, Hindrance.BODY)
    return dataclasses.replace(observation, hindrance=None) if absent else observation


def _chance_of(things: Iterable[str], observation: Observation, lexicon: Lexicon) -> float:
    return sum(float(observation.things[lexicon.position[thing]]) for thing in things if thing in lexicon.position)
