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
"""The input side in pixels, so give it tight crops. It costs a twentieth of SAM's usual 1,024, and needs no padding."""
ON, OFF, TOP_LEFT, BOTTOM_RIGHT, NO_POINT = 1, 0, 2, 3, -1
"""The labels of a prompt's points: on the object, off it, a corner of its box, or padding."""
PROMPT_POINTS = 3
"""A fixed prompt length lets OpenVINO keep one copy of the weights. SAM was trained with the last point as padding."""

Embedding = tuple[Floats, ...]
Prompt = Sequence[tuple[float, float, int]]
"""Points as (x, y, label), with x and y in fractions of the picture's width and height."""

CHECKED_PROMPTS: dict[str, Prompt] = {
    # The points avoid the centre, where the position embedding's angles are exactly 0 and would hide bad arithmetic.
    "point": ((0.41, 0.57, ON),),
    "box": ((0.22, 0.31, TOP_LEFT), (0.73, 0.69, BOTTOM_RIGHT)),
}


class Masks(NamedTuple):
    logits: Floats
    """4 x SIDE/4 x SIDE/4, positive on the object: SAM's best mask, then often a detail, a part and the whole."""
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
            # Both graphs use float32: in bfloat16, even with int8 layers, the predicted IoUs drift too far.
            return [Compiled(folder / f"{name}.xml", threads, FLOAT32) for name in (variant.name, "decoder")]

        self._encoder, self._decoder = open_finder(
            "segmenter", cache, progress, open_variant, lambda graphs: check_answers(*(it.infer for it in graphs))
        )

    def encode(self, rgb: NDArray[np.uint8]) -> Embedding:
        """The picture must be SIDE x SIDE pixels."""
        return self._encoder.infer(np.array(rgb[None]))

    def segment(self, embedding: Embedding, prompt: Prompt) -> Masks:
        return Masks(*self._decoder.infer(*embedding, *prompt_arrays(prompt)))
