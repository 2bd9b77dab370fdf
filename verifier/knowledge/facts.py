"""Common sense beyond the prepared properties: of which things each statement of `facts.csv` holds."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from verifier.knowledge.lexicon import Lexicon

_LIMIT = re.compile(r"(cm|grams)([<>])([\d.]+)")
_SPREAD = 1.25
"""Things of one kind differ by about this factor, so nearer than that to a limit, some pass and some do not."""


def truths_of(fact: Mapping[str, str], lexicon: Lexicon) -> NDArray[np.float32]:
    """For each thing: 1, 0, or between where its size leaves a doubt."""
    truths = np.full(len(lexicon), bool(fact["sizes"]), np.float32)
    for measure, side, limit in _LIMIT.findall(fact["sizes"]):
        measures = np.array([getattr(thing, measure) or float(limit) for thing in lexicon.things])
        above = np.clip(0.5 + np.log(measures / float(limit)) / (2 * np.log(_SPREAD)), 0, 1)
        truths *= above if side == ">" else 1 - above
    if properties := set(fact["properties"].split()):
        truths[[not properties.isdisjoint(thing.is_) for thing in lexicon.things]] = 1
    for column, truth in (("things", 1), ("except", 0)):
        truths[[lexicon.position[thing] for thing in fact[column].split()]] = truth
    return truths
