"""A game's findings as a score sheet. The standings are counted from it, so `referee score` agrees with them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from api.services.check.score import BadSheet, score_rows
from api.services.check.wording import object_name
from api.services.review.findings import ReviewLine
from api.services.review.wording import notes, reasons
from api.tables import MISSING, UNJUDGED, Row, TableError, format_table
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
    """Groups findings by game. A photo that could not be opened is listed in every game, as it may be from any."""
    findings = list(findings)
    numbers = sorted({it.game for it in findings if not it.is_missing} or {it.game for it in findings})
    return {number: [it for it in findings if it.game == number or it.is_missing] for number in numbers}


def standings(findings: Sequence[ReviewLine], language: Language) -> Standings:
    if not any(finding.player for finding in findings):
        return Standings()
    cells = _scoring_cells(findings, language)
    rows = [Row(it.row.label if it.row else it.photo, it.number, row) for it, row in zip(findings, cells, strict=True)]
    doubts = sum(finding.is_doubtful for finding in findings)
    try:
        return Standings(score_rows(rows), doubts=doubts)
    except BadSheet as sheet:
        return Standings(errors=sheet.errors)


def sheet_csv(findings: Sequence[ReviewLine], knowledge: Knowledge, language: Language) -> bytes:
    rows = zip(_scoring_cells(findings, language), findings, strict=True)
    return format_table(COLUMNS, ({**scoring, **_details(it, knowledge, language)} for scoring, it in rows), language)


def _scoring_cells(findings: Sequence[ReviewLine], language: Language) -> Iterator[dict[str, str]]:
    """A row with neither tier nor verdict counts for nothing, until someone fills them in."""
    seen = {it.player for it in findings if not it.shows_nothing}
    for finding in findings:
        cells = {"player": finding.player or say("review.unassigned", language)}
        # An invalid tier is passed on, for the count to refuse.
        given = finding.row["tier"] if finding.row and finding.player else ""
        if finding.row and finding.player:
            cells["pawn"] = finding.row["pawn"]
        if finding.is_missing or (finding.shows_nothing and finding.player not in (None, *seen)):
            cells["verdict"] = MISSING
        elif finding.is_unjudged:
            cells |= {"tier": finding.tier or given, "verdict": UNJUDGED}
        elif (finding.counts and finding.tier) or (given and not finding.tier):
            cells |= {"tier": finding.tier or given, "verdict": finding.outcome or Outcome.UNSURE}
        yield cells


def _details(finding: ReviewLine, knowledge: Knowledge, language: Language) -> dict[str, object]:
    verdict, words = finding.verdict, notes(finding, language)
    if finding.tier and not (finding.counts or finding.is_unjudged):
        words.append(say("review.note.tier", language, tier=say(f"deck.{finding.tier}", language)))
    return {
        "card": finding.row["card"] if finding.row else verdict and verdict.card,
        "seen": verdict and verdict.seen and object_name(verdict.seen, knowledge, finding.language),
        "reason": " ".join(reason for _, reason in reasons(finding, knowledge)),
        "note": " ".join(words),
        "photo": finding.photo,
        "number": finding.number or None,
    }
