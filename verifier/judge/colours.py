"""Rule R6: is the object mainly of the card's colour, or of its two colours?"""

import math
from dataclasses import replace

from engine.outcome import Outcome
from verifier.judge.evidence import Evidence, Settled
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.nodes import Shade
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.odds import logit

_NEAR_SHARE = 0.3
ONLY_PICTURED = Settled(Outcome.UNSURE, Reason("pictured"))


def unreadable(seen: Observation) -> Settled | None:
    """An unsure verdict if the measured colours may not be the object's, unless the players have taught them."""
    if seen.lesson and seen.lesson.colour in seen.colours:
        return None
    if seen.colourless:
        return Settled(Outcome.UNSURE, Reason("colourless"))
    return ONLY_PICTURED if seen.pictured else None


def main_colour(seen: Observation) -> str:
    return max(seen.colours, key=seen.colours.__getitem__)


class Colours:
    def __init__(self, knowledge: Knowledge, concepts: Concepts) -> None:
        self._terms, self._concepts = knowledge.colours, concepts

    def evidence(self, seen: Observation, *colours: str) -> Evidence | Settled:
        """Evidence that the main colour is one of these. There is only one, so a runner-up is never a yes."""
        if obstacle := unreadable(seen):
            return obstacle
        accepted = {name for colour in colours for name in (colour, *self._terms[colour].includes)}
        near = {name for colour in colours for name in self._terms[colour].near} - accepted
        chance = sum(seen.colours[name] for name in accepted)
        lenient = chance + _NEAR_SHARE * sum(seen.colours[name] for name in near)
        main = main_colour(seen)
        colour = main if main in colours else max(colours, key=seen.colours.__getitem__)
        values = {"colour": colour, "main": main}
        yes = Reason("colour_yes" if main == colour else "colour_counts" if main in accepted else "colour_near", values)
        no = Reason("colour_no" if len(colours) == 1 else "colour_main", values)
        unsure = Reason("colour_unsure" if main == colour else "colour_between", values)
        leads = main in accepted or (len(colours) > 1 and chance > seen.colours[main])
        return Evidence("colour", (logit(chance),), yes, no, unsure, (logit(lenient),), may_hold=leads)

    def evidence_of_shade(self, seen: Observation, shade: Shade) -> Evidence | Settled:
        """For "bleu clair", another colour is a no, but the players judge the shade, since lamps change it.

        For "clair" alone, white is a yes and black a no.
        """
        if obstacle := unreadable(seen):
            return obstacle
        values = {"main": main_colour(seen), "text": shade.text}
        unsure = Reason("colour_shade", values)
        if shade.colour:
            colour = self.evidence(seen, shade.colour)
            return replace(colour, unsure=unsure, may_hold=False) if isinstance(colour, Evidence) else colour
        tones = {name: term.tone for name, term in self._terms.items()}
        chance = sum(seen.colours[name] for name in tones if tones[name] == shade.tone)
        lenient = chance + sum(seen.colours[name] for name in tones if not tones[name])
        fact, leads = Reason("colour_main", values), tones[values["main"]] == shade.tone
        return Evidence("colour", (logit(chance),), fact, fact, unsure, (logit(lenient),), may_hold=leads)

    def evidence_of_two(self, seen: Observation, colour: str, other: str) -> Evidence | Settled:
        """Evidence for `colour` on a card that also asks for `other`. Both must show, and cover most of the object."""
        if obstacle := unreadable(seen):
            return obstacle
        concepts, values = self._concepts, {"colour": colour, "other": other, "main": main_colour(seen)}
        share, other_share = self._share(seen, colour), self._share(seen, other)
        pairs = concepts.pairs @ seen.vector
        asked = next(at for at, pair in enumerate(concepts.colour_pairs) if set(pair) == {colour, other})
        features = (
            math.log(min(share, 0.3) + 0.01),
            # Other colours count against the card only if its second colour is present too.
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
