"""Which cards of the family's box an unread one is likeliest to be."""

import math
from collections.abc import Iterable

import numpy as np

from api.services.cards.box import words
from engine.cards.deck import Card, Tier
from engine.cards.words import Language, initial
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.nodes import Fact, Prepared
from verifier.knowledge.terms import TermKind
from verifier.observe.observation import Observation

MOST_OFFERED = 12
_BLUFFS = 0.03
"""The probability that a card has a trait which its object does not fit."""
_UNKNOWN = 0.15
"""The probability of a fit assumed for a trait that only a closer look could decide."""


def likeliest(
    box: Iterable[Card],
    played: Iterable[Card | None],
    tier: Tier | None,
    seen: Observation | None,
    knowledge: Knowledge,
    language: Language,
) -> list[Card]:
    """Ranks the unplayed cards by how well the object fits. No network runs, so forty cards are ranked at once."""
    used = {words(card.text) for card in played if card}

    def odds(card: Card) -> tuple[bool, float]:
        fits = (_BLUFFS + _fit(trait.text, seen, knowledge, language) for trait in card.traits) if seen else ()
        return tier in (None, card.tier), math.prod(fits)

    return sorted((card for card in box if words(card.text) not in used), key=odds, reverse=True)[:MOST_OFFERED]


def _fit(text: str, seen: Observation, knowledge: Knowledge, language: Language) -> float:
    node = knowledge.parse(text, language)
    if isinstance(node, Fact):
        return float(seen.things @ knowledge.facts.truths(node.row))
    if not isinstance(node, Prepared):
        return _UNKNOWN
    key = node.meaning.key
    match node.meaning.kind:
        case TermKind.LETTER:
            likely = {at: knowledge.lexicon.things[at].names[language] for at in np.argsort(seen.things)[-8:]}
            fit = sum(seen.things[at] for at, names in likely.items() if key in (initial(it, language) for it in names))
        case TermKind.COLOUR:
            fit = seen.colours.get(key, 0)
        case TermKind.PROPERTY:
            fit = seen.things @ knowledge.truths(key)
        case _:
            return _UNKNOWN
    return float(1 - fit if node.meaning.negated else fit)
