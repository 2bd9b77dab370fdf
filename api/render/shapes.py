"""A drawing as a list of shapes in millimetres, y downwards, so that the PNG and the PDF show the same card."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Colour = tuple[int, int, int]
Position = tuple[float, float]


@dataclass(frozen=True)
class Area:
    """Polygons filled as one, so that no seam shows where they touch."""

    polygons: tuple[tuple[Position, ...], ...]
    colour: Colour


@dataclass(frozen=True)
class Label:
    """One line of text, centred on `x`, standing on the baseline `y`."""

    text: str
    x: float
    y: float
    size: float
    colour: Colour
    upside_down: bool = False


@dataclass(frozen=True)
class Line:
    """A pen's stroke, with round ends and joints."""

    points: tuple[Position, ...]
    width: float
    colour: Colour


Shape = Area | Label | Line


def rounded(corners: Sequence[Position], radius: float, colour: Colour) -> Area:
    """A polygon with its corners rounded off."""
    outline = []
    for index, corner in enumerate(corners):
        start, end = (_towards(corner, corners[(index + step) % len(corners)], radius) for step in (-1, 1))
        for step in range(11):
            t = step / 10
            # A conic with this middle weight is a quarter circle at a right angle.
            a, b, c = (1 - t) ** 2, math.sqrt(2) * t * (1 - t), t**2
            x, y = ((a * start[axis] + b * corner[axis] + c * end[axis]) / (a + b + c) for axis in (0, 1))
            outline.append((x, y))
    return Area((tuple(outline),), colour)


def box(x: float, y: float, width: float, height: float) -> tuple[Position, ...]:
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height)


def disc(x: float, y: float, radius: float, colour: Colour) -> Area:
    return rounded(box(x - radius, y - radius, 2 * radius, 2 * radius), radius, colour)


def star(x: float, y: float, radius: float, colour: Colour) -> Area:
    spokes = ((radius * (0.52 if tip % 2 else 1), tip * math.pi / 5) for tip in range(10))
    points = [(x + reach * math.sin(angle), y - reach * math.cos(angle)) for reach, angle in spokes]
    return rounded(points, radius / 6, colour)


def half_turned(shape: Shape, width: float, height: float) -> Shape:
    """The same shape on a page turned upside down."""
    if isinstance(shape, Label):
        return Label(shape.text, width - shape.x, height - shape.y, shape.size, shape.colour, not shape.upside_down)
    if isinstance(shape, Line):
        return Line(tuple((width - x, height - y) for x, y in shape.points), shape.width, shape.colour)
    return Area(tuple(tuple((width - x, height - y) for x, y in polygon) for polygon in shape.polygons), shape.colour)


def _towards(origin: Position, target: Position, distance: float) -> Position:
    share = min(0.5, distance / math.dist(origin, target))
    return origin[0] + share * (target[0] - origin[0]), origin[1] + share * (target[1] - origin[1])
