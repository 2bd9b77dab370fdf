"""Judges an observation against a card."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from engine.cards.traits import parse_traits
from engine.cards.words import Language, fold, without_article
from engine.outcome import Outcome
from engine.problem import Problem
from models.network import Role
from verifier.imaging.geometry import Point
from verifier.judge.case import Case
from verifier.judge.evidence import Settled, settled
from verifier.judge.looks import missing_reason
from verifier.judge.named import Plea
from verifier.judge.summary import agreeing, summary
from verifier.judge.traits import Traits
from verifier.judge.verdict import Reason, TraitVerdict, Verdict
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.names import Name, Standing
from verifier.observe.instruments import Instruments
from verifier.observe.observation import Observation

MAX_NAME_LENGTH = 80
_MOST_SUGGESTED = 3
"""An acceptable name is among the first three for 97% of photos taken at home."""
_NAMED_FROM = 0.9
"""No names are suggested if the best one is at least this likely, since the doubt then lies elsewhere."""


def check_name(name: str | None) -> None:
    if name and len(name) > MAX_NAME_LENGTH:
        raise Problem("name_too_long", limit=MAX_NAME_LENGTH)


class Judge:
    def __init__(self, knowledge: Knowledge, instruments: Instruments, thresholds: Mapping[str, Any]) -> None:
        self._knowledge, self._lexicon, self._weights = knowledge, knowledge.lexicon, thresholds["rules"]
        self.traits = Traits(knowledge, instruments, thresholds)

    def decide(
        self,
        observation: Observation | None,
        card: str | None,
        language: Language,
        name: str | None = None,
        spot: Point | None = None,
    ) -> Verdict:
        """`name` is what the player calls the object, and `spot` where they point. No observation means that the card
        has no object on it."""
        check_name(name)
        seen = self._taught(observation) if observation else None
        named = partial(self._verdict, seen, card, language, spot)
        verdict = named(name)
        if seen and verdict.outcome is Outcome.UNSURE:
            return replace(verdict, suggested_names=self._suggestions(verdict, language, named))
        return verdict

    def _verdict(
        self, seen: Observation | None, card: str | None, language: Language, spot: Point | None, said: str | None
    ) -> Verdict:
        texts = [trait.text for trait in parse_traits(card)] if card is not None else []
        plea, missing = None, set[str]()
        if seen is None or seen.fault or seen.lacks_finder:
            reason = Reason(f"see_{seen.fault}" if seen else "see_nothing")
            if seen and seen.lacks_finder:
                reason, missing = missing_reason(Role.FINDER, is_coming=False), {Role.FINDER.value}
            traits = [Settled(Outcome.UNSURE, reason).weigh(text, self._weights) for text in texts]
        else:
            subject = self.traits.looks.subject(seen)
            if said and fold(said):
                seen, plea = self._pleaded(seen, said, language)
            beside = tuple(self._knowledge.parse(text, language) for text in texts)
            traits = [self.traits.judge(Case(seen, language, plea, beside, subject, spot, missing), it) for it in texts]
        shown = summary(seen, self._lexicon) if seen and seen.shows_object else None

        def worded(verdict: TraitVerdict) -> TraitVerdict:
            return replace(verdict, reason=agreeing(verdict.reason, shown)) if shown else verdict

        outcome = Outcome.of_all(trait.outcome for trait in traits) if traits else None
        claim, awaits = worded(plea.verdict) if plea else None, sorted(missing) if outcome is Outcome.UNSURE else ()
        return Verdict(card, outcome, shown, tuple(map(worded, traits)), claim, awaits=tuple(awaits))

    def _suggestions(self, verdict: Verdict, language: Language, named: Callable[[str], Verdict]) -> tuple[str, ...]:
        """The likely names, if one of them would settle an unsure trait. Names that would be refused are left out."""
        likely = verdict.seen.likely_things if verdict.seen else ()
        unheard_of = verdict.claim is not None and verdict.claim.reason.code in ("claim_unknown", "claim_foreign")
        if not likely or (likely[0][1] >= _NAMED_FROM and not unheard_of):
            return ()
        answers: dict[str, Verdict] = {}
        for thing, _ in likely:
            # Prefer the name that suits the card: suggesting "tasse" for a mug on M would trap the player.
            tried = {name: named(name) for name in self._lexicon[thing].names[language]}
            name = next((name for name in tried if tried[name].outcome is Outcome.YES), next(iter(tried)))
            if (claim := tried[name].claim) and claim.outcome is not Outcome.NO:
                answers[name] = tried[name]
            if len(answers) == _MOST_SUGGESTED:
                break
        settles = any(
            before.outcome is Outcome.UNSURE and after.outcome is not Outcome.UNSURE
            for answer in answers.values()
            for before, after in zip(verdict.traits, answer.traits, strict=True)
        )
        answered = verdict.claim is not None and (
            verdict.claim.outcome is Outcome.YES or verdict.claim.trait in answers
        )
        return tuple(answers) if settles and not answered else ()

    def _pleaded(self, seen: Observation, said: str, language: Language) -> tuple[Observation, Plea]:
        """Judges the player's name for the object. If it is accepted, only the things of that name stay likely."""
        noun, taught = without_article(said, language), seen.lesson.name if seen.lesson else None
        if taught and fold(without_article(taught, language)) == fold(noun):
            agreed = settled(True, Reason("claim_yes", {"name": noun})).weigh(noun, self._weights)
            return seen, Plea(Name(noun, Standing.KNOWN), agreed, language)
        claims = self.traits.claims
        name = claims.read(seen, said, language)
        verdict = claims.evidence(seen, name).weigh(name.text, self._weights)
        named = seen.things * claims.marked(name.things)
        if verdict.outcome is Outcome.YES and named.sum() > 0:
            seen = replace(seen, things=named / named.sum())
        return seen, Plea(name, verdict, language)

    def _taught(self, seen: Observation) -> Observation:
        lesson = seen.lesson
        if lesson and lesson.thing and lesson.thing in self._lexicon:
            things = np.zeros_like(seen.things)
            things[self._lexicon.position[lesson.thing]] = 1
            seen = replace(seen, things=things, fault=None)
        if lesson and lesson.colour in seen.colours:
            colours = {colour: float(colour == lesson.colour) for colour in seen.colours}
            seen = replace(seen, colours=colours)
        return seen
