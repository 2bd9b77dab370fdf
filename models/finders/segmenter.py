"""SAM 2.1 on OpenVINO: a picture is encoded once, and each point or box on it then gives three candidate masks."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.agreement import Answers, Variant
from models.compiled import Compiled
from models.drawn_pictures import check_squares
from models.encoder import Floats, Progress, no_progress
from models.finders.networks import open_finder

SIDE = 448
"""A fifth of the work of its own 1,024, and its attention windows fit without padding. Show it crops, not tables."""
ON, OFF, TOP_LEFT, BOTTOM_RIGHT = 1, 0, 2, 3
"""What a prompt's point is: on the thing, off it, or a corner of its box."""

Embedding = tuple[Floats, ...]
Prompt = Sequence[tuple[float, float, int]]
"""Points, in shares of the picture's width and height."""

CHECKED_PROMPTS: dict[str, Prompt] = {
    # Off the centre, where the position's embedding is exactly 0 and would hide bad arithmetic.
    "point": ((0.41, 0.57, ON),),
    "box": ((0.22, 0.31, TOP_LEFT), (0.73, 0.69, BOTTOM_RIGHT)),
}


class Masks(NamedTuple):
    logits: Floats
    """3 x SIDE/4 x SIDE/4, positive on the thing: often a detail, a part and the whole."""
    qualities: Floats
    """The network's own estimate of each mask's IoU with the truth."""


def prompt_arrays(prompt: Prompt) -> tuple[Floats, NDArray[np.int64]]:
    points = np.array([[prompt]], np.float32)
    return points[..., :2] * SIDE - 0.5, points[..., 2].astype(np.int64)


def check_answers(encode: Callable[..., Sequence[Any]], decode: Callable[..., Sequence[Any]]) -> Answers:
    embeddings = [encode(rgb[None]) for rgb in check_squares(SIDE)]
    answers: dict[str, Floats] = {}
    for name, prompt in CHECKED_PROMPTS.items():
        logits, qualities = zip(*(decode(*one, *prompt_arrays(prompt)) for one in embeddings), strict=True)
        answers |= {f"{name}_logits": np.array(logits), f"{name}_qualities": np.array(qualities)}
    return answers


class Segmenter:
    """Thread-safe. The first time, this downloads and converts the network."""

    def __init__(self, cache: Path, threads: int | None = None, progress: Progress = no_progress) -> None:
        def open_variant(folder: Path, variant: Variant) -> list[Compiled]:
            return [Compiled(folder / name, threads, variant.precision) for name in ("encoder.xml", "decoder.xml")]

        self._encoder, self._decoder = open_finder(
            "segmenter", cache, progress, open_variant, lambda graphs: check_answers(*(it.infer for it in graphs))
        )

    def encode(self, rgb: NDArray[np.uint8]) -> Embedding:
        """The picture is SIDE by SIDE."""
        return self._encoder.infer(np.array(rgb[None]))

    def segment(self, embedding: Embedding, prompt: Prompt) -> Masks:
        return Masks(*self._decoder.infer(*embedding, *prompt_arrays(prompt)))
