"""What one look at an object found."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Box, Point
from verifier.observe.light import White
from verifier.observe.view import ObjectView

Vector = NDArray[np.float32]


class PictureFault(StrEnum):
    """Why a picture cannot be trusted to show an object."""

    EMPTY = "empty"
    CARD = "card"
    WRITING = "writing"
    BODY = "body"
    DARK = "dark"
    BLURRED = "blurred"
    SEVERAL = "several"


@dataclass(frozen=True)
class Lesson:
    """What a table said of this very object in an earlier game. It beats what the model sees."""

    thing: str | None = None
    """A lexicon id."""
    name: str | None = None
    """The table's own word, where the lexicon has none."""
    colour: str | None = None
    properties: dict[str, bool] = field(default_factory=dict)
    """By prepared property id, or by folded free text."""


@dataclass(frozen=True, eq=False)
class Observation:
    vector: Vector
    """The model's unit vector for the object."""
    things: Vector
    """The probability of each of the lexicon's things, in its order. What is missing from 1 is "something else"."""
    colours: dict[str, float]
    """The probability that each colour is the main one."""
    colour_shares: dict[str, float]
    """How much of the object each colour covers."""
    box: Box
    outline: tuple[Point, ...]
    fault: PictureFault | None = None
    lesson: Lesson | None = None
    colourless: bool = False
    """The whole picture is in shades of grey, so `colours` says nothing of the object."""
    pictured: bool = False
    """The object shows a picture of something else. `things` is the object's, but the vector is the picture's."""
    white: White | None = None
    is_cut_out: bool = False
    is_plain: bool = True
    """One thing shows, with no card or person by it, so the detector would add nothing."""
    lacks_finder: bool = False
    """The detector was needed and was missing, so this may not be the object that is meant."""
    view: ObjectView | None = None

    @property
    def shows_object(self) -> bool:
        return self.fault not in (PictureFault.EMPTY, PictureFault.CARD, PictureFault.BODY)

    def in_picture(self, load: Callable[[], Picture]) -> "Observation":
        """With a view of the picture in whose pixels `box` and `outline` are. It is loaded only if a card needs it."""
        return replace(self, view=ObjectView(load, self.box, self.outline, self.white, self.is_cut_out))
