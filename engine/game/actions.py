"""What players, the table and the camera may ask of a game. Class and field names are a stored format."""

from dataclasses import dataclass, field

from engine.cards.deck import Card, Tier
from engine.cards.words import Language
from engine.game.setup import OMIT_IF_DEFAULT
from engine.outcome import Outcome


@dataclass(frozen=True)
class Occasion:
    """What the sender saw on screen. An action is refused if the part that it depends on has changed since."""

    card: int | None = None
    """The number of the dealt card in the hand of the action's `player`, or None for an empty hand."""
    challenge: Tier | None = None
    """The line of the challenge in progress, or None if there was none."""
    revision: str | None = None
    """The revision of the action's `placement`."""


@dataclass(frozen=True)
class Action:
    occasion: Occasion | None = field(default=None, kw_only=True, repr=False, metadata=OMIT_IF_DEFAULT)


@dataclass(frozen=True)
class Automatic(Action):
    """An action from the camera or the clock. It is ignored if it comes too late, and undo skips it."""


@dataclass(frozen=True)
class Dated(Action):
    """An action about an object, which may be reported some time after the object arrived."""

    laid: float | None = field(default=None, kw_only=True, metadata=OMIT_IF_DEFAULT)
    """When the object was laid or shown, in seconds on the same clock as `Entry.at`. None means now."""


# Play


@dataclass(frozen=True)
class Start(Action):
    """R7: the starting signal."""


@dataclass(frozen=True)
class Draw(Action):
    """R7. With paper cards it is optional, and `card` may say which one was drawn."""

    player: str
    tier: Tier
    card: Card | None = None


@dataclass(frozen=True)
class ChoosePile(Action):
    """Chooses the pile from which the player's next cards are dealt automatically."""

    player: str
    tier: Tier


@dataclass(frozen=True)
class Place(Dated):
    """R8: an object on the card that the player holds, on `card`, or on a paper card that is still unknown."""

    player: str
    card: Card | None = None
    tier: Tier | None = None
    picture: str | None = None
    claimed_name: str | None = None


@dataclass(frozen=True)
class MovePawn(Action):
    """R8, when players move their own pawns: by the card's points, or by `squares` if they miscount."""

    player: str
    squares: int | None = None


@dataclass(frozen=True)
class Discard(Action):
    player: str


# Challenges


@dataclass(frozen=True)
class CallChallenge(Action):
    """R11: the Défi button. Without `line`, it calls the first challenge that has not been played."""

    caller: str | None = None
    line: Tier | None = None


@dataclass(frozen=True)
class StartChallenge(Action):
    """R12: turns the hourglass. Without `card`, one is dealt, or the paper one is still unknown."""

    card: Card | None = None


@dataclass(frozen=True)
class NameChallengeCard(Action):
    card: Card
    line: Tier | None = None


@dataclass(frozen=True)
class Bring(Dated):
    """R12: an attempt at a challenge. With `line`, it was `laid` in time for one that may have ended since."""

    player: str
    picture: str | None = None
    claimed_name: str | None = None
    line: Tier | None = field(default=None, metadata=OMIT_IF_DEFAULT)


@dataclass(frozen=True)
class AwardChallenge(Action):
    """The table taps the winner, or None for nobody. With `line`, it corrects a challenge that is over."""

    player: str | None
    line: Tier | None = None
    picture: str | None = field(default=None, metadata=OMIT_IF_DEFAULT)
    """A picture of the winning object, used only if the object has none yet."""


@dataclass(frozen=True)
class CheckHourglass(Automatic):
    """Ends the challenge if the sand has run out and no object is still in question, or a hunt if its time is up."""


@dataclass(frozen=True)
class PauseHourglass(Action):
    pass


@dataclass(frozen=True)
class ResumeHourglass(Action):
    """Restarts the hourglass with the time that was left, or with `seconds`."""

    seconds: float | None = None


# Verdicts and disputes


@dataclass(frozen=True)
class Judge(Automatic):
    """The camera's verdict on this `revision` of the placement, or on the current revision if none is given."""

    placement: str
    verdict: Outcome
    revision: str | None = None
    evidence: str | None = None


@dataclass(frozen=True)
class PointOutReuse(Automatic):
    placement: str
    same_object_as: str


@dataclass(frozen=True)
class PointOutDanger(Automatic):
    """Flags an object that is clearly unsafe for a child to run with. Ignored if only adults are playing."""

    placement: str
    danger: str


@dataclass(frozen=True)
class PointOutLateness(Automatic):
    """R13: flags finds and discards made after a pawn reached the finish, but before anybody was told.

    `discards` holds the player's name once for each late discard.
    """

    placements: tuple[str, ...] = ()
    discards: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plead(Action):
    """R15: the owner names the object, points or shows it again, and it is judged anew. A new picture needs consent."""

    placement: str
    claimed_name: str | None = None
    picture: str | None = None
    spot: tuple[float, float] | None = field(default=None, metadata=OMIT_IF_DEFAULT)
    """Where the owner points, in fractions of the picture's width and height."""


@dataclass(frozen=True)
class Dispute(Action):
    placement: str
    player: str | None = None


@dataclass(frozen=True)
class Vote(Action):
    placement: str
    player: str
    accept: bool


@dataclass(frozen=True)
class Rule(Action):
    placement: str
    accept: bool


@dataclass(frozen=True)
class LeaveToCamera(Action):
    """Accepts the camera's verdict on one placement, or on all unsettled ones. A no or an unread card scores 0."""

    placement: str | None = None


# Corrections


@dataclass(frozen=True)
class AddObject(Dated):
    """A placement that was missed, or one found in a photo. Unlike `Place`, it is allowed after play has stopped."""

    player: str
    card: Card | None = None
    tier: Tier | None = None
    picture: str | None = None
    claimed_name: str | None = None
    forgotten: bool = field(default=False, metadata=OMIT_IF_DEFAULT)
    """R14: the table has seen the pawn on the sum of the other cards, so this one does not move it."""


@dataclass(frozen=True)
class RemoveObject(Action):
    placement: str


@dataclass(frozen=True)
class NameCard(Action):
    """A paper card became known, or the card was wrong. `tier` alone gives just its colour."""

    placement: str
    card: Card | None = None
    tier: Tier | None = None


@dataclass(frozen=True)
class Reassign(Action):
    """The object was this player's. It goes to the dealt card that they hold, if any, unless `keep_card`."""

    placement: str
    player: str
    keep_card: bool = False


@dataclass(frozen=True)
class Undo(Action):
    """Takes back the entry with this id or, by default, the last action that was not automatic."""

    entry: str | None = None


# The end


@dataclass(frozen=True)
class EndGame(Action):
    """R13: the Fin button."""


@dataclass(frozen=True)
class ResumeGame(Action):
    """Resumes a game that was stopped by mistake. An interrupted challenge goes on, with its hourglass paused."""


@dataclass(frozen=True)
class DeclarePawn(Action):
    """R14: where the pawn ended. None withdraws the declaration."""

    player: str
    square: int | None


@dataclass(frozen=True)
class DeclareDiscards(Action):
    """R16: sets the player's total number of discards, replacing the recorded number."""

    player: str
    count: int


@dataclass(frozen=True)
class AddPlayer(Action):
    """Allowed only once play has stopped, as are `RenamePlayer`, `RemovePlayer` and `SetLanguage`."""

    player: str
    colour: str = ""


@dataclass(frozen=True)
class RenamePlayer(Action):
    player: str
    name: str


@dataclass(frozen=True)
class RemovePlayer(Action):
    """Removes a player, along with their objects and votes."""

    player: str


@dataclass(frozen=True)
class SetLanguage(Action):
    """Every object is judged again, but rulings hold. `cards` replace the played cards with the same numbers."""

    language: Language
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True)
class Close(Action):
    """Crowns the winner, and freezes the ledger."""
