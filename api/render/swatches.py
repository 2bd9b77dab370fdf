"""A drop of paint beside each colour's name, for players who cannot read yet."""

import math

from api.render.shapes import Area, Colour, Shape, disc

PAINTS: dict[str, Colour] = {
    "black": (20, 20, 22),
    "white": (255, 255, 255),
    "grey": (145, 147, 152),
    "red": (228, 30, 36),
    "orange": (255, 134, 20),
    "yellow": (255, 222, 20),
    "green": (48, 174, 70),
    "blue": (30, 108, 228),
    "purple": (138, 60, 196),
    "pink": (255, 140, 190),
    "brown": (134, 82, 42),
    "gold": (214, 172, 56),
    "silver": (196, 200, 208),
    "beige": (228, 208, 172),
}


def paint_drop(x: float, y: float, height: float, paint: Colour, ink: Colour) -> list[Shape]:
    """A drop centred on (x, y). It is outlined so that white paint is visible."""
    radius = height / 2.7
    middle = y + height / 2 - radius
    shine = disc(x - 0.38 * radius, middle + 0.05 * radius, 0.17 * radius, (255, 255, 255))
    return [_drop(x, middle, radius, ink), _drop(x, middle, radius * 0.86, paint), shine]


def _drop(x: float, y: float, radius: float, colour: Colour) -> Area:
    tip = 1.7
    tangent = math.acos(1 / tip)
    angles = (tangent + step / 32 * 2 * (math.pi - tangent) for step in range(33))
    arc = ((x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles)
    return Area((((x, y - tip * radius), *arc),), colour)
