"""Random table tops and random card designs, for fitting the read-out. None of them is the simulator's."""

import colorsys
import importlib.util
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from api.simulator.cloths import clouds
from api.simulator.sprites import Rgba

Canvas = NDArray[np.float32]

_WORDS = ("BLEU", "rouge", "Vert", "ÉPAIS", "round", "SOFT", "en bois", "METAL", "Jaune", "lourd", "white", "PETIT")
_FONTS = ("Vera.ttf", "VeraBd.ttf", "VeraBI.ttf", "DarkGardenMK.ttf")


def random_colour(random: Generator) -> Canvas:
    if random.random() < 0.3:
        return np.float32(random.uniform(200, 250) + random.normal(0, 5, 3)).clip(0, 255)
    return 255 * np.float32(colorsys.hsv_to_rgb(random.random(), 0.85 * random.random(), random.uniform(0.12, 0.95)))


def random_table(random: Generator, side: int) -> Canvas:
    makers = (_plain, _wood, _checks, _motifs, _stone)
    table = makers[random.choice(5, p=(0.18, 0.24, 0.22, 0.24, 0.12))](random, side)
    grain = clouds(random, (side, side), *random.uniform(1, 5, 2)) * random.uniform(0, 0.06)
    folds = clouds(random, (side, side), *random.uniform(40, 300, 2)) * random.uniform(0, 0.07)
    return table * (1 + grain + folds)[..., None]


def _blend(first: Canvas, second: Canvas, share: Canvas) -> Canvas:
    return np.float32(first + (second - first) * np.clip(share, 0, 1)[..., None])


def _axes(random: Generator, side: int) -> tuple[Canvas, Canvas]:
    y, x = np.mgrid[:side, :side].astype(np.float32)
    angle = random.choice((0, np.pi / 2, random.uniform(0, np.pi))) + random.normal(0, 0.05)
    depth = 1 + random.uniform(0, 0.4) * y / side
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    return (x * cos + y * sin) / depth, (y * cos - x * sin) / depth


def _plain(random: Generator, side: int) -> Canvas:
    return np.full((side, side, 3), random_colour(random), np.float32)


def _wood(random: Generator, side: int) -> Canvas:
    pale = 255 * np.float32(colorsys.hsv_to_rgb(*random.uniform((0.04, 0.15, 0.3), (0.12, 0.75, 0.92))))
    across, _ = _axes(random, side)
    width = random.uniform(40, 250)
    planks = random.normal(0, random.uniform(0, 0.2), 64)[(across // width).astype(int) % 64]
    bent = across + random.uniform(0, 12) * clouds(random, (side, side), 150, 150) + 200 * planks
    fibres = np.interp(bent / random.uniform(1, 5), np.arange(512), random.normal(0, 1, 512), period=512)
    joints = (across % width < random.uniform(1, 3)) * random.choice((0, 0.8))
    return _blend(pale, pale * random.uniform(0.35, 0.8), 0.4 + random.uniform(0.05, 0.3) * fibres + planks + joints)


def _checks(random: Generator, side: int) -> Canvas:
    table, axes = _plain(random, side), _axes(random, side)
    period, crossed = np.exp(random.uniform(2.2, 4.6)), random.random() < 0.65
    if random.random() < 0.2:
        return _blend(table, random_colour(random), (axes[0] // period + axes[1] // period) % 2)
    for _ in range(random.choice((1, 1, 2, 3))):
        colour, share, shift = random_colour(random), random.choice((0.5, random.uniform(0.04, 0.5))), random.random()
        for axis in axes[: 1 + crossed]:
            table = _blend(table, colour, ((axis / period + shift) % 1 < share) * (0.55 if crossed else 0.95))
    return table


def _motifs(random: Generator, side: int) -> Canvas:
    table = _plain(random, side).astype(np.uint8)
    period, scatter = np.exp(random.uniform(2.7, 4.5)), random.choice((0, 0, 0.35))
    colours = [random_colour(random).tolist() for _ in range(random.integers(1, 5))]
    radius, petals = period * random.uniform(0.1, 0.36), random.choice((0, 0, 2, 4, 5, 6, 8))
    pointed, leaves = random.random() < 0.3, random.random() < 0.4
    for row, y in enumerate(np.arange(0, side + period, period)):
        for x in np.arange(-(row % 2) * period / 2, side + period, period):
            centre = np.array([x, y]) + random.normal(0, scatter * period, 2)
            colour, turn = colours[random.integers(len(colours))], random.uniform(0, 360) * (scatter > 0 or leaves)
            if leaves and petals:
                _petals(table, centre, 1.5 * radius, 2, turn + 40, (70, 125, 70))
            if pointed:
                _star(table, centre, radius, max(2, petals), colour)
            elif petals:
                _petals(table, centre, radius, petals, turn, colour)
                cv2.circle(table, centre.astype(int).tolist(), int(radius / 4), colours[0][::-1], -1, cv2.LINE_AA)
            else:
                cv2.circle(table, centre.astype(int).tolist(), int(min(radius, 16)), colour, -1, cv2.LINE_AA)
    return table.astype(np.float32)


def _petals(picture: np.ndarray, centre: np.ndarray, radius: float, count: int, turn: float, colour: tuple) -> None:
    for angle in turn + np.arange(count) * 360 / count:
        middle = centre + 0.55 * radius * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        cv2.ellipse(picture, (middle.tolist(), (radius, radius * 0.5), angle), colour, -1, cv2.LINE_AA)


def _star(picture: np.ndarray, centre: np.ndarray, radius: float, count: int, colour: tuple) -> None:
    angles = np.arange(2 * count) * np.pi / count
    reach = radius * np.tile((1, 0.5), count)[:, None]
    points = centre + reach * np.stack([np.sin(angles), -np.cos(angles)], axis=1)
    cv2.fillPoly(picture, [points.astype(np.int32)], colour, cv2.LINE_AA)


def _stone(random: Generator, side: int) -> Canvas:
    size = np.exp(random.uniform(1, 5))
    noise = sum(clouds(random, (side, side), max(1, size / k), max(1, size / k)) / k for k in (1, 2, 5))
    share = (np.exp(-np.abs(noise) * 6), 0.5 + 0.3 * noise, (noise - 1) * 5)[random.integers(3)]
    return _blend(random_colour(random), random_colour(random), share * random.uniform(0.4, 1))


def crease(random: Generator, picture: Canvas) -> None:
    """Adds the creases of an unironed cloth, in place."""
    side = len(picture)
    relief = sum(np.abs(clouds(random, (side, side), *random.uniform(0.1, 0.6, 2) * side)) for _ in range(3))
    slope = np.gradient(relief)[random.integers(2)]
    picture *= 1 + np.clip(slope / (slope.std() + 1e-6), -2, 2)[..., None] * random.uniform(0.02, 0.09)


def stain(random: Generator, picture: np.ndarray) -> None:
    """Adds pen lines or stains, in place."""
    side, marks = len(picture), np.zeros(picture.shape[:2], np.uint8)
    if random.random() < 0.7:
        turns = np.sort(random.uniform(0, 2 * np.pi, random.integers(3, 7)))
        turns = np.pi * (np.arange(4) + 0.5) / 2 + random.normal(0, 0.1) if random.random() < 0.4 else turns
        corners = side * (
            random.uniform(0.3, 0.7, 2) + random.uniform(0.1, 0.4, 2) * np.c_[np.cos(turns), np.sin(turns)]
        )
        cv2.polylines(marks, [corners.astype(np.int32)], True, (230,), int(random.integers(1, 3)), cv2.LINE_AA)
    else:
        marks = np.clip(150 * (clouds(random, marks.shape, 18, 18) - 1.9), 0, 110)
    picture[..., :3] = picture[..., :3] * (1 - marks[..., None] / 255)


def random_design(random: Generator) -> Rgba:
    """A card of some other edition: any paper, border, type and ornament."""
    width, height = [(180, 252), (180, 252), (180, 280), (200, 200), (252, 180)][random.integers(5)]
    tier = [(50, 150, 70), (240, 200, 40), (205, 45, 45)][random.integers(3)]
    accent = tuple(np.clip(tier + random.normal(0, 18, 3), 0, 255).astype(int).tolist())
    other = tuple(random_colour(random).astype(int).tolist())
    paper = [(248, 247, 242), (255, 255, 255), (240, 232, 208), accent, accent, other][random.integers(6)]
    ink = (250, 250, 250) if sum(paper) < 420 and random.random() < 0.8 else (25, 25, 30)
    card = Image.new("RGBA", (width, height))
    draw, corner = ImageDraw.Draw(card), int(random.integers(0, 18))
    border = accent if paper != accent else (248, 247, 242)
    draw.rounded_rectangle((0, 0, width - 1, height - 1), corner, paper, border, int(random.choice((0, 0, 5, 12, 20))))
    if random.random() < 0.35:
        draw.rounded_rectangle((0, 0, width - 1, height // 4), corner, border)
    if random.random() < 0.25:
        draw.rounded_rectangle((10, 10, width - 11, height - 11), corner, None, border, 3)
    if random.random() < 0.25:
        middle = (width / 2, height * random.uniform(0.3, 0.7), width * random.uniform(0.15, 0.4))
        draw.regular_polygon(middle, int(random.choice((4, 6, 40))), fill=other)
    if random.random() < 0.15:  # the card's back
        for radius in range(int(random.integers(10, 40)), min(width, height) // 2 - 10, int(random.integers(12, 60))):
            shape = (width / 2, height / 2, radius), int(random.choice((4, 6, 40))), int(random.choice((0, 45)))
            draw.regular_polygon(*shape, outline=border, width=4)
        return np.array(card)
    lines = [f"{random.integers(1, 4)} POINTS", random.choice(list("ABCDFLMPST")), random.choice(_WORDS)]
    for text, place, size in zip(lines, (0.14, 0.45, 0.76), (24, 60, 30), strict=True):
        if random.random() < 0.85:
            font = random_font(random, int(size * random.uniform(0.6, 1.2)))
            draw.text((width / 2, height * place), text, ink, font, "mm")
    return np.array(card)


def written_slip(random: Generator) -> Rgba:
    """A card that a family cut and wrote: plain or ruled paper, and a word or two in an unsteady line."""
    width, height = (int(side) for side in random.permutation([250, random.integers(130, 250)]))
    paper = random.choice([(245, 245, 240), (240, 232, 208), (250, 240, 140), (245, 200, 210), (190, 220, 240)])
    slip = np.full((height, width, 3), paper, np.uint8)
    if random.random() < 0.35:
        slip[:: random.integers(12, 26)] = (150, 175, 215)
    ink = random.choice([(25, 25, 30), (30, 50, 150), (170, 30, 40), (90, 90, 95)]).tolist()
    words = [*random.permutation([random.choice(_WORDS), random.choice(list("ABCDFGLMOPRST"))]), "2 pts"]
    words = words[: random.integers(1, 4)]
    layer = Image.new("L", (width, height))
    for row, word in enumerate(random.permutation(words), start=1):
        font = random_font(
            random, int(width * random.uniform(0.12, 0.2) * (1 + random.uniform(0, 1.5) * (len(word) == 1)))
        )
        ImageDraw.Draw(layer).text((width / 2, height * row / (len(words) + 1)), word, 255, font, "mm")
    y, x = np.mgrid[:height, :width].astype(np.float32)
    shaken = (np.float32(axis + 2.5 * clouds(random, x.shape, 14, 14)) for axis in (x, y))
    strokes = cv2.remap(np.array(layer), *shaken, cv2.INTER_LINEAR) / 255
    return np.dstack([_blend(np.float32(slip), np.float32(ink), strokes), np.full(x.shape, 255)]).astype(np.uint8)


def random_font(random: Generator, size: int) -> ImageFont.FreeTypeFont:
    return _font(random.choice(_FONTS, p=(0.35, 0.45, 0.15, 0.05)), size)


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    folder = Path(importlib.util.find_spec("reportlab").origin).with_name("fonts")
    return ImageFont.truetype(folder / name, size) if (folder / name).is_file() else ImageFont.load_default(size)
