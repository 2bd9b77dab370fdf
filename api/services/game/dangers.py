"""What a child must not run with."""

from api.translations import say
from engine.cards.words import Language
from verifier.judge.verdict import SeenObject
from verifier.knowledge.lexicon import Lexicon, Thing

SURE = 0.8
"""The table is warned when the probabilities of all dangerous things add up to at least this."""
_WARNED_OF = {"knife", "medicine"}
"""The lexicon only says that these may be dangerous, but the players were told to leave them alone."""


def danger_in(seen: SeenObject | None, lexicon: Lexicon) -> str | None:
    """The lexicon id of the dangerous thing that the object most likely is, or None if danger is not `SURE`."""
    likely = seen.likely_things if seen else ()
    dangers = {thing: odds for thing, odds in likely if thing in lexicon and _is_dangerous(lexicon[thing])}
    return max(dangers, key=dangers.__getitem__) if sum(dangers.values()) >= SURE else None


def warning(danger: str, lexicon: Lexicon, language: Language) -> str:
    """A stored game may name a thing that the user has since removed from their lexicon."""
    thing = lexicon[danger].introduced[language] if danger in lexicon else say("danger.that", language)
    return say("danger.no_running", language, thing=thing)


def _is_dangerous(thing: Thing) -> bool:
    return "dangerous" in thing.is_ or ("dangerous" in thing.may_be and not _WARNED_OF.isdisjoint(thing.names["en"]))
