"""What one check found, before it is worded."""

from dataclasses import dataclass, field
from typing import Literal

from engine.problem import Problem
from models.errors import ModelError

Status = Literal["ok", "warning", "problem"]
"""A game can be played in spite of a warning."""


@dataclass(frozen=True)
class Diagnosis:
    status: Status
    code: str
    """Worded under `doctor.<code>`, and its remedy, unless all is well, under `doctor.<code>.mend`."""
    values: dict[str, object] = field(default_factory=dict)
    error: Problem | ModelError | None = None
    """If given, this error's message is shown as the remedy."""
