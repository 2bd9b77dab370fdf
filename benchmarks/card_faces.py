"""Faces that try the card readers: guesses at a publisher's design, and cards that are partly hidden."""

from importlib.resources import files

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


def overlap(first, second):
    """Intersection over union of two convex outlines."""
    first, second = (cv2.convexHull(outline.astype(np.float32)) for outline in (first, second))
    shared, _ = cv2.intersectConvexConvex(first, second)
    return shared / (cv2.contourArea(first) + cv2.contourArea(second) - shared)
