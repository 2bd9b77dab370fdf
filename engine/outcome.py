"""The three answers of a referee."""

from collections.abc import Iterable
from enum import StrEnum


class Outcome(StrEnum):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"

    @classmethod
    def of_all(cls, outcomes: Iterable["Outcome"]) -> "Outcome":
        """R2: every trait must hold."""
        found = set(outcomes)
        return next((outcome for outcome in (cls.NO, cls.UNSURE) if outcome in found), cls.YES)
