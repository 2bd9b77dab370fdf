"""Is the object bigger, smaller, heavier or lighter than the card says?"""

from functools import partial

from engine.outcome import Outcome
from verifier.judge.evidence import Evidence, Settled
from verifier.judge.kinds import calculated
from verifier.judge.verdict import Reason
from verifier.knowledge.lexicon import Lexicon, Thing
from verifier.knowledge.measures import Comparison, Measure
from verifier.knowledge.sizes import Answer
from verifier.observe.observation import Observation


def evidence_of_size(seen: Observation, lexicon: Lexicon, asked: Comparison) -> Evidence | Settled:
    """A picture has no scale, so this uses the typical size of the object's kind."""
    if asked.limit is None:
        return Settled(Outcome.UNSURE, Reason("size_unknown_yardstick", {"text": asked.words}))
    return calculated(seen, lexicon, asked.holds_of, partial(_reason, asked))


def _reason(asked: Comparison, thing: Thing, answer: Answer) -> Reason:
    own, values = asked.of(thing), {"thing": thing.id}
    if not own or (answer is None and asked.measure is Measure.SIDE):
        return Reason("size_unknown", values)
    weighed = asked.measure is Measure.WEIGHT
    code, unit = ("weight", "grams") if weighed else ("length", "cm")
    values[unit] = f"{own:g}"
    if asked.than and asked.limit:
        values |= {
            "than" if isinstance(asked.than, Thing) else "yardstick": asked.than.id,
            f"their_{unit}": f"{asked.limit:g}",
        }
        if weighed and answer is not None and 1.8 <= own / asked.limit <= 100:
            return Reason("weight_times", {**values, "times": str(round(own / asked.limit))})
        code += "_beside"
    return Reason(code, values, (Reason("size_close"),) if answer is None else ())
