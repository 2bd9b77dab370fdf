"""What happened. Events record outcomes, so replay runs no rules. Class and field names are a stored format."""

from dataclasses import dataclass, field

from engine.cards.deck import Card, Tier
from engine.cards.words import Language
from engine.game.count import Ledger
from engine.game.pieces import Ending, Hand
from engine.game.setup import OMIT_IF_DEFAULT, Player, Setup
from engine.outcome import Outcome


@dataclass(frozen=True)
class Event:
    pass


@dataclass(frozen=True)
class Created(Event):
    rules_version: int
    setup: Setup
    stock: tuple[Card, ...]
    pictured: tuple[int, ...] = field(default=(), metadata=OMIT_IF_DEFAULT)
    """The ids of the cards that need no reading. Empty unless a player does not read."""


@dataclass(frozen=True)
class Started(Event):
    pass


@dataclass(frozen=True)
class Drawn(Event):
    player: str
    hand: Hand


@dataclass(frozen=True)
class PileChosen(Event):
    player: str
    tier: Tier


@dataclass(frozen=True)
class HandPutBack(Event):
    """An automatically dealt card returns to the top of its pile."""

    player: str


@dataclass(frozen=True)
class TimerSet(Event):
    deadline: float | None
    paused_seconds: float | None


@dataclass(frozen=True)
class HandPlayed(Event):
    player: str


@dataclass(frozen=True)
class Discarded(Event):
    player: str


@dataclass(frozen=True)
class CardTaken(Event):
    """A dealt card leaves the stock, a hand or the out-of-play heap. The next event says where it goes."""

    card: Card


@dataclass(frozen=True)
class CardReleased(Event):
    """A dealt card goes back to this player's hand or, with None, out of play."""

    card: Card
    player: str | None = None


@dataclass(frozen=True)
class Placed(Event):
    placement: str
    player: str
    card: Card | None
    tier: Tier | None
    points: int
    at: float
    picture: str | None = None
    claimed_name: str | None = None
    challenge: Tier | None = None
    held_back: bool = False
    forgotten: bool = field(default=False, metadata=OMIT_IF_DEFAULT)
    ahead_of: str | None = field(default=None, metadata=OMIT_IF_DEFAULT)
    """The id of an attempt that was laid later but reported first. This placement is inserted before it."""


@dataclass(frozen=True)
class MoveAllowed(Event):
    player: str
    placement: str


@dataclass(frozen=True)
class PawnMoved(Event):
    player: str
    squares: int


@dataclass(frozen=True)
class HeldBack(Event):
    placement: str
    held_back: bool


@dataclass(frozen=True)
class Warned(Event):
    """Something that looks against the rules, and that only the table can check."""

    rule: str
    code: str
    player: str


@dataclass(frozen=True)
class LineCrossed(Event):
    line: Tier
    tier: Tier
    player: str


@dataclass(frozen=True)
class ChallengeCalled(Event):
    line: Tier
    tier: Tier
    caller: str | None
    by_hand: bool


@dataclass(frozen=True)
class ChallengeWithdrawn(Event):
    line: Tier


@dataclass(frozen=True)
class ChallengeStarted(Event):
    line: Tier
    deadline: float | None


@dataclass(frozen=True)
class ChallengeCardKnown(Event):
    line: Tier
    card: Card


@dataclass(frozen=True)
class HourglassSet(Event):
    line: Tier
    deadline: float | None
    paused_seconds: float | None


@dataclass(frozen=True)
class ChallengeWon(Event):
    line: Tier
    player: str
    placement: str


@dataclass(frozen=True)
class ChallengeLost(Event):
    """`reason` is "timed_out", "nobody", "no_card" or "game_ended"."""

    line: Tier
    reason: str


@dataclass(frozen=True)
class ChallengeResumed(Event):
    """A challenge that the end of the game had interrupted goes on."""

    line: Tier


@dataclass(frozen=True)
class ChallengePassedOn(Event):
    """The challenge is over, but an object that could win it still awaits the camera or the table."""

    line: Tier


@dataclass(frozen=True)
class DangerPointedOut(Event):
    placement: str
    danger: str


@dataclass(frozen=True)
class LatenessPointedOut(Event):
    placement: str


@dataclass(frozen=True)
class Judged(Event):
    placement: str
    verdict: Outcome
    evidence: str | None


@dataclass(frozen=True)
class ReusePointedOut(Event):
    placement: str
    same_object_as: str


@dataclass(frozen=True)
class CardRepeated(Event):
    """The placement's paper card already scores for `same_card_as`. None clears that link."""

    placement: str
    same_card_as: str | None


@dataclass(frozen=True)
class DoubtForfeited(Event):
    """The placement loses the benefit of the doubt: it had no points when pleaded, or its card was never read."""

    placement: str


@dataclass(frozen=True)
class ConsentAsked(Event):
    """A plea replaces the picture. The new one may show another object, so the table must accept it."""

    placement: str
    former_picture: str | None


@dataclass(frozen=True)
class Pleaded(Event):
    placement: str
    revision: str
    claimed_name: str | None
    picture: str | None
    spot: tuple[float, float] | None = field(default=None, metadata=OMIT_IF_DEFAULT)


@dataclass(frozen=True)
class Disputed(Event):
    placement: str
    player: str | None


@dataclass(frozen=True)
class Voted(Event):
    placement: str
    player: str
    accept: bool


@dataclass(frozen=True)
class Ruled(Event):
    placement: str
    accept: bool
    by_vote: bool = False


@dataclass(frozen=True)
class LeftToCamera(Event):
    placement: str


@dataclass(frozen=True)
class Removed(Event):
    placement: str


@dataclass(frozen=True)
class CardNamed(Event):
    """With a `revision`, the card's text has changed, so earlier verdicts and rulings are void."""

    placement: str
    card: Card | None
    tier: Tier | None
    points: int
    revision: str | None


@dataclass(frozen=True)
class Reassigned(Event):
    placement: str
    player: str


@dataclass(frozen=True)
class Undone(Event):
    entries: tuple[str, ...]


@dataclass(frozen=True)
class Ended(Event):
    ending: Ending
    player: str | None = None


@dataclass(frozen=True)
class Resumed(Event):
    pass


@dataclass(frozen=True)
class PawnDeclared(Event):
    player: str
    square: int | None


@dataclass(frozen=True)
class DiscardsDeclared(Event):
    player: str
    count: int


@dataclass(frozen=True)
class PlayerAdded(Event):
    player: Player


@dataclass(frozen=True)
class PlayerRenamed(Event):
    player: str
    name: str


@dataclass(frozen=True)
class PlayerRemoved(Event):
    player: str


@dataclass(frozen=True)
class LanguageSet(Event):
    language: Language


@dataclass(frozen=True)
class CardReworded(Event):
    """The card or the language changed. The camera's verdict is void, but the table's ruling holds."""

    placement: str
    card: Card
    points: int
    revision: str


@dataclass(frozen=True)
class Closed(Event):
    ledger: Ledger
