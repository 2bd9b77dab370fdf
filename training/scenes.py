"""Small random scenes with the truth of every pixel: real pictures, and collages of what was cut from them."""

import io

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from api.simulator.arms import arm_picture
from api.simulator.cloths import clouds
from api.simulator.sprites import Rgba, trimmed
from models.finders.readout import BODY, CARD, DISH, HAND, OBJECT, TABLE
from training.stock import Scene, Stock, allowing
from training.tables import Canvas, random_colour, random_design, random_font, random_table, written_slip

_TITLES = ("Le Jardin", "NOTES", "Thé vert", "50", "HISTORY", "Choco", "MENU", "Paris", "SOAP")


class _Table:
    def __init__(self, random: Generator, side: int, zoom: float) -> None:
        self.random, self.side = random, side
        self.picture = cv2.resize(random_table(random, round(side / zoom)), (side, side), interpolation=cv2.INTER_CUBIC)
        self.labels = np.full((side, side), allowing(TABLE), np.uint8)
        self.things = np.zeros((side, side), np.uint8)
        self.shadow_tint = np.float32([1 - random.uniform(0, 0.3), 0.95, 1.05])  # lit by the room and the object
        self.squeeze = random.choice((1, 1, random.uniform(0.55, 1)))
        self.sun, self.shade = random.normal(0, 0.09, 2), random.uniform(0, 0.75)

    def cover(self, scene: Scene, left: int, top: int, side: int, reach: float) -> None:
        """With a turned view of a real picture. `reach` is the share of its shorter side that shows."""
        random, (height, width) = self.random, scene.labels.shape
        shown = np.argwhere(scene.things if random.random() < 0.6 else scene.labels)
        span = reach * min(height, width)
        near = shown[random.integers(len(shown))][::-1] + random.normal(0, span / 8, 2)
        centre = np.clip(near, min(span, width, height) / 2, np.array([width, height]) - min(span, width, height) / 2)
        turn = random.choice((0, 0, 90, 180, 270)) + random.normal(0, 8)
        to_view = cv2.getRotationMatrix2D(centre.tolist(), turn, side / span)
        to_view[:, 2] += side / 2 - centre
        rgb = cv2.GaussianBlur(scene.rgb, (0, 0), max(0.1, 0.35 * span / side)).astype(np.float32)
        if random.random() < 0.4:  # the real hands are all pale
            rgb[scene.labels == allowing(HAND)] *= _skin_tone(random)
        where, size = (slice(top, top + side), slice(left, left + side)), (side, side)
        self.picture[where] = cv2.warpAffine(rgb, to_view, size, borderMode=cv2.BORDER_REFLECT)
        for mine, theirs in (
            (self.labels, scene.labels),
            (self.things, scene.things + self.things.max() * (scene.things > 0)),
        ):
            mine[where] = cv2.warpAffine(theirs, to_view, size, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT)

    def lay(self, rgba: Rgba, centre: NDArray[np.float64], length: float, degrees: float, *kinds: int) -> None:
        label = kinds[0]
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
        self.labels[cover > 0.4], self.things[cover > 0.4] = allowing(*kinds), self.things.max() + 1

    def photographed(self) -> Scene:
        random, shape = self.random, self.labels.shape
        light = 1 + random.uniform(0, 0.14) * clouds(random, shape, self.side / 1.5, self.side / 1.5)
        if random.random() < 0.25:  # the photographer's shadow
            light *= 1 - random.uniform(0.1, 0.4) * np.clip(4 * clouds(random, shape, 200, 200) - 3, 0, 1)
        if random.random() < 0.2:  # a lamp's reflection
            self.picture += random.uniform(20, 110) * np.clip(clouds(random, shape, 130, 130) - 0.7, 0, 1)[..., None]
        tint = np.exp(random.normal(0, 0.08) * np.float32([1, 0, -1])) * random.uniform(0.65, 1.15)
        picture = cv2.GaussianBlur(np.float32(self.picture * light[..., None] * tint), (0, 0), random.uniform(0.2, 0.8))
        if random.random() < 0.2:  # a webcam's few pixels, enlarged
            picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(1, 2.2))
        if random.random() < 0.06:
            picture[:] = picture.mean(axis=2, keepdims=True)
        picture += random.standard_normal((*shape, 1), np.float32) * random.uniform(0, 3)
        saved = io.BytesIO()
        Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save(saved, "JPEG", quality=int(random.integers(80, 98)))
        return Scene(np.array(Image.open(saved)), self.labels, self.things)


def real_scene(random: Generator, stock: Stock, side: int, tiles: int) -> Scene:
    """Real light and real shadows: one view of a real picture, or a mosaic of several."""
    table, step = _Table(random, side, zoom=1), side // tiles
    for row, column in np.ndindex(tiles, tiles):
        has_people = random.random() < (0.5 if tiles == 1 else 0.15)
        scenes = stock.peopled if has_people else stock.scenes
        reach = np.exp(random.uniform(-1.8, 0)) if has_people else random.uniform(0.8, 1.35)
        table.cover(scenes[random.integers(len(scenes))], column * step, row * step, step, reach)
    return table.photographed()


def _top(random: Generator, stock: Stock, side: int, zoom: float) -> _Table:
    table = _Table(random, side, zoom)
    if random.random() < 0.4:
        table.picture = np.float32(cv2.resize(np.rot90(_one_of(random, stock.tops), random.integers(4)), (side, side)))
    if random.random() < 0.25:
        _creased(random, table.picture)
    if random.random() < 0.25:
        _marked(random, table.picture)
    return table


def _creased(random: Generator, picture: Canvas) -> None:
    """A sheet that was not ironed."""
    side = len(picture)
    relief = sum(np.abs(clouds(random, (side, side), *random.uniform(0.1, 0.6, 2) * side)) for _ in range(3))
    slope = np.gradient(relief)[random.integers(2)]
    picture *= 1 + np.clip(slope / (slope.std() + 1e-6), -2, 2)[..., None] * random.uniform(0.02, 0.09)


def _marked(random: Generator, picture: np.ndarray) -> None:
    """Pen lines and stains."""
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


def _cable(random: Generator) -> Rgba:
    """Coiled, or lying in a loose curve."""
    steps = np.linspace(0, 2 * np.pi * random.choice((0.6, random.uniform(2, 6))), 300)
    radii = random.uniform(0.35, 1, 2) * (75 + 14 * np.sin(steps * random.uniform(0.2, 0.8)))[:, None]
    path = 128 + radii * np.c_[np.cos(steps), np.sin(steps)] + np.cumsum(random.normal(0, 1, (300, 2)), axis=0) * 0.8
    path = cv2.blur(path, (1, 9), borderType=cv2.BORDER_REPLICATE)
    colour, width = random.choice((25, 25, 40, 225)) + random.normal(0, 5, 3), int(random.integers(5, 11))
    cable = np.zeros((256, 256, 4), np.uint8)
    for stretch in np.array_split(path.astype(np.int32), 12):
        for shade, thickness in ((colour * 0.6, width), (colour, width - 3), (colour * 0.8 + 55, 1)):
            cv2.polylines(cable, [stretch], False, (*shade.tolist(), 255), thickness, cv2.LINE_AA)
    return trimmed(cable)


def _one_of(random: Generator, pictures: list[Rgba]) -> Rgba:
    return pictures[random.integers(len(pictures))].copy()


def _skin_tone(random: Generator) -> Canvas:
    return np.float32([1, 0.92, 0.85]) ** random.uniform(0, 2) * random.uniform(0.35, 0.9)


def _reach_in(table: _Table, stock: Stock, unit: float) -> None:
    """A real hand, or a drawn arm that comes from beyond the edge."""
    random = table.random
    tip, turn = table.side * random.uniform(0.1, 0.9, 2), random.uniform(0, 360)
    if random.random() < 0.5:
        hand = _one_of(random, stock.hands)
        hand[..., :3] = hand[..., :3] * (_skin_tone(random) if random.random() < 0.4 else 1)
        table.lay(hand, tip, unit * random.uniform(2, 4), turn, HAND)
        return
    look = int(random.integers(30))
    arm = arm_picture(look, bool(random.random() < 0.5))[:1300].copy()
    arm[..., 3] = np.clip(4 * (arm[..., 3].astype(int) - 190), 0, 255)  # without its own shadow
    length, cuff = 13 * unit * random.uniform(0.7, 1.2), (310, 380, 760)[look % 3]
    for rows, kind in ((slice(cuff, None), HAND), (slice(cuff), BODY)):
        part = arm.copy()
        part[rows, :, 3] = 0
        table.lay(
            part, tip + length / 2 * np.array([np.sin(np.radians(turn)), np.cos(np.radians(turn))]), length, turn, kind
        )


def wide_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """Many small pairs, or a few that fill the picture."""
    unit = side * np.exp(random.uniform(-2.65, -1.4) if random.random() < 0.85 else random.uniform(-1.4, -0.8))
    table = _top(random, stock, side, zoom=max(1, unit / 45 * random.uniform(0.4, 1.2)))
    if random.random() < 0.3:  # the table's edge, and the floor
        y, x = np.mgrid[:side, :side] / side
        beyond = np.rot90(y + random.normal(0, 0.1) * x < random.uniform(0.05, 0.25), random.integers(4))
        table.picture[beyond] = random_table(random, side)[beyond] * random.uniform(0.3, 1)
    if random.random() < 0.17:
        _served(table, stock)
        return table.photographed()
    count, ours = max(1, round(side / unit / random.uniform(1.9, 3.4))), random.random() < 0.4
    if random.random() < 0.08:
        _dealt(table, stock, unit)
        return table.photographed()
    carded, filled = random.choice((0.9, 0.9, 0.9, 0)), random.choice((0.9, 0.9, 0.9, 0.3))
    centres = [(np.array(place) + random.normal(0.5, 0.12, 2)) * side / count for place in np.ndindex(count, count)]
    pairs = [(centre, unit * np.exp(random.uniform(-0.7, 1))) for centre in centres if random.random() < filled]
    _pairs(table, stock, pairs, unit, ours, carded)
    if random.random() < 0.2:
        _reach_in(table, stock, unit)
    return table.photographed()


def close_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """One pair, framed as for a closer look. A neighbour may reach in."""
    table, length = _top(random, stock, side, zoom=random.uniform(1, 2.5)), side * random.uniform(0.25, 0.85)
    unit, centre = length * np.exp(random.uniform(-1, 0.6)), side * random.normal(0.5, 0.04, 2)
    if random.random() < 0.1:  # a small thing on a card that fills the frame
        unit, length = side * random.uniform(0.5, 0.7), side * random.uniform(0.15, 0.4)
    if served := random.random() < 0.15:
        width = side * random.uniform(1.3, 2.5)
        table.lay(_dish(random, stock), centre + _direction(random) * width * random.uniform(0, 0.3), width, 0, DISH)
    pairs = [(centre, length)]
    if random.random() < (0.6 if served else 0.25):
        pairs.append((centre + _direction(random) * length * random.uniform(0.7, 1), length))
    _pairs(table, stock, pairs, unit, ours=random.random() < 0.4, carded=0.1 if served else 0.7)
    if random.random() < 0.3:
        _reach_in(table, stock, min(unit, side / 3))
    return table.photographed()


def _pairs(
    table: _Table, stock: Stock, pairs: list[tuple[NDArray[np.float64], float]], unit: float, ours: bool, carded: float
) -> None:
    random = table.random
    for centre, length in pairs:
        if random.random() < carded:
            reach = 0.7 * unit + 0.4 * length if random.random() < 0.3 else unit * random.uniform(0, 0.5)
            card = _one_of(random, stock.cards) if ours else _other_card(random, stock)
            turn = random.choice((random.normal(0, 15), random.uniform(0, 360)))
            table.lay(_with_glare(random, card), centre + _direction(random) * reach, 1.4 * unit, turn, CARD)
    for centre, length in pairs:
        if random.random() < 0.8:
            table.lay(_thing(random, stock), centre, length, random.uniform(0, 360), OBJECT)
        if random.random() < 0.12:  # another that touches it
            beside = centre + _direction(random) * length * random.uniform(0.4, 0.8)
            table.lay(_thing(random, stock), beside, length * random.uniform(0.5, 1.1), random.uniform(0, 360), OBJECT)


def _dealt(table: _Table, stock: Stock, unit: float) -> None:
    """Cards in rows, so close that many touch."""
    random, card = table.random, _other_card(table.random, stock)
    step = 1.4 * unit * np.array(card.shape[1::-1]) / max(card.shape[:2]) * random.uniform(1, 1.2, 2)
    for place in np.ndindex(*np.minimum(6, table.side // step + 1).astype(int)):
        own = _with_glare(random, card.copy())
        table.lay(own, (np.array(place) + random.normal(0.5, 0.03, 2)) * step, 1.4 * unit, random.normal(0, 4), CARD)


def _with_glare(random: Generator, card: Rgba) -> Rgba:
    if random.random() < 0.25:
        sheen = np.clip(random.uniform(0.2, 0.7) + 0.15 * clouds(random, card.shape[:2], 120, 120), 0, 0.9)[..., None]
        card[..., :3] = card[..., :3] * (1 - sheen) + 252 * sheen
    return card


def _illustrated(random: Generator, stock: Stock, card: Rgba) -> Rgba:
    """With a small picture printed in one ink, which casts no shadow and has no relief."""
    side = int(min(card.shape[:2]) * random.uniform(0.2, 0.4))
    shape = cv2.resize(_one_of(random, stock.cutouts), (side, side), interpolation=cv2.INTER_AREA)[..., 3:] / 255
    top, left = (random.integers(8, length - side - 8) for length in card.shape[:2])
    part = card[top : top + side, left : left + side, :3]
    part[:] = part + (random_colour(random) * 0.6 - part) * shape * random.uniform(0.15, 0.6)
    return card


def _other_card(random: Generator, stock: Stock) -> Rgba:
    chance = random.random()
    if chance < 0.2:
        card = _one_of(random, stock.word_cards)
        card[..., :3] = np.clip(card[..., :3] * random.uniform(0.9, 1.35) * random.normal(1, 0.05, 3), 0, 255)
        return card
    card = written_slip(random) if chance < 0.45 else random_design(random)
    return _illustrated(random, stock, card) if random.random() < 0.2 else card


def _served(table: _Table, stock: Stock) -> None:
    """A plate, a tray or a mat, and what it carries."""
    random = table.random
    centre, width = table.side * random.normal(0.5, 0.07, 2), table.side * random.uniform(0.5, 1.05)
    table.lay(_dish(random, stock), centre, width, random.normal(0, 20), DISH)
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
    if chance > 0.96:
        return _cable(random)
    if chance < 0.07:
        return _printed(random, stock)
    thing = _one_of(random, stock.real_cutouts if random.random() < 0.55 else stock.cutouts)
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


def _dish(random: Generator, stock: Stock) -> Rgba:
    if random.random() < 0.25:
        return _one_of(random, stock.dishes)
    if random.random() < 0.25:  # a sheet of paper
        sheet = np.full((240, 240, 4), (*random.normal(235, 5, 3), 255), np.uint8)
        _marked(random, sheet)
        return sheet[:, 35:205]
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
