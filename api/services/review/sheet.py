"""A game's findings as a score sheet. The standings are counted from it, so `referee score` agrees with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from api.services.check.score import BadSheet, score_rows
from api.services.check.wording import object_name
from api.services.review.findings import ReviewLine
from api.services.review.wording import notes, reasons
from api.tables import Row, TableError, format_table
from api.translations import say
from engine.cards.words import Language
from engine.game.count import Ledger
from engine.outcome import Outcome
from verifier.knowledge.knowledge import Knowledge

COLUMNS = ("player", "card", "tier", "verdict", "pawn", "seen", "reason", "note", "photo", "number")


@dataclass(frozen=True)
class Standings:
    ledger: Ledger | None = None
    """None if no player is named, or while a tier or a pawn is unreadable."""
    errors: Sequence[TableError] = ()
    doubts: int = 0


def by_game(findings: Iterable[ReviewLine]) -> dict[int, list[ReviewLine]]:
    games: dict[int, list[ReviewLine]] = {}
    for finding in findings:
        games.setdefault(finding.game, []).append(finding)
    return dict(sorted(games.items()))


def standings(findings: Sequence[ReviewLine], language: Language) -> Standings:
    if not any(finding.player for finding in findings):
        return Standings()
    rows = [Row(it.row.label if it.row else it.photo, it.number, _scoring_cells(it, language)) for it in findings]
    doubts = sum(finding.is_doubtful for finding in findings)
    try:
        return Standings(score_rows(rows), doubts=doubts)
    except BadSheet as sheet:
        return Standings(errors=sheet.errors)


def sheet_csv(findings: Sequence[ReviewLine], knowledge: Knowledge, language: Language) -> bytes:
    return format_table(COLUMNS, (_cells(finding, knowledge, language) for finding in findings), language)


def _scoring_cells(finding: ReviewLine, language: Language) -> dict[str, str]:
    """A row with neither tier nor verdict counts for nothing, until someone fills them in."""
    cells = {"player": finding.player or say("review.unassigned", language)}
    if finding.row and finding.player:
        cells["pawn"] = finding.row["pawn"]
    if finding.counts and finding.tier:
        cells |= {"tier": finding.tier, "verdict": finding.outcome or Outcome.UNSURE}
    elif finding.row and finding.row["tier"] and finding.player and not finding.tier:
        cells |= {"tier": finding.row["tier"], "verdict": finding.outcome or Outcome.UNSURE}  # for the count to refuse
    return cells


def _cells(finding: ReviewLine, knowledge: Knowledge, language: Language) -> dict[str, object]:
    verdict, words = finding.verdict, notes(finding, language)
    if finding.tier and not finding.counts:
        words.append(say("review.note.tier", language, tier=say(f"deck.{finding.tier}", language)))
    return {
        **_scoring_cells(finding, language),
        "card": finding.row["card"] if finding.row else verdict and verdict.card,
        "seen": verdict and verdict.seen and object_name(verdict.seen, knowledge, finding.language),
        "reason": " ".join(reason for _, reason in reasons(finding, knowledge)),
        "note": " ".join(words),
        "photo": finding.photo,
        "number": finding.number or None,
    }
