"""Rule R4: does a name of the object start with the letter?"""

from functools import cache

import numpy as np

from engine.cards.words import Language, initial
from models.encoder import Floats
from verifier.judge.evidence import Evidence
from verifier.judge.verdict import Reason
from verifier.knowledge.lexicon import Lexicon, Thing
from verifier.observe.observation import Observation
from verifier.observe.odds import logit

_UNKNOWN_SHARE = 0.15
"""The chance that a thing outside the lexicon has a name with a given initial, given two or three names."""
_ARGUABLE_SHARE = 0.15
"""The weight of an arguable name. It is enough to block a no for a likely thing, but not for a runner-up."""
_WORTH_NAMING = 0.02
_SLIPS = 0.01
"""The fraction of fair names that the lexicon lacks, or of unfair ones that it has."""


class Letters:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._initials = cache(self._list_initials)
        self._starting = cache(self._list_starting)

    def evidence(self, seen: Observation, letter: str, language: Language) -> Evidence:
        accepted, arguable = self._starting(letter, language)
        support, doubt = float(seen.things @ accepted), float(seen.things @ arguable)
        unknown = 1 - float(seen.things.sum())
        best = self._lexicon.things[int(np.argmax(seen.things))]
        likeliest = Reason("letter_no", {"thing": best.id, "letter": letter})
        yes = self._reason("letter_yes", seen.things * accepted, letter, language)
        if unknown > max(0.5, support + doubt):
            likeliest = unsure = Reason("unknown_object")
        elif float((seen.things * (accepted + arguable)).max()) < _WORTH_NAMING:
            unsure = Reason("depends", {"thing": best.id})
        elif doubt > support:
            unsure = self._reason("letter_arguable", seen.things * arguable, letter, language)
        else:
            unsure = Reason("letter_unsure" if yes.code == "letter_yes" else "letter_unsure_synonym", yes.values)
        lenient = support + _ARGUABLE_SHARE * doubt + _UNKNOWN_SHARE * unknown
        # A fitting name gives no yes while another thing, known or not, is likelier. A thing that arguably has such
        # a name too counts as half a rival, as a carafe does against a jug.
        outweighed = support < max(unknown, float((seen.things * (1 - accepted - 0.5 * arguable)).max()))
        strict, lenient = logit(support, _SLIPS), logit(lenient, _SLIPS)
        return Evidence("letter", (strict,), yes, likeliest, unsure, (lenient,), may_hold=not outweighed)

    def _reason(self, code: str, probabilities: Floats, letter: str, language: Language) -> Reason:
        thing = self._lexicon.things[int(np.argmax(probabilities))]
        names = [name for names in _fair_and_arguable(thing, language) for name in names]
        name = next((name for name in names if initial(name, language) == letter), names[0])
        if code == "letter_yes" and name != names[0]:
            code = "letter_synonym"
        return Reason(code, {"thing": thing.id, "letter": letter, "name": name})

    def _list_initials(self, language: Language) -> list[list[set[str]]]:
        return [
            [{initial(name, language) for name in names} for names in _fair_and_arguable(thing, language)]
            for thing in self._lexicon.things
        ]

    def _list_starting(self, letter: str, language: Language) -> tuple[Floats, Floats]:
        table = np.array([[letter in initials for initials in pair] for pair in self._initials(language)], np.float32)
        return table[:, 0], table[:, 1] * (1 - table[:, 0])


def _fair_and_arguable(thing: Thing, language: Language) -> tuple[list[str], list[str]]:
    """A thing's fair and arguable names. A narrower English name, like "dessert spoon", is only arguable."""
    everyday, *others = thing.names[language]
    heads = {name.split()[-1] for name in (everyday, *(name for name in others if " " not in name))}
    narrower = [name for name in others if language == "en" and " " in name and name.split()[-1] in heads]
    return [everyday, *(name for name in others if name not in narrower)], [*narrower, *thing.arguable[language]]
