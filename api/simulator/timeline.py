"""The parts of a script: seats, pieces, gestures and changes of light. Coordinates are in table pixels."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from api.simulator.camera import TABLE_HEIGHT, TABLE_WIDTH, Spot
from api.simulator.faces import Face
from api.simulator.layers import Pose
from api.simulator.sensor import Gain
from api.simulator.sprites import Sprite
from verifier.imaging.geometry import Box
from verifier.track.zones import Zones

Kind = Literal["object", "card", "discard", "pawn", "pile", "board"]


@dataclass(frozen=True)
class SeatPosition:
    zone: Box
    shoulder: Spot
    """Where the player's arm comes from, beyond the table's edge."""

    @classmethod
    def at(cls, zone: Box) -> "SeatPosition":
        """The seat at the table's edge that is nearest to the zone."""
        x, y = zone.centre
        edges = [(x, TABLE_HEIGHT + 450.0), (x, -450.0), (-450.0, y), (TABLE_WIDTH + 450.0, y)]
        return cls(zone, min(edges, key=lambda edge: math.dist(edge, (x, y))))


def default_seats(players: int) -> tuple[SeatPosition, ...]:
    """One seat for each of the zones that the referee gives that many players by default."""
    corners = (np.multiply(zone, (TABLE_WIDTH, TABLE_HEIGHT)).round() for zone in Zones.for_seats(players).seats)
    return tuple(SeatPosition.at(Box(*map(int, zone.min(axis=0)), *map(int, np.ptp(zone, axis=0)))) for zone in corners)


@dataclass
class StillSpan:
    """A span of time in which a piece lies still."""

    pose: Pose
    start: float = -math.inf
    end: float = math.inf


@dataclass(eq=False)
class Piece:
    kind: Kind
    sprite: Sprite
    size: float
    rests: list[StillSpan]
    player: int | None = None
    face: Face | None = None
    """The printed face, if the piece is a card."""
    card: "Piece | None" = None
    """The card that an object was laid on."""

    @property
    def pose(self) -> Pose:
        """The piece's last pose in the script so far."""
        return self.rests[-1].pose

    def pose_at(self, time: float) -> Pose | None:
        """The pose at `time`, or None while the piece is in a hand or off the table."""
        return next((rest.pose for rest in self.rests if rest.start <= time < rest.end), None)


@dataclass(eq=False)
class Gesture:
    """An arm comes in, stays (sliding from `spot` to `to`), and goes."""

    player: int
    spot: Spot
    to: Spot
    start: float
    arrives: float
    leaves: float
    end: float
    brings: list[tuple[Piece, Pose]] = field(default_factory=list)
    takes: list[tuple[Piece, Pose]] = field(default_factory=list)
    slides: list[tuple[Piece, Pose, Pose]] = field(default_factory=list)


@dataclass(frozen=True)
class LightChange:
    start: float
    seconds: float
    gain: Gain
    """The factors for red, green and blue, which multiply the previous light."""


@dataclass(frozen=True)
class Shadow:
    start: float
    seconds: float
    spot: Spot
    to: Spot
    radius: float
    depth: float


@dataclass(frozen=True)
class Bump:
    start: float
    by: Spot
    """The camera's displacement, in picture pixels."""
    degrees: float
