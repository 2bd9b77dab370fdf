"""Traits of the name, once the player has given one: the word must suit the card, and the object the word."""

from dataclasses import dataclass, replace

from engine.cards.words import Language, initial
from engine.outcome import Outcome
from verifier.judge.evidence import MOST_SURE
from verifier.judge.spellings import Spellings
from verifier.judge.verdict import Reason, TraitVerdict
from verifier.knowledge.dictionary import is_spelt_rightly
from verifier.knowledge.lexicon import Thing
from verifier.knowledge.names import Name, Standing
from verifier.knowledge.spelling import Aspect, Spelling


@dataclass(frozen=True)
class Plea:
    name: Name
    verdict: TraitVerdict
    """Whether the object is what the player called it."""
    language: Language

    def judge(self, spellings: Spellings, asked: Spelling, negated: bool, likeliest: Thing) -> TraitVerdict:
        """Negation applies only to the word, so a bluff wins neither "starts with P" nor its opposite."""
        name, language = self.name, self.language
        if name.standing is Standing.FOREIGN and self.verdict.outcome is not Outcome.NO:
            return self._of_foreign(spellings, asked, negated, likeliest)
        holds, fact = spellings.holds_of(name.text, asked, language), self._fact(spellings, asked)
        if holds is None:
            return self.verdict if self.verdict.outcome is Outcome.NO else _ruled(Outcome.UNSURE, fact)
        if holds != negated:
            return replace(self.verdict, reason=fact) if self.verdict.outcome is Outcome.YES else self.verdict
        if name.standing is Standing.UNKNOWN and not is_spelt_rightly(name.text, language):
            return self.verdict  # the word's true spelling is unknown
        return _ruled(Outcome.NO, fact)

    def _fact(self, spellings: Spellings, asked: Spelling) -> Reason:
        name = self.name
        if asked.aspect is not Aspect.START or len(asked.wanted) > 1 or asked.by_ear:
            fact = spellings.reason(name.text, asked, self.language)
            return Reason("claim_respelt", {"name": name.text}, (fact,)) if name.misspelt else fact
        letter = asked.wanted.upper()
        values = {"name": name.text, "letter": letter}
        code = "respelt" if name.misspelt else "named"
        return Reason(f"{code}_yes" if initial(name.text, self.language) == letter else f"{code}_no", values)

    def _of_foreign(self, spellings: Spellings, asked: Spelling, negated: bool, likeliest: Thing) -> TraitVerdict:
        """A name in the other language earns no yes. If its translation would fit the card, the players decide."""
        things = [likeliest] if likeliest in self.name.things else self.name.things
        names = [name for thing in things for name in thing.names[self.language]]
        suiting = [name for name in names if spellings.holds_of(name, asked, self.language) is not negated]
        values = {"name": self.name.text, "word": (suiting or names)[0]}
        if suiting:
            return _ruled(Outcome.UNSURE, Reason("foreign_unsure", values))
        return _ruled(Outcome.NO, Reason("foreign_no", values, (spellings.reason(names[0], asked, self.language),)))


def _ruled(outcome: Outcome, reason: Reason) -> TraitVerdict:
    return TraitVerdict("", outcome, 0.5 if outcome is Outcome.UNSURE else MOST_SURE, reason)
