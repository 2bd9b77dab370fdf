"""Verdicts in words, and as the JSON that scripts rely on."""

from collections.abc import Sequence
from typing import Any

from api.services.check.reasons import reason_text as reason_text
from api.translations import say
from engine.cards.words import Language
from engine.outcome import Outcome
from verifier.imaging.geometry import Box
from verifier.judge.verdict import SeenObject, TraitVerdict, Verdict
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.nodes import asked_of_the_name, has_a_place, leaves

MARKS = {Outcome.YES: "✓", Outcome.NO: "✗", Outcome.UNSURE: "?"}


def verdict_json(verdict: Verdict, knowledge: Knowledge, language: Language, details: bool = False) -> dict[str, Any]:
    """`details` adds what was looked at: the outlines, the likely names and the colour shares."""
    result: dict[str, Any] = {
        "card": verdict.card,
        "verdict": verdict.outcome and verdict.outcome.value,
        "object": verdict.seen and _object_json(verdict.seen, knowledge, language, details),
        "traits": [{"trait": trait.trait, **_answer_json(trait, knowledge, language)} for trait in verdict.traits],
    }
    if details and verdict.seen:
        for worded, trait in zip(result["traits"], verdict.traits, strict=True):
            worded["outlines"] = [_in_pixels(outline, verdict.seen.box) for outline in trait.outlines]
            worded["pointable"] = _has_a_place(trait.trait, knowledge, language)
    if verdict.awaits:
        result["awaits"] = [*verdict.awaits]
    if verdict.traits:
        result["confidence"] = round(verdict.confidence, 3)
    if verdict.claim:
        result["claim"] = {"name": verdict.claim.trait, **_answer_json(verdict.claim, knowledge, language)}
    if verdict.suggested_names:
        result["suggested_names"] = [*verdict.suggested_names]
    return result


def verdict_lines(verdict: Verdict, knowledge: Knowledge, language: Language) -> list[str]:
    if verdict.outcome is None:
        name = object_name(verdict.seen, knowledge, language) if verdict.seen else say("object.none", language)
        return [say("verdict.no_card", language, name=name)]
    lines = [say(f"verdict.{verdict.outcome}", language, card=verdict.card)]
    asked = (leaf for trait in verdict.traits for leaf in leaves(knowledge.parse(trait.trait, language)))
    judged_by_name = any(map(asked_of_the_name, asked))
    for trait in (*verdict.traits, *([verdict.claim] if verdict.claim and not judged_by_name else [])):
        key = "verdict.trait_unsure" if trait.outcome is Outcome.UNSURE else "verdict.trait"
        reason, percent = reason_text(trait.reason, knowledge, language), round(100 * trait.confidence)
        lines.append(
            f"  {MARKS[trait.outcome]} {say(key, language, trait=trait.trait, reason=reason, percent=percent)}"
        )
    return lines


def object_name(seen: SeenObject, knowledge: Knowledge, language: Language) -> str:
    return seen.taught_name or (
        thing_name(seen.thing, knowledge, language) if seen.thing else say("object.unknown", language)
    )


def thing_name(thing_id: str, knowledge: Knowledge, language: Language) -> str:
    """A stored verdict may name a thing that the user has since removed from their lexicon."""
    return (
        knowledge.lexicon[thing_id].names[language][0] if thing_id in knowledge.lexicon else thing_id.replace("-", " ")
    )


def typo_warnings(traits: list[str], knowledge: Knowledge, language: Language) -> list[str]:
    return [
        say("warning.typo", language, text=trait, meant=meant)
        for trait in traits
        if (meant := knowledge.likely_typo(trait))
    ]


def _in_pixels(outline: Sequence[tuple[float, float]], box: Box) -> list[list[int]]:
    return [[round(box.x + x * box.width), round(box.y + y * box.height)] for x, y in outline]


def _has_a_place(trait: str, knowledge: Knowledge, language: Language) -> bool:
    """Whether pointing at the object could change its verdict."""
    return any(has_a_place(knowledge.looked(leaf)) for leaf in leaves(knowledge.parse(trait, language)))


def _answer_json(trait: TraitVerdict, knowledge: Knowledge, language: Language) -> dict[str, Any]:
    reason = reason_text(trait.reason, knowledge, language)
    return {"verdict": trait.outcome.value, "confidence": round(trait.confidence, 3), "reason": reason}


def _object_json(seen: SeenObject, knowledge: Knowledge, language: Language, details: bool) -> dict[str, Any]:
    result: dict[str, Any] = {"name": object_name(seen, knowledge, language), "colour": seen.colour, "box": [*seen.box]}
    if details:
        result["outline"] = [[*point] for point in seen.outline]
        result["likely_names"] = [
            {"name": thing_name(thing, knowledge, language), "share": share} for thing, share in seen.likely_things
        ]
        result["colour_shares"] = [{"colour": colour, "share": share} for colour, share in seen.colour_shares]
    return result
