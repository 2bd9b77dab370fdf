"""Simulated spreads of real cut-outs, with their answers. The finder was fitted on none of these objects or cloths."""

import random
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from api.services.cards.deck_files import load_deck
from api.services.common.knowledge import load_knowledge
from api.settings import Settings
from api.simulator.cloths import CLOTHS
from api.simulator.faces import Face, printed_face, text_face
from api.simulator.sprites import Sprite, load_cutouts
from api.simulator.stills import Pair, Still, spread
from benchmarks import card_faces
from corpus.photos import SHARED, cutout, stamps
from engine.cards.deck import Card
from engine.cards.words import Language, initial
from verifier.cards.layout import OUTLINE, SLOTS
from verifier.imaging.geometry import Box
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import TermKind

LANGUAGE: Language = "fr"
CUTOUTS = {
    "banana": ("banana", "yellow"),
    "baseball": ("baseball", ""),
    "bell-pepper": ("bell-pepper", "orange"),
    "bread": ("baguette", ""),
    "hat": ("cowboy-hat", ""),
    "mouse": ("computer-mouse", "blue"),
    "phone": ("smartphone", "black"),
    "scissors": ("scissors", "blue"),
    "sharpener": ("pencil-sharpener", "brown"),
    "strawberry": ("strawberry", "red"),
    "tape-dispenser": ("tape-dispenser", "black"),
}
"""The shared cut-outs' kinds and colours, model-labelled."""


@dataclass(frozen=True)
class Truth:
    box: Box | None
    card: str | None
    card_box: Box | None
    card_shows: bool
    """One whole marker, or the whole face of a text card."""
    holds: bool | None


@dataclass(frozen=True)
class Case:
    jpeg: bytes
    truths: tuple[Truth, ...]


@cache
def real_objects() -> list[Sprite]:
    shared = [Sprite(sprite.rgba, *CUTOUTS[sprite.name]) for sprite in load_cutouts(SHARED / "cutouts")]
    return shared + [Sprite(cutout(stamp), stamp.things[0], stamp.colour) for stamp in stamps() if stamp.held_out]


@cache
def _knowledge() -> Knowledge:
    return load_knowledge(Settings.read())


def holds(card: Card, sprite: Sprite) -> bool | None:
    """None where the labels do not say, or tables would argue."""
    answers = [_trait_holds(trait.text, sprite) for trait in card.traits]
    return False if False in answers else None if None in answers else True


def _trait_holds(text: str, sprite: Sprite) -> bool | None:
    meaning, thing = _knowledge().meaning(text), _knowledge().lexicon[sprite.name]
    if meaning.kind is TermKind.LETTER:
        initials = [initial(name, LANGUAGE) for name in (*thing.names[LANGUAGE], *thing.arguable[LANGUAGE])]
        return True if initials[0] == meaning.key else None if meaning.key in initials else False
    if meaning.kind is TermKind.COLOUR and sprite.colour:
        term = _knowledge().colours[meaning.key]
        return True if sprite.colour == term.id else None if sprite.colour in (*term.near, *term.includes) else False
    if meaning.kind is TermKind.PROPERTY and meaning.key not in thing.may_be:
        return (meaning.key in thing.is_) != meaning.negated
    return None


def make_case(seed: int, by_text: bool, size: tuple[int, int]) -> Case:
    """4 to 16 places. One in twenty has no object and one in twenty no card; about half of the matches are true."""
    chance, generator, deck = random.Random(seed), np.random.default_rng(seed), load_deck(None, LANGUAGE)
    cards, style, laid, answers = chance.sample(deck.cards, len(deck.cards)), chance.randrange(12), [], []
    for sprite in chance.sample(real_objects(), chance.choice((4, 6, 8, 9, 12, 12, 16, 16))):
        wanted, luck = chance.random() < 0.5, chance.random()
        card = min(cards, key=lambda card: (holds(card, sprite) is not wanted, holds(card, sprite) is None))
        cards.remove(card)
        face = _text_face(card, style, generator) if by_text else printed_face(card, deck, LANGUAGE)
        laid.append((sprite if luck > 0.05 else None, face if luck < 0.95 else None))
        answers.append(holds(card, sprite))
    cloth = chance.choice(CLOTHS)
    still = spread(
        laid,
        cloth,
        arrangement="beside" if by_text and chance.random() < 0.75 else "mixed",
        size=size,
        slant=chance.choice((0, 0, 15, 25, 35)),
        sizes=chance.choice(((60, 160), (90, 200), (110, 240))),
        seed=seed,
    )
    truths = (_truth(still, pair, answer) for pair, answer in zip(still.pairs, answers, strict=True))
    return Case(still.jpeg(), tuple(truths))


def _text_face(card: Card, style: int, generator: np.random.Generator) -> Face:
    if style >= len(card_faces.STYLES):
        return text_face(card.text, card.points, style)
    lines = [f"{card.points} POINT{'S' * (card.points > 1)}", *(trait.text.upper() for trait in card.traits)]
    return Face(
        card_faces.designed_face(lines, card.points, generator, card_faces.STYLES[style]), card.text, card.points
    )


def _truth(still: Still, pair: Pair, answer: bool | None) -> Truth:
    box = None
    if patch := pair.patch:  # the simulator's own box leaves out glass
        seen = Box.around(patch.mask | (patch.rgba[..., :3].max(axis=2) > 12))
        box = seen._replace(x=seen.x + patch.box.x, y=seen.y + patch.box.y)
    if not pair.face:
        return Truth(box, None, None, False, None)
    corners = np.float32(pair.card_corners)
    shows = pair.card_visible > 0.97
    if pair.face.id and not shows:
        covered, placement = still.mask(still.pairs.index(pair)), cv2.getPerspectiveTransform(OUTLINE, corners)
        for slot in SLOTS:
            grid = np.stack(np.meshgrid(*np.linspace(slot[0] - 1, slot[2] + 1, 12).T), axis=2).reshape(1, -1, 2)
            x, y = cv2.perspectiveTransform(grid, placement)[0].astype(int).T
            shows |= not covered[y, x].any()
    return Truth(box, pair.card, Box(*cv2.boundingRect(corners)), bool(shows), answer)
