"""Judges one trait's parse tree against an observation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.cards.words import fold, initial
from engine.outcome import Outcome
from verifier.judge.case import Case
from verifier.judge.claims import Claims
from verifier.judge.colours import Colours
from verifier.judge.evidence import Evidence, Settled, settled
from verifier.judge.facts import evidence_of_fact, not_understood
from verifier.judge.letters import Letters
from verifier.judge.looks import Looks
from verifier.judge.properties import Properties
from verifier.judge.sizes import evidence_of_size
from verifier.judge.spellings import Spellings
from verifier.judge.verdict import Reason, TraitVerdict
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.measures import Comparison
from verifier.knowledge.names import Name
from verifier.knowledge.nodes import (
    AllOf,
    AnyOf,
    Fact,
    Free,
    Leaf,
    Looked,
    Node,
    Not,
    OfKind,
    Prepared,
    Shade,
    Visible,
    asked_of_the_name,
)
from verifier.knowledge.spelling import Spelling
from verifier.knowledge.terms import TermKind
from verifier.observe.instruments import Instruments

_OPPOSITE = {Outcome.YES: Outcome.NO, Outcome.NO: Outcome.YES, Outcome.UNSURE: Outcome.UNSURE}


class Traits:
    def __init__(self, knowledge: Knowledge, instruments: Instruments, thresholds: Mapping[str, Any]) -> None:
        concepts = instruments.concepts
        self._knowledge, self._lexicon, self._weights = knowledge, knowledge.lexicon, thresholds["rules"]
        self.letters, self.spellings = Letters(knowledge.lexicon), Spellings(knowledge)
        self.claims, self.colours = Claims(knowledge), Colours(knowledge, concepts)
        self.properties = Properties(knowledge, concepts, np.array(thresholds["average_picture"], np.float32))
        self.looks = Looks(knowledge, instruments, self.properties, thresholds.get("looks", {}))

    def judge(self, case: Case, text: str) -> TraitVerdict:
        if taught := self._taught(case, text):
            return taught.weigh(text, self._weights)
        return replace(self._node(case, self._knowledge.parse(text, case.language)), trait=text)

    def evidence(self, case: Case, leaf: OfKind) -> Evidence | Settled:
        """The evidence for a leaf, ignoring any negation and any name that the player claims."""
        seen = case.seen
        match leaf:
            case Prepared():
                return self._prepared(case, leaf)
            case Fact():
                return evidence_of_fact(seen, self._knowledge, leaf, case.language)
            case Free():
                return not_understood(self._knowledge, leaf, case.language)
            case Shade():
                return self.colours.evidence_of_shade(seen, leaf)
            case Comparison():
                return evidence_of_size(seen, self._lexicon, leaf)
            case Name():
                return self.claims.evidence_of_noun(seen, leaf)
            case Spelling():
                if (name := case.lesson.name) and (
                    holds := self.spellings.holds_of(name, leaf, case.language)
                ) is not None:
                    return settled(holds, self.spellings.reason(name, leaf, case.language))
                return self.spellings.evidence(seen, leaf, case.language)

    def _node(self, case: Case, node: Node, negated: bool = False) -> TraitVerdict:
        """Negations are pushed down to the leaves, so that "neither" is "not this, and not that"."""
        if isinstance(node, Not):
            return self._node(replace(case, beside=()), node.part, not negated)
        if isinstance(node, AnyOf) and all(colours := [_colour(part) for part in node.parts]):
            # Something between red and orange is surely "red or orange".
            return self._weighed(self.colours.evidence(case.seen, *filter(None, colours)), negated)
        if isinstance(node, AllOf | AnyOf):
            inner = replace(case, beside=(*case.beside, *node.parts) if isinstance(node, AllOf) else ())
            verdicts = [self._node(inner, part, negated) for part in node.parts]
            return _joined(verdicts, settled_by=Outcome.NO if isinstance(node, AllOf) != negated else Outcome.YES)
        if case.plea and (asked := asked_of_the_name(node)):
            return case.plea.judge(
                self.spellings, asked, negated, self._lexicon.things[int(np.argmax(case.seen.things))]
            )
        verdict = self._affirmed(case, node)
        return _denied(verdict) if negated != (isinstance(node, Prepared) and node.meaning.negated) else verdict

    def _affirmed(self, case: Case, leaf: Leaf) -> TraitVerdict:
        if taught := self._taught_leaf(case, leaf):
            return self._weighed(taught)
        if looked := self._knowledge.looked(leaf):
            return self.looks.judge(case, looked)
        assert not isinstance(leaf, Looked)
        if isinstance(leaf, Free) and (meant := self._knowledge.likely_typo(leaf.text)):
            return self._weighed(Settled(Outcome.UNSURE, Reason("typo", {"text": leaf.text, "meant": meant})))
        return self._refined(case, leaf) if isinstance(leaf, Prepared) else self._weighed(self.evidence(case, leaf))

    def _taught(self, case: Case, text: str) -> Settled | None:
        """What the players taught for this exact text. Property ids are skipped, as one may be another's word."""
        holds = None if fold(text) in self._knowledge.properties else case.lesson.properties.get(fold(text))
        return None if holds is None else settled(holds, Reason("taught_yes" if holds else "taught_no", {"text": text}))

    def _taught_leaf(self, case: Case, leaf: Leaf) -> Settled | None:
        if not isinstance(leaf, Prepared):
            return self._taught(case, leaf.text) if isinstance(leaf, Fact | Free | Shade | Visible) else None
        key = leaf.meaning.key
        if leaf.meaning.kind is not TermKind.PROPERTY or (holds := case.lesson.properties.get(key)) is None:
            return None
        return settled(holds, Reason(f"taught_property_{'yes' if holds else 'no'}", {"property": key}))

    def _refined(self, case: Case, leaf: Prepared) -> TraitVerdict:
        """A refinement fails if its wider property does: what is not metal is not steel, whatever its kind."""
        verdict, term = self._weighed(self.evidence(case, leaf)), self._knowledge.properties.get(leaf.meaning.key)
        if term and term.within and verdict.outcome is not Outcome.NO:
            wider = self._affirmed(case, Prepared(leaf.text, replace(leaf.meaning, key=term.within)))
            return wider if wider.outcome is Outcome.NO else verdict
        return verdict

    def _weighed(self, evidence: Evidence | Settled, negated: bool = False) -> TraitVerdict:
        verdict = evidence.weigh("", self._weights)
        return _denied(verdict) if negated else verdict

    def _prepared(self, case: Case, leaf: Prepared) -> Evidence | Settled:
        seen, lesson, key = case.seen, case.lesson, leaf.meaning.key
        match leaf.meaning.kind:
            case TermKind.LETTER:
                if lesson.name and (not lesson.thing or initial(lesson.name, case.language) == key):
                    holds = initial(lesson.name, case.language) == key
                    return settled(
                        holds, Reason("named_yes" if holds else "named_no", {"name": lesson.name, "letter": key})
                    )
                return self.letters.evidence(seen, key, case.language)
            case TermKind.COLOUR:
                other = next((colour for colour in map(_colour, case.beside) if colour not in (None, key)), None)
                if other and not leaf.meaning.negated:
                    return self.colours.evidence_of_two(seen, key, other)
                return self.colours.evidence(seen, key)
            case TermKind.UNSEEABLE:
                return Settled(Outcome.UNSURE, Reason(f"unseeable_{key}", {"text": leaf.text}))
        return self.properties.evidence(seen, key)


def _colour(node: Node) -> str | None:
    if isinstance(node, Prepared) and node.meaning.kind is TermKind.COLOUR and not node.meaning.negated:
        return node.meaning.key
    return None


def _denied(verdict: TraitVerdict) -> TraitVerdict:
    """Flips the outcome. The reason states a fact, so it is valid either way."""
    return replace(verdict, outcome=_OPPOSITE[verdict.outcome])


def _joined(verdicts: Sequence[TraitVerdict], settled_by: Outcome) -> TraitVerdict:
    """One no settles an "and", and one yes an "or". Otherwise any unsure part wins, or else all are combined."""
    for outcome in (settled_by, Outcome.UNSURE):
        if deciding := [verdict for verdict in verdicts if verdict.outcome is outcome]:
            return max(deciding, key=lambda verdict: verdict.confidence)
    first, *others = (verdict.reason for verdict in verdicts)
    confidence = max(0.5, math.prod(verdict.confidence for verdict in verdicts))
    reason, outlines = replace(first, also=(*first.also, *others)), sum((it.outlines for it in verdicts), ())
    return replace(verdicts[0], confidence=confidence, reason=reason, outlines=outlines)
