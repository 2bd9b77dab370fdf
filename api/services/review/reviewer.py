"""What every review works with."""

import os
from dataclasses import dataclass

from api.services.check.referee import Referee
from api.services.learning.memory import HomeMemory
from api.storage.review_cache import ReviewCache
from engine.cards.words import Language
from verifier.judge.verdict import Verdict
from verifier.observe.observation import Observation

MAX_WORKERS = 6
"""The encoder spreads each picture over every core. More workers than this would only wait for it, and hold photos."""


@dataclass(frozen=True)
class Reviewer:
    referee: Referee
    store: ReviewCache
    memory: HomeMemory
    threads: int | None = None

    @property
    def workers(self) -> int:
        return min(MAX_WORKERS, (self.threads or os.cpu_count() or 1) + 1)

    def decide(
        self, seen: Observation | None, card: str | None, language: Language, name: str | None = None
    ) -> Verdict:
        return self.referee.judge.decide(seen and self.memory.recognise(seen, language), card, language, name)
