"""The naming model's word on what belongs to the game, or to a player, and is nobody's find."""

from verifier.knowledge.lexicon import Lexicon
from verifier.observe.observation import Hindrance, Observation
from verifier.track import settings
from verifier.track.findings import Cause
from verifier.track.tracks import Track

# What the model calls a card, a pawn or a hand when it has to name one.
CARD_LIKE = frozenset(
    """playing-card playing-cards card-game trading-card index-card business-card loyalty-card bank-card sim-card
    memory-card greeting-card postcard postage-stamp paper-ticket adhesive-label lanyard-badge sticky-notes coaster
    sticker handwritten-note letter notepad printed-document paper-scrap cardboard-piece mouse-pad""".split()  # noqa: SIM905
)
PAWN_LIKE = frozenset({"game-pawn", "chess-piece", "trolley-token", "marble", "hourglass"})


def mistaken_for(track: Track, seen: Observation | None, card_width: float, lexicon: Lexicon) -> Cause | None:
    """What a new track is, if it is no find. Without a model, `seen` is None. `card_width` is in pixels."""

    def is_named(least: float, unless: frozenset[str]) -> bool:
        if seen is None or seen.hindrance in (Hindrance.EMPTY, Hindrance.CARD):
            return False
        rivals = sum(float(seen.things[lexicon.position[thing]]) for thing in unless if thing in lexicon.position)
        return float(seen.things.max()) > max(least, rivals)

    if track.card_like and not is_named(settings.WELL_NAMED, CARD_LIKE):
        return Cause.CARD
    if track.card:
        return None
    if max(track.region.box[2:]) < settings.PAWN_LENGTH * card_width and not is_named(settings.NAMED, PAWN_LIKE):
        return Cause.PAWN
    return Cause.PERSON if seen and seen.hindrance is Hindrance.BODY else None
