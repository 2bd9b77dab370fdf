"""A 100 x 100 drawing for each property of our deck. All are grey, so that no colour seems to be required."""

import math
from collections.abc import Sequence
from itertools import pairwise

from api.render.shapes import Area, Colour, Line, Position, rounded, star

SIDE = 100
INK, MID, PALE, WHITE = (33, 24, 56), (166, 162, 184), (226, 224, 235), (255, 255, 255)
_PEN, _FINE_PEN = 4.6, 3.2

Drawing = list[Area | Line]


def _points(text: str) -> list[Position]:
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in text.split())]


def _outlined(points: Sequence[Position], fill: Colour, pen: float = _PEN) -> Drawing:
    return [Area((tuple(points),), fill), Line((*points, points[0]), pen, INK)]


def shape(corners: str, fill: Colour = PALE, radius: float = 3, pen: float = _PEN) -> Drawing:
    """An outlined polygon with rounded corners. With a large radius, the corners act as control points of a curve."""
    return _outlined(rounded(_points(corners), radius, fill).polygons[0], fill, pen)


def block(x: float, y: float, width: float, height: float, fill: Colour = PALE, radius: float = 3) -> Drawing:
    return shape(f"{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}", fill, radius)


def oval(x: float, y: float, across: float, down: float | None = None, fill: Colour = PALE) -> Drawing:
    return _outlined(_on_oval(x, y, across, down or across, 0, 360)[:-1], fill)


def dot(x: float, y: float, radius: float, colour: Colour = INK) -> Drawing:
    return [Line(((x, y), (x + 0.01, y)), 2 * radius, colour)]


def lines(text: str, pen: float = _FINE_PEN, colour: Colour = INK) -> Drawing:
    return [Line(tuple(_points(line)), pen, colour) for line in text.split("/")]


def curves(text: str, pen: float = _FINE_PEN, colour: Colour = INK) -> Drawing:
    """Curves separated by "/". Each runs from its first point to its last, and bends towards the points between."""
    drawing: Drawing = []
    for line in text.split("/"):
        points = _points(line)
        for _ in range(3):  # Chaikin's corner cutting
            cut = [(x + (u - x) * t, y + (v - y) * t) for (x, y), (u, v) in pairwise(points) for t in (0.25, 0.75)]
            points = [points[0], *cut, points[-1]]
        drawing.append(Line(tuple(points), pen, colour))
    return drawing


def arc(
    x: float, y: float, radius: float, start: float, end: float, pen: float = _PEN, colour: Colour = INK
) -> Drawing:
    """An arc drawn clockwise. `start` and `end` are in degrees from three o'clock."""
    return [Line(tuple(_on_oval(x, y, radius, radius, start, end)), pen, colour)]


def _on_oval(x: float, y: float, across: float, down: float, start: float, end: float) -> list[Position]:
    steps = math.ceil((end - start) / 7.5)
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


def _spokes(count: int, x: float, y: float, radius: float, first: float = -90) -> list[Position]:
    angles = (math.radians(first + 360 * rank / count) for rank in range(count))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _fleece(centres: Sequence[Position], radius: float, fill: Colour) -> Drawing:
    """A ring of overlapping discs with a single outline, like a fleece or a treetop."""
    pens = (radius, INK), (radius - _PEN, fill)
    tufts = [part for reach, colour in pens for x, y in centres for part in dot(x, y, reach, colour)]
    return [*tufts, Area((tuple(centres),), fill)]


def _sock(x: float, y: float) -> Drawing:
    def moved(text: str) -> str:
        return " ".join(f"{across + x},{down + y}" for across, down in _points(text))

    return shape(moved("20,6 44,6 44,58 14,84 -4,66 20,46"), PALE, 13) + block(x + 19, y, 26, 14, MID)


def _football() -> Drawing:
    inner, outer = _spokes(5, 50, 50, 17), _spokes(5, 50, 50, 31)
    drawing = [*oval(50, 50, 42, fill=WHITE), Area((tuple(inner),), INK)]
    for rank, (start, end) in enumerate(zip(inner, outer, strict=True)):
        rim = _on_oval(50, 50, 42, 42, 72 * rank - 107, 72 * rank - 73)
        drawing += [Line((start, end), _FINE_PEN, INK), *_outlined([end, *rim], INK, 2)]
    return drawing


DRAWINGS: dict[str, Drawing] = {
    "round": oval(50, 50, 40) + arc(50, 50, 28, 195, 255, 6, WHITE),
    "square": block(7, 22, 86, 56, radius=0.5),
    "long": block(4, 33, 92, 14, radius=7) + lines("6,68 94,68 / 16,58 6,68 16,78 / 84,58 94,68 84,78", _PEN),
    "flat": shape("4,72 72,72 96,50 96,57 72,79 4,79", MID, 1)
    + shape("28,50 96,50 72,72 4,72", PALE, 1)
    + lines("56,14 56,38 / 46,29 56,39 66,29", _PEN),
    "soft": shape("4,88 4,36 28,36 50,74 72,36 96,36 96,88", PALE, 22)
    + lines("50,8 50,44 / 39,33 50,45 61,33", _PEN)
    + dot(20, 62, 3.5, MID)
    + dot(33, 75, 4.5, MID)
    + dot(58, 78, 3, MID)
    + dot(80, 58, 4.5, MID)
    + dot(76, 75, 3.5, MID),
    "gentle": [
        *lines("36,70 36,88 / 52,70 52,88 / 68,70 68,88", 7),
        *_fleece(_on_oval(56, 46, 27, 17, 0, 360)[::5], 14, WHITE),
        *oval(19, 42, 13, 16, MID),
        *_fleece(_points("14,26 23,25"), 9, WHITE),
        *dot(15, 43, 2.8),
        *dot(24, 43, 2.8),
        *curves("46,42 50,49 57,44 / 64,52 69,58 75,52 / 65,35 70,40 76,36", colour=MID),
    ],
    "metal": shape("10,30 27,4 57,4 74,30 57,56 27,56", MID)
    + oval(42, 30, 12, fill=WHITE)
    + shape("22,71 78,71 96,79 78,87 22,87", PALE, 1)
    + shape("22,64 22,94 8,90 8,68", MID, 4)
    + lines("40,71 35,87 / 53,71 48,87 / 66,71 61,87 / 78,71 74,87"),
    "plastic": block(14, 24, 18, 16, MID)
    + block(41, 24, 18, 16, MID)
    + block(68, 24, 18, 16, MID)
    + block(5, 37, 90, 42)
    + lines("15,48 38,48", 5, WHITE),
    "paper": shape("18,6 62,6 84,28 84,94 18,94", WHITE) + shape("62,6 84,28 62,28", MID, 1),
    "cardboard": block(17, 42, 66, 48)
    + shape("17,42 28,22 72,22 83,42", MID, 1)
    + shape("17,42 28,22 14,14 3,33", PALE, 1)
    + shape("83,42 72,22 86,14 97,33", PALE, 1)
    + lines("40,56 60,56", 6),
    "wood": shape("44,36 54,14 68,18 62,36", MID)
    + shape("24,30 96,30 96,78 24,78", MID, 18)
    + oval(25, 54, 20, 24)
    + oval(25, 54, 8, 11, WHITE)
    + lines("54,44 80,44 / 62,55 86,55 / 53,66 72,66"),
    "fabric": block(18, 16, 42, 68)
    + lines("18,38 60,30 / 18,53 60,45 / 18,68 60,60")
    + block(9, 8, 60, 12, MID, 5)
    + block(9, 80, 60, 12, MID, 5)
    + curves("60,68 78,72 72,30 84,16")
    + lines("86,24 86,90", _PEN)
    + oval(86, 19, 4, 9, WHITE),
    "transparent": [
        star(34, 52, 31, INK),
        *block(34, 8, 58, 84, PALE),
        Area((tuple((max(x, 36.3), y) for x, y in star(34, 52, 31, MID).polygons[0]),), MID),
        *lines("68,31 82,17 / 68,82 83,67", _PEN, WHITE),
    ],
    "edible": oval(50, 50, 24)
    + oval(50, 50, 12, fill=WHITE)
    + lines("11,20 11,82 / 88,44 88,82", _PEN)
    + curves("3,20 3,44 19,44 19,20", 3.8)
    + oval(88, 31, 8, 12, MID),
    "sweet": shape("28,50 4,30 10,50 4,70", MID)
    + shape("72,50 96,30 90,50 96,70", MID)
    + oval(50, 50, 27, 22, WHITE)
    + curves("46,29 34,48 40,69 / 62,31 50,50 55,71", 6, MID)
    + [Line(tuple(_on_oval(50, 50, 27, 22, 0, 360)), _PEN, INK)],
    "natural": [
        *block(43, 56, 14, 37, MID),
        *_fleece(_spokes(6, 50, 38, 19, 0), 19, PALE),
        *lines("50,70 50,36 / 50,56 37,44 / 50,48 62,37"),
        *lines("18,93 82,93", _PEN),
    ],
    "opens": block(10, 58, 66, 34)
    + shape("10,56 4,44 54,12 62,24", MID)
    + dot(10, 57, 5)
    + curves("72,18 90,28 89,52", _PEN)
    + lines("83,13 71,17 75,29 / 80,44 89,54 97,44", _PEN),
    "toy": oval(27, 19, 11, fill=MID)
    + oval(73, 19, 11, fill=MID)
    + oval(22, 66, 11, 8, MID)
    + oval(78, 66, 11, 8, MID)
    + oval(50, 72, 22, 20)
    + oval(29, 86, 12, 10, MID)
    + oval(71, 86, 12, 10, MID)
    + oval(50, 36, 27, 24)
    + dot(50, 45, 10, WHITE)
    + dot(39, 31, 3.4)
    + dot(61, 31, 3.4)
    + dot(50, 41, 4)
    + curves("44,48 50,53 56,48", 2.6),
    "wearable": shape("16,97 20,70 80,70 84,97", MID, 12)
    + oval(50, 46, 22, fill=WHITE)
    + shape("27,32 29,4 71,4 73,32", MID, 16)
    + lines("16,32 84,32", 7)
    + dot(42, 45, 3)
    + dot(58, 45, 3)
    + curves("42,55 50,61 58,55")
    + block(54, 70, 13, 23, PALE)
    + block(30, 66, 40, 11, PALE, 5),
    "clothing": shape("34,14 50,26 66,14 97,32 86,52 74,46 74,90 26,90 26,46 14,52 3,32", PALE, 4),
    "pair": _sock(7, 6) + _sock(50, 12),
    "kitchen": lines("5,60 18,60 / 82,60 95,60", 8)
    + shape("16,50 84,50 84,92 16,92", PALE, 9)
    + block(12, 44, 76, 10, MID, 5)
    + curves("32,33 24,25 40,17 32,8 / 50,33 42,25 58,17 50,8 / 68,33 60,25 76,17 68,8", 4),
    "office": arc(34, 24, 11, 180, 360)
    + shape("6,22 62,22 62,92 6,92", PALE, 15)
    + block(17, 58, 34, 23, MID, 5)
    + lines("6,45 62,45")
    + lines("34,42 34,50", 7)
    + shape("75,28 84,7 93,28", WHITE, 1)
    + block(75, 28, 18, 64, MID)
    + lines("75,79 93,79")
    + dot(84, 12, 3.5),
    "rolls": shape("4,56 96,92 4,92", MID, 1)
    + oval(60, 50, 24)
    + arc(60, 50, 12, 170, 400, _FINE_PEN)
    + lines("10,22 30,30 / 6,36 24,43 / 24,13 38,19", _PEN),
    "holds_liquid": [
        Area((tuple(_points("23,60 77,60 72,94 28,94")),), MID),
        *curves("23,60 36,53 50,61 64,67 77,59"),
        *lines("19,36 28,94 72,94 81,36", _PEN),
        *shape("50,1 68,34 50,48 32,34", MID, 14),
    ],
    "readable": shape("50,28 30,18 4,20 4,80 30,78 50,88", WHITE, 5)
    + shape("50,28 70,18 96,20 96,80 70,78 50,88", WHITE, 5)
    + lines("15,35 38,38 / 15,49 38,52 / 15,63 38,66 / 85,35 62,38 / 85,49 62,52 / 85,63 62,66", 4, MID),
    "sport": _football(),
    "decorative": [
        *lines("30,26 50,6 70,26"),
        *dot(50, 6, 4.5),
        *block(10, 26, 80, 68, MID),
        *block(21, 37, 58, 46, WHITE, 1),
        star(50, 61.5, 19, INK),
    ],
}
"""The drawings, keyed by the property's id in the lexicon."""
