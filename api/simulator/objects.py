"""The objects that ship with the simulator. The real model names them and gives their colour."""

from collections.abc import Callable
from functools import cache

from api.simulator.drawings import food, household
from api.simulator.drawings.painter import Painter
from api.simulator.sprites import Sprite

# By lexicon id: the drawing, its main colour, its length in table pixels and its relief.
_OBJECTS: dict[str, tuple[Callable[[Painter], None], str, float, float]] = {
    "spoon": (household.spoon, "purple", 290, 0.2),
    "banana": (food.banana, "yellow", 270, 0.5),
    "carrot": (food.carrot, "orange", 300, 0.4),
    "apple": (food.apple, "red", 145, 1),
    "lemon": (food.lemon, "yellow", 145, 0.9),
    "orange": (food.orange, "orange", 135, 1),
    "strawberry": (food.strawberry, "red", 115, 0.8),
    "scissors": (household.scissors, "red", 260, 0.15),
    "key": (household.key, "gold", 140, 0.1),
    "pencil": (household.pencil, "yellow", 290, 0.1),
    "mug": (household.mug, "blue", 190, 1),
    "fork": (household.fork, "silver", 290, 0.15),
    "toothbrush": (household.toothbrush, "green", 285, 0.2),
    "screwdriver": (household.screwdriver, "red", 280, 0.25),
    "tennis-ball": (household.tennis_ball, "yellow", 120, 1),
    "comb": (household.comb, "black", 240, 0.1),
    "sunglasses": (household.glasses, "black", 225, 0.5),
    "calculator": (household.calculator, "black", 210, 0.2),
    "clothes-button": (household.button, "pink", 100, 0.2),
}
DRAWN = tuple(_OBJECTS)


@cache
def drawn_object(thing: str) -> Sprite:
    """One of `DRAWN`. The sprite's `name` is that lexicon id."""
    draw, colour, size, relief = _OBJECTS[thing]
    painter = Painter()
    draw(painter)
    return Sprite(painter.picture(), thing, colour, size, relief)


def drawn_objects() -> list[Sprite]:
    return [drawn_object(thing) for thing in DRAWN]
