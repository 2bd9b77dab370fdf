"""Evidence for whatever is known of each kind of thing: a fact, a size, a spelling, a noun."""

from collections.abc import Callable

import numpy as np

from verifier.judge.evidence import Evidence
from verifier.judge.verdict import Reason
from verifier.knowledge.facts import Truths
from verifier.knowledge.lexicon import Lexicon, Thing
from verifier.knowledge.sizes import Answer
from verifier.observe.observation import Observation
from verifier.observe.odds import logit

SLIPS = 0.02
"""The fraction of things that a fact wrongly lists or leaves out."""
UNKNOWN_TRUTH = 0.1
"""The chance that a fact holds of an unknown thing. It is low because most facts hold of few things."""
_NEGLIGIBLE = 1e-4

Explain = Callable[[Thing, Answer], Reason]


def of_kinds(seen: Observation, lexicon: Lexicon, truths: Truths, explain: Explain) -> Evidence:
    """Evidence from each kind's truth. `explain` words the fact for the likeliest thing that fits the outcome."""
    sure, possible = float(seen.things @ (truths == 1)), float(seen.things @ (truths > 0))
    unknown = 1 - float(seen.things.sum())
    strict, lenient = logit(sure, SLIPS), logit(possible + UNKNOWN_TRUTH * unknown, SLIPS)
    against = float(seen.things @ (truths == 0))
    outweighed = sure <= max(unknown, against, float((seen.things * (truths < 1)).max()))
    best = int(np.argmax(seen.things))
    thing, answer = lexicon.things[best], {1.0: True, 0.0: False}.get(float(truths[best]))
    fact = explain(thing, answer)
    # Several likely things may agree on a yes although the likeliest does not, so the reason cites one of those.
    witness = lexicon.things[int(np.argmax(seen.things * (truths == 1)))]
    yes = fact if answer else explain(witness, True)
    unsure = (
        Reason("unknown_object")
        if unknown > 0.5
        else fact
        if answer is None
        else Reason("depends", {"thing": thing.id})
    )
    return Evidence("fact", (strict,), yes, fact, unsure, (lenient,), may_hold=not outweighed)


def calculated(seen: Observation, lexicon: Lexicon, holds_of: Callable[[Thing], Answer], explain: Explain) -> Evidence:
    """Like `of_kinds`, but calls `holds_of` only for the few things that the picture may show."""
    truths = np.full(len(lexicon), 0.5, np.float32)
    for position in {*np.flatnonzero(seen.things > _NEGLIGIBLE).tolist(), int(np.argmax(seen.things))}:
        answer = holds_of(lexicon.things[position])
        truths[position] = 0.5 if answer is None else answer
    return of_kinds(seen, lexicon, truths, explain)


def suffix(answer: Answer) -> str:
    """The suffix of a reason's code for this answer."""
    return "unsure" if answer is None else "yes" if answer else "no"
