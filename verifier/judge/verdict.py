"""A verdict holds ids and codes, never sentences, so that it can be stored and worded later in any language."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from engine.outcome import Outcome
from verifier.imaging.geometry import Box, Point

RECORD_VERSION = 1


@dataclass(frozen=True)
class Reason:
    code: str
    values: dict[str, str] = field(default_factory=dict)
    also: tuple["Reason", ...] = ()
    """Further reasons, when one sentence is not enough."""


@dataclass(frozen=True)
class TraitVerdict:
    trait: str
    outcome: Outcome
    confidence: float
    """How likely a yes or a no is to be right; for an unsure, how likely the better guess is."""
    reason: Reason
    outlines: tuple[tuple[tuple[float, float], ...], ...] = ()
    """The outlines of the words or colour that the reason mentions, in fractions of the object's box."""


@dataclass(frozen=True)
class SeenObject:
    """What was looked at."""

    thing: str | None
    """The likeliest lexicon id, or None if nothing in the lexicon fits."""
    colour: str
    box: Box
    outline: tuple[Point, ...] = ()
    likely_things: tuple[tuple[str, float], ...] = ()
    colour_shares: tuple[tuple[str, float], ...] = ()
    taught_name: str | None = None


@dataclass(frozen=True)
class Verdict:
    card: str | None
    outcome: Outcome | None
    """None where no card is known."""
    seen: SeenObject | None
    """None where there is no object."""
    traits: tuple[TraitVerdict, ...] = ()
    claim: TraitVerdict | None = None
    """Whether the object is what the player called it, if they named it."""
    suggested_names: tuple[str, ...] = ()
    """The names to offer for "What is it?", in the game's language, when the verdict hangs on the name."""
    awaits: tuple[str, ...] = ()
    """The roles of the missing networks that make the verdict unsure. Judge again once they are available."""

    @property
    def confidence(self) -> float:
        """A yes needs every trait to be right, a no only one of those that failed."""
        deciding = [trait.confidence for trait in self.traits if trait.outcome is self.outcome]
        return max(deciding) if self.outcome is Outcome.NO else max(0.5, math.prod(deciding))

    def to_record(self) -> dict[str, Any]:
        """Plain JSON values, for storage."""
        return {"version": RECORD_VERSION, **asdict(self)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Verdict":
        return cls(
            card=record["card"],
            outcome=Outcome(record["outcome"]) if record["outcome"] else None,
            seen=_seen_object(record["seen"]) if record["seen"] else None,
            traits=tuple(map(_trait_verdict, record["traits"])),
            claim=_trait_verdict(record["claim"]) if record["claim"] else None,
            suggested_names=tuple(record.get("suggested_names", ())),
            awaits=tuple(record.get("awaits", ())),
        )


def _trait_verdict(record: dict[str, Any]) -> TraitVerdict:
    outlines = tuple(tuple((x, y) for x, y in outline) for outline in record.get("outlines", ()))
    outcome, reason = Outcome(record["outcome"]), _reason(record["reason"])
    return TraitVerdict(record["trait"], outcome, record["confidence"], reason, outlines)


def _reason(record: dict[str, Any]) -> Reason:
    return Reason(record["code"], record["values"], tuple(map(_reason, record.get("also", ()))))


def _seen_object(record: dict[str, Any]) -> SeenObject:
    pairs = {key: tuple(map(tuple, record[key])) for key in ("outline", "likely_things", "colour_shares")}
    return SeenObject(**{**record, **pairs, "box": Box(*record["box"])})
