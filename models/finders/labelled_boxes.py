"""The interface of a detector with a fixed list of classes, such as YOLO."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class LabelledBox(NamedTuple):
    label: str
    score: float
    corners: tuple[float, float, float, float]
    """Left, top, right and bottom, as fractions of the picture's width and height."""
    outline: list[list[float]] | None = None
    """The object's polygon in the same fractions, if the network segments."""


class BoxNetwork(Protocol):
    fingerprint: str

    def detect(self, rgb: NDArray[np.uint8]) -> list[LabelledBox]: ...

    def close(self) -> None: ...
