"""Fits a model's thresholds and writes them to its record."""

import argparse
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from api.services.check.referee import Referee
from api.settings import Settings
from corpus import samples
from corpus.made_claims import Claim, given_claims, made_claims
from corpus.photos import AMATEUR_CLAIMS, CLAIMS, claim_photos
from corpus.samples import CONDITIONS, Sample
from engine.cards.traits import parse_traits
from engine.cards.words import LANGUAGES, initial
from models.record import ModelRecord
from training.fit_locator import fit_locator, fit_person
from training.stock import load_stock
from verifier.judge.case import Case
from verifier.judge.evidence import Evidence
from verifier.knowledge.nodes import Leaf, Node, Prepared
from verifier.observe.cutouts import cropped
from verifier.observe.looking import Look
from verifier.observe.naming import Namer, Naming
from verifier.observe.observation import Observation

UNLISTED_SHARE = 0.05
"""How often we expect players to bring something that the lexicon lacks."""
PICTURED_WEIGHT = 0.5
"""The weight of samples that only picture a thing, which are rarer in play than among the samples."""

Looks = dict[Sample, Look]


def look_at(referee: Referee, pictures: Iterable[Sample]) -> Looks:
    """Runs the model on every sample, which is the slow step. The returned samples have their pixels removed."""
    return {replace(one, rgb=None, mask=None): _look(referee, one) for one in pictures}


def _look(referee: Referee, sample: Sample) -> Look:
    """Observes the region of the picture that the referee itself would choose."""
    look = referee.observer.look(sample.rgb, sample.mask)
    if sample.mask is None and not look.is_plain and (region := (subject := referee.subject_in(sample.rgb)).region):
        return referee.observer.look(*cropped(sample.rgb, region)[:2], is_held=subject.is_held)
    return look


def with_thresholds(referee: Referee, thresholds: dict[str, Any]) -> Referee:
    return Referee(referee.encoder, referee.knowledge, referee.concepts, thresholds, referee.networks)


def calibrate(referee: Referee, thresholds: dict[str, Any], looks: Looks) -> dict[str, Any]:
    """Fits the thresholds in order, since each step depends on the earlier ones."""
    thresholds = {**thresholds, "pictured": _fit_pictured(referee, looks)}
    looks = {sample: look for sample, look in looks.items() if not sample.carrier}
    natural = {sample: look for sample, look in looks.items() if sample.label and not sample.paints}
    average = np.average([look.vector for look in natural.values()], axis=0, weights=list(map(_weight, natural)))
    thresholds = {**thresholds, "average_picture": _rounded(average, 5), "naming": _fit_naming(referee, natural)}
    referee = with_thresholds(referee, thresholds)
    thresholds |= {"colour": _fit_colour(referee, natural), "absence": _fit_absence(referee, looks)}
    referee = with_thresholds(referee, thresholds)
    seen = {sample: referee.observer.interpret(look) for sample, look in looks.items() if sample.label}
    return {**thresholds, "rules": _fit_rules(referee, seen)}


def named_without_its_kind(referee: Referee, namer: Namer, sample: Sample, look: Look) -> Naming:
    """Names the object as if the lexicon had neither its kind nor anything that shares a name with it."""
    lexicon, concepts = referee.knowledge.lexicon, referee.concepts
    struck = [
        lexicon.position[namesake.id]
        for thing, language in itertools.product(sample.label.things, LANGUAGES)
        for name in lexicon[thing].names[language]
        for namesake in lexicon.named(name, language)
    ]
    cosines = np.where(np.isin(concepts.owners, struck), np.float32(-0.1), concepts.looks @ look.vector)
    return namer.rank(cosines, concepts.not_things @ look.vector)


def _weight(sample: Sample) -> float:
    """A photo's degraded copies together weigh as much as the photo, and no kind weighs more than three photos."""
    kind = sample.label.things if sample.label else ()
    copies = len(CONDITIONS) if sample.group in CONDITIONS else 1
    return 1 / copies / (max(1, _photos_of_kinds()[kind] / 3) if kind else 1)


@cache
def _photos_of_kinds() -> Counter:
    return Counter(photo.things for claims in (CLAIMS, AMATEUR_CLAIMS) for photo in claim_photos(claims))


def _fit_pictured(referee: Referee, looks: Looks) -> list[float]:
    """Fits "only a picture of it". Boxy objects are left out: a real phone or box keeps its name either way."""
    lexicon, pictured = referee.knowledge.lexicon, referee.observer.pictured

    def is_boxy(sample: Sample) -> bool:
        return any("square" in lexicon[thing].is_ | lexicon[thing].may_be for thing in sample.label.things)

    kept = [one for one in looks if one.carrier or (one.label and one.label.things and not is_boxy(one))]
    scores = [(float(pictured.scores(looks[one].vector, looks[one].scene).max()),) for one in kept]
    weights = [PICTURED_WEIGHT if one.carrier else _weight(one) for one in kept]
    return _logistic(scores, [bool(one.carrier) for one in kept], weights, balanced=False)


def _fit_naming(referee: Referee, looks: Looks) -> dict[str, Any]:
    lexicon, named = referee.knowledge.lexicon, [sample for sample in looks if sample.label.things]
    weights = np.array(list(map(_weight, named)))
    cosines = np.array([looks[sample].vector for sample in named]) @ referee.concepts.looks.T
    right = np.zeros((len(named), len(lexicon)), bool)
    for row, sample in zip(right, named, strict=True):
        names = [lexicon[thing].names["en"][0] for thing in sample.label.things]
        row[[lexicon.position[thing.id] for name in names for thing in lexicon.named(name, "en")]] = True
    right = right[:, referee.concepts.owners]

    def namer(thresholds: dict[str, Any]) -> Namer:
        return Namer(referee.knowledge, referee.concepts, {"unlisted": [0, 0, 0], **thresholds})

    def loss(thresholds: dict[str, Any]) -> float:
        scores = thresholds["sharpness"] * cosines + namer(thresholds).priors
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return -weights @ np.log((odds * right).sum(axis=1) / odds.sum(axis=1) + 1e-3)

    # The grid is bounded because nearly all test kinds are common, which would raise `commonness` without limit.
    grid = itertools.product(range(100, 201, 10), (0.9, 1.2, 1.3, 1.4, 1.5))
    fitted = min(({"sharpness": sharpness, "commonness": commonness} for sharpness, commonness in grid), key=loss)
    ranker = namer(fitted)
    listed = [ranker.name(looks[sample].vector).prominence for sample in named]
    unlisted = [named_without_its_kind(referee, ranker, sample, looks[sample]).prominence for sample in named]
    labels, shares = [False] * len(named) + [True] * len(named), [*weights, *(UNLISTED_SHARE * weights)]
    return {**fitted, "unlisted": _logistic(listed + unlisted, labels, shares, balanced=False)}


def _fit_colour(referee: Referee, looks: Looks) -> dict[str, Any]:
    observer, terms = referee.observer, referee.knowledge.colours
    features, right, weights = [], [], []
    for sample, look in looks.items():
        if colour := sample.label.colour:
            things = observer.namer.name(look.vector).things
            features.append(observer.colours.features(look.vector, things, observer.shares(look)))
            right.append([name == colour or name in terms[colour].includes for name in terms])
            weights.append(_weight(sample))
    table, count, accepted = np.array(features, float), features[0].shape[1], np.array(right)

    def loss(values: np.ndarray) -> float:
        scores = table @ values[:count] + values[count:]
        likelihood = logsumexp(scores, axis=1, b=accepted) - logsumexp(scores, axis=1)
        return -likelihood @ weights + 0.3 * (values[:count] ** 2).sum() + (values[count:] ** 2).sum()

    values = _rounded(minimize(loss, np.zeros(count + len(terms))).x)
    return {"weights": values[:count], "biases": dict(zip(terms, values[count:], strict=True))}


def _fit_absence(referee: Referee, looks: Looks) -> list[float]:
    observer = referee.observer
    features = [observer.presence.features(look, observer.namer.name(look.vector)) for look in looks.values()]
    return _logistic(features, [not sample.label for sample in looks], list(map(_weight, looks)), balanced=False)


def _fit_rules(referee: Referee, seen: dict[Sample, Observation]) -> dict[str, list[float]]:
    random, examples = np.random.default_rng(0), defaultdict(list)
    for sample, observation in seen.items():
        for claim in (*given_claims(sample), *made_claims(sample, referee, random)):
            for rule, features in _evidence(referee, observation, claim):
                examples[rule].append((features, claim.holds, claim.weight * _weight(sample)))
    return {rule: _logistic(*zip(*found, strict=True)) for rule, found in sorted(examples.items())}


def _evidence(referee: Referee, seen: Observation, claim: Claim) -> list[tuple[str, tuple]]:
    traits, language = referee.judge.traits, claim.language
    if claim.group == "pair" or (claim.name and initial(claim.name, language) != claim.card):
        return []  # the labels do not say which part is false
    if claim.name:
        found = [traits.claims.evidence(seen, traits.claims.read(seen, claim.name, language))]
    else:
        nodes = tuple(referee.knowledge.parse(trait.text, language) for trait in parse_traits(claim.card))
        # In a false card of two colours, the second is the false one.
        affirmed = (node for node in (nodes if claim.holds else nodes[-1:]) if _is_fitted(referee, node))
        found = [traits.evidence(Case(seen, language, beside=nodes), leaf) for leaf in affirmed]
    return [(evidence.rule, _features(evidence)) for evidence in found if isinstance(evidence, Evidence)]


def _features(evidence: Evidence) -> tuple:
    """For a property, averages the strict and lenient features, which bracket what is known of the kind."""
    lenient = evidence.lenient or evidence.strict
    return tuple(np.mean([evidence.strict, lenient], axis=0)) if evidence.rule == "property" else lenient


def _is_fitted(referee: Referee, node: Node) -> bool:
    """True for a trait that is not negated, and is judged from the kind. `training.fit_looks` fits the visual ones."""
    is_affirmed = isinstance(node, Leaf) and not (isinstance(node, Prepared) and node.meaning.negated)
    return is_affirmed and not referee.knowledge.looked(node)


def _logistic(
    features: Sequence[tuple], labels: Sequence[bool], weights: Sequence[float], balanced: bool = True
) -> list[float]:
    """Returns the weights, then the bias. `balanced` gives true and false claims the same prior."""
    fit = LogisticRegression(class_weight="balanced" if balanced else None, max_iter=2000)
    fit.fit(features, labels, np.array(weights))
    return _rounded([*fit.coef_[0], fit.intercept_[0]])


def _rounded(values: Any, digits: int = 3) -> list[float]:
    return np.round(np.array(values, float), digits).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-locator", action="store_true", help="skip the slowest fit")
    arguments, settings = parser.parse_args(), Settings.read()
    # The unused home folder keeps the user's learned objects and lexicon additions out of the fit.
    referee = Referee.open(replace(settings, home=settings.cache / "no home"))
    thresholds = referee.encoder.record.thresholds()
    if not arguments.keep_locator:
        thresholds["locator"] = fit_locator(referee.encoder)
        thresholds["person"] = fit_person(referee.encoder, load_stock(settings))
    referee = with_thresholds(referee, thresholds)
    write_thresholds(referee.encoder.record, calibrate(referee, thresholds, look_at(referee, samples.everything())))


def write_thresholds(record: ModelRecord, thresholds: dict[str, Any]) -> None:
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(thresholds.items())]
    record.thresholds_file.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
