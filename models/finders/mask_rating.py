"""A small network that rates a proposed mask from named cues. `training.fit_mask_rating` writes its weights."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from models.encoder import Floats

RATING_FILE = Path(__file__).with_name("mask_rating.json")


def expected_iou(cues: Floats) -> Floats:
    """With the thing that it shows, for each row of cues."""
    *hidden, (last, last_bias) = _layers()
    for weights, bias in hidden:
        cues = np.maximum(cues @ weights + bias, 0)
    return np.asarray((1 + np.tanh((cues @ last + last_bias)[:, 0] / 2)) / 2, np.float32)


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    return [(np.array(weights), np.array(bias)) for weights, bias in json.loads(RATING_FILE.read_bytes())["layers"]]
