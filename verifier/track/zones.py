"""Assigns objects to players: each seat has a zone of the picture, and some areas are ignored."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from engine.problem import Problem

Polygon = tuple[tuple[float, float], ...]
"""Corners (x, y) in fractions of the picture's width and height, so that they outlive a change of resolution."""


class InvalidZone(Problem):
    """A zone is not a polygon inside the picture."""


@dataclass(frozen=True)
class Zones:
    seats: tuple[Polygon, ...] = ()
    """Each seat's zone, counted from 0. An empty polygon is a seat with no zone."""
    ignored: tuple[Polygon, ...] = ()
    """Nothing centred here is reported: the board, the piles."""

    def __post_init__(self) -> None:
        for polygon in (*filter(None, self.seats), *self.ignored):
            if len(polygon) < 3 or not all(0 <= value <= 1 for corner in polygon for value in corner):
                raise InvalidZone("zone_invalid")

    @classmethod
    def for_seats(cls, count: int, ignored: tuple[Polygon, ...] = ()) -> "Zones":
        """The whole picture shared out evenly, clockwise from the top left. Two seats are left and right."""
        if count <= 2:
            return cls(tuple(rectangle(seat / count, 0, 1 / count, 1) for seat in range(count)), ignored)
        top, bottom = math.ceil(count / 2), count // 2
        upper = [rectangle(seat / top, 0, 1 / top, 0.5) for seat in range(top)]
        lower = [rectangle(seat / bottom, 0.5, 1 / bottom, 0.5) for seat in reversed(range(bottom))]
        return cls((*upper, *lower), ignored)

    def ignores(self, x: float, y: float) -> bool:
        return any(_depth(polygon, x, y) >= 0 for polygon in self.ignored)

    def seat_at(self, x: float, y: float) -> int | None:
        """The seat whose zone holds the point. Children aim badly, so a point just outside goes to the nearest."""
        depths = [(_depth(polygon, x, y), -seat) for seat, polygon in enumerate(self.seats) if polygon]
        if not depths or max(depths)[0] < -_NEAR_MISS:
            return None
        return -max(depths)[1]


_NEAR_MISS = 0.05  # a fraction of the picture, about one card's width


def rectangle(x: float, y: float, width: float, height: float) -> Polygon:
    right, bottom = min(1.0, x + width), min(1.0, y + height)
    return (x, y), (right, y), (right, bottom), (x, bottom)


def _depth(polygon: Polygon, x: float, y: float) -> float:
    """The distance to the polygon's outline: positive inside."""
    return cv2.pointPolygonTest(np.array(polygon, np.float32), (x, y), True)
