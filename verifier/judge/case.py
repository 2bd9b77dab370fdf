"""What a trait is held against."""

from dataclasses import dataclass, field

from engine.cards.words import Language
from verifier.imaging.geometry import Point
from verifier.judge.named import Plea
from verifier.knowledge.nodes import Node
from verifier.observe.observation import Lesson, Observation


@dataclass(frozen=True)
class Case:
    seen: Observation
    language: Language
    plea: Plea | None = None
    beside: tuple[Node, ...] = ()
    """What must hold along with the trait. Two colours together are judged otherwise than one."""
    subject: str = "object"
    """What captions and questions call it. A plea does not change it, so its answers serve for every name."""
    spot: Point | None = None
    """Where a player pointed."""
    missing: set[str] = field(default_factory=set)
    """Gathers the roles of the networks that were needed and were not there."""

    @property
    def lesson(self) -> Lesson:
        return self.seen.lesson or Lesson()
