"""Is the object what the player says it is?"""

from collections.abc import Sequence

import numpy as np

from engine.cards.words import LANGUAGES, Language, without_article
from engine.outcome import Outcome
from models.encoder import Floats
from verifier.judge.evidence import Evidence, Settled
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import Thing, singular
from verifier.knowledge.terms import Kind
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.odds import logit, softmax

_KINSHIP_SHARPNESS = 60
_LONGEST_ODDS = 8
"""A bluffer picks the very look-alike that the model half believes, so a far runner-up goes to the table."""


class Claims:
    def __init__(self, knowledge: Knowledge, concepts: Concepts) -> None:
        self._knowledge, self._lexicon, self._concepts = knowledge, knowledge.lexicon, concepts

    def noun(self, name: str, language: Language) -> str:
        """The name without its article, nor adjectives put in front to gain a letter: "a red apple" is an apple."""
        whole = without_article(name, language)
        words = whole.split()
        while len(words) > 1 and not self._lexicon.named(" ".join(words), language):
            if self._knowledge.meaning(words[0]).kind not in (Kind.COLOUR, Kind.PROPERTY, Kind.UNSEEABLE):
                return whole
            words = words[1:]
        rest = " ".join(words)
        known = self._lexicon.named(rest, language) or (language, singular(rest)) in self._knowledge.broad_names
        return rest if known else whole

    def things_named(self, noun: str, language: Language) -> Floats:
        return self._marked(self._lexicon.named(noun, language))

    def evidence(self, seen: Observation, noun: str, language: Language) -> Evidence | Settled:
        best = self._lexicon.things[int(np.argmax(seen.things))]
        values = {"name": noun, "thing": best.id}
        no = Reason("claim_no" if seen.things.sum() > 0.5 else "claim_unlike", values)
        yes, unsure = Reason("claim_yes", values), Reason("claim_unsure", values)
        accepted = self._lexicon.named(noun, language)
        arguable = self._lexicon.named(noun, language, arguably=True)
        broad = self._knowledge.broad_names.get((language, singular(noun)))
        if broad == "":
            return Settled(Outcome.NO, Reason("claim_vague", values))
        if broad:
            arguable = [*arguable, *(thing for thing in self._lexicon.things if broad in thing.is_ | thing.may_be)]
        if not (accepted or arguable):
            foreign = self._lexicon.named(noun, next(other for other in LANGUAGES if other != language))
            if not foreign:
                return Evidence("new_name", self.new_name_features(seen, noun), yes, no, unsure)
            arguable, unsure = foreign, Reason("claim_foreign", values)
        elif seen.things @ self._marked(arguable) > seen.things @ self._marked(accepted):
            unsure = Reason("claim_arguable", values)
        strict, lenient = (float(seen.things @ self._marked(things)) for things in (accepted, [*accepted, *arguable]))
        plausible = _LONGEST_ODDS * strict >= float(seen.things.max())
        return Evidence("name", (logit(strict),), yes, no, unsure, (logit(lenient),), may_hold=plausible)

    def new_name_features(self, seen: Observation, noun: str) -> tuple[float, float]:
        """How the word fares against the lexicon's best, and whether the things that it resembles are likely."""
        word = self._concepts.of_name(noun)
        margin = float(word @ seen.vector - (self._concepts.looks @ seen.vector).max())
        kin = softmax(_KINSHIP_SHARPNESS * self._concepts.things @ word)
        # Against the best of the lexicon, not all of it: a word may be right for something that the lexicon lacks.
        kinship = float(np.sqrt(kin * seen.things / seen.things.sum()).sum())
        return 100 * margin, logit(kinship, floor=0.01)

    def _marked(self, things: Sequence[Thing]) -> Floats:
        marks = np.zeros(len(self._lexicon), np.float32)
        marks[[self._lexicon.position[thing.id] for thing in things]] = 1
        return marks
