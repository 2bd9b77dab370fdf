"""What a `Watch` reports. Times are those of the frames, boxes are in their pixels, seats count from 0."""

from dataclasses import dataclass

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.judge.verdict import Verdict
from verifier.observe.observation import Observation
from verifier.track.advice import Advice


@dataclass(frozen=True, eq=False)
class Placement:
    """All that is known of one object so far. Later events carry a fuller copy, with the same id."""

    id: int
    """An id that one `Watch` never reuses."""
    laid: float
    """The time at which the object came to rest. Order objects by this, not by the order of their events."""
    box: Box
    seat: int | None
    crop: Rgb
    """The object and its surroundings, at full size."""
    mask: Mask
    """The object's pixels in the crop."""
    crop_box: Box
    card: SeenCard | None = None
    """The card under the object, once it has been read. Its `text` is then never None."""
    observation: Observation | None = None
    """None until the naming model is ready. Its box and outline are in the frame's pixels."""
    verdict: Verdict | None = None
    """Set whenever `observation` is, if the watch judges. Its outcome is None while no card is known."""


@dataclass(frozen=True)
class Placed:
    """An object was put down. This is sent once for each object."""

    time: float
    placement: Placement


@dataclass(frozen=True)
class Doubted:
    """A small or unclear thing on no card: a pawn, a reflection or a player's object. The players must decide."""

    time: float
    placement: Placement


@dataclass(frozen=True)
class Observed:
    """The model has caught up with an object that was placed before it was ready."""

    time: float
    placement: Placement


@dataclass(frozen=True)
class CardRead:
    """The card of an earlier object has been read, and the verdict has been recomputed."""

    time: float
    placement: Placement


@dataclass(frozen=True)
class CardSeen:
    """A face-up card was read, with or without an object to come: a challenge card, say."""

    time: float
    card: SeenCard
    seat: int | None


@dataclass(frozen=True)
class Moved:
    time: float
    id: int
    box: Box


@dataclass(frozen=True)
class Removed:
    time: float
    id: int | None
    """None for something that lay there from the start."""
    box: Box
    seat: int | None


@dataclass(frozen=True)
class Advised:
    """A fault in the set-up has appeared. `say(f"watch_advice.{advice}", language)` gives its message."""

    time: float
    advice: Advice


Event = Placed | Doubted | Observed | CardRead | CardSeen | Moved | Removed | Advised
