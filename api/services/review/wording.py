"""Findings in words, and as the JSON that scripts rely on."""

from collections.abc import Mapping
from typing import Any

from api.services.cards.readers import card_advice
from api.services.check.wording import reason_text, verdict_json
from api.services.review.findings import KINDS, ReviewLine
from api.translations import explain, say
from engine.cards.words import Language
from verifier.knowledge.knowledge import Knowledge


def finding_json(finding: ReviewLine, knowledge: Knowledge, language: Language) -> dict[str, Any]:
    """A verdict is in its own claim's language; errors and notes are in `language`."""
    result: dict[str, Any] = {"photo": finding.photo}
    if finding.problem:
        return {**result, "error": explain(finding.problem, language)}
    if finding.verdict:
        result |= verdict_json(finding.verdict, knowledge, finding.language)
    if finding.verdict and (finding.player or not finding.row):
        result |= {"player": finding.player, "tier": finding.tier, "counted": finding.counts}
    if finding.verdict and not finding.row:
        result |= {"game": finding.game, "card_box": finding.card and [*finding.card.box]}
    extras = {"duplicate_of": finding.duplicate_of, "same_card_as": finding.same_card_as}
    return result | {key: value for key, value in {**extras, "notes": notes(finding, language)}.items() if value}


def reasons(finding: ReviewLine, knowledge: Knowledge) -> list[tuple[str, str]]:
    """Each trait's outcome and its reason. A bare card's note says it all."""
    verdict = finding.verdict
    if not verdict or not (verdict.seen or finding.row):
        return []
    traits = [*verdict.traits, *filter(None, [verdict.claim])]
    return list(dict.fromkeys((it.outcome, reason_text(it.reason, knowledge, finding.language)) for it in traits))


def notes(finding: ReviewLine, language: Language) -> list[str]:
    """All that the table should know of a finding, besides its verdict."""
    words = [say(f"review.note.{note.code}", language, **note.values) for note in finding.notes]
    if finding.problem:
        words.insert(0, explain(finding.problem, language))
    if finding.duplicate_of:
        words.append(say("review.note.copy", language, photo=finding.duplicate_of))
    if (
        finding.card
        and finding.verdict
        and not finding.verdict.card
        and (advice := card_advice(finding.card, language))
    ):
        words.append(advice)
    return words


def tally_words(kinds: Mapping[str, int], language: Language) -> str:
    return " · ".join(say(f"review.tally.{kind}", language, count=kinds[kind]) for kind in KINDS if kinds.get(kind))
