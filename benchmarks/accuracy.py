"""Accuracy and calibration on kinds of object that the thresholds were not fitted on.

The kinds are split in two halves. Each half is judged with thresholds fitted on the other.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from api.services.check.referee import Referee
from corpus import samples
from corpus.made_claims import Claim, given_claims, made_claims, pictured_claims
from corpus.photos import CLAIMS
from corpus.samples import CONDITIONS, Sample
from engine.outcome import Outcome
from training.calibrate import Looks, calibrate, look_at, named_without_its_kind, with_thresholds
from verifier.judge.verdict import Verdict
from verifier.observe.looking import Look
from verifier.observe.observation import Observation

BINS = (0.5, 0.75, 0.85, 0.95, 0.98, 1.0)
NO_OBJECT_CARDS = ("C", "B", "P", "S", "T", "white", "blue", "brown", "flat", "edible")


@dataclass(frozen=True)
class Result:
    table: str
    row: str
    sample: Sample | None
    claim: Claim
    verdict: Verdict

    @property
    def grade(self) -> str:
        if self.verdict.outcome is Outcome.UNSURE:
            return "unsure"
        return "right" if (self.verdict.outcome is Outcome.YES) == self.claim.holds else "wrong"


def judged(referee: Referee, sample: Sample, look: Look, random: np.random.Generator) -> Iterator[Result]:
    seen = referee.observer.interpret(look)

    def result(table: str, row: str, claim: Claim, seen: Observation = seen) -> Result:
        return Result(table, row, sample, claim, referee.judge.decide(seen, claim.card, claim.language, claim.name))

    if not sample.label:
        yield from (result("no object", sample.group, Claim("", card, "en", False)) for card in NO_OBJECT_CARDS)
    elif sample.carrier:
        yield from (
            result("only pictured", f"{sample.carrier}{sample.group.removeprefix('pictured')}", claim)
            for claim in pictured_claims(sample, referee)
        )
    elif sample.group in CONDITIONS:
        yield from (result("poor pictures", sample.group, claim) for claim in given_claims(sample))
    else:
        for claim in given_claims(sample):
            yield from (result(f"claims file: {sample.group}", row, claim) for row in (claim.group, "all"))
        made = list(made_claims(sample, referee, random))
        for claim in made:
            rows = (claim.group, "free text, all") if claim.group.startswith("free text") else (claim.group,)
            yield from (result(f"made claims: {sample.group}", row, claim) for row in rows)
        if sample.group == "photo" and sample.label.things:
            unlisted = replace(
                seen, things=named_without_its_kind(referee, referee.observer.namer, sample, look).things
            )
            false_letters = (claim for claim in given_claims(sample) if claim.group == "letter" and not claim.holds)
            yield from (result("not in the lexicon", "false letter", claim, unlisted) for claim in false_letters)


def cross_validated(referee: Referee, looks: Looks) -> list[Result]:
    random, results = np.random.default_rng(1), []
    for half in (0, 1):
        others = {sample: look for sample, look in looks.items() if sample.half != half}
        fitted = with_thresholds(referee, calibrate(referee, referee.encoder.record.thresholds(), others))
        for sample, look in looks.items():
            if sample.half == half:
                results.extend(judged(fitted, sample, look, random))
    return results


def at_a_glance(referee: Referee) -> list[Result]:
    """With the shipped thresholds: on the claims file if it is there, else on letters and colours of drawn objects."""
    random, results = np.random.default_rng(1), []
    for sample in samples.photos() if CLAIMS.is_file() else samples.drawn():
        seen = referee.subject_in(sample.rgb).seen
        made = (claim for claim in made_claims(sample, referee, random) if claim.group in ("letter", "colour"))
        for claim in list(given_claims(sample)) or made:
            verdict = referee.judge.decide(seen, claim.card, claim.language, claim.name)
            results.append(Result(sample.group, claim.group, sample, claim, verdict))
    return results


def print_tables(results: Iterable[Result]) -> None:
    for title, in_table in _grouped(results, lambda result: result.table):
        print(f"\n{title:28} claims  right  wrong unsure")
        for row, found in _grouped(in_table, lambda result: result.row):
            grades = Counter(result.grade for result in found)
            shares = " ".join(f"{100 * grades[grade] / len(found):6.1f}" for grade in ("right", "wrong", "unsure"))
            print(f"  {row:26} {len(found):6} {shares}")


def reliability(results: Iterable[Result]) -> list[tuple[float, float, int]]:
    """For each band of confidence: its mean, the share of its yeses and noes that are right, and their number."""
    decided = np.array(
        [(result.verdict.confidence, result.grade == "right") for result in results if result.grade != "unsure"]
    )
    bands = np.digitize(decided[:, 0], BINS[1:-1])
    return [(*decided[bands == band].mean(axis=0), int((bands == band).sum())) for band in np.unique(bands)]


def plot_reliability(bands: list[tuple[float, float, int]]):
    from matplotlib.figure import Figure

    figure = Figure((4.6, 4.2), layout="constrained")
    axes = figure.subplots()
    stated, right, counts = np.array(bands).T
    axes.plot([0.6, 1], [0.6, 1], "--", color="grey", label="perfect calibration")
    axes.errorbar(
        stated, right, 2 * np.sqrt(right * (1 - right) / counts), fmt="o-", label="verdicts, ± 2 standard errors"
    )
    axes.set(xlabel="stated confidence", ylabel="share that is right", xlim=(0.6, 1.01), ylim=(0.6, 1.01))
    axes.legend(loc="lower right")
    return figure


def _grouped(results: Iterable[Result], key: Callable[[Result], str]) -> list[tuple[str, list[Result]]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return sorted(groups.items())


def report(results: list[Result], plot: Path | None = None) -> None:
    print_tables(results)
    once = (result for result in results if not result.row.endswith("all"))
    bands = reliability(result for result in once if result.table.startswith(("claims file", "made claims")))
    print("\nconfidence  right verdicts")
    for stated, right, count in bands:
        print(f"{stated:10.3f} {right:6.3f} {count:8}")
    if plot:
        plot_reliability(bands).savefig(plot, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="where to write the reliability plot")
    plot, referee = parser.parse_args().plot, Referee.open()
    report(cross_validated(referee, look_at(referee, samples.everything())), plot)


if __name__ == "__main__":
    main()
