"""Judging a claims file: each photo is looked at once, and the answers come in the file's order."""

from collections.abc import Generator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from api.services.cards.typed import spelt_out
from api.services.review.claims import ClaimRow
from api.services.review.findings import ReviewLine, counted
from api.services.review.looks import look_at_object
from api.services.review.pace import Gauge
from api.services.review.pipeline import in_order
from api.services.review.reviewer import Reviewer
from api.tables import TableError
from engine.cards.words import fold
from engine.game.setup import name_key
from engine.problem import Problem
from verifier.judge.verdict import Verdict
from verifier.knowledge.knowledge import Knowledge


@dataclass(frozen=True, slots=True)
class _Answer:
    verdict: Verdict | None = None
    problem: Problem | None = None
    digest: str = ""


_UNUSABLE = ("see_nothing", "see_empty", "see_dark")
_WORTH_LANES = 40
"""From this many photos, the encoder runs several at once. That takes 0.5 s to set up, and saves a fifth per photo."""


def review_claims(claims: Sequence[ClaimRow], reviewer: Reviewer, gauge: Gauge) -> Generator[ReviewLine, None, None]:
    """Exactly one finding for each claim."""
    by_photo: dict[Path, list[ClaimRow]] = {}
    for claim in claims:
        if claim.path:
            by_photo.setdefault(claim.path, []).append(claim)

    def judge(path: Path) -> tuple[dict[int, _Answer], bool]:
        try:
            look = look_at_object(path, reviewer.referee, reviewer.store)
        except Problem as problem:
            return {claim.row.number: _Answer(problem=problem) for claim in by_photo[path]}, False
        verdicts = {it.row.number: reviewer.decide(look.seen, it.card, it.language, it.name) for it in by_photo[path]}
        return {row: _Answer(verdict, digest=look.digest) for row, verdict in verdicts.items()}, look.is_fresh

    scoring = _Scoring() if any(claim.row["player"] for claim in claims) else None
    ready: dict[int, _Answer] = {}
    gauge.start("judging", len(by_photo))
    many = len(by_photo) >= _WORTH_LANES
    lanes = reviewer.referee.encoder.side_by_side(reviewer.workers - 1) if many else nullcontext()
    with lanes, closing(in_order(judge, by_photo, reviewer.workers)) as photos:
        for claim in claims:
            row = claim.row
            while claim.path and row.number not in ready:
                answers, is_fresh = next(photos)
                ready.update(answers)
                gauge.advance(is_fresh)
            answer = ready.pop(row.number) if claim.path else _Answer(problem=claim.problem)
            finding = ReviewLine(
                claim.photo, claim.language, claim.path, row.number, answer.verdict, answer.problem, row=row
            )
            finding = _tiered(finding, claim, reviewer.referee.knowledge)
            yield scoring.scored(finding, claim, answer.digest) if scoring else replace(finding, notes=())


class _Scoring:
    """In a file that names players, an object should score once."""

    def __init__(self) -> None:
        self._by_content: dict[str, ReviewLine] = {}
        self._by_claim: dict[tuple[str, str, str], ReviewLine] = {}

    def scored(self, finding: ReviewLine, claim: ClaimRow, digest: str) -> ReviewLine:
        player = claim.row["player"]
        finding = replace(finding, player=player or None)
        if not (finding.verdict and _was_seen(finding.verdict)):
            is_guess = any(note.code == "tier_assumed" for note in finding.notes)
            return replace(finding, tier=None if is_guess else finding.tier, counts=False, notes=()).noted("unjudged")
        twin = self._by_claim.setdefault((digest, name_key(player), fold(claim.card)), finding)
        if twin.path != finding.path:
            return replace(finding, duplicate_of=twin.photo, counts=False)
        first = self._by_content.setdefault(digest, finding)
        return finding if first is finding else finding.noted("same_object", row=first.number)


def _was_seen(verdict: Verdict) -> bool:
    return not any(trait.reason.code in _UNUSABLE for trait in verdict.traits)


def _tiered(finding: ReviewLine, claim: ClaimRow, knowledge: Knowledge) -> ReviewLine:
    with suppress(TableError):  # the count reports a bad tier, and the verdict does not need one
        return counted(finding, spelt_out(claim.card, knowledge) if claim.path else None, claim.row.tier())
    return finding
