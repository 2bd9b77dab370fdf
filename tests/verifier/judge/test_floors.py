"""Floors under the figures of docs/benchmarks/accuracy.md, on real photos, with the shipped thresholds."""

import csv
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from api.services.check.referee import load_photo

OUR_PLEAS = Path(__file__).parents[3] / "corpus/data/pleas.csv"


@pytest.fixture(scope="module")
def observed(referee):
    return cache(lambda photo: referee.observe_picture(load_photo(photo)))


@pytest.mark.parametrize(
    ("file", "folder", "group", "right", "wrong"),
    [
        ("amateur/pleas.csv", "amateur", None, 92, 2),
        (OUR_PLEAS, ".", None, 92, 2),
        ("amateur/claims.csv", "amateur", None, 94, 1.1),
        ("amateur/claims.csv", "amateur", "letter", 91.5, 2),
        ("claims/claims.csv", "claims", None, 96, 0.7),
    ],
    ids=["given pleas", "our pleas", "amateur", "amateur letters", "claims"],
)
def test_enough_verdicts_are_right_and_few_are_wrong(referee, shared, observed, file, folder, group, right, wrong):
    grades = Counter()
    with (shared / file).open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            if group in (None, row["group"]):
                seen = observed((shared / folder / row["photo"]).resolve())
                outcome = referee.judge.decide(seen, row["card"], row["language"], row["name"]).outcome
                grades["unsure" if outcome == "unsure" else outcome == row["expected"]] += 1
    assert 100 * grades[True] / grades.total() >= right
    assert 100 * grades[False] / grades.total() <= wrong
