"""What a network that knows a list of classes gives."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class LabelledBox(NamedTuple):
    label: str
    score: float
    corners: tuple[float, float, float, float]
    """Left, top, right and bottom, as shares of the picture's width and height."""
    outline: list[list[float]] | None = None
    """In the same measure, from a network that segments."""


class BoxNetwork(Protocol):
    fingerprint: str

    def detect(self, rgb: NDArray[np.uint8]) -> list[LabelledBox]: ...

    def close(self) -> None: ...
