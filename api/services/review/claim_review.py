"""Judging a claims file: each photo is looked at once, and the answers come in the file's order."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from api.services.referee import Referee, load_photo
from api.services.review.claims import Claim
from api.services.review.pipeline import in_order
from engine.problem import Problem
from verifier.judge.verdict import Verdict

WORKERS = 3


@dataclass(frozen=True, slots=True)
class Answer:
    claim: Claim
    result: Verdict | Problem


def review_claims(claims: Sequence[Claim], referee: Referee) -> Iterator[Answer]:
    by_photo: dict[Path, list[Claim]] = {}
    for claim in claims:
        if claim.path:
            by_photo.setdefault(claim.path, []).append(claim)

    def judge(path: Path) -> dict[int, Verdict | Problem]:
        try:
            seen = referee.observe_picture(load_photo(path))
        except Problem as error:
            return {claim.row.number: error for claim in by_photo[path]}
        return {it.row.number: referee.judge.decide(seen, it.card, it.language, it.name) for it in by_photo[path]}

    ready: dict[int, Verdict | Problem] = {}
    with closing(in_order(judge, by_photo, WORKERS)) as photos:
        for claim in claims:
            while not claim.problem and claim.row.number not in ready:
                ready.update(next(photos))
            yield Answer(claim, claim.problem or ready.pop(claim.row.number))
