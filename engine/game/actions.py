"""What players, the table and the camera may ask of a game. Class and field names are a stored format."""

from dataclasses import dataclass, field

from engine.cards.deck import Card, Tier
from engine.cards.words import Language
from engine.game.setup import LATER
from engine.outcome import Outcome


@dataclass(frozen=True)
class Occasion:
    """What the sender had before their eyes. An action is refused if the part that it rests on has changed since."""

    card: int | None = None
    """The number of the dealt card in the hand of the action's `player`, or None for an empty hand."""
    challenge: Tier | None = None
    """The line of the challenge that was on, or None if none was."""
    revision: str | None = None
    """That of the action's `placement`."""


@dataclass(frozen=True)
class Action:
    occasion: Occasion | None = field(default=None, kw_only=True, repr=False, metadata=LATER)


@dataclass(frozen=True)
class Automatic(Action):
    """Comes from the camera or the clock. It is ignored if it comes too late, and undo passes over it."""


@dataclass(frozen=True)
class Dated(Action):
    """About an object that may be reported some time after it came."""

    laid: float | None = field(default=None, kw_only=True, metadata=LATER)
    """When it was laid or shown, on the clock of `at`. None for just now."""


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
    """Where the player's next cards come from, when they come by themselves."""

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
    """R11: the Défi button. Without `line`, the first that has not been played."""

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
    """With `line`, it was `laid` in time for a challenge that may have ended since."""

    player: str
    picture: str | None = None
    claimed_name: str | None = None
    line: Tier | None = field(default=None, metadata=LATER)


@dataclass(frozen=True)
class AwardChallenge(Action):
    """The table taps the winner, or None for nobody. With `line`, it corrects a challenge that is over."""

    player: str | None
    line: Tier | None = None
    picture: str | None = field(default=None, metadata=LATER)
    """Of the winning object, if it has none yet."""


@dataclass(frozen=True)
class CheckHourglass(Automatic):
    """Ends the challenge if the sand has run out and no object is still in question, or a hunt if its time is up."""


@dataclass(frozen=True)
class PauseHourglass(Action):
    pass


@dataclass(frozen=True)
class ResumeHourglass(Action):
    """With the sand that was left, or with `seconds`."""

    seconds: float | None = None


# Verdicts and disputes


@dataclass(frozen=True)
class Judge(Automatic):
    """The camera's verdict on this `revision` of the placement; without one, on the present one."""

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
    """It is surely no thing for a child to run with. Ignored at a table of grown-ups."""

    placement: str
    danger: str


@dataclass(frozen=True)
class PointOutLateness(Automatic):
    """R13: these came after a pawn had reached the finish, before anybody was told. `discards` has a name for each."""

    placements: tuple[str, ...] = ()
    discards: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plead(Action):
    """R15: the owner names the object, points or shows it again, and it is judged anew. A new picture needs consent."""

    placement: str
    claimed_name: str | None = None
    picture: str | None = None
    spot: tuple[float, float] | None = field(default=None, metadata=LATER)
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
    """One placement, or all that are unsettled: a no loses its points, as does an unread card."""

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
    forgotten: bool = field(default=False, metadata=LATER)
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
    """Takes back the action with this id or, without one, the last that was not automatic."""

    entry: str | None = None


# The end


@dataclass(frozen=True)
class EndGame(Action):
    """R13: the Fin button."""


@dataclass(frozen=True)
class ResumeGame(Action):
    """The game was stopped by mistake. A challenge that this cut short goes on, with its hourglass paused."""


@dataclass(frozen=True)
class DeclarePawn(Action):
    """R14: where the pawn ended. None withdraws the declaration."""

    player: str
    square: int | None


@dataclass(frozen=True)
class DeclareDiscards(Action):
    """R16: the player's discards in all, in place of those that were recorded."""

    player: str
    count: int


@dataclass(frozen=True)
class AddPlayer(Action):
    """Once play has stopped, like the next three."""

    player: str
    colour: str = ""


@dataclass(frozen=True)
class RenamePlayer(Action):
    player: str
    name: str


@dataclass(frozen=True)
class RemovePlayer(Action):
    """Their objects and votes go with them."""

    player: str


@dataclass(frozen=True)
class SetLanguage(Action):
    """Every object is judged anew, and rulings hold. `cards` replace those on the table that have the same numbers."""

    language: Language
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True)
class Close(Action):
    """Crowns the winner, and freezes the ledger."""
