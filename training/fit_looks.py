"""Fits the rules for traits that are judged by looking at the object, and writes them to the model's record."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from sklearn.linear_model import LogisticRegression

from api.services.check.referee import Referee
from corpus.look_claims import LookClaim, Observed, fitted_claims
from training.calibrate import with_thresholds, write_thresholds
from verifier.imaging import masks
from verifier.imaging.geometry import Point
from verifier.judge.case import Case
from verifier.judge.evidence import SURE_FROM, Features
from verifier.knowledge.nodes import AllOf, Looked, Node, Not, Prepared, Visible
from verifier.observe.observation import Observation
from verifier.observe.odds import logistic

FAMILIES = {
    ("text", "code", "mark", "given"): 0.03,
    ("some colour",): 0.03,
    ("many colours",): 0.03,
    ("pattern",): 0.03,
    ("part",): 0.04,
    ("state",): 0.05,
    ("prepared",): 0.03,
    ("pointed",): 0.03,
}
"""The rules that share a threshold, and the share of their claims that may be answered wrongly."""
MARGIN, EARLY_MARGIN = 0.7, 0.4
"""The share of that limit allowed in cross-validation: for a cascade's last stage, and for an earlier stage."""
EARLY_SURE_FROM = 0.94
"""The lowest threshold for an early stage. Below this probability, the next, slower stage is worth running."""
THRESHOLDS = np.arange(SURE_FROM, 0.985, 0.01).round(2)
POINTED_PER_PHOTO = 2


@dataclass(frozen=True)
class Example:
    rule: str
    features: Features
    holds: bool
    source: LookClaim
    is_last: bool
    """True if this is the last stage of its cascade."""


def labelled_leaves(referee: Referee, node: Node, holds: bool) -> Iterator[tuple[Looked, bool]]:
    """The visual leaves whose truth follows from the claim's. A false "and" gives none: any part may be false."""
    if isinstance(node, Not):
        yield from labelled_leaves(referee, node.part, not holds)
    elif isinstance(node, AllOf) and holds:
        for part in node.parts:
            yield from labelled_leaves(referee, part, holds)
    elif (leaf := referee.knowledge.looked(node)) and not (isinstance(leaf, Visible) and leaf.count):
        yield leaf, holds != (isinstance(node, Prepared) and node.meaning.negated)


def cases(
    referee: Referee, observed: Observed, claims: Sequence[LookClaim]
) -> Iterator[tuple[LookClaim, Case, Looked, bool]]:
    looks = referee.judge.traits.looks
    for it in claims:
        seen, language = observed(it.photo), it.claim.language
        for leaf, holds in labelled_leaves(referee, referee.knowledge.parse(it.claim.card, language), it.claim.holds):
            if not (seen.fault or looks.obstacle(seen, leaf)):
                yield it, Case(seen, language, subject=looks.subject(seen)), leaf, holds


def examples(referee: Referee, observed: Observed, claims: Sequence[LookClaim]) -> list[Example]:
    found = []
    for source, case, leaf, holds in cases(referee, observed, claims):
        stages = referee.judge.traits.looks.cascade(case, leaf).stages
        found += [Example(it.rule, it.features(), holds, source, it is stages[-1]) for it in stages]
    return found


def pointed_examples(referee: Referee, observed: Observed, claims: Sequence[LookClaim]) -> list[Example]:
    """Examples of pointing: true claims at their labelled spot, and false ones at a random spot on the same objects."""
    found, pointed = [], {it.photo for it in claims if it.spot}
    for source, case, leaf, holds in cases(referee, observed, [it for it in claims if it.photo in pointed]):
        spot = spot_for(source, observed, holds)
        if cascade := referee.judge.traits.looks.at_spot(replace(case, spot=spot), leaf):
            found.append(Example("pointed", cascade.stages[0].features(), holds, source, is_last=True))
    return found


def spot_for(source: LookClaim, observed: Observed, is_there: bool) -> Point | None:
    if is_there:
        return source.spot and observed.point(source.photo, source.spot)
    return _anywhere_on(observed(source.photo), zlib.crc32(source.claim.card.encode()) % POINTED_PER_PHOTO)


def _anywhere_on(seen: Observation, seed: int) -> Point:
    inside = np.argwhere(masks.polygon(np.subtract(seen.outline, seen.box[:2]), seen.box[:1:-1]))
    y, x = np.random.default_rng(seed).choice(inside).tolist()
    return seen.box.x + x, seen.box.y + y


def fitted(found: Sequence[Example]) -> dict[str, dict]:
    """Fits each rule's weights and threshold. A rule that cannot meet its error limit is left out, so is unused."""
    by_rule, fits = defaultdict(list), {}
    for example in found:
        by_rule[example.rule].append(example)
    by_rule = {rule: group for rule, group in sorted(by_rule.items()) if _has_both_answers(group)}
    wrongness = {rule: _held_out_wrongness(group) for rule, group in by_rule.items()}
    for rule, group in by_rule.items():
        family, limit = next(entry for entry in FAMILIES.items() if rule.partition(",")[0] in entry[0])
        if group[0].is_last:
            peers = [wrongness[it] for it in by_rule if it.partition(",")[0] in family and by_rule[it][0].is_last]
            sure_from = _threshold(np.concatenate(peers), SURE_FROM, MARGIN * limit)
        else:
            sure_from = _threshold(wrongness[rule], EARLY_SURE_FROM, EARLY_MARGIN * limit)
        if sure_from:
            fits[rule] = {"weights": _weights(group), "sure_from": sure_from}
    return fits


def _has_both_answers(group: Sequence[Example]) -> bool:
    return 5 <= sum(it.holds for it in group) <= len(group) - 5


def _threshold(wrongness: np.ndarray, least: float, allowed: float) -> float | None:
    return next((float(it) for it in THRESHOLDS if it >= least and np.mean(wrongness >= it) <= allowed), None)


def _held_out_wrongness(group: Sequence[Example]) -> np.ndarray:
    """Each example's probability of the wrong answer, cross-validated so that its card is not in the fit."""
    folds, wrongness = np.array([zlib.crc32(it.source.claim.card.encode()) % 5 for it in group]), []
    for fold in np.unique(folds):
        held_out, others = (list(compress(group, chosen)) for chosen in (folds == fold, folds != fold))
        if _has_both_answers(others):
            weights = _weights(others)
            wrongness += [abs(it.holds - logistic(weights, it.features)) for it in held_out]
    return np.array(wrongness or [1.0])


def _weights(group: Sequence[Example]) -> list[float]:
    """True and false claims get the same prior. Features are scaled so that regularisation treats them alike."""
    features = np.array([it.features for it in group])
    scales = np.maximum(features.std(axis=0), 0.2)
    fit = LogisticRegression(class_weight="balanced", max_iter=2000).fit(features / scales, [it.holds for it in group])
    return np.round([*fit.coef_[0] / scales, *fit.intercept_], 3).tolist()


def fit_looks(referee: Referee, observed: Observed, claims: Sequence[LookClaim]) -> dict:
    """The model's thresholds with these rules added. The pointing rule is fitted last, as it depends on the others."""
    thresholds = referee.encoder.record.thresholds() | {"looks": fitted(examples(referee, observed, claims))}
    thresholds["looks"] |= fitted(pointed_examples(with_thresholds(referee, thresholds), observed, claims))
    return thresholds


def main() -> None:
    referee = Referee.open()
    write_thresholds(referee.encoder.record, fit_looks(referee, Observed(referee), fitted_claims()))


if __name__ == "__main__":
    main()
