"""Evidence in stages: a costlier model only runs while the answer is still in doubt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.outcome import Outcome
from verifier.judge.evidence import MOST_SURE, SURE_FROM, Features
from verifier.judge.verdict import Reason, TraitVerdict
from verifier.observe.odds import logistic
from verifier.observe.view import Contour

Fits = Mapping[str, Mapping[str, Any]]
"""Each rule's fitted `weights`, and its probability threshold `sure_from`. A stage whose rule is missing is skipped."""


@dataclass(frozen=True)
class Stage:
    rule: str
    features: Callable[[], Features]
    """Computes the stage's features, and may raise `NetworkMissing`."""

    def probability(self, fits: Fits) -> float:
        return logistic(fits[self.rule]["weights"], self.features())


@dataclass(frozen=True)
class Cascade:
    stages: Sequence[Stage]
    explain: Callable[[Outcome], Reason]
    outlines: Callable[[], tuple[Contour, ...]] = tuple
    """Returns the outlines of the evidence for a yes."""
    may_hold: Callable[[], bool] = lambda: True
    """Returns False to forbid a yes, as when there would be no evidence to show for it."""

    def weigh(self, fits: Fits) -> TraitVerdict:
        probability = 0.5
        for stage in (stage for stage in self.stages if stage.rule in fits):
            probability, sure_from = stage.probability(fits), fits[stage.rule]["sure_from"]
            if probability >= sure_from and self.may_hold():
                return self.verdict(Outcome.YES, probability)
            if 1 - probability >= sure_from:
                return self.verdict(Outcome.NO, 1 - probability)
        return self.verdict(Outcome.UNSURE, min(max(probability, 1 - probability), SURE_FROM))

    def verdict(self, outcome: Outcome, confidence: float) -> TraitVerdict:
        outlines = self.outlines() if outcome is Outcome.YES else ()
        return TraitVerdict("", outcome, min(confidence, MOST_SURE), self.explain(outcome), outlines)
