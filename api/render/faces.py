"""Card faces as pictures."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from api.render.artwork import WHITE, draw_face
from api.render.lettering import FONT_FILE
from api.render.shapes import Area, Label, Line
from engine.cards.deck import Card, Deck
from engine.cards.words import Language
from verifier.cards.layout import CARD_HEIGHT, CARD_WIDTH
from verifier.imaging.geometry import Rgb

PRINT_DPI = 300
PRINT_WIDTH_PX = round(CARD_WIDTH / 25.4 * PRINT_DPI)
_MIN_DRAWING_WIDTH = 900  # Pillow draws polygons with hard edges, so faces are drawn larger and shrunk


def render_face(
    card: Card, deck: Deck, language: Language, width_px: int = PRINT_WIDTH_PX, is_draft: bool = False
) -> Rgb:
    """Renders the card edge to edge, in the ratio 63 wide to 88 high. `deck` is the whole deck that it belongs to."""
    size = (width_px, round(width_px * CARD_HEIGHT / CARD_WIDTH))
    factor = 2 if is_draft else max(2, math.ceil(_MIN_DRAWING_WIDTH / width_px))
    image = Image.new("RGB", (size[0] * factor, size[1] * factor), WHITE)
    scale = image.width / CARD_WIDTH, image.height / CARD_HEIGHT
    for shape in draw_face(card, deck, language):
        if isinstance(shape, Area):
            _fill(image, shape, scale)
        elif isinstance(shape, Line):
            _stroke(image, shape, scale)
        else:
            _write(image, shape, scale)
    return np.array(image.reduce(factor))


def _fill(image: Image.Image, area: Area, scale: tuple[float, float]) -> None:
    draw = ImageDraw.Draw(image)
    for polygon in area.polygons:
        draw.polygon([(x * scale[0], y * scale[1]) for x, y in polygon], area.colour)


def _stroke(image: Image.Image, line: Line, scale: tuple[float, float]) -> None:
    draw, points = ImageDraw.Draw(image), [(x * scale[0], y * scale[1]) for x, y in line.points]
    draw.line(points, line.colour, round(line.width * scale[0]))
    for point in points:
        draw.circle(point, (line.width * scale[0] - 1) / 2, line.colour)


def _write(image: Image.Image, label: Label, scale: tuple[float, float]) -> None:
    font = ImageFont.truetype(FONT_FILE, label.size * scale[0], layout_engine=ImageFont.Layout.BASIC)
    # The stencil is centred on the anchor, so turning it leaves the anchor in place.
    reach_x, reach_y = (math.ceil(reach) for reach in (font.getlength(label.text) / 2 + font.size, font.size * 1.2))
    stencil = Image.new("L", (2 * reach_x, 2 * reach_y))
    ImageDraw.Draw(stencil).text((reach_x, reach_y), label.text, 255, font, anchor="ms")
    corner = round(label.x * scale[0]) - reach_x, round(label.y * scale[1]) - reach_y
    image.paste(label.colour, corner, stencil.rotate(180) if label.upside_down else stencil)
