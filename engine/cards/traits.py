"""What a card asks for: one trait, or two joined by a plus sign."""

import unicodedata
from dataclasses import dataclass

from engine.cards.words import fold
from engine.problem import Problem

MAX_TRAITS = 2
MAX_CARD_LENGTH = 120


class InvalidCard(Problem):
    """The text is not one trait or two."""


@dataclass(frozen=True)
class Trait:
    """A letter, a colour or a property, as it was written."""

    text: str

    @property
    def letter(self) -> str | None:
        """The capital letter that the trait asks for, or None if it is not a letter trait."""
        written = [character for character in self.text if character.isalnum()]
        folded = fold(self.text)
        return folded[0].upper() if len(written) == 1 and folded.isascii() and folded.isalpha() else None


def parse_traits(card: str) -> tuple[Trait, ...]:
    """The traits of a card such as "C + violet", in their written order."""
    if len(card) > MAX_CARD_LENGTH:
        raise InvalidCard("card_too_long", limit=MAX_CARD_LENGTH)
    texts = [" ".join(part.split()) for part in unicodedata.normalize("NFC", card).replace("＋", "+").split("+")]
    if not any(map(fold, texts)):
        raise InvalidCard("card_empty")
    if not all(map(fold, texts)):
        raise InvalidCard("card_trait_missing", card=card)
    if len(texts) > MAX_TRAITS:
        raise InvalidCard("card_too_many_traits", card=card, count=len(texts))
    return tuple(map(Trait, texts))


def has_one_trait(card: str) -> bool:
    try:
        return len(parse_traits(card)) == 1
    except InvalidCard:
        return False
