"""Weighing the model's opinion of an arrival against what its shape and its place already say."""

from verifier.observe.observation import Hindrance, Observation
from verifier.table.watch.happenings import Arrival, Doubt
from verifier.table.watch.scene import Kind

CARD_LIKE = frozenset(
    {
        "playing-card",
        "playing-cards",
        "card-game",
        "trading-card",
        "index-card",
        "business-card",
        "loyalty-card",
        "coaster",
        "sticker",
    }
)
PAWN_LIKE = frozenset({"game-pawn", "chess-piece", "trolley-token", "marble", "button", "hourglass"})
NAMED = 0.35  # the likeliest name's probability, above which the model has recognised something


def mistaken_for(arrival: Arrival, observation: Observation | None, thing: str | None) -> Kind | None:
    """What the arrival is, if it is no object. Without a model, `observation` is None; `thing` is its best name."""
    if arrival.itself and arrival.itself.seen:
        return Kind.CARD
    on_card = bool(arrival.on and arrival.on.seen) and arrival.doubt is not Doubt.ARTWORK
    if observation is None:
        return (
            None if arrival.doubt is None or (on_card and arrival.doubt is not Doubt.LIGHT) else _KINDS[arrival.doubt]
        )
    hindrance, named = observation.hindrance, float(observation.things.max()) >= NAMED
    if hindrance is Hindrance.BODY and (arrival.doubt is Doubt.ARM or not on_card):
        return Kind.BODY
    if arrival.doubt is None:
        nothing = hindrance in (Hindrance.EMPTY, Hindrance.CARD) and not on_card
        return Kind.CLUTTER if nothing else None
    if hindrance in (Hindrance.EMPTY, Hindrance.CARD, Hindrance.WRITING) or not (named or on_card):
        return _KINDS[arrival.doubt]
    if arrival.doubt is Doubt.PAWN:
        return Kind.CLUTTER if thing in PAWN_LIKE else None
    if arrival.doubt is Doubt.BACK:
        return None if on_card and thing not in CARD_LIKE else Kind.CARD
    return _KINDS[arrival.doubt] if thing in CARD_LIKE else None


_KINDS = {
    Doubt.CARD: Kind.CARD,
    Doubt.BACK: Kind.CARD,
    Doubt.ARTWORK: Kind.CLUTTER,
    Doubt.ARM: Kind.BODY,
    Doubt.PAWN: Kind.CLUTTER,
    Doubt.LIGHT: Kind.CLUTTER,
}
