"""What a card of our deck looks like."""

import math
from dataclasses import dataclass

import numpy as np

from api.render.lettering import CAPITAL_HEIGHT, fitted, width
from api.render.pictograms import draw_pictogram, pictogram_of
from api.render.shapes import Area, Colour, Label, Shape, box, disc, half_turned, rounded, star
from api.translations import say
from engine.cards.deck import Card, Deck, Tier
from engine.cards.traits import Trait
from engine.cards.words import Language
from verifier.cards.codes import Bits, markings
from verifier.cards.layout import CARD_HEIGHT, CARD_WIDTH, MARGIN, MARKER_SIDE, QUIET, SLOTS


@dataclass(frozen=True)
class Palette:
    bright: Colour
    on_bright: Colour
    shade: Colour
    tint: Colour
    ink: Colour
    """Nearly as dark as black to a camera, so markers are printed in it."""


WHITE = (255, 255, 255)
PALETTES = {
    Tier.GREEN: Palette((36, 160, 88), WHITE, (22, 122, 66), (204, 238, 214), (8, 50, 34)),
    Tier.YELLOW: Palette((255, 198, 36), (58, 34, 6), (160, 100, 0), (255, 236, 176), (58, 34, 6)),
    Tier.RED: Palette((226, 56, 56), WHITE, (172, 30, 42), (252, 214, 210), (74, 12, 26)),
}

_MIDDLE_X, _MIDDLE_Y = CARD_WIDTH / 2, CARD_HEIGHT / 2
_CORNER = MARGIN + MARKER_SIDE + QUIET  # side of the white square reserved for each marker, in mm
_FRAME = 2.0  # width in mm of the coloured border around the white plates that show the traits
_PLATE_WIDTH = CARD_WIDTH - 2 * (MARGIN + _FRAME)
_PLATES_HEIGHT = CARD_HEIGHT - 2 * (_CORNER + _FRAME)


def draw_face(card: Card, deck: Deck, language: Language) -> list[Shape]:
    """The shapes of a face, on white paper, in the order of painting."""
    palette = PALETTES[card.tier]
    badge = _badge(card, language, palette)
    markers = zip(SLOTS, markings(deck)[card].bits, strict=True)
    return [
        _cross(palette),
        *badge,
        *(half_turned(shape, CARD_WIDTH, CARD_HEIGHT) for shape in badge),
        *_traits(card, language, palette),
        *(_marker(float(slot[0, 0]), float(slot[0, 1]), bits, palette.ink) for slot, bits in markers),
    ]


def draw_back(tier: Tier) -> list[Shape]:
    """A back has stars and no words, so that the camera never takes a pile or a discard for a card in play."""
    palette = PALETTES[tier]
    panel = box(MARGIN, MARGIN, CARD_WIDTH - 2 * MARGIN, CARD_HEIGHT - 2 * MARGIN)
    reach = 8.0 * (tier.points - 1)
    dots = [(5.5 * (2 * column + row % 2), 7 * row) for row in range(-5, 6) for column in range(-2, 3 - row % 2)]
    clear = [(x, y) for x, y in dots if math.hypot(x, max(0, abs(y) - reach)) > 14.5]
    return [
        rounded(panel, 3.4, palette.bright),
        *(disc(_MIDDLE_X + x, _MIDDLE_Y + y, 1.1, palette.tint) for x, y in clear),
        rounded(box(_MIDDLE_X - 12, _MIDDLE_Y - reach - 12, 24, 24 + 2 * reach), 12, WHITE),
        *(star(_MIDDLE_X, _MIDDLE_Y - reach + 16 * rank + 0.5, 8.5, palette.bright) for rank in range(tier.points)),
    ]


def _cross(palette: Palette) -> Area:
    """The cross-shaped area between the corner markers, in the tier's colour."""
    right, bottom = CARD_WIDTH - _CORNER, CARD_HEIGHT - _CORNER
    half = [(MARGIN, _CORNER), (_CORNER, _CORNER), (_CORNER, MARGIN), (right, MARGIN), (right, _CORNER)]
    half.append((CARD_WIDTH - MARGIN, CARD_HEIGHT - bottom))
    return rounded(half + [(CARD_WIDTH - x, CARD_HEIGHT - y) for x, y in half], 3.4, palette.bright)


def _badge(card: Card, language: Language, palette: Palette) -> list[Shape]:
    """The points as a figure, a word and stars: none of them needs colour vision."""
    word = say("deck.point" if card.points == 1 else "deck.points", language).upper()
    offsets = [(rank - (card.points - 1) / 2) * 4.1 for rank in range(card.points)]
    return [
        Label(str(card.points), _MIDDLE_X, MARGIN + 10.4, 11.5, palette.on_bright),
        Label(word, _MIDDLE_X, MARGIN + 14.2, 3.0, palette.on_bright),
        *(star(_MIDDLE_X + offset, MARGIN + 18.2, 2.15, palette.on_bright) for offset in offsets),
    ]


def _traits(card: Card, language: Language, palette: Palette) -> list[Shape]:
    traits = card.traits
    height = (_PLATES_HEIGHT - _FRAME * (len(traits) - 1)) / len(traits)
    shapes: list[Shape] = []
    for rank, trait in enumerate(traits):
        top = _CORNER + _FRAME + rank * (height + _FRAME)
        shapes.append(rounded(box(MARGIN + _FRAME, top, _PLATE_WIDTH, height), 2.2, WHITE))
        shapes += _confetti(palette, below=not pictogram_of(trait.text)) if len(traits) == 1 else []
        shapes += _trait(trait, top + height / 2, height, language, palette)
    if len(traits) > 1:
        shapes += [
            disc(_MIDDLE_X, _MIDDLE_Y, 3.0, palette.bright),
            rounded(box(_MIDDLE_X - 1.8, _MIDDLE_Y - 0.5, 3.6, 1), 0.5, palette.on_bright),
            rounded(box(_MIDDLE_X - 0.5, _MIDDLE_Y - 1.8, 1, 3.6), 0.5, palette.on_bright),
        ]
    return shapes


def _trait(trait: Trait, y: float, height: float, language: Language, palette: Palette) -> list[Shape]:
    alone = height > _PLATES_HEIGHT / 2
    if trait.letter:
        return _letter(trait.letter, y, alone, language, palette)
    pictogram, text = pictogram_of(trait.text), trait.text.upper()
    if pictogram and alone:
        name = fitted(text, _MIDDLE_X, y + 11.2, (_PLATE_WIDTH - 8, 8), 8, palette.ink)
        return [*draw_pictogram(pictogram, _MIDDLE_X, y - 5.1, 20, palette.ink), *name]
    if pictogram:
        side, gap = height - 3.4, 2.0
        space = (_PLATE_WIDTH - 5 - side - gap, height - 6.6)
        name = fitted(text, _MIDDLE_X + (side + gap) / 2, y, space, 8, palette.ink)
        left = name[0].x - max(width(line.text, line.size) for line in name) / 2
        return [*draw_pictogram(pictogram, left - gap - side / 2, y, side, palette.ink), *name]
    space = (_PLATE_WIDTH - 6, height - (13 if alone else 6.6))
    return [*fitted(text, _MIDDLE_X, y, space, 11 if alone else 9, palette.ink)]


def _confetti(palette: Palette, below: bool) -> list[Shape]:
    """Decorates the corners of a single-trait plate. `below` is False when a pictogram's caption needs the bottom."""
    x, y = MARGIN + _FRAME, _CORNER + _FRAME
    half: list[Shape] = [
        star(x + 4.2, y + 4.0, 2.5, palette.tint),
        disc(x + 9.4, y + 2.6, 0.9, palette.tint),
        disc(x + _PLATE_WIDTH - 3.6, y + 3.6, 1.4, palette.tint),
        star(x + _PLATE_WIDTH - 8.4, y + 2.9, 1.6, palette.tint),
    ]
    return [*half, *(half_turned(shape, CARD_WIDTH, CARD_HEIGHT) for shape in half if below)]


def _letter(letter: str, y: float, alone: bool, language: Language, palette: Palette) -> list[Shape]:
    caption = say("deck.starts_with", language)
    if alone:
        return [
            Label(caption, _MIDDLE_X, y - 10.8, 3.8, palette.shade),
            Label(letter, _MIDDLE_X, y + 11.2, 26, palette.ink),
        ]
    size, caption_size, gap = 14.0, 3.8, 2.5
    left = _MIDDLE_X - (width(caption, caption_size) + gap + width(letter, size)) / 2
    return [
        Label(caption, left + width(caption, caption_size) / 2, y + 1.1, caption_size, palette.shade),
        Label(letter, 2 * _MIDDLE_X - left - width(letter, size) / 2, y + CAPITAL_HEIGHT * size / 2, size, palette.ink),
    ]


def _marker(x: float, y: float, bits: Bits, ink: Colour) -> Area:
    dark = ~np.pad(bits, 1)
    cell = MARKER_SIDE / len(dark)
    return Area(tuple(box(x + column * cell, y + row * cell, cell, cell) for row, column in np.argwhere(dark)), ink)
