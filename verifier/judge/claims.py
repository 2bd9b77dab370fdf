"""Is the object what the player says it is, or what the card names?"""

from collections.abc import Sequence

import numpy as np

from engine.cards.words import Language
from engine.outcome import Outcome
from models.encoder import Floats
from verifier.judge.evidence import Evidence, Settled
from verifier.judge.kinds import of_kinds, suffix
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import Thing
from verifier.knowledge.names import Name, Standing
from verifier.observe.observation import Observation
from verifier.observe.odds import logit

_LONGEST_ODDS = 8
"""A name gets no yes if the best guess is over this many times likelier, since bluffers pick such look-alikes."""
_POSSIBLE_FROM = 0.005
"""A misspelt word is compared with the names of the things that are at least this likely."""
_UNKNOWN_SHARE = 0.01
"""The chance that a name is right for an object that the referee does not recognise at all."""


class Claims:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._lexicon = knowledge, knowledge.lexicon

    def read(self, seen: Observation, said: str, language: Language) -> Name:
        possible = sorted(np.flatnonzero(seen.things >= _POSSIBLE_FROM), key=lambda at: -seen.things[at])
        return self._knowledge.names.read(said, language, [self._lexicon.things[at] for at in possible[:12]])

    def evidence(self, seen: Observation, name: Name) -> Evidence | Settled:
        best, unknown = self._lexicon.things[int(np.argmax(seen.things))], 1 - float(seen.things.sum())
        values = {"name": name.text, "thing": best.id}
        if name.standing is Standing.VAGUE:
            return Settled(Outcome.NO, Reason("claim_vague", values))
        if name.standing is Standing.UNKNOWN:
            return Settled(Outcome.UNSURE, Reason("claim_unknown", {"name": name.text}))
        foreign = name.standing is Standing.FOREIGN
        strict = 0.0 if foreign else float(seen.things @ self.marked(name.things))
        lenient = float(seen.things @ self.marked([*name.things, *name.arguable]))
        unsure = "claim_foreign" if foreign else "claim_arguable" if lenient > 2 * strict else "claim_unsure"
        if name.standing is Standing.OTHER:
            lenient = float(seen.things @ self._likenesses()) ** 2
            unsure = "claim_unsure"
        lenient = lenient / max(1 - unknown, 0.01) + _UNKNOWN_SHARE * unknown**4
        no = Reason("claim_no" if unknown < 0.5 else "claim_unlike", values)
        yes = Reason("claim_respelt" if name.misspelt else "claim_yes", values)
        plausible = _LONGEST_ODDS * strict >= float(seen.things.max())
        return Evidence("name", (logit(strict),), yes, no, Reason(unsure, values), (logit(lenient),), plausible)

    def evidence_of_noun(self, seen: Observation, name: Name) -> Evidence:
        """Evidence for a card that names a thing ("une pomme"). Unlike a claim, it gets no benefit of the doubt."""
        truths = np.maximum(self.marked(name.things), 0.5 * self.marked(name.arguable))
        if name.standing is Standing.OTHER:
            truths = 0.5 * self._likenesses()

        def explain(thing: Thing, answer: bool | None) -> Reason:
            return Reason(f"noun_{suffix(answer)}", {"thing": thing.id, "name": name.text})

        return of_kinds(seen, self._lexicon, truths, explain)

    def _likenesses(self) -> Floats:
        """The truths of being a toy or an ornament, which may depict anything, such as an ant or a house."""
        return np.maximum(self._knowledge.truths("toy"), self._knowledge.truths("decorative"))

    def marked(self, things: Sequence[Thing]) -> Floats:
        marks = np.zeros(len(self._lexicon), np.float32)
        marks[[self._lexicon.position[thing.id] for thing in things]] = 1
        return marks
