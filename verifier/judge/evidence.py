"""Evidence for a trait, and how it becomes a yes, a no or an unsure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.outcome import Outcome
from verifier.judge.verdict import Reason, TraitVerdict
from verifier.observe.odds import logistic

SURE_FROM = 0.75
"""The probability needed for a yes or a no. A wrong verdict costs about three times as much as an unsure one."""
MOST_SURE = 0.99
"""The cap on confidence. About one label in a hundred is arguable, so no higher figure could be verified."""

Features = tuple[float, ...]


@dataclass(frozen=True)
class Evidence:
    rule: str
    """The name of the fitted weights that turn the features into a probability."""
    strict: Features
    yes: Reason
    no: Reason
    unsure: Reason
    lenient: Features | None = None
    """The features with every arguable reading granted. A yes must hold on `strict`, and a no even on these."""
    may_hold: bool = True
    """False if a yes would contradict what the referee reports seeing."""

    def weigh(self, trait: str, weights: Mapping[str, Sequence[float]]) -> TraitVerdict:
        strict = logistic(weights[self.rule], self.strict)
        lenient = logistic(weights[self.rule], self.lenient) if self.lenient else strict
        if strict >= SURE_FROM and self.may_hold:
            return TraitVerdict(trait, Outcome.YES, min(strict, MOST_SURE), self.yes)
        if lenient <= 1 - SURE_FROM:
            return TraitVerdict(trait, Outcome.NO, min(1 - lenient, MOST_SURE), self.no)
        middle = (strict + lenient) / 2
        return TraitVerdict(trait, Outcome.UNSURE, min(max(middle, 1 - middle), SURE_FROM), self.unsure)


@dataclass(frozen=True)
class Settled:
    """An answer that does not rest on the picture."""

    outcome: Outcome
    reason: Reason

    def weigh(self, trait: str, weights: Mapping[str, Sequence[float]]) -> TraitVerdict:
        return TraitVerdict(trait, self.outcome, 0.5 if self.outcome is Outcome.UNSURE else MOST_SURE, self.reason)


def settled(holds: bool, reason: Reason) -> Settled:
    return Settled(Outcome.YES if holds else Outcome.NO, reason)
