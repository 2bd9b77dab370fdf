"""Hard cards and names, with the shipped thresholds: misspellings, familiar names, logic, sizes and spelling."""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from api.services.check.referee import Referee, load_photo
from benchmarks.accuracy import Result, print_tables
from corpus.made_claims import Claim
from corpus.photos import DATA, SHARED, read_rows

FILES = {
    "given pleas": (SHARED / "amateur" / "pleas.csv", SHARED / "amateur"),
    "our pleas": (DATA / "pleas.csv", SHARED),
}
"""Each with the folder that its photos' paths start from."""


def judged(referee: Referee) -> Iterator[Result]:
    @cache
    def observed(photo: Path):
        return referee.observe_picture(load_photo(photo))

    for table, (file, folder) in FILES.items():
        for row in read_rows(file):
            claim = Claim(row["group"], row["card"], row["language"], row["expected"] == "yes", row["name"] or None)
            seen = observed((folder / row["photo"]).resolve())
            verdict = referee.judge.decide(seen, claim.card, claim.language, claim.name)
            yield from (Result(table, group, None, claim, verdict) for group in (claim.group, "all"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="also print each plea that is not right, with its reason")
    arguments, referee = parser.parse_args(), Referee.open()
    results = list(judged(referee))
    print_tables(results)
    for result in results:
        if arguments.misses and result.row == "all" and result.grade != "right":
            claim = result.claim
            reasons = [trait["reason"] for trait in referee.describe(result.verdict, claim.language)["traits"]]
            print(f"{result.grade:6} {claim.card} / {claim.name or '-'}:", *reasons)


if __name__ == "__main__":
    main()
