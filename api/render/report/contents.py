"""The contents of a report, with its text already translated. Coordinates are pixels of the full-size photo."""

from collections.abc import Sequence
from dataclasses import dataclass

from verifier.imaging.geometry import Box, Point


@dataclass(frozen=True)
class ReportEntry:
    """An object and its card, or either alone."""

    number: int
    kind: str
    """`yes`, `no`, `unsure`, `unpaired`, `copy` or `error`."""
    is_doubtful: bool
    player: str | None = None
    name: str | None = None
    traits: Sequence[str] = ()
    tier: str | None = None
    reasons: Sequence[tuple[str, str]] = ()
    """Pairs of an outcome and the sentence that explains it."""
    notes: Sequence[str] = ()
    box: Box | None = None
    outline: Sequence[Point] = ()
    card_corners: Sequence[Point] = ()


@dataclass(frozen=True)
class ReportPhoto:
    label: str
    caption: str
    entries: Sequence[ReportEntry]
    is_spread: bool
    """False for a claims file's photo, whose entries are all about one object."""


@dataclass(frozen=True)
class ReportStanding:
    player: str
    points: int
    rank: int
    has_won: bool
    steps: Sequence[tuple[int, str]]
    """Pairs of the number of squares gained or lost and the reason."""


@dataclass(frozen=True)
class Podium:
    title: str
    headline: str
    standings: Sequence[ReportStanding]
    remarks: Sequence[str]
