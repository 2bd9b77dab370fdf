"""The things on the table: players' seats, objects on their cards, challenges."""

from dataclasses import dataclass
from enum import StrEnum

from engine.cards.deck import Card, Tier
from engine.outcome import Outcome


@dataclass(frozen=True)
class Hand:
    """A drawn card. For a paper card, `card` may be None when only the pile is known."""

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
    """The pile from which the player chose to be dealt cards automatically."""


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
    """Changes whenever the object must be judged again, so that a stale verdict can be ignored."""
    picture: str | None = None
    claimed_name: str | None = None
    challenge: Tier | None = None
    """The line of the challenge that the object was brought to, if any."""
    won: bool = False
    held_back: bool = False
    """In instant mode: the placement does not move the pawn, because it was refused or awaits its verdict."""
    verdict: Outcome | None = None
    evidence: str | None = None
    judged_revision: str | None = None
    same_object_as: str | None = None
    contested: bool = False
    votes: tuple[tuple[str, bool], ...] = ()
    ruling: bool | None = None
    left_to_camera: bool = False
    same_card_as: str | None = None
    """The id of an earlier placement for which the same paper card already scores."""
    doubt_forfeited: bool = False
    """Whether "unsure" no longer scores (see `DoubtForfeited`): only a yes on the same picture, or a ruling, does."""
    needs_consent: bool = False
    """Whether a plea replaced the picture, and the table has not accepted the object since."""
    former_picture: str | None = None
    spot: tuple[float, float] | None = None
    """Where the owner pointed, in fractions of the picture's width and height."""
    danger: str | None = None
    """What the object is, if it is unsafe to run with, as `PointOutDanger` named it. The table decides if it counts."""
    after_the_finish: bool = False
    """Whether the object came just after a pawn ended the game. If so, it counts only if the table says so."""
    forgotten: bool = False
    """Whether the object was added after the table had seen the player's pawn on the sum of the other cards."""
    reassigned: bool = False

    @property
    def counts(self) -> bool:
        """Whether this is one of the player's cards. Of the objects brought to a challenge, only the winner is."""
        return self.challenge is None or self.won

    @property
    def stands(self) -> bool:
        """Whether the match is valid. A ruling decides; without one, a no fails, as does what needs a ruling."""
        if self.ruling is not None:
            return self.ruling
        if self.same_card_as or self.after_the_finish:
            return False
        if self.doubt_forfeited:
            return self.verdict is Outcome.YES and not self.needs_consent
        return self.verdict is not Outcome.NO

    @property
    def is_suspect(self) -> bool:
        """Whether the object may be reused, dangerous, late or swapped for another, whatever its verdict."""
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
        """Whether a challenge must wait for a verdict or a ruling on this object. A plain no does not delay it."""
        return not self.is_settled and (self.verdict is not Outcome.NO or self.contested or self.awaits_verdict)


class Stage(StrEnum):
    DUE = "due"
    """The challenge's line was crossed while another challenge was in progress."""
    CALLED = "called"
    RUNNING = "running"
    WON = "won"
    LOST = "lost"


@dataclass(frozen=True)
class Challenge:
    line: Tier
    tier: Tier
    """The colour of the challenge's card, which in a gentle game may differ from the line's."""
    caller: str | None
    stage: Stage
    by_hand: bool = False
    """Whether it was called with the button, rather than by a tracked pawn crossing the line."""
    card: Card | None = None
    deadline: float | None = None
    paused_seconds: float | None = None
    winner: str | None = None
    interrupted: Stage | None = None
    """The stage that the challenge had reached when the end of the game interrupted it."""
    passed_on: bool = False
    """Whether the challenge is over, but a possible winner (the next in line, or one reported late) is undecided."""

    @property
    def is_on(self) -> bool:
        return self.stage in (Stage.CALLED, Stage.RUNNING)

    @property
    def is_over(self) -> bool:
        return self.stage in (Stage.WON, Stage.LOST)

    def seconds_left(self, now: float) -> float | None:
        """None if the app's hourglass has not been started."""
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
