"""A card as people type it, often without the plus sign between its traits."""

import re
from collections.abc import Iterator, Mapping

from engine.cards.traits import parse_traits
from engine.cards.words import fold
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import TermKind

_PLAIN = (TermKind.LETTER, TermKind.COLOUR, TermKind.PROPERTY)
_LETTER_THEN_WORDS = re.compile(r"([^\W\d_]) ?(?:[,;/&]| -) ?(\w{2}.*)")
_GAP = re.compile(r" ?[,;/&] ?| [-–] | ")


def spelt_out(text: str, knowledge: Knowledge) -> str:
    """Both "rond bleu" and "S, bleu" get their plus sign. "bleu clair" and "rouge ou vert" are one trait each."""
    traits = [trait.text for trait in parse_traits(text)]
    if len(traits) == 1 and knowledge.meaning(traits[0]).kind is TermKind.FREE:
        traits = list(next(_pairs(traits[0], knowledge), None) or knowledge.traits_within(traits[0]) or traits)
    return " + ".join(traits)


def as_typed(card: object, knowledge: Knowledge) -> object:
    """Adds the missing plus sign to a typed card's record. Any other value is returned unchanged, unvalidated."""
    if isinstance(card, Mapping) and card.get("id") is None and isinstance(card.get("text"), str):
        return {**card, "text": spelt_out(card["text"], knowledge)}
    return card


def _pairs(text: str, knowledge: Knowledge) -> Iterator[tuple[str, ...]]:
    for gap in _GAP.finditer(text):
        first, second = text[: gap.start()], text[gap.end() :]
        if fold(first) and fold(second):
            kinds = knowledge.meaning(first).kind, knowledge.meaning(second).kind
            is_one = gap[0] == " " and (first == "a" or _is_shade(first, *kinds))
            if all(kind in _PLAIN for kind in kinds) and not is_one:
                yield first, second
    if found := _LETTER_THEN_WORDS.fullmatch(text):
        yield found.groups()


def _is_shade(first: str, kind: TermKind, next_kind: TermKind) -> bool:
    """Whether two words name one shade, as in "bleu vert", or "light blue", where "light" is not a weight."""
    return next_kind is TermKind.COLOUR and (kind is TermKind.COLOUR or fold(first) == "light")
