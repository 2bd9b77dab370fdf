"""Judging photos of objects with their cards, with nothing typed."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from api.services.check.spreads import SpreadReader
from api.services.review.copies import Originals, Sketch, sketch
from api.services.review.findings import ReviewLine, paired
from api.services.review.folders import PhotoFile
from api.services.review.looks import look_at_spread
from api.services.review.pace import Gauge
from api.services.review.pipeline import in_order
from api.services.review.repeats import Repeats
from api.services.review.reviewer import Reviewer
from api.services.review.sittings import game_numbers, time_in_name
from engine.cards.words import Language
from engine.problem import Problem
from verifier.observe.survey import Pairing


def review_photos(
    photos: Sequence[PhotoFile], reader: SpreadReader, reviewer: Reviewer, language: Language, gauge: Gauge
) -> Generator[ReviewLine, None, None]:
    """In the photos' order, and at least one finding for each."""

    def judge(blank: ReviewLine) -> tuple[list[ReviewLine], bool]:
        if blank.path is None or blank.problem or blank.duplicate_of:
            return [blank], False
        try:
            look = look_at_spread(blank.path, reader, reviewer.store)
        except Problem as problem:
            return [replace(blank, problem=_about(blank.photo, problem))], False
        pairs = look.seen or [Pairing(None, None)]
        return [_judged(replace(blank, number=at), pair, reviewer) for at, pair in enumerate(pairs, 1)], look.is_fresh

    blanks, repeats = _sorted(photos, reviewer, language, gauge), Repeats()
    gauge.start("judging", len(photos))
    with closing(in_order(judge, blanks, reviewer.workers)) as results:
        for findings, is_fresh in results:
            yield from map(repeats.checked, findings)
            gauge.advance(is_fresh)


def _about(label: str, problem: Problem) -> Problem:
    """The problem, with `label` as its file, so that an unpacked photo is named by its path in the archive."""
    return Problem(problem.code, **problem.values | {"file": label})


def _judged(finding: ReviewLine, pair: Pairing, reviewer: Reviewer) -> ReviewLine:
    verdict = reviewer.decide(pair.observation, pair.card.text if pair.card else None, finding.language)
    return paired(replace(finding, card=pair.card), verdict, pair.card.tier if pair.card else None)


def _sorted(photos: Sequence[PhotoFile], reviewer: Reviewer, language: Language, gauge: Gauge) -> list[ReviewLine]:
    """What a glance at every photo tells: which are unusable, which are copies, and which game each is from."""

    def glance(photo: PhotoFile) -> Sketch | Problem:
        try:
            return photo.problem or sketch(photo.path, reviewer.store)
        except Problem as problem:
            return _about(photo.label, problem)

    gauge.start("sorting", len(photos))
    findings = [ReviewLine(photo.label, language, photo.path, player=photo.player) for photo in photos]
    sketches: dict[int, Sketch] = {}
    with closing(in_order(glance, photos, reviewer.workers)) as glances:
        for at, result in enumerate(glances):
            if isinstance(result, Problem):
                findings[at] = replace(findings[at], problem=result)
            else:
                sketches[at] = result
            gauge.advance()

    # Of two copies, the one to judge is in a player's folder, then the larger, then the first.
    ranked = sorted(sketches, key=lambda at: (photos[at].player is None, -max(sketches[at].size)))
    known, place = Originals(), {sketches[at].path: at for at in reversed(ranked)}
    copies = {at: place[first.path] for at in ranked if (first := known.original_of(sketches[at]))}
    times = {at: sketches[at].taken_at for at in sketches if at not in copies}
    for copy, original in copies.items():  # an edited copy may be the larger, and have lost its time
        times[original] = times[original] or sketches[copy].taken_at
    times = {at: time or time_in_name(Path(photos[at].label).name) for at, time in times.items()}
    for at, game in zip(times, game_numbers(list(times.values()), [photos[at].player for at in times]), strict=True):
        findings[at] = replace(findings[at], game=game)
    for copy, original in copies.items():
        findings[copy] = replace(findings[copy], duplicate_of=photos[original].label, game=findings[original].game)
    return findings
