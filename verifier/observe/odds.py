"""Probabilities and their log-odds."""

import math
from collections.abc import Sequence


def logit(chance: float, floor: float = 1e-4) -> float:
    """The log-odds, with `floor` added to both sides so that the result stays finite."""
    chance = min(max(chance, 0.0), 1.0)
    return math.log((chance + floor) / (1 - chance + floor))


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    """A logistic regression whose last weight is the bias."""
    total = sum(weight * feature for weight, feature in zip(weights, (*features, 1.0), strict=True))
    return 1 / (1 + math.exp(-max(total, -30)))
