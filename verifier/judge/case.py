"""The observation and the context in which a trait is judged."""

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
    """The traits that must hold along with this one. Two colours together are judged differently from one."""
    subject: str = "object"
    """The object's name in captions and questions. A plea leaves it unchanged, so cached answers serve any name."""
    spot: Point | None = None
    """Where a player pointed."""
    missing: set[str] = field(default_factory=set)
    """Collects the roles of the networks that were needed but unavailable."""

    @property
    def lesson(self) -> Lesson:
        return self.seen.lesson or Lesson()
