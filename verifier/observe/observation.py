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
    """What the players said of this particular object in an earlier game. It overrides the model."""

    thing: str | None = None
    """A lexicon id."""
    name: str | None = None
    """The players' own name for the object, if the lexicon has none."""
    colour: str | None = None
    properties: dict[str, bool] = field(default_factory=dict)
    """Whether each property holds, keyed by its id or by its folded free text."""


@dataclass(frozen=True, eq=False)
class Observation:
    vector: Vector
    """The model's unit vector for the object."""
    things: Vector
    """The probability of each thing, in the lexicon's order. The remainder to 1 means "something else"."""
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
    """True if the object shows a picture of something else. `things` is corrected for that, but `vector` is not."""
    white: White | None = None
    is_cut_out: bool = False
    is_plain: bool = True
    """True if there is one thing with no card or person near it, so the detector would add nothing."""
    lacks_finder: bool = False
    """True if the detector was needed but unavailable, so this may be the wrong object."""
    view: ObjectView | None = None

    @property
    def shows_object(self) -> bool:
        return self.fault not in (PictureFault.EMPTY, PictureFault.CARD, PictureFault.BODY)

    def in_picture(self, load: Callable[[], Picture]) -> "Observation":
        """Attaches the picture that `box` and `outline` refer to. It is only loaded if a trait needs its pixels."""
        return replace(self, view=ObjectView(load, self.box, self.outline, self.white, self.is_cut_out))
