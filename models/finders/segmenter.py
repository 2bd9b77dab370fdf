"""SAM 2.1 on OpenVINO: a picture is encoded once, and each point or box on it then gives four candidate masks."""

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
from models.runtime import FLOAT32

SIDE = 224
"""A twentieth of the work of its own 1,024, and its attention windows fit without padding. Show it tight crops."""
ON, OFF, TOP_LEFT, BOTTOM_RIGHT, NO_POINT = 1, 0, 2, 3, -1
"""What a prompt's point is: on the thing, off it, or a corner of its box."""
PROMPT_POINTS = 3
"""With one fixed length, OpenVINO keeps one copy of the weights. SAM was trained with the last one unused."""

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
    """4 x SIDE/4 x SIDE/4, positive on the thing: its one best guess, then often a detail, a part and the whole."""
    qualities: Floats
    """The network's own estimate of each mask's IoU with the truth."""


def prompt_arrays(prompt: Prompt) -> tuple[Floats, NDArray[np.int64]]:
    points = np.array([[*prompt, *[(0, 0, NO_POINT)] * (PROMPT_POINTS - len(prompt))]], np.float32)
    return points[..., :2].copy(), points[..., 2].astype(np.int64)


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
            # In bfloat16, even beside int8, the masks' qualities stray too far.
            return [Compiled(folder / f"{name}.xml", threads, FLOAT32) for name in (variant.name, "decoder")]

        self._encoder, self._decoder = open_finder(
            "segmenter", cache, progress, open_variant, lambda graphs: check_answers(*(it.infer for it in graphs))
        )

    def encode(self, rgb: NDArray[np.uint8]) -> Embedding:
        """The picture is SIDE by SIDE."""
        return self._encoder.infer(np.array(rgb[None]))

    def segment(self, embedding: Embedding, prompt: Prompt) -> Masks:
        return Masks(*self._decoder.infer(*embedding, *prompt_arrays(prompt)))
