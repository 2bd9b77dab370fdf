"""Drawn pictures of a card on a table, with known corners, for the card benchmarks and tests."""

import io
from dataclasses import dataclass
from importlib.resources import files

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from api.render.lettering import FONT_FILE
from verifier.cards.layout import rectangle

_FONT_NAMES = "DejaVuSans DejaVuSans-Bold DejaVuSerif DejaVuSerif-Bold DejaVuSansMono-Bold STIXGeneralBol"
FONTS = (
    *(str(files("matplotlib") / "mpl-data/fonts/ttf" / f"{name}.ttf") for name in _FONT_NAMES.split()),
    str(files("reportlab") / "fonts/VeraBI.ttf"),
    FONT_FILE,
)
TIER_COLOURS = {1: (50, 160, 80), 2: (245, 200, 40), 3: (210, 45, 45)}
STYLES = ("plain", "border", "coloured", "band", "dark", "medallion")


@dataclass(frozen=True)
class Camera:
    width: int = 100
    """Of the card's short side, in pixels, before any slant."""
    slant: float = 0
    blur: float = 0.7
    quality: int = 75
    noise: float = 3


def table(random, size):
    """Wood, a plain top, gingham or dots."""
    y, x = np.mgrid[:size, :size].astype(np.float32) * 300 / size
    angle = random.uniform(0, np.pi)
    u, v = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    colour, period = random.uniform(30, 220, 3), random.uniform(14, 50)
    kind = random.integers(5)
    if kind < 2:
        grain = np.sin(u / 2.5 + 2 * np.sin(v / 45)) * 0.07 + np.sin(u / 13) * 0.06
        return (1 + grain[..., None]) * np.array((170, 120, 75)) * random.uniform(0.5, 1.25)
    if kind == 2:
        return np.ones((size, size, 1)) * (colour if random.random() < 0.6 else np.full(3, random.uniform(215, 245)))
    if kind == 3:
        share = ((u // period % 2 + v // period % 2) / 2)[..., None]
    else:
        share = (np.hypot(u % period - period / 2, v % period - period / 2) > period / 5)[..., None]
    return share * colour + (1 - share) * 240


def photograph(face, camera, random, angle=None):
    """The face on a table, at any rotation: the picture, and the face's four corners in it."""
    size = round(camera.width * 2.4)
    height, width = face.shape[:2]
    angle = np.radians(random.uniform(0, 360) if angle is None else angle)
    flat = rectangle(-width / 2, -height / 2, width, height) * camera.width / min(width, height)
    x, y = (flat @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])).T
    slant = np.radians(camera.slant)
    depth = 1 - y * np.sin(slant) / (camera.width * 14)  # 90 cm away
    corners = np.stack([x, y * np.cos(slant)], axis=1) / depth[:, None] + size / 2 + random.uniform(-8, 8, 2)
    corners = corners.astype(np.float32)
    scene = np.clip(table(random, size * 2), 0, 255).astype(np.uint8)
    warp = cv2.getPerspectiveTransform(rectangle(-0.5, -0.5, width, height), corners * 2 + 0.5)
    cv2.warpPerspective(face, warp, scene.shape[:2], scene, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT)
    scene = cv2.GaussianBlur(cv2.resize(scene, (size, size), interpolation=cv2.INTER_AREA), (0, 0), camera.blur)
    light = random.uniform(0.55, 0.95) * random.uniform(0.88, 1.05, 3)
    scene = scene * light + 12 + random.normal(0, camera.noise, scene.shape)
    file = io.BytesIO()
    Image.fromarray(np.clip(scene, 0, 255).astype(np.uint8)).save(file, "JPEG", quality=camera.quality)
    return np.array(Image.open(file)), corners


def covered(face, top, bottom, random):
    """The face under an object that hides it between two shares of its height."""
    face = face.copy()
    rows = slice(round(top * len(face)), round(bottom * len(face)))
    shading = np.linspace(0.7, 1.1, face.shape[1])[None, :, None]
    face[rows] = (random.uniform(20, 220, 3) * shading).astype(np.uint8)
    return face


def text_face(lines, points, random, style=None, landscape=False):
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
