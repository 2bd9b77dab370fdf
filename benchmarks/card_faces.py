"""Faces that try the card readers: guesses at a publisher's design, and cards that are partly hidden."""

import re
import unicodedata
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from api.render.lettering import FONT_FILE

_FONT_NAMES = "DejaVuSans DejaVuSans-Bold DejaVuSerif DejaVuSerif-Bold DejaVuSansMono-Bold STIXGeneralBol"
FONTS = (
    *(str(files("matplotlib") / "mpl-data/fonts/ttf" / f"{name}.ttf") for name in _FONT_NAMES.split()),
    str(files("reportlab") / "fonts/VeraBI.ttf"),
    FONT_FILE,
)
HAND_FONT_PACKAGES = "fonts-dkg-handwriting fonts-breip fonts-bwht fonts-humor-sans fonts-rufscript fonts-tomsontalks"
HAND_FONTS = [
    path
    for pattern in ("dkg.ttf", "dkgIt.ttf", "Breip.ttf", "BecauseWe*", "Humor-Sans.ttf", "Rufscript*", "TomsonTalks*")
    for path in sorted(Path("/usr/share/fonts").rglob(pattern))
]
PENS = ((30, 45, 140), (25, 25, 30), (70, 70, 75), (170, 30, 40))
TIER_COLOURS = {1: (50, 160, 80), 2: (245, 200, 40), 3: (210, 45, 45)}
STYLES = ("plain", "border", "coloured", "band", "dark", "medallion")


def covered(face, top, bottom, random):
    """The face under an object that hides it between two shares of its height."""
    face = face.copy()
    rows = slice(round(top * len(face)), round(bottom * len(face)))
    shading = np.linspace(0.7, 1.1, face.shape[1])[None, :, None]
    face[rows] = (random.uniform(20, 220, 3) * shading).astype(np.uint8)
    return face


def designed_face(lines, points, random, style=None, landscape=False):
    """A card that carries only text. The publisher's artwork is unknown to us, so these are six guesses at it."""
    width, height = (352, 252) if landscape else (252, 352)
    style = style or random.choice(STYLES)
    tier = TIER_COLOURS[points]
    on_tier = (20, 20, 20) if points == 2 else (255, 255, 255)
    paper, ink = {"coloured": (tier, on_tier), "dark": ((30, 35, 70), (250, 245, 225))}.get(
        style, ((255, 252, int(random.integers(230, 256))), tuple(random.integers(0, 70, 3).tolist()))
    )
    image = Image.new("RGB", (width, height), paper)
    draw = ImageDraw.Draw(image)
    if style in ("border", "dark", "medallion"):
        inset = int(random.choice((0, 0, 8)))
        frame = (inset, inset, width - 1 - inset, height - 1 - inset)
        draw.rounded_rectangle(frame, inset * 2, outline=tier, width=int(random.integers(4, 15)))
    font = str(random.choice(FONTS))
    first = random.uniform(0.14, 0.24)
    rows = np.linspace(first, random.uniform(0.72, 0.82) if len(lines) > 2 else 0.56, len(lines)) * height
    if style == "band":
        draw.rectangle((0, 0, width, rows[0] + 28), tier)
    for rank, (line, y) in enumerate(zip(lines, rows, strict=True)):
        size = random.uniform(28, 40) if rank == 0 else random.uniform(*((40, 84) if len(line) == 1 else (32, 52)))
        size = min(size, size * (width - 50) / ImageFont.truetype(font, size).getlength(line), rows[1] - rows[0] - 8)
        colour = on_tier if style == "band" and rank == 0 else ink
        if style == "medallion" and len(line) == 1:
            size *= 0.8
            reach = size * 0.75
            draw.ellipse((width / 2 - reach, y - reach, width / 2 + reach, y + reach), tier)
            colour = on_tier
        draw.text((width / 2, y), line, colour, ImageFont.truetype(font, size), anchor="mm")
    return np.array(image)


def written_face(lines, random):
    """A card written by hand, simulated: fonts that were traced from people's writing, with each letter set askew."""
    width, height = (704, 504) if random.random() < 0.6 else (504, 704)
    ink, path = Image.new("L", (width, height)), HAND_FONTS[random.integers(len(HAND_FONTS))]
    rows = np.linspace(0, height, len(lines) + 2)[1:-1] + random.normal(0, 10, len(lines))
    for line, y in zip(lines, rows, strict=True):
        length = ImageFont.truetype(path, 100).getlength(line) / 100
        size = min(random.uniform(70, 110) * (1.5 if len(line) == 1 else 1), 0.8 * width / length, 0.7 * rows[0])
        x, slope = (width - size * length) * random.uniform(0.35, 0.65), random.normal(0, 0.03)
        for letter in re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", line)):  # most fonts lack accents
            font, glyph = ImageFont.truetype(path, size * random.uniform(0.9, 1.1)), Image.new("L", (240, 240))
            draw, arm = ImageDraw.Draw(glyph), size / 5
            if letter == "+":  # and some a plus sign
                draw.line((120 - arm, 120, 120 + arm, 120, 120, 120, 120, 120 - arm, 120, 120 + arm), 255, 5)
            else:
                draw.text((120, 120), letter, 255, font, anchor="mm")
            glyph, step = glyph.rotate(random.normal(0, 4), Image.Resampling.BICUBIC), font.getlength(letter)
            ink.paste(255, (round(x + step / 2 - 120), round(y + slope * x + random.normal(0, 2) - 120)), glyph)
            x += step
    face = Image.new("RGB", ink.size, (250, 248, int(random.integers(215, 250))))
    face.paste(PENS[random.integers(len(PENS))], mask=ink)
    return np.array(face)


def outline_iou(first, second):
    """Intersection over union of two convex outlines."""
    first, second = (cv2.convexHull(outline.astype(np.float32)) for outline in (first, second))
    shared, _ = cv2.intersectConvexConvex(first, second)
    return shared / (cv2.contourArea(first) + cv2.contourArea(second) - shared)
