"""Common sense beyond the lexicon's columns: of which things a row of `facts.csv` or `refinements.csv` holds."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from verifier.knowledge.lexicon import Lexicon
from verifier.knowledge.sizes import SPREAD

Truths = NDArray[np.float32]
"""For each thing of the lexicon: 1, 0, or between where it varies."""

_LIMIT = re.compile(r"(cm|grams)([<>])([\d.]+)")


def truths_of(row: Mapping[str, str], lexicon: Lexicon) -> Truths:
    truths = np.full(len(lexicon), bool(row["sizes"]), np.float32)
    for measure, side, limit in _LIMIT.findall(row["sizes"]):
        measures = np.array([getattr(thing, measure) or float(limit) for thing in lexicon.things])
        above = np.clip(0.5 + np.log(measures / float(limit)) / (2 * np.log(SPREAD)), 0, 1)
        truths *= above if side == ">" else 1 - above
    doubtful = _positions(row.get("may_be", ""), lexicon, loosely=True)
    truths[doubtful] = np.maximum(truths[doubtful], 0.5)
    truths[_positions(" ".join(f"@{name}" for name in row["properties"].split()), lexicon)] = 1
    truths[_positions(row["things"], lexicon)] = 1
    truths[_positions(row["except"], lexicon)] = 0
    return truths


def _positions(cell: str, lexicon: Lexicon, loosely: bool = False) -> list[int]:
    """ "@metal" stands for the things that are of metal; `loosely`, also for those that may be."""
    listed = [lexicon.position[word] for word in cell.split() if word[0] != "@"]
    if properties := {word[1:] for word in cell.split() if word[0] == "@"}:
        listed += [
            position
            for position, thing in enumerate(lexicon.things)
            if not properties.isdisjoint(thing.is_) or (loosely and not properties.isdisjoint(thing.may_be))
        ]
    return listed
