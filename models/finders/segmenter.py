"""SAM 2.1 on OpenVINO: a picture is encoded once, and each point or box on it then gives three candidate masks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.compiled import Compiled
from models.drawn_pictures import check_squares
from models.encoder import Floats, Progress, no_progress
from models.finders.networks import SEGMENTER, open_checked

SIDE = 448
"""A fifth of the work of its own 1,024, and its attention windows fit without padding. Show it crops, not tables."""
ON, OFF, TOP_LEFT, BOTTOM_RIGHT = 1, 0, 2, 3
"""What a prompt's point is: on the thing, off it, or a corner of its box."""

Embedding = tuple[Floats, ...]
Prompt = Sequence[tuple[float, float, int]]
"""Points, in shares of the picture's width and height."""

CHECKED_PROMPT: Prompt = ((0.5, 0.5, ON),)


class Masks(NamedTuple):
    logits: Floats
    """3 x SIDE/4 x SIDE/4, positive on the thing: often a detail, a part and the whole."""
    qualities: Floats
    """The network's own estimate of each mask's IoU with the truth."""


def prompt_arrays(prompt: Prompt) -> tuple[Floats, NDArray[np.int64]]:
    points = np.array([[prompt]], np.float32)
    return points[..., :2] * SIDE - 0.5, points[..., 2].astype(np.int64)


class Segmenter:
    """Thread-safe. The first time, this downloads and converts the network."""

    def __init__(self, cache: Path, threads: int | None = None, progress: Progress = no_progress) -> None:
        folder = SEGMENTER.prepare(cache, progress)

        def compile_with(options: Mapping[str, object]) -> None:
            self._encoder, self._decoder = (Compiled(folder, part, options, 1) for part in ("float", "decoder"))

        def answers(_: None) -> list[Floats]:
            return [self.segment(self.encode(rgb), CHECKED_PROMPT).logits for rgb in check_squares(SIDE)]

        open_checked(folder, threads, compile_with, answers)

    def encode(self, rgb: NDArray[np.uint8]) -> Embedding:
        """The picture is SIDE by SIDE."""
        return tuple(self._encoder.infer(np.array(rgb[None])).values())

    def segment(self, embedding: Embedding, prompt: Prompt) -> Masks:
        return Masks(*self._decoder.infer(*embedding, *prompt_arrays(prompt)).values())
