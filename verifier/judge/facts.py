"""Rule R5 for common-sense facts about the likely kinds. Text that matches no fact is left to the players."""

from engine.cards.words import Language
from engine.outcome import Outcome
from verifier.judge.evidence import Evidence, Settled
from verifier.judge.kinds import of_kinds, suffix
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import Thing
from verifier.knowledge.nodes import Fact, Free
from verifier.knowledge.sizes import Answer
from verifier.observe.observation import Observation


def evidence_of_fact(seen: Observation, knowledge: Knowledge, fact: Fact, language: Language) -> Evidence:
    """The reason quotes the fact's stored wording, so that the players see how the card was understood."""
    wording = knowledge.facts.wording(fact.row, language)

    def explain(thing: Thing, answer: Answer) -> Reason:
        return Reason(f"fact_{suffix(answer)}", {"text": wording, "thing": thing.id})

    return of_kinds(seen, knowledge.lexicon, knowledge.facts.truths(fact.row), explain)


def not_understood(knowledge: Knowledge, free: Free, language: Language) -> Settled:
    if miss := knowledge.facts.paraphrases.near_miss(free.text, language):
        return Settled(Outcome.UNSURE, Reason("free_partly", {"known": miss.known, "words": miss.unexplained}))
    return Settled(Outcome.UNSURE, Reason("free_unknown", {"text": free.text}))
