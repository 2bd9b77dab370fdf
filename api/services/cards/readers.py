"""Building the card readers, and wording their advice."""

from collections.abc import Sequence
from functools import cache, partial

from api.translations import say
from engine.cards.deck import Card, Deck
from engine.cards.words import Language
from models.ocr import Ocr
from verifier.cards.faces import KnownFaces
from verifier.cards.markers import MarkerReader
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.cards.spelling import KnownTraits
from verifier.cards.text import TextReader
from verifier.imaging.geometry import Rgb
from verifier.knowledge.knowledge import Knowledge

shared_ocr = cache(Ocr)


def card_readers(
    deck: Deck, language: Language, knowledge: Knowledge, threads: int | None = None, box: Sequence[Card] = ()
) -> CardReaders:
    """`deck` is the whole deck as it was loaded, even in a gentle game. The words of `box` are expected too.

    The text networks load at their first use.
    """
    traits = (trait.text for card in (*deck.cards, *box) for trait in card.traits)
    text = TextReader(shared_ocr(threads), KnownTraits(knowledge, language, traits))
    return CardReaders(MarkerReader(deck), text, KnownFaces(partial(_face, deck, language)))


def _face(deck: Deck, language: Language, card_id: int, width: int) -> Rgb:
    from api.render.faces import render_face  # slow to import, and a plain close-up needs none

    return render_face(next(card for card in deck.cards if card.id == card_id), deck, language, width, is_draft=True)


def card_advice(card: SeenCard, language: Language) -> str | None:
    """What the players can do about a card that was read badly, or not at all."""
    return say(f"card_advice.{card.advice}", language) if card.advice else None
