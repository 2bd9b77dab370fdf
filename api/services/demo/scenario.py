"""What the demo's two players do. The referee is told none of it: it sees only the pictures."""

from dataclasses import dataclass

from api.simulator.clip import Clip
from api.simulator.faces import printed_face
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from api.translations import say
from engine.cards.deck import Card, Deck, Tier
from engine.cards.words import Language

PLAYERS = ("Gina", "Léo")
CHALLENGE_WINNER = PLAYERS[1]
CHALLENGE_CALLED, CHALLENGE_OVER = 13.0, 22.5
"""Seconds into the clip."""

_CARD_TO_OBJECT = 1.9  # seconds
# When the card is laid, by whom and where, its colour, and the object that is put on it.
_FINDS = (
    (0.6, 0, (300, 260), Tier.RED, "carrot"),
    (2.4, 1, (1620, 260), Tier.YELLOW, "banana"),
    (6.0, 1, (1640, 800), Tier.YELLOW, "scissors"),
    (8.8, 0, (260, 800), Tier.YELLOW, "apple"),
    (23.0, 1, (1300, 230), Tier.RED, "tennis-ball"),
    (25.0, 0, (660, 250), Tier.RED, "spoon"),
)
_BLUFF = "scissors"
_ATTEMPTS = ((16.0, 0, (640, 820), "lemon"), (19.0, 1, (1280, 820), "mug"))


@dataclass(frozen=True)
class Scenario:
    deck: Deck
    clip: Clip
    false_match: Card
    """The card whose match the table will refuse, if it is asked."""


def scenario(language: Language) -> Scenario:
    subjects = [(tier, thing) for *_, tier, thing in _FINDS] + [(Tier.GREEN, "challenge")]
    cards = {
        subject: Card(number, tier, say(f"demo.card_{subject}", language))
        for number, (tier, subject) in enumerate(subjects, start=1)
    }
    deck, script = Deck(tuple(cards.values())), Script(len(PLAYERS))
    for at, player, spot, _, thing in _FINDS:
        card = script.lay_card(at, player, printed_face(cards[thing], deck, language), spot)
        script.place(at + _CARD_TO_OBJECT, player, drawn_object(thing), on=card)
    script.lay_card(CHALLENGE_CALLED + 0.3, 0, printed_face(cards["challenge"], deck, language), (960, 540), angle=4)
    for at, player, spot, thing in _ATTEMPTS:
        script.place(at, player, drawn_object(thing), on=spot)
    return Scenario(deck, Clip(script, cloth="oak"), cards[_BLUFF])
