"""Traits of this very object, on cards and kinds that the fit never saw."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import product

from api.services.check.referee import Referee
from benchmarks.accuracy import Result, print_tables, reliability
from corpus import samples
from corpus.look_claims import FOLDS, LookClaim, Observed, blind_claims, fitted_claims, given_claims
from corpus.made_claims import Claim
from training.calibrate import with_thresholds
from training.fit_looks import cases, fit_looks, spot_for
from verifier.imaging.decode import Picture
from verifier.knowledge.nodes import has_a_place


def judged(referee: Referee, observed: Observed, table: str, claims: Sequence[LookClaim]) -> Iterator[Result]:
    for it in claims:
        verdict = referee.judge.decide(observed(it.photo), it.claim.card, it.claim.language)
        yield Result(table, it.claim.group, None, it.claim, verdict)


def pointed(referee: Referee, observed: Observed, claims: Sequence[LookClaim]) -> Iterator[Result]:
    """Each claim without and with a tap: on the thing itself where it is there, and anywhere where it is not."""
    for it, case, leaf, is_there in cases(referee, observed, claims):
        if has_a_place(leaf) and (spot := spot_for(it, observed, is_there)):
            for way, tap in (("no tap", None), ("a tap", spot)):
                verdict = referee.judge.decide(case.seen, it.claim.card, it.claim.language, spot=tap)
                yield Result("pointing", f"{'there' if is_there else 'not there'}, {way}", None, it.claim, verdict)


def repainted(referee: Referee) -> Iterator[Result]:
    """Simulated: cut-outs painted with one pattern, and claimed to have each. Nothing is fitted on them."""
    for sample in (it for it in samples.repainted() if it.pattern):
        seen = referee.observe_picture(Picture.of(sample.rgb))
        for pattern in samples.PATTERNS:
            claim = Claim("pattern", pattern, "en", pattern == sample.pattern)
            row = "its own pattern" if claim.holds else "another pattern"
            yield Result("simulated", row, sample, claim, referee.judge.decide(seen, pattern, "en"))


def surrounded(referee: Referee) -> Iterator[Result]:
    """Simulated: plain fruit and vegetables, claimed to have the tablecloth's pattern or the card's print."""
    for sample in samples.composed():
        if {"fruit", "vegetable"} & referee.knowledge.lexicon[sample.label.things[0]].is_:
            seen = (
                referee.subject_in(sample.rgb).seen
                if sample.mask is None
                else referee.observer.observe(sample.rgb, sample.mask)
            )
            for card in ("checked", "flowery", "with writing on it", "with a label"):
                verdict = referee.judge.decide(seen, card, "en")
                yield Result("simulated", f"plain, {sample.group}", sample, Claim("", card, "en", False), verdict)


def cross_validated(referee: Referee, observed: Observed) -> Iterator[Result]:
    """Each claim is judged by a fit on the claims that share neither its trait's fold nor its kind's."""
    claims = fitted_claims()
    with_spots = {it.photo for it in claims if it.spot}
    for trait, kind in product(range(FOLDS), repeat=2):
        others = [it for it in claims if it.folds[0] != trait and it.folds[1] != kind]
        fitted = with_thresholds(referee, fit_looks(referee, observed, others))
        held_out = [it for it in claims if it.folds == (trait, kind)]
        yield from judged(fitted, observed, "held out", held_out)
        yield from pointed(fitted, observed, [it for it in held_out if it.photo in with_spots])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    tables = ("held-out", "blind", "given", "simulated")
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    only, referee = parser.parse_args().only, Referee.open()
    observed, results = Observed(referee), []
    if "held-out" in only:
        results += cross_validated(referee, observed)
    for table, claims in (("blind", blind_claims), ("given", given_claims)):
        results += judged(referee, observed, table, claims()) if table in only else ()
    results += (*repainted(referee), *surrounded(referee)) if "simulated" in only else ()
    print_tables(results)
    print("\nconfidence  right verdicts")
    for stated, right, count in reliability(it for it in results if it.table not in ("pointing", "simulated")):
        print(f"{stated:10.3f} {right:6.3f} {count:8}")


if __name__ == "__main__":
    main()
