"""Probabilities and their log-odds."""

import math
from collections.abc import Sequence


def logit(chance: float, floor: float = 1e-4) -> float:
    """Nothing is held surer than `floor` allows."""
    chance = min(max(chance, 0.0), 1.0)
    return math.log((chance + floor) / (1 - chance + floor))


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    """The last weight is the constant."""
    total = sum(weight * feature for weight, feature in zip(weights, (*features, 1.0), strict=True))
    return 1 / (1 + math.exp(-max(total, -30)))
