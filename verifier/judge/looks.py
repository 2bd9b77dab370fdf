"""Judges the traits that need a close look at this particular object."""

from dataclasses import replace

import numpy as np

from engine.outcome import Outcome
from models.errors import NetworkMissing
from verifier.judge.cascade import Cascade, Fits, Stage
from verifier.judge.case import Case
from verifier.judge.colours import ONLY_PICTURED, unreadable
from verifier.judge.details import DetailEvidence
from verifier.judge.evidence import Settled
from verifier.judge.palette import PaletteEvidence
from verifier.judge.properties import Properties
from verifier.judge.verdict import Reason, TraitVerdict
from verifier.judge.writing import given_cascade
from verifier.knowledge.details import Detail, Family
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.nodes import Looked, ManyColours, SomeColour, Visible, Written, has_a_place
from verifier.observe.concepts import UNNAMED
from verifier.observe.instruments import Instruments
from verifier.observe.observation import Observation
from verifier.observe.odds import logit

_NAMED_FROM = 0.4
"""Below this probability, captions say "object", since naming the likeliest thing would mislead more."""


def missing_reason(role: str, is_coming: bool) -> Reason:
    return Reason(f"{'awaits' if is_coming else 'lacks'}_{role}")


class Looks:
    def __init__(self, knowledge: Knowledge, instruments: Instruments, properties: Properties, fits: Fits) -> None:
        self._knowledge, self._instruments, self._fits = knowledge, instruments, fits
        self._details = DetailEvidence(knowledge, instruments, properties)
        self._palette = PaletteEvidence(knowledge, instruments, properties)

    def subject(self, seen: Observation) -> str:
        best = int(np.argmax(seen.things))
        names = self._knowledge.lexicon.things[best].names["en"]
        return names[0] if seen.things[best] > _NAMED_FROM else UNNAMED

    def judge(self, case: Case, leaf: Looked) -> TraitVerdict:
        if obstacle := self.obstacle(case.seen, leaf):
            return obstacle.weigh("", {})
        try:
            return self._consistent(case, leaf) if isinstance(leaf, Visible) else self._pointed(case, leaf)
        except NetworkMissing as missing:
            case.missing.add(str(missing.role))
            return _unsure(missing_reason(missing.role, missing.is_coming))

    def obstacle(self, seen: Observation, leaf: Looked) -> Settled | None:
        if seen.view is None:
            return Settled(Outcome.UNSURE, Reason("no_picture"))
        if isinstance(leaf, SomeColour | ManyColours):
            return unreadable(replace(seen, lesson=None))  # a lesson gives only the main colour
        is_part = isinstance(leaf, Visible) and leaf.senses[0].family is not Family.MARK
        return ONLY_PICTURED if seen.pictured and is_part else None

    def cascade(self, case: Case, leaf: Looked) -> Cascade:
        match leaf:
            case Written():
                return given_cascade(case, leaf.wanted, self._instruments)
            case SomeColour():
                return self._palette.some(case, leaf.colour)
            case ManyColours():
                return self._palette.many(case, leaf.least)
            case Visible():
                detail = self._details.sense(case.seen, leaf.senses)
                if leaf.adjective:
                    return self._details.cascade(case, detail.qualified(leaf.adjective), leaf.text)
                return self._details.cascade(case, detail)

    def at_spot(self, case: Case, leaf: Looked) -> Cascade | None:
        """Combines the whole object's evidence with the tapped spot's. None if there is no usable spot."""
        if case.spot is None or not has_a_place(leaf):
            return None
        if (near := self._instruments.close_to(case.seen, case.spot)) is None:
            return None
        whole, close = self.cascade(case, leaf), self.cascade(replace(case, seen=near), leaf)
        if whole.stages[-1].rule not in self._fits:
            return None

        def features() -> tuple[float, ...]:
            return tuple(logit(it.stages[-1].probability(self._fits), 0.01) for it in (whole, close))

        def explain(outcome: Outcome) -> Reason:
            return Reason("pointed", also=((close if outcome is Outcome.YES else whole).explain(outcome),))

        return Cascade([Stage("pointed", features)], explain, close.outlines, close.may_hold)

    def _pointed(self, case: Case, leaf: Looked) -> TraitVerdict:
        """Judges the trait, then the tapped spot. Pointing can reveal a detail, but cannot overturn a yes."""
        verdict = self.cascade(case, leaf).weigh(self._fits)
        if verdict.outcome is Outcome.YES or (closer := self.at_spot(case, leaf)) is None:
            return verdict
        return closer.weigh(self._fits)

    def _consistent(self, case: Case, leaf: Visible) -> TraitVerdict:
        """Makes a yes unsure if a related trait contradicts it: nothing is both open and closed, for example."""
        detail = self._details.sense(case.seen, leaf.senses)

        def of(detail_id: str) -> Outcome:
            return self._pointed(case, Visible("", (self._knowledge.details[detail_id],))).outcome

        if leaf.adjective or leaf.count:
            plain = self._consistent(case, Visible(leaf.text, (detail,)))
            if plain.outcome is Outcome.NO:
                return plain
            if leaf.count:
                return _unsure(replace(plain.reason, also=(Reason("uncounted"),)))
        verdict = self._pointed(case, leaf)
        against = [
            *((rival, Outcome.YES) for rival in detail.rivals),
            *((wider, Outcome.NO) for wider in detail.within),
        ]
        if verdict.outcome is Outcome.YES and (
            any(of(other) is outcome for other, outcome in against) or self._belongs_to_table(case, leaf, detail)
        ):
            return _unsure(self.cascade(case, leaf).explain(Outcome.UNSURE))
        return verdict

    def _belongs_to_table(self, case: Case, leaf: Visible, detail: Detail) -> bool:
        """Whether the pattern belongs to the tablecloth: it is gone once the background is painted out."""
        if detail.family not in (Family.PATTERN, Family.MOTIF) or not (alone := self._instruments.alone(case.seen)):
            return False
        return self._pointed(replace(case, seen=alone), leaf).outcome is not Outcome.YES


def _unsure(reason: Reason) -> TraitVerdict:
    return Settled(Outcome.UNSURE, reason).weigh("", {})
