"""Fits a model's thresholds and writes them to its record. It sees only the half of the kinds that is not held out."""

import argparse
import itertools
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from api.services.referee import Referee
from api.settings import Settings
from benchmarks import samples
from benchmarks.fit_locator import fit_locator
from benchmarks.made_claims import Claim, given_claims, made_claims
from benchmarks.samples import Sample
from engine.cards.traits import parse_traits
from models.backends import open_encoder
from models.encoder import no_progress
from models.prepared import PreparedFolder
from models.record import find_record
from models.text_vectors import TextVectors
from verifier.judge.evidence import Evidence
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import Concepts
from verifier.observe.looking import Look
from verifier.observe.naming import Namer
from verifier.observe.observation import Observation

OUTSIDE_SHARE = 0.05
"""How often we expect players to bring something that the lexicon lacks."""


def calibrate(referee: Referee, thresholds: dict[str, Any]) -> dict[str, Any]:
    """Each step rests on the ones before it."""
    pictures = [*samples.photos(False, spoiled=True), *samples.composed(False), *samples.repainted(False)]
    looks = {sample: referee.observer.look(sample.rgb, sample.mask)[0] for sample in pictures}
    bare = [referee.observer.look(sample.rgb)[0] for sample in samples.without_object(False)]
    natural = {sample: look for sample, look in looks.items() if not sample.paints}

    def refitted(**fitted: object) -> Referee:
        thresholds.update(fitted)
        return Referee(referee.encoder, referee.knowledge, referee.concepts, thresholds)

    average = np.mean([look.vector for look in natural.values()], axis=0)
    referee = refitted(average_picture=_rounded(average, 5), naming=_fit_naming(referee, natural))
    referee = refitted(colour=_fit_colour(referee, natural), absence=_fit_absence(referee, [*looks.values()], bare))
    seen = {
        sample: referee.observer.recall(look.vector, referee.observer.shares(look, sample.mask is None), look.box)
        for sample, look in looks.items()
    }
    return {**thresholds, "rules": _fit_rules(referee, seen)}


def _fit_naming(referee: Referee, looks: dict[Sample, Look]) -> dict[str, float]:
    """The likelihood of the right name, and of "something else" once the right name is struck out."""
    lexicon = referee.knowledge.lexicon
    cases = []
    for sample, look in looks.items():
        if sample.label.things:
            names = [lexicon[thing].names["en"][0] for thing in sample.label.things]
            cases.append((look.vector, [lexicon.position[t.id] for name in names for t in lexicon.named(name, "en")]))
    best = np.median([(referee.concepts.looks @ vector).max() for vector, _ in cases])

    def loss(thresholds: dict[str, float]) -> float:
        namer, total = Namer(referee.knowledge, referee.concepts, thresholds), 0.0
        for vector, right in cases:
            things = namer.name(vector).things.astype(float)
            named, outside = things[list(set(right))].sum(), max(1 - things.sum(), 0)
            total -= np.log(named + 1e-3) + OUTSIDE_SHARE * np.log(outside / max(1 - named, 1e-6) + 1e-3)
        return total

    grid = itertools.product((110, 130, 150, 170, 190), (0.3, 0.6, 0.9), _rounded(best - np.arange(0.02, 0.07, 0.01)))
    return min((dict(zip(("sharpness", "commonness", "something_else"), at, strict=True)) for at in grid), key=loss)


def _fit_colour(referee: Referee, looks: dict[Sample, Look]) -> dict[str, Any]:
    observer, terms = referee.observer, referee.knowledge.colours
    features, right = [], []
    for sample, look in looks.items():
        if colour := sample.label.colour:
            things, shares = observer.namer.name(look.vector).things, observer.shares(look, sample.mask is None)
            features.append(observer.colours.features(look.vector, things, shares))
            right.append([name == colour or name in terms[colour].includes for name in terms])
    table, count = np.array(features, float), features[0].shape[1]

    def loss(values: np.ndarray) -> float:
        scores = table @ values[:count] + values[count:]
        likelihood = logsumexp(scores, axis=1, b=np.array(right)) - logsumexp(scores, axis=1)
        return -likelihood.sum() + 0.3 * (values[:count] ** 2).sum() + (values[count:] ** 2).sum()

    values = _rounded(minimize(loss, np.zeros(count + len(terms))).x)
    return {"weights": values[:count], "biases": dict(zip(terms, values[count:], strict=True))}


def _fit_absence(referee: Referee, present: Sequence[Look], absent: Sequence[Look]) -> list[float]:
    observer = referee.observer
    features = [observer.presence.features(look, observer.namer.name(look.vector)) for look in (*present, *absent)]
    return _logistic(features, [False] * len(present) + [True] * len(absent), balanced=False)


def _fit_rules(referee: Referee, seen: dict[Sample, Observation]) -> dict[str, list[float]]:
    random, examples = np.random.default_rng(0), defaultdict(list)
    for sample, observation in seen.items():
        for claim in (*given_claims(sample), *made_claims(sample, referee, random, held_out=False)):
            for rule, features in _evidence(referee, sample, observation, claim):
                examples[rule].append((features, claim.holds))
    return {rule: _logistic(*zip(*found, strict=True)) for rule, found in sorted(examples.items())}


def _evidence(referee: Referee, sample: Sample, seen: Observation, claim: Claim) -> list[tuple[str, tuple]]:
    judge, texts = referee.judge, [trait.text for trait in parse_traits(claim.card)]
    if claim.group == "pair" or (claim.name and claim.name[0].upper() != claim.card and not claim.holds):
        return []  # which part is false is not labelled
    if claim.name:
        found = [judge.claims.evidence(seen, claim.name, claim.language)]
        as_if_new = [("new_name", judge.claims.new_name_features(seen, claim.name))]
    else:
        # In a false card of two colours, the second is the false one.
        found = [judge.evidence(seen, text, texts, claim.language) for text in (texts if claim.holds else texts[-1:])]
        as_if_new = []
    weighed = [evidence for evidence in found if isinstance(evidence, Evidence)]
    return [(evidence.rule, evidence.strict) for evidence in weighed] + as_if_new


def _logistic(features: Sequence[tuple], labels: Sequence[bool], balanced: bool = True) -> list[float]:
    """Balanced: a claim is taken to be as likely true as false before looking."""
    fit = LogisticRegression(class_weight="balanced" if balanced else None, max_iter=2000).fit(features, labels)
    return _rounded([*fit.coef_[0], fit.intercept_[0]])


def _rounded(values: Any, digits: int = 3) -> list[float]:
    return np.round(np.array(values, float), digits).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-locator", action="store_true", help="skip the slowest fit")
    arguments, settings = parser.parse_args(), Settings.read()
    record = find_record(settings.model)
    folder = PreparedFolder.of(record, settings.cache)
    encoder = open_encoder(record, folder, settings.backend, settings.threads, no_progress)
    thresholds = (record if record.thresholds_file.exists() else find_record(None)).thresholds()
    if not arguments.keep_locator:
        thresholds["locator"] = fit_locator(encoder)
    knowledge = Knowledge()
    referee = Referee(encoder, knowledge, Concepts(knowledge, TextVectors(encoder, folder)), thresholds)
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(calibrate(referee, thresholds).items())]
    record.thresholds_file.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
