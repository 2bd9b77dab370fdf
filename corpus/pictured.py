"""Simulated phones, tablets, pages and packets that show a real picture of some other thing."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from api.simulator.sprites import Rgba

_WORDS = [
    "once",
    "upon",
    "a",
    "time",
    "there",
    "was",
    "a",
    "little",
    "house",
    "by",
    "the",
    "river",
    "where",
    "nobody",
    "ever",
    "came",
    "and",
    "the",
    "days",
    "went",
    "by",
]
_BRANDS = ("Bonjour", "SUPER", "Original", "Maxi", "Nature", "Classic")
CARRIERS = ("phone", "tablet", "page", "packet")


def pictured(carrier: str, shown: Rgba, random: np.random.Generator) -> Rgba:
    """`shown` is a cut-out, or a whole photo."""
    picture = Image.fromarray(shown)
    draw = {"phone": _phone, "tablet": _tablet, "page": _page, "packet": _packet}[carrier]
    return np.array(draw(picture, random))


def _phone(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    side, end = int(random.integers(10, 20)), int(random.choice([16, 40, 75]))
    return _device(picture, (300, int(random.integers(570, 640))), side, end, random)


def _tablet(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    side = int(random.integers(22, 42))
    device = _device(picture.rotate(90, expand=True), (450, 620), side, side + int(random.integers(25)), random)
    return device.rotate(-90, expand=True)


def _device(
    picture: Image.Image, size: tuple[int, int], side: int, end: int, random: np.random.Generator
) -> Image.Image:
    (width, height), device = size, Image.new("RGBA", size)
    draw, body = ImageDraw.Draw(device), ["#141416", "#26262a", "#ececec"][random.integers(3)]
    draw.rounded_rectangle((0, 0, width - 1, height - 1), 38, body, "#8c8c90", 4)
    screen = (width - 2 * side, height - 2 * end)
    ground = Image.new("RGBA", screen, "white" if random.random() < 0.7 else "black")
    device.paste(_shown(picture, ground), (side, end))
    draw.rectangle((side, end, width - side, height - end), outline="#202020", width=2)
    draw.rounded_rectangle((width / 2 - 24, end / 2 - 3, width / 2 + 24, end / 2 + 3), 3, "#505054")
    if end > 50:
        draw.ellipse((width / 2 - 18, height - end / 2 - 18, width / 2 + 18, height - end / 2 + 18), None, "#808084", 3)
    return device


def _page(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    """An open book, with the picture on its right."""
    book = Image.new("RGBA", (720, 480), _ink(random))
    draw, paper = ImageDraw.Draw(book), ["#fbf8f0", "#f1e9d6", "#ffffff"][random.integers(3)]
    draw.rectangle((10, 8, 710, 472), paper)
    for offset in range(24):
        shade = 150 + 4 * offset
        for x in (360 - offset, 360 + offset):
            draw.line((x, 8, x, 472), (shade, shade, shade - 5))
    font = ImageFont.load_default(int(random.integers(15, 24)))
    lines = [(35, y) for y in range(45, 440, int(font.size * 1.6))] + [(400, 400), (400, 428)]
    for place in lines:
        words = " ".join(random.choice(_WORDS, 12))
        draw.text(place, words[: int(560 / font.size)], "#303030", font)
    book.paste(_shown(picture, Image.new("RGBA", (295, 340), paper)), (395, 40))
    return book


def _packet(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    """A cardboard box, with its top and one side showing."""
    ink, box = _ink(random), Image.new("RGBA", (440, 580))
    draw = ImageDraw.Draw(box)
    draw.polygon([(0, 40), (60, 0), (440, 0), (380, 40)], tuple(min(255, level + 35) for level in ink))
    draw.polygon([(380, 40), (440, 0), (440, 540), (380, 580)], tuple(int(0.65 * level) for level in ink))
    draw.rectangle((0, 40, 380, 580), ink)
    draw.text((190, 110), str(random.choice(_BRANDS)), "white", ImageFont.load_default(70), "mm", stroke_width=2)
    draw.text((25, 540), "250 g", "white", ImageFont.load_default(26))
    box.paste(_shown(picture, Image.new("RGBA", (330, 340), ink)), (25, 180))
    return box


def _shown(picture: Image.Image, ground: Image.Image) -> Image.Image:
    fitted = ImageOps.contain(picture, ground.size)
    ground.alpha_composite(fitted, ((ground.width - fitted.width) // 2, (ground.height - fitted.height) // 2))
    return ground


def _ink(random: np.random.Generator) -> tuple[int, ...]:
    return tuple(random.integers(30, 215, 3).tolist())
