"""Evidence that comes in stages: a costlier instrument is used only while the answer is in doubt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.outcome import Outcome
from verifier.judge.evidence import MOST_SURE, SURE_FROM, Features
from verifier.judge.verdict import Reason, TraitVerdict
from verifier.observe.odds import logistic
from verifier.observe.view import Contour

Fits = Mapping[str, Mapping[str, Any]]
"""For each rule, its `weights`, and the probability that it is `sure_from`. A rule that is missing decides nothing."""


@dataclass(frozen=True)
class Stage:
    rule: str
    features: Callable[[], Features]
    """It may raise `NetworkMissing`."""

    def probability(self, fits: Fits) -> float:
        return logistic(fits[self.rule]["weights"], self.features())


@dataclass(frozen=True)
class Cascade:
    stages: Sequence[Stage]
    explain: Callable[[Outcome], Reason]
    outlines: Callable[[], tuple[Contour, ...]] = tuple
    """Of what bears out a yes."""
    may_hold: Callable[[], bool] = lambda: True
    """False where there would be nothing to show for a yes."""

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
