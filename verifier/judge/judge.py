"""Holds an observation against a card."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from engine.cards.traits import parse_traits
from engine.cards.words import Language, fold, initial, without_article
from engine.outcome import Outcome
from engine.problem import Problem
from verifier.judge.claims import Claims
from verifier.judge.colours import Colours, main_colour
from verifier.judge.evidence import MOST_SURE, Evidence, Settled, settled
from verifier.judge.free_text import FreeText
from verifier.judge.letters import Letters
from verifier.judge.properties import Properties
from verifier.judge.verdict import Reason, SeenObject, TraitVerdict, Verdict
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import Kind, Meaning
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Hindrance, Lesson, Observation

MAX_NAME_LENGTH = 80
_NO_OBJECT = (Hindrance.EMPTY, Hindrance.CARD, Hindrance.BODY)
_OPPOSITE = {Outcome.YES: Outcome.NO, Outcome.NO: Outcome.YES, Outcome.UNSURE: Outcome.UNSURE}


def check_name(name: str | None) -> None:
    if name and len(name) > MAX_NAME_LENGTH:
        raise Problem("name_too_long", limit=MAX_NAME_LENGTH)


class Judge:
    def __init__(self, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, Any]) -> None:
        self._knowledge, self._lexicon, self._weights = knowledge, knowledge.lexicon, thresholds["rules"]
        self.letters = Letters(knowledge.lexicon)
        self.claims = Claims(knowledge, concepts)
        self.colours = Colours(knowledge, concepts)
        self.properties = Properties(knowledge, concepts, np.array(thresholds["average_picture"], np.float32))
        self.free_text = FreeText(knowledge, concepts, self.properties)

    def decide(
        self, observation: Observation | None, card: str | None, language: Language, name: str | None = None
    ) -> Verdict:
        """`name` is what the player calls the object. Without an observation, the card lies bare."""
        verdict = self._decide(observation, card, language, name)
        if observation and verdict.seen and verdict.outcome is Outcome.UNSURE:
            answers: dict[str, Outcome | None] = {}
            for thing, _ in verdict.seen.likely_things:
                tried = {
                    word: self._decide(observation, card, language, word)
                    for word in self._lexicon[thing].names[language]
                }
                word = next((word for word in tried if tried[word].outcome is Outcome.YES), next(iter(tried)))
                claim = tried[word].claim
                if len(answers) < 3 and claim and claim.outcome is not Outcome.NO:
                    answers[word] = tried[word].outcome
            if name not in answers and set(answers.values()) - {Outcome.UNSURE}:
                return replace(verdict, suggested_names=tuple(answers))
        return verdict

    def _decide(
        self, observation: Observation | None, card: str | None, language: Language, name: str | None
    ) -> Verdict:
        check_name(name)
        texts = [trait.text for trait in parse_traits(card)] if card is not None else []
        seen = self._taught(observation) if observation else None
        claim = None
        if seen is None or seen.hindrance:
            hindered = Settled(Outcome.UNSURE, Reason(f"see_{seen.hindrance}" if seen else "see_nothing"))
            traits = [hindered.weigh(text, self._weights) for text in texts]
        else:
            if name and fold(name):
                seen, claim = self._claimed(seen, self.claims.noun(name, language), language)
            traits = [self._trait(seen, text, texts, language, claim) for text in texts]
        outcome = Outcome.of_all(trait.outcome for trait in traits) if traits else None
        summary = self._summary(seen) if seen and seen.hindrance not in _NO_OBJECT else None
        return Verdict(card, outcome, summary, tuple(traits), claim)

    def _trait(
        self, seen: Observation, text: str, card: list[str], language: Language, claim: TraitVerdict | None
    ) -> TraitVerdict:
        meaning = self._knowledge.meaning(text)
        if meaning.kind is Kind.LETTER and claim:
            return _letter_of_claim(text, meaning.key, claim, language)
        if parts := self._knowledge.traits_within(text):
            verdicts = [self._trait(seen, part, list(parts), language, claim) for part in parts]
            outcome = Outcome.of_all(verdict.outcome for verdict in verdicts)
            deciding = (verdict for verdict in verdicts if verdict.outcome is outcome)
            return replace(min(deciding, key=lambda verdict: verdict.confidence), trait=text)
        verdict = self.evidence(seen, text, card, language).weigh(text, self._weights)
        if meaning.negated:
            return replace(verdict, outcome=_OPPOSITE[verdict.outcome])
        meant = self._knowledge.likely_typo(text)
        if meant and self._trait(seen, meant, card, language, claim).outcome is not verdict.outcome:
            return Settled(Outcome.UNSURE, Reason("typo", {"text": text, "meant": meant})).weigh(text, self._weights)
        return verdict

    def evidence(self, seen: Observation, text: str, card: list[str], language: Language) -> Evidence | Settled:
        """For one trait of a card."""
        meaning, lesson = self._knowledge.meaning(text), seen.lesson or Lesson()
        if meaning.kind is Kind.LETTER:
            if lesson.name and (not lesson.thing or initial(lesson.name, language) == meaning.key):
                holds = initial(lesson.name, language) == meaning.key
                values = {"name": lesson.name, "letter": meaning.key}
                return settled(holds, Reason("named_yes" if holds else "named_no", values))
            return self.letters.evidence(seen, meaning.key, language)
        if meaning.kind is Kind.COLOUR:
            if other := self._other_colour(meaning, card):
                return self.colours.evidence_of_two(seen, meaning.key, other)
            return self.colours.evidence(seen, meaning.key)
        if meaning.kind is Kind.UNSEEABLE:
            return Settled(Outcome.UNSURE, Reason(f"unseeable_{meaning.key}", {"text": text}))
        if meaning.key in lesson.properties:
            holds = lesson.properties[meaning.key]
            return settled(holds, Reason("taught_yes" if holds != meaning.negated else "taught_no", {"text": text}))
        if meaning.kind is Kind.FREE and (shade := self.colours.evidence_of_shade(seen, text)):
            return shade
        if meaning.kind is Kind.PROPERTY:
            return self.properties.evidence(seen, meaning.key)
        return self.free_text.evidence(seen, text)

    def _other_colour(self, colour: Meaning, card: list[str]) -> str | None:
        meanings = [self._knowledge.meaning(text) for text in card]
        others = [
            other.key for other in meanings if other.kind is Kind.COLOUR and not other.negated and other != colour
        ]
        return others[0] if others and not colour.negated else None

    def _claimed(self, seen: Observation, noun: str, language: Language) -> tuple[Observation, TraitVerdict]:
        """A name that is borne out also settles which of the likely things it is."""
        taught = seen.lesson.name if seen.lesson else None
        if taught and fold(without_article(taught, language)) == fold(noun):
            return seen, settled(True, Reason("claim_yes", {"name": noun})).weigh(noun, self._weights)
        claim = self.claims.evidence(seen, noun, language).weigh(noun, self._weights)
        named = seen.things * self.claims.things_named(noun, language)
        if claim.outcome is Outcome.YES and named.sum() > 0:
            seen = replace(seen, things=named / named.sum())
        return seen, claim

    def _taught(self, seen: Observation) -> Observation:
        lesson = seen.lesson
        if lesson and lesson.thing and lesson.thing in self._lexicon:
            things = np.zeros_like(seen.things)
            things[self._lexicon.position[lesson.thing]] = 1
            seen = replace(seen, things=things, hindrance=None)
        if lesson and lesson.colour in seen.colours:
            seen = replace(seen, colours={colour: float(colour == lesson.colour) for colour in seen.colours})
        return seen

    def _summary(self, seen: Observation) -> SeenObject:
        ranked = sorted(np.argpartition(-seen.things, 5)[:5], key=lambda at: -seen.things[at])
        likely = tuple(
            (self._lexicon.things[at].id, round(float(seen.things[at]), 3))
            for at in ranked
            if seen.things[at] >= 0.01 and not seen.hindrance
        )
        shares = sorted(seen.colour_shares.items(), key=lambda entry: -entry[1])
        return SeenObject(
            thing=likely[0][0] if likely and seen.things.sum() > 0.5 else None,
            colour=main_colour(seen),
            box=seen.box,
            outline=seen.outline,
            likely_things=likely,
            colour_shares=tuple((colour, round(share, 3)) for colour, share in shares if share >= 0.03),
            taught_name=seen.lesson.name if seen.lesson else None,
        )


def _letter_of_claim(text: str, letter: str, claim: TraitVerdict, language: Language) -> TraitVerdict:
    values = {"name": claim.trait, "letter": letter}
    if initial(claim.trait, language) != letter:
        return TraitVerdict(text, Outcome.NO, MOST_SURE, Reason("named_no", values))
    reason = Reason("named_yes", values) if claim.outcome is Outcome.YES else claim.reason
    return TraitVerdict(text, claim.outcome, claim.confidence, reason)
