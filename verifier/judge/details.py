"""Judges parts, patterns, motifs, marks and states. The object's kind is a prior, and the picture decides."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from engine.cards.words import without_article
from engine.outcome import Outcome
from models.encoder import Floats
from verifier.judge.cascade import Cascade, Stage
from verifier.judge.case import Case
from verifier.judge.evidence import Features
from verifier.judge.properties import Properties
from verifier.judge.verdict import Reason
from verifier.judge.writing import MarkReader
from verifier.knowledge.details import Detail, Family
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.instruments import Instruments
from verifier.observe.observation import Observation

_SETTLED_FROM = 0.85
_USUAL_FROM = 0.6
"""Thresholds on the kind's prior: to try the shipped captions first, and for a reason to say what is usual."""
_COMMON_PRINTS = ("striped", "spotted", "checked", "flowery")


class DetailEvidence:
    def __init__(self, knowledge: Knowledge, instruments: Instruments, properties: Properties) -> None:
        self._knowledge, self._instruments, self._properties = knowledge, instruments, properties

    def sense(self, seen: Observation, senses: tuple[Detail, ...]) -> Detail:
        """The sense that best suits the object's kind. Ties go to the first."""
        return max(senses, key=lambda detail: round(float(seen.things @ self._knowledge.details.truths(detail)), 1))

    def cascade(self, case: Case, detail: Detail, said: str = "") -> Cascade:
        """`said` holds the card's own words, for a detail that has no name of its own."""
        seen, view, instruments = case.seen, case.seen.view, self._instruments
        assert view
        truths = self._knowledge.details.truths(detail)
        prior = usual, unheard_of = float(seen.things @ (truths == 1)), float(seen.things @ (truths == 0))
        read = MarkReader(detail.id, view, instruments) if detail.family is Family.MARK else None
        rule = read.rule if read else "pattern" if detail.family is Family.MOTIF else str(detail.family)

        likelier_print = cache(partial(self._likelier_print, case, detail))

        @cache
        def captions() -> Features:
            direction = instruments.captions(likelier_print() or detail, case.subject)
            # Some captions match every photo a little, so one score is taken relative to the average picture.
            sights = 100 * float(direction @ seen.vector), self._properties.sight(seen, direction)
            return (*prior, *sights, *(read.features() if read else ()))

        def asked() -> Features:
            answer = instruments.answer(view, detail.question.format(case.subject))
            if detail.family is not Family.STATE:
                return (*captions(), answer)
            # BLIP tends to say yes to both "open" and "closed", so its answer for the opposite state counts too.
            rivals = (self._knowledge.details[rival].question.format(case.subject) for rival in detail.rivals[:1])
            return (*captions(), answer, next((-instruments.answer(view, it) for it in rivals), answer))

        stages = [Stage(rule, captions), Stage(f"{rule}, asked", asked)]
        if read and rule == "text":
            stages.insert(0, Stage("text, read", lambda: read.features()[:1]))
        elif max(prior) >= _SETTLED_FROM and (direction := self._shipped_direction(detail)) is not None:
            stages.insert(0, Stage("prepared", lambda: (usual - unheard_of, self._properties.sight(seen, direction))))

        def explain(outcome: Outcome) -> Reason:
            if read and (reading := read.reason(outcome)):
                return reading
            thing = self._knowledge.lexicon.things[int(np.argmax(seen.things))]
            expected = None if max(prior) < _USUAL_FROM else usual > unheard_of
            found = {Outcome.YES: True, Outcome.NO: False}.get(outcome)
            habit = "varies" if expected is None or found is None else "usual" if expected == found else "unusual"
            return Reason(f"detail_{outcome}", {"thing": thing.id, "habit": habit, **_names(detail, said)})

        if read:
            return Cascade(stages, explain, read.outlines, read.may_hold)
        is_itself = _is_its_own_motif(case.subject, detail)
        return Cascade(stages, explain, may_hold=lambda: not (is_itself or likelier_print()))

    def _likelier_print(self, case: Case, detail: Detail) -> Detail | None:
        """The detail contrasted with a print that fits better, if any. Any print is more "striped" than "plain"."""

        def margin(contrast: Detail) -> float:
            return float(self._instruments.captions(contrast, case.subject) @ case.seen.vector)

        others = (self._knowledge.details[it] for it in _COMMON_PRINTS if it not in (detail.id, *detail.within))
        contrasts = [replace(detail, lacking=other.having) for other in others if "patterned" in detail.within]
        nearest = min(contrasts, key=margin, default=None)
        return nearest if nearest and margin(nearest) < 0 else None

    def _shipped_direction(self, detail: Detail) -> Floats | None:
        """The shipped caption direction, if any. It names no object, so it only serves when the prior is strong."""
        is_prepared = (term := self._knowledge.properties.get(detail.id)) is not None and term.is_visible
        return self._instruments.concepts.properties.get(detail.id) if is_prepared else None


def _is_its_own_motif(subject: str, detail: Detail) -> bool:
    """Whether the motif is the object itself: any photo of a toy cat contains a picture of a cat."""
    if detail.family is not Family.MOTIF or not detail.noun:
        return False
    return f" {subject}".endswith(f" {without_article(detail.noun[1], 'en')}")


def _names(detail: Detail, said: str) -> dict[str, str]:
    """The detail's name in both languages. A stored verdict cannot use a motif's id, which may change."""
    if said:
        return {"form": "quoted", "text": said}
    is_adjective = detail.adjective is not None and (detail.noun is None or detail.family is Family.STATE)
    french, english = (detail.adjective if is_adjective else detail.noun) or ("", "")
    form = "adjective" if is_adjective else "motif" if detail.family is Family.MOTIF else "noun"
    return {"form": form, "fr": french, "en": english}
