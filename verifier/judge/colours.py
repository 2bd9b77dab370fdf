"""R6: is the object mainly of the colour, or of the two?"""

import math
from dataclasses import replace

from engine.cards.words import fold
from verifier.judge.evidence import Evidence
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import Kind
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.odds import logit

_NEAR_SHARE = 0.3
_SHADES = {
    *("light", "dark", "pale", "bright", "deep", "pastel", "neon", "navy", "sky"),
    *("clair", "claire", "fonce", "foncee", "sombre", "vif", "vive", "fluo", "marine", "ciel"),
}


def main_colour(seen: Observation) -> str:
    return max(seen.colours, key=seen.colours.__getitem__)


class Colours:
    def __init__(self, knowledge: Knowledge, concepts: Concepts) -> None:
        self._terms, self._meaning, self._concepts = knowledge.colours, knowledge.meaning, concepts

    def evidence(self, seen: Observation, colour: str) -> Evidence:
        term = self._terms[colour]
        chance = sum(seen.colours[name] for name in (colour, *term.includes))
        lenient = chance + _NEAR_SHARE * sum(seen.colours[name] for name in term.near)
        main = main_colour(seen)
        values = {"colour": colour, "main": main}
        unsure = Reason("colour_unsure" if main in (colour, *term.includes) else "colour_between", values)
        no = Reason("colour_no", values)
        return Evidence("colour", (logit(chance),), Reason("colour_yes", values), no, unsure, (logit(lenient),))

    def evidence_of_shade(self, seen: Observation, text: str) -> Evidence | None:
        """For "bleu clair": another colour is a no, and the shade is left to the table, since lamps change it."""
        meaning = self._meaning(" ".join(word for word in fold(text).split() if word not in _SHADES))
        if meaning.kind is not Kind.COLOUR or meaning.negated:
            return None
        unsure = Reason("colour_shade", {"main": main_colour(seen), "text": text})
        return replace(self.evidence(seen, meaning.key), unsure=unsure, may_hold=False)

    def evidence_of_two(self, seen: Observation, colour: str, other: str) -> Evidence:
        """For `colour`, on a card that also asks for `other`. Each must show, and together they must be most of it."""
        concepts, values = self._concepts, {"colour": colour, "other": other, "main": main_colour(seen)}
        share, other_share = self._share(seen, colour), self._share(seen, other)
        pairs = concepts.pairs @ seen.vector
        asked = next(at for at, pair in enumerate(concepts.colour_pairs) if set(pair) == {colour, other})
        features = (
            math.log(min(share, 0.3) + 0.01),
            # What is left to third colours counts against the card only once the other colour is there too.
            min(1.0, share + other_share) if other_share > 0.1 else 1.0,
            100 * float(pairs[asked] - pairs.max()) if share <= other_share else 0.0,
            math.log(seen.colours[colour] + 0.01),
            # Shading makes a black thing half grey to the pixels, but not to the model.
            100 * float(pairs[asked] - (concepts.plain_colours @ seen.vector).max()) if share <= other_share else 0.0,
        )
        yes, no, unsure = (Reason(f"two_colours_{outcome}", values) for outcome in ("yes", "no", "unsure"))
        return Evidence("two_colours", features, yes, no, unsure)

    def _share(self, seen: Observation, colour: str) -> float:
        term = self._terms[colour]
        return seen.colour_shares.get(colour if term.swatches else term.near[0], 0.0)
