"""Uses the naming model to rule out what is no player's find: cards, pawns and parts of people."""

from verifier.knowledge.lexicon import Lexicon
from verifier.observe.observation import Observation, PictureFault
from verifier.track import settings
from verifier.track.findings import Cause
from verifier.track.tracks import Track

# What the model calls a card, a pawn or a hand when it has to name one.
CARD_LIKE = frozenset(
    """playing-card playing-cards card-game trading-card index-card business-card loyalty-card bank-card sim-card
    memory-card greeting-card postcard postage-stamp paper-ticket adhesive-label lanyard-badge sticky-notes coaster
    sticker handwritten-note letter notepad printed-document paper-scrap cardboard-piece mouse-pad""".split()  # noqa: SIM905
)
PAWNS = frozenset({"game-pawn", "chess-piece"})
PAWN_LIKE = PAWNS | {"trolley-token", "marble", "hourglass"}


def mistaken_for(
    track: Track, seen: Observation | None, card_width: float, has_cards: bool, lexicon: Lexicon
) -> Cause | None:
    """Why a new track is not a find, or None if it is one. `seen` is None without a model; `card_width` is in pixels.

    `has_cards` means that cards have been seen, so finds should lie on cards and pawns are in use.
    """

    def share_of(things: frozenset[str]) -> float:
        return sum(float(seen.things[lexicon.position[it]]) for it in things if seen and it in lexicon.position)

    def is_named(unless: frozenset[str]) -> bool:
        if seen is None or seen.fault in (PictureFault.EMPTY, PictureFault.CARD):
            return False
        return float(seen.things.max()) > max(settings.NAMED, share_of(unless))

    if track.card_like and not is_named(CARD_LIKE):
        return Cause.CARD
    if track.card or track.is_on_paper:
        return None
    if track.card_like and has_cards:
        return Cause.DOUBTFUL  # most likely a discard
    if max(track.region.box[2:]) < settings.PAWN_LENGTH * card_width and (has_cards or not is_named(PAWN_LIKE)):
        return Cause.PAWN if share_of(PAWNS) > settings.A_PAWN else Cause.DOUBTFUL
    if seen and seen.fault is PictureFault.BODY:
        return Cause.PERSON
    needed = settings.LIKELY_NEW if seen is None or is_named(frozenset()) else settings.PLAINLY_NEW
    return Cause.DOUBTFUL if track.probability < needed else None
