"""Cards for the simulated table: our printed faces, text-only faces of a plain design, and backs."""

import importlib.util
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from api.render.faces import render_face
from api.simulator.sprites import Colour, Sprite
from engine.cards.deck import Card, Deck
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from verifier.imaging.geometry import Rgb

CARD_WIDTH = 100
"""A card's width in table pixels."""
FACE_WIDTH = 400
"""The width in pixels at which faces are drawn, which is a card's width in a 12-megapixel photo of a spread."""

_HEIGHT = FACE_WIDTH * 88 // 63
_TIER_COLOURS: dict[int, Colour] = {1: (52, 148, 78), 2: (240, 196, 40), 3: (204, 44, 48)}
_LAYOUTS = ("band", "frame", "solid")
_FONTS = ("VeraBd.ttf", "VeraBd.ttf", "VeraBI.ttf", "Vera.ttf")
_PAPER, _INK = (246, 245, 240), (28, 28, 34)


@dataclass(frozen=True, eq=False)
class Face:
    rgb: Rgb
    card: str
    """The text that a card reader should return, such as "C + violet"."""
    points: int | None = None
    id: int | None = None
    """Its number in the deck, if it carries markers."""


def printed_face(card: Card, deck: Deck, language: Language) -> Face:
    """A card of our own deck, with its markers."""
    return Face(render_face(card, deck, language, FACE_WIDTH), card.text, card.points, card.id)


def text_face(card: str, points: int | None = None, seed: int = 0) -> Face:
    """A card with no marker, only words: "3 POINTS / C / VIOLET". The seed chooses the layout and the type."""
    traits = parse_traits(card)
    points = points or len(traits)
    layout, font = _LAYOUTS[seed % len(_LAYOUTS)], _FONTS[seed % len(_FONTS)]
    colour = _TIER_COLOURS[points]
    on_colour = _INK if points == 2 else _PAPER
    image = Image.new("RGB", (FACE_WIDTH, _HEIGHT), _PAPER)
    draw = ImageDraw.Draw(image)
    if layout == "band":
        draw.rectangle((0, 0, FACE_WIDTH, 140), colour)
    else:
        draw.rounded_rectangle((14, 14, FACE_WIDTH - 14, _HEIGHT - 14), 20, colour)
    if layout == "frame":
        draw.rounded_rectangle((28, 28, FACE_WIDTH - 28, _HEIGHT - 28), 12, _PAPER)
    _write(draw, f"{points} POINT{'S' * (points > 1)}", 84, font, 54, _INK if layout == "frame" else on_colour)
    for trait, y in zip(traits, (250, 425) if len(traits) == 2 else (325,), strict=True):
        size = 150 if trait.letter else 72
        _write(draw, trait.text.upper(), y, font, size, on_colour if layout == "solid" else _INK)
    return Face(np.array(image), card, points)


def _write(draw: ImageDraw.ImageDraw, text: str, y: int, font: str, size: int, colour: Colour) -> None:
    room = FACE_WIDTH - 76
    if " " in text and _font(font, size).getlength(text) > 1.3 * room:
        spaces = [index for index, character in enumerate(text) if character == " "]
        middle = min(spaces, key=lambda index: abs(index - len(text) / 2))
        text, size = f"{text[:middle]}\n{text[middle + 1 :]}", min(size, 60)
    widest = max(_font(font, size).getlength(line) for line in text.splitlines())
    fitted = _font(font, max(1, min(size, int(size * room / widest))))
    draw.text((FACE_WIDTH / 2, y), text, colour, fitted, anchor="mm", align="center")


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """Loads Bitstream Vera from ReportLab's files without importing ReportLab, which is slow."""
    package = importlib.util.find_spec("reportlab")
    assert package and package.origin
    return ImageFont.truetype(Path(package.origin).with_name("fonts") / name, size)


@cache
def card_back(points: int) -> Sprite:
    image = Image.new("RGB", (FACE_WIDTH, _HEIGHT), _PAPER)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((20, 20, FACE_WIDTH - 20, _HEIGHT - 20), 16, _TIER_COLOURS[points])
    for radius in (60, 100, 140):
        draw.regular_polygon((FACE_WIDTH / 2, _HEIGHT / 2, radius), 4, 45, outline=_PAPER, width=8)
    return card_sprite(np.array(image))


def card_sprite(rgb: Rgb) -> Sprite:
    height, width = rgb.shape[:2]
    outline = Image.new("L", (width, height))
    ImageDraw.Draw(outline).rounded_rectangle((0, 0, width - 1, height - 1), min(width, height) // 20, 255)
    printed = (rgb * np.float32(0.85) + 18).astype(np.uint8)  # real ink is never pure black, nor paper pure white
    size = CARD_WIDTH * max(width, height) / min(width, height)
    return Sprite(np.dstack([printed, np.array(outline)]), "card", size=size, relief=0)
