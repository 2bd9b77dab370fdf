"""Writing a review to a folder: a web page, and a score sheet for each game."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

from api.render.report.contents import Podium, ReportEntry, ReportPhoto, ReportStanding
from api.render.report.page import OBJECT_SIDE, SPREAD_SIDE, PhotoHtml, render_photo, write_page
from api.services.check.score import word_line, word_winners
from api.services.check.wording import object_name
from api.services.review.findings import KINDS, ReviewLine
from api.services.review.pace import Gauge
from api.services.review.pipeline import in_order
from api.services.review.report_folder import ReportFolder
from api.services.review.reviewer import Reviewer
from api.services.review.sheet import by_game, sheet_csv, standings
from api.services.review.wording import notes, reasons
from api.translations import explain, say
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from engine.game.count import Account, Step
from engine.problem import Problem
from verifier.imaging.decode import read_picture
from verifier.knowledge.knowledge import Knowledge


def write_report(
    folder: ReportFolder, findings: Sequence[ReviewLine], reviewer: Reviewer, language: Language, gauge: Gauge
) -> tuple[Path, list[Path]]:
    """Returns the paths of the page and of the score sheets."""
    games, knowledge = by_game(findings), reviewer.referee.knowledge
    by_photo: dict[tuple[int, str], list[ReviewLine]] = {}
    for game, in_game in games.items():
        for finding in in_game:
            by_photo.setdefault((game, finding.photo), []).append(finding)

    def draw(job: tuple[int, list[ReviewLine]]) -> PhotoHtml:
        anchor, of_photo = job
        shot, picture = _shot(of_photo, len(games) > 1, knowledge, language), None
        if path := next((it.path for it in of_photo if it.verdict), None):
            with suppress(Problem):  # moved since it was judged
                picture = read_picture(path, SPREAD_SIDE if shot.is_spread else 2 * OBJECT_SIDE)
        return render_photo(shot, picture, anchor, language)

    gauge.start("reporting", len(by_photo))
    with _scratch(folder) as doubts, _scratch(folder) as sections:
        with closing(in_order(draw, enumerate(by_photo.values(), 1), reviewer.workers)) as drawings:
            for drawn in drawings:
                doubts.write(drawn.doubts)
                sections.write(drawn.section)
                gauge.advance()
        sheets = {}
        for game, in_game in games.items():
            data = sheet_csv(in_game, knowledge, language)
            path = folder.write_sheet(f"scores-game-{game}" if len(games) > 1 else "scores", data)
            sheets[path.name] = hashlib.sha256(data).hexdigest()
        kinds = Counter(finding.kind for finding in findings)
        podiums = [_podium(in_game, game if len(games) > 1 else None, language) for game, in_game in games.items()]
        with folder.writing_page() as file:
            write_page(
                file,
                language,
                tally={kind: kinds[kind] for kind in KINDS if kinds[kind]},
                podiums=[podium for podium in podiums if podium.standings or podium.remarks],
                sheets=sheets,
                doubts=_pieces(doubts) if doubts.tell() else None,
                sections=_pieces(sections),
            )
    folder.remove_stale_sheets(sheets)
    return folder.page, [folder.path / name for name in sheets]


def _scratch(folder: ReportFolder) -> IO[str]:
    """A temporary file beside the report, because the system's temporary folder may be held in memory."""
    return tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", dir=folder.path)


def _pieces(file: IO[str]) -> Iterator[str]:
    file.seek(0)
    yield from iter(lambda: file.read(1 << 18), "")


def _shot(findings: Sequence[ReviewLine], names_game: bool, knowledge: Knowledge, language: Language) -> ReportPhoto:
    first = findings[0]
    owners = [say("review.game", language, number=first.game) if names_game else None, not first.row and first.player]
    entries = [_entry(finding, knowledge, language) for finding in findings]
    return ReportPhoto(first.photo, " · ".join(it for it in owners if it), entries, is_spread=not first.row)


def _entry(finding: ReviewLine, knowledge: Knowledge, language: Language) -> ReportEntry:
    verdict = finding.verdict
    seen = verdict.seen if verdict else None
    return ReportEntry(
        finding.number,
        finding.kind,
        finding.is_doubtful,
        finding.player,
        name=object_name(seen, knowledge, finding.language) if seen else None,
        traits=[trait.text for trait in parse_traits(verdict.card)] if verdict and verdict.card else (),
        tier=finding.tier if not finding.row or finding.row["tier"] or finding.player else None,
        reasons=reasons(finding, knowledge),
        notes=notes(finding, language),
        box=seen.box if seen else None,
        outline=seen.outline if seen else (),
        card_corners=finding.card_corners,
    )


def _podium(findings: Sequence[ReviewLine], game: int | None, language: Language) -> Podium:
    count = standings(findings, language)
    title = say("review.game", language, number=game) if game else say("report.standings", language)
    remarks = [explain(error, language) for error in count.errors]
    if not count.ledger:
        if game in (None, 1) and not remarks and any(it.counts and not it.row for it in findings):
            title, remarks = say("report.standings", language), [say("review.no_players", language)]
        return Podium(title, "", (), remarks)
    accounts, winners = count.ledger.accounts, count.ledger.winners
    ranked = [
        ReportStanding(
            it.player,
            it.points,
            rank=1 + sum(other.points > it.points for other in accounts),
            has_won=it.player in winners,
            steps=_steps(it, language),
        )
        for it in accounts
    ]
    remarks += [say("review.doubts", language, count=count.doubts)] if count.doubts else []
    return Podium(title, word_winners(count.ledger, language), ranked, remarks)


def _steps(account: Account, language: Language) -> list[tuple[int, str]]:
    grouped = {Step.FALSE_MATCH: "report.false_matches", Step.NOT_JUDGED: "report.not_judged"}
    lines = [line for line in account.lines if line.step not in (Step.MATCH, Step.LEVEL, *grouped)]
    steps = [(line.squares, word_line(line, account.card_sum, language)) for line in lines]
    for step, key in grouped.items():
        if lost := [line.squares for line in account.lines if line.step is step]:
            steps.append((sum(lost), say(key, language, count=len(lost))))
    return steps
