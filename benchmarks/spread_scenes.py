"""Small random scenes with the truth of every pixel, for fitting the finder."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from api.simulator.cloths import clouds
from api.simulator.sprites import Rgba, trimmed
from benchmarks.spread_tables import Canvas, random_colour, random_design, random_font, random_table
from verifier.imaging.geometry import Rgb
from verifier.table.spread.readout import CARD, DISH, OBJECT

_TITLES = ("Le Jardin", "NOTES", "Thé vert", "50", "HISTORY", "Choco", "MENU", "Paris", "SOAP")


@dataclass(frozen=True)
class Stock:
    cutouts: Sequence[Rgba]
    photos: Sequence[Rgb]
    """To print on the covers of books and boxes."""
    cards: Sequence[Rgba]
    """Of our own deck."""


@dataclass(frozen=True, eq=False)
class Scene:
    rgb: Rgb
    labels: NDArray[np.uint8]
    """TABLE, OBJECT, CARD or DISH at each pixel."""


class _Table:
    def __init__(self, random: Generator, side: int, zoom: float) -> None:
        self.random, self.side = random, side
        self.picture = cv2.resize(random_table(random, round(side / zoom)), (side, side), interpolation=cv2.INTER_CUBIC)
        self.labels = np.zeros((side, side), np.uint8)
        self.shadow_tint = np.float32([1 - random.uniform(0, 0.3), 0.95, 1.05])  # lit by the room and the object
        self.squeeze = random.choice((1, 1, random.uniform(0.55, 1)))
        self.sun, self.shade = random.normal(0, 0.09, 2), random.uniform(0, 0.75)

    def lay(self, rgba: Rgba, centre: NDArray[np.float64], length: float, degrees: float, label: int) -> None:
        scale = length / max(rgba.shape[:2])
        size = [max(2, round(side * scale)) for side in rgba.shape[1::-1]]
        image = Image.fromarray(rgba).resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
        image = image.rotate(degrees, Image.Resampling.BILINEAR, expand=True)
        image = image.resize((image.width, max(1, round(image.height * self.squeeze))), Image.Resampling.BILINEAR)
        layer = Image.new("RGBA", (self.side, self.side))
        layer.paste(image, (round(centre[0] - image.width / 2), round(centre[1] - image.height / 2)))
        pixels = np.asarray(layer)
        cover = pixels[..., 3] / np.float32(255)
        relief = length * (self.random.uniform(0.2, 1.3) if label == OBJECT else 0.1 if label == CARD else 0.4)
        shadow = cv2.warpAffine(cover, np.c_[np.eye(2), self.sun * relief], cover.shape)
        shadow = cv2.blur(shadow, (1 + int(relief * self.random.uniform(0.03, 0.2)),) * 2)
        self.picture *= 1 - self.shade * shadow[..., None] * self.shadow_tint
        covered = cover > 0
        self.picture[covered] += (pixels[covered, :3] - self.picture[covered]) * cover[covered, None]
        self.labels[cover > 0.4] = label

    def photographed(self) -> Scene:
        random, shape = self.random, self.labels.shape
        light = 1 + random.uniform(0, 0.14) * clouds(random, shape, self.side / 1.5, self.side / 1.5)
        if random.random() < 0.25:  # the photographer's shadow
            light *= 1 - random.uniform(0.1, 0.4) * np.clip(4 * clouds(random, shape, 200, 200) - 3, 0, 1)
        if random.random() < 0.2:  # a lamp's reflection
            self.picture += random.uniform(20, 110) * np.clip(clouds(random, shape, 130, 130) - 0.7, 0, 1)[..., None]
        tint = np.exp(random.normal(0, 0.08) * np.float32([1, 0, -1])) * random.uniform(0.65, 1.15)
        picture = cv2.GaussianBlur(np.float32(self.picture * light[..., None] * tint), (0, 0), random.uniform(0.2, 0.8))
        picture += random.standard_normal((*shape, 1), np.float32) * random.uniform(0, 3)
        saved = io.BytesIO()
        Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save(saved, "JPEG", quality=int(random.integers(80, 98)))
        return Scene(np.array(Image.open(saved)), self.labels)


def wide_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """Many small pairs, or a few that fill the picture."""
    unit = side * np.exp(random.uniform(-2.65, -1.4) if random.random() < 0.85 else random.uniform(-1.4, -0.8))
    table = _Table(random, side, zoom=max(1, unit / 45 * random.uniform(0.4, 1.2)))
    if random.random() < 0.3:  # the table's edge, and the floor
        y, x = np.mgrid[:side, :side] / side
        beyond = np.rot90(y + random.normal(0, 0.1) * x < random.uniform(0.05, 0.25), random.integers(4))
        table.picture[beyond] = random_table(random, side)[beyond] * random.uniform(0.3, 1)
    if random.random() < 0.14:
        _served(table, stock)
        return table.photographed()
    count, ours = max(1, round(side / unit / random.uniform(1.9, 3.4))), random.random() < 0.4
    carded, filled = random.choice((0.9, 0.9, 0.9, 0)), random.choice((0.9, 0.9, 0.9, 0.3))
    centres = [(np.array(place) + random.normal(0.5, 0.12, 2)) * side / count for place in np.ndindex(count, count)]
    pairs = [(centre, unit * np.exp(random.uniform(-0.7, 1))) for centre in centres if random.random() < filled]
    _pairs(table, stock, pairs, unit, ours, carded)
    return table.photographed()


def close_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """One pair, framed as the finder frames an object for its closer look. A neighbour may reach in."""
    table, length = _Table(random, side, zoom=random.uniform(1, 2.5)), side * random.uniform(0.45, 0.95)
    unit, centre = length * np.exp(random.uniform(-1, 0.6)), side * random.normal(0.5, 0.04, 2)
    if random.random() < 0.1:  # a small thing on a card that fills the frame
        unit, length = side * random.uniform(0.5, 0.7), side * random.uniform(0.15, 0.4)
    if served := random.random() < 0.15:
        width = side * random.uniform(1.3, 2.5)
        table.lay(_dish(random), centre + _direction(random) * width * random.uniform(0, 0.3), width, 0, DISH)
    pairs = [(centre, length)]
    if random.random() < (0.6 if served else 0.25):
        pairs.append((centre + _direction(random) * length * random.uniform(0.7, 1), length))
    _pairs(table, stock, pairs, unit, ours=random.random() < 0.4, carded=0.1 if served else 0.8)
    return table.photographed()


def _pairs(
    table: _Table, stock: Stock, pairs: list[tuple[NDArray[np.float64], float]], unit: float, ours: bool, carded: float
) -> None:
    random = table.random
    for centre, length in pairs:
        if random.random() < carded:
            reach = 0.7 * unit + 0.4 * length if random.random() < 0.3 else unit * random.uniform(0, 0.5)
            card = stock.cards[random.integers(len(stock.cards))] if ours else random_design(random)
            turn = random.choice((random.normal(0, 15), random.uniform(0, 360)))
            table.lay(card, centre + _direction(random) * reach, 1.4 * unit, turn, CARD)
    for centre, length in pairs:
        if random.random() < 0.88:
            table.lay(_thing(random, stock), centre, length, random.uniform(0, 360), OBJECT)


def _served(table: _Table, stock: Stock) -> None:
    """A plate, a tray or a mat, and what it carries."""
    random = table.random
    centre, width = table.side * random.normal(0.5, 0.07, 2), table.side * random.uniform(0.5, 1.05)
    table.lay(_dish(random), centre, width, random.normal(0, 20), DISH)
    away = _direction(random) * width * random.uniform(0.12, 0.24)
    for offset in (away, -away, away[::-1] * (1.3, -1.3))[: random.integers(4)]:
        table.lay(
            _thing(random, stock), centre + offset, width * random.uniform(0.25, 0.55), random.uniform(0, 360), OBJECT
        )
    beside = centre + _direction(random) * 0.65 * width
    table.lay(_thing(random, stock), beside, width * random.uniform(0.1, 0.3), random.uniform(0, 360), OBJECT)


def _direction(random: Generator) -> NDArray[np.float64]:
    angle = random.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def _thing(random: Generator, stock: Stock) -> Rgba:
    chance = random.random()
    if chance < 0.09:
        return _printed(random, stock)
    thing = stock.cutouts[random.integers(len(stock.cutouts))].copy()
    if random.random() < 0.16:  # pens, cutlery and keys are many at home, and few in the stock
        thing = thing if thing.shape[0] > thing.shape[1] else np.rot90(thing)
        thing = np.array(Image.fromarray(thing).resize((int(random.integers(14, 50)), 200)))
    if chance < 0.3:  # any colour, so that colour says nothing of being an object
        thing[..., :3] = thing[..., random.permutation(3)]
    elif chance < 0.5:  # white things and black things
        grey = thing[..., :3].mean(axis=2, keepdims=True)
        level = random.uniform(190, 235) if chance < 0.42 else random.uniform(20, 50)
        thing[..., :3] = np.clip(
            level + (grey - np.average(grey[..., 0], weights=thing[..., 3] + 1e-3)) * random.uniform(0.3, 0.6), 0, 255
        )
    return thing


def _printed(random: Generator, stock: Stock) -> Rgba:
    """A book, a packet or a banknote: as square as a card, and no card."""
    width, plain = int(random.integers(70, 180)), random.choice((0.1, 0.35, 0.35, 0.93))
    cover = cv2.resize(stock.photos[random.integers(len(stock.photos))], (width, 200), interpolation=cv2.INTER_AREA)
    cover = cv2.addWeighted(cover, 1 - plain, np.full_like(cover, random_colour(random)), plain, 0)
    cover[:, : random.integers(14)] //= 2
    cover[200 - random.integers(14) :] //= 2
    image = Image.fromarray(cover).convert("RGBA")
    if plain < 0.5 and random.random() < 0.6:
        ink, font = tuple(random_colour(random).astype(int).tolist()), random_font(random, width // 6)
        ImageDraw.Draw(image).text((width / 2, random.uniform(25, 170)), random.choice(_TITLES), ink, font, "mm")
    return np.array(image)


def _dish(random: Generator) -> Rgba:
    y, x = np.mgrid[-1:1:240j, -1:1:240j]
    power, stretch = (2, 1) if random.random() < 0.75 else (random.uniform(5, 30), random.uniform(1, 1.5))
    radius = (np.abs(x) ** power + np.abs(y * stretch) ** power) ** (1 / power)
    well, lit = random.uniform(0.55, 0.85), x * random.normal(0, 1) + y * random.normal(0, 1)
    slope = np.exp(-(((radius - well) / random.uniform(0.03, 0.1)) ** 2))
    shading = 0.95 + slope * (0.12 * lit - 0.04) + 0.04 * lit - random.uniform(-0.1, 0.25) * np.minimum(radius, 1) ** 40
    glaze = np.full(3, random.uniform(200, 245)) if random.random() < 0.45 else random_colour(random)
    gleam = 90 * slope * np.clip(clouds(random, radius.shape, 25, 25) - 1, 0, 1)
    dish: Canvas = glaze * shading[..., None] + gleam[..., None]
    if random.random() < 0.25:
        dish[np.abs(radius - 0.92) < random.uniform(0.01, 0.05)] = random_colour(random)
    return trimmed(np.dstack([dish.clip(0, 255), 255 * (radius < 1)]).astype(np.uint8))
