"""The things on the table: players' seats, objects on their cards, challenges."""

from dataclasses import dataclass
from enum import StrEnum

from engine.cards.deck import Card, Tier
from engine.outcome import Outcome


@dataclass(frozen=True)
class Hand:
    """A drawn card. Of a paper card, only the pile may be known."""

    tier: Tier
    card: Card | None


@dataclass(frozen=True)
class Seat:
    player: str
    hand: Hand | None = None
    discards: int = 0
    pawn: int = 0
    """The sum of the moves that were recorded. `State.square` says where the pawn stands."""
    declared_pawn: int | None = None
    may_move_for: str | None = None
    """R9: the placement for which the player may still move their own pawn."""
    pile: Tier | None = None
    """The one that they chose for the cards that come by themselves."""


@dataclass(frozen=True)
class Placement:
    """An object on a card, or brought to a challenge. Its id is that of the action that recorded it."""

    id: str
    player: str
    card: Card | None
    tier: Tier | None
    """None until the card's colour is known. `points` is then the least that it is likely to be worth."""
    points: int
    at: float
    revision: str
    """Changes whenever the object must be judged anew, so that a verdict on the old question can be told apart."""
    picture: str | None = None
    claimed_name: str | None = None
    challenge: Tier | None = None
    """The line of the challenge that it was brought to."""
    won: bool = False
    held_back: bool = False
    """In instant mode: it does not move the pawn, for it was refused or awaits its verdict."""
    verdict: Outcome | None = None
    evidence: str | None = None
    judged_revision: str | None = None
    same_object_as: str | None = None
    contested: bool = False
    votes: tuple[tuple[str, bool], ...] = ()
    ruling: bool | None = None
    left_to_camera: bool = False
    same_card_as: str | None = None
    """An earlier placement for which this very card scores."""
    doubt_forfeited: bool = False
    """It was lost when its owner pleaded: only a yes on the same picture, or the table, gives it back."""
    needs_consent: bool = False
    """A plea replaced its picture, and the table has not accepted it since."""
    former_picture: str | None = None
    spot: tuple[float, float] | None = None
    """Where its owner pointed in its picture, in fractions."""
    danger: str | None = None
    """The caller's word for what it is, if that is no thing to run with. The table decides whether it counts."""
    after_the_finish: bool = False
    """It came just after a pawn had ended the game, so it counts only if the table says so."""
    forgotten: bool = False
    """It was added after the table had seen its player's pawn on the sum of the other cards."""
    reassigned: bool = False

    @property
    def counts(self) -> bool:
        """Whether it is among its player's cards. Of the objects brought to a challenge, only the winner is."""
        return self.challenge is None or self.won

    @property
    def stands(self) -> bool:
        """The table's ruling beats the camera's. Failing one a no loses, and so does what only the table can grant."""
        if self.ruling is not None:
            return self.ruling
        if self.same_card_as or self.after_the_finish:
            return False
        if self.doubt_forfeited:
            return self.verdict is Outcome.YES and not self.needs_consent
        return self.verdict is not Outcome.NO

    @property
    def is_suspect(self) -> bool:
        """Whatever its verdict: it may be used twice, be dangerous or late, or not be the object that was brought."""
        return any((self.needs_consent, self.same_object_as, self.same_card_as, self.danger, self.after_the_finish))

    @property
    def awaits_verdict(self) -> bool:
        return self.card is not None and self.judged_revision != self.revision

    @property
    def is_decided(self) -> bool:
        return self.ruling is not None or self.left_to_camera

    @property
    def is_disputed(self) -> bool:
        doubtful = self.verdict in (Outcome.NO, Outcome.UNSURE) or self.is_suspect
        return self.contested or (doubtful and not self.is_decided)

    @property
    def is_settled(self) -> bool:
        return not self.is_disputed and (self.is_decided or self.judged_revision == self.revision)

    @property
    def is_in_question(self) -> bool:
        """Whether a challenge must wait for the camera or the table to speak of it. A plain no holds nothing up."""
        return not self.is_settled and (self.verdict is not Outcome.NO or self.contested or self.awaits_verdict)


class Stage(StrEnum):
    DUE = "due"
    """Its line was crossed while another challenge was on."""
    CALLED = "called"
    RUNNING = "running"
    WON = "won"
    LOST = "lost"


@dataclass(frozen=True)
class Challenge:
    line: Tier
    tier: Tier
    """The colour of its card, which in a gentle game may not be the line's."""
    caller: str | None
    stage: Stage
    by_hand: bool = False
    """Called with the button, not by a pawn that the engine follows."""
    card: Card | None = None
    deadline: float | None = None
    paused_seconds: float | None = None
    winner: str | None = None
    interrupted: Stage | None = None
    """The stage at which the end of the game cut it short."""
    passed_on: bool = False
    """It is over, yet an object that could take it is in question: the next in line, or one reported late."""

    @property
    def is_on(self) -> bool:
        return self.stage in (Stage.CALLED, Stage.RUNNING)

    @property
    def is_over(self) -> bool:
        return self.stage in (Stage.WON, Stage.LOST)

    def seconds_left(self, now: float) -> float | None:
        """None while no hourglass of ours has been turned."""
        return self.paused_seconds if self.deadline is None else max(0.0, self.deadline - now)


@dataclass(frozen=True)
class Timer:
    """A hunt's clock, running or paused."""

    deadline: float | None
    paused_seconds: float | None

    def seconds_left(self, now: float) -> float:
        return (self.paused_seconds or 0.0) if self.deadline is None else max(0.0, self.deadline - now)


class Ending(StrEnum):
    FINISH = "finish"
    NO_CARDS = "no_cards"
    TIME = "time"
    CALLED = "called"
