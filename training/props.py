"""Random things, dishes, cards and clothes to lay in a collage."""

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from api.simulator.cloths import clouds
from api.simulator.sprites import Rgba, trimmed
from training.stock import Stock
from training.tables import Canvas, random_colour, random_design, random_font, random_table, stain, written_slip

_TITLES = ("Le Jardin", "NOTES", "Thé vert", "50", "HISTORY", "Choco", "MENU", "Paris", "SOAP")


def one_of(random: Generator, pictures: list[Rgba]) -> Rgba:
    return pictures[random.integers(len(pictures))].copy()


def random_thing(random: Generator, stock: Stock) -> Rgba:
    chance = random.random()
    if chance > 0.96:
        return _cable(random)
    if chance < 0.07:
        return _printed(random, stock)
    thing = one_of(random, stock.real_cutouts if random.random() < 0.55 else stock.cutouts)
    thing = thinned(random, thing) if random.random() < 0.12 else thing
    thing = _with_tail(random, thing) if random.random() < 0.14 else thing
    if chance < 0.25:  # shuffle the channels, so that colour is no cue
        thing[..., :3] = thing[..., random.permutation(3)]
    elif chance < 0.45:
        thing = of_shade(random, thing, random.uniform(190, 235) if chance < 0.36 else random.uniform(20, 50))
    elif chance < 0.57:  # two colours, like a handle and a blade, can still be one object
        thing = thing if thing.shape[0] > thing.shape[1] else np.rot90(thing).copy()
        end = round(len(thing) * random.uniform(0.25, 0.7))
        thing[:end] = of_shade(
            random, thing, random_colour(random) if random.random() < 0.5 else random.uniform(30, 200)
        )[:end]
    return thing


def thinned(random: Generator, thing: Rgba) -> Rgba:
    """Squeezes an object thin. Pens, cutlery and keys are common at home, but rare among the cut-outs."""
    upright = thing if thing.shape[0] > thing.shape[1] else np.rot90(thing)
    return np.array(Image.fromarray(upright).resize((int(random.integers(12, 50)), 200)))


def _with_tail(random: Generator, thing: Rgba) -> Rgba:
    """Adds a shaft or a cord, to teach that a thin part belongs to its object."""
    is_tool = random.random() < 0.6
    body = cv2.resize(thinned(random, thing), (int(random.integers(18, 40)), 120)) if is_tool else thing
    body = cv2.resize(body, None, fx=130 / max(body.shape), fy=130 / max(body.shape), interpolation=cv2.INTER_AREA)
    solid = np.argwhere(body[..., 3] > 0.8 * body[..., 3].max())[:, ::-1]
    start = np.add(solid[solid[:, 1] > solid[:, 1].max() - 8].mean(axis=0), (100, 0))
    turns = np.pi / 2 + np.cumsum(random.normal(0, 0 if is_tool else 0.35, 24))
    path = start + np.cumsum(np.c_[np.cos(turns), np.sin(turns)], axis=0) * random.uniform(2.5, 6.5)
    shade = random.uniform(70, 210) if is_tool else float(random.choice((25, 40, 220)))
    whole, width = np.zeros((300, 330, 4), np.uint8), int(random.integers(3, 8))
    for level, thickness in ((0.6 * shade, width), (shade, width - 2)):
        cv2.polylines(whole, [np.int32([start, *path])], False, (level, level, level, 255), thickness, cv2.LINE_AA)
    image = Image.fromarray(whole)
    image.alpha_composite(Image.fromarray(body), (100, 0))
    return trimmed(np.array(image))


def relative(random: Generator, thing: Rgba) -> Rgba:
    """A variant of the same object, since families often lay similar things side by side: two tins, three brushes."""
    size = [max(4, round(side * random.uniform(0.65, 1.2))) for side in thing.shape[1::-1]]
    other = cv2.resize(thing[:: random.choice((1, -1)), :: random.choice((1, -1))], size)
    return other if random.random() < 0.6 else np.dstack([other[..., random.permutation(3)], other[..., 3]])


def random_sheet(random: Generator) -> Rgba:
    sheet = np.full((280, 280, 4), (*(random.uniform(190, 240) + random.normal(0, 5, 3)).clip(0, 255), 255), np.uint8)
    if random.random() < 0.6:
        stain(random, sheet)
    return sheet[:, 41:239]


def of_shade(random: Generator, thing: Rgba, shade: float | Canvas) -> Rgba:
    """Recolours the object in one shade, and keeps its shading."""
    grey = thing[..., :3].mean(axis=2, keepdims=True)
    relief = (grey - np.average(grey[..., 0], weights=thing[..., 3] + 1e-3)) * random.uniform(0.3, 0.6)
    return np.dstack([np.clip(shade + relief + np.zeros(3), 0, 255), thing[..., 3]]).astype(np.uint8)


def random_torso(random: Generator, stock: Stock) -> Rgba:
    """Real clothes, in another colour, often with a pattern or a print."""
    torso = cv2.resize(one_of(random, stock.torsos), (256, 230))
    if (chance := random.random()) < 0.25:
        return torso
    torso = of_shade(random, torso, random_colour(random))
    cloth = torso[..., :3]
    if chance < 0.45:
        cloth[:] = np.minimum(255, cloth.mean(axis=2, keepdims=True) / cloth.mean() * random_table(random, 256)[:230])
    elif chance < 0.75:
        side = int(random.integers(50, 110))
        motif = cv2.resize(one_of(random, stock.cutouts), (side, side), interpolation=cv2.INTER_AREA)
        ink = random_colour(random) * (motif[..., :3].mean(axis=2, keepdims=True) > 110)
        chest = cloth[60 : 60 + side, 128 - side // 2 : 128 - side // 2 + side]
        chest[:] = chest + (ink - chest) * motif[..., 3:] / 255 * random.uniform(0.4, 0.8)
        image = Image.fromarray(cloth)
        colour, font = tuple(random_colour(random).astype(int).tolist()), random_font(random, 24)
        ImageDraw.Draw(image).text((128, 45), random.choice(_TITLES), colour, font, "mm")
        cloth[:] = image
    return torso


def _cable(random: Generator) -> Rgba:
    """A cable, coiled or lying in a loose curve."""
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


def _printed(random: Generator, stock: Stock) -> Rgba:
    """A book, a packet or a banknote: an object that is rectangular like a card, but is not one."""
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


def random_dish(random: Generator, stock: Stock) -> Rgba:
    if random.random() < 0.25:
        return one_of(random, stock.dishes)
    if random.random() < 0.25:
        return random_sheet(random)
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


def with_glare(random: Generator, card: Rgba) -> Rgba:
    if random.random() < 0.25:
        sheen = np.clip(random.uniform(0.2, 0.7) + 0.15 * clouds(random, card.shape[:2], 120, 120), 0, 0.9)[..., None]
        card[..., :3] = card[..., :3] * (1 - sheen) + 252 * sheen
    return card


def _illustrated(random: Generator, stock: Stock, card: Rgba) -> Rgba:
    """Prints a small one-colour picture on the card. Unlike an object, it has no shadow and no shading."""
    side = int(min(card.shape[:2]) * random.uniform(0.2, 0.4))
    shape = cv2.resize(one_of(random, stock.cutouts), (side, side), interpolation=cv2.INTER_AREA)[..., 3:] / 255
    top, left = (random.integers(8, length - side - 8) for length in card.shape[:2])
    part = card[top : top + side, left : left + side, :3]
    part[:] = part + (random_colour(random) * 0.6 - part) * shape * random.uniform(0.15, 0.6)
    return card


def _playing_card(random: Generator, stock: Stock) -> Rgba:
    """An ordinary playing card, with rows of pips or a symmetrical figure in a few flat colours."""
    card = Image.new("RGBA", (180, 252))
    draw, ink = ImageDraw.Draw(card), ((200, 25, 40), (25, 25, 30))[random.integers(2)]
    draw.rounded_rectangle((0, 0, 179, 251), 10, tuple(random.normal(238, 5, 3).astype(int).tolist()))
    draw.text((16, 22), random.choice(list("A23456789JQK")), ink, random_font(random, 28), "mm")
    half = np.array(card)[:126]
    if random.random() < 0.35:
        figure = cv2.resize(one_of(random, stock.photos), (116, 96), interpolation=cv2.INTER_AREA).mean(axis=2)
        inks = np.uint8([(25, 25, 50), (200, 30, 40), (235, 235, 230), (230, 185, 40), (40, 70, 160)])
        half[30:, 32:148, :3] = inks[(figure // 20).astype(int) % 5]
    else:
        pip = cv2.resize(one_of(random, stock.cutouts), (34, 38), interpolation=cv2.INTER_AREA)[..., 3] > 127
        for x, y in ((36, 24), (110, 24), (36, 80), (110, 80), (73, 52))[random.integers(5) :]:
            half[y : y + 38, x : x + 34, :3][pip] = ink
    return np.vstack([half, half[::-1, ::-1]])


def other_card(random: Generator, stock: Stock) -> Rgba:
    chance = random.random()
    if chance < 0.2:
        card = one_of(random, stock.word_cards)
        card[..., :3] = np.clip(card[..., :3] * random.uniform(0.9, 1.35) * random.normal(1, 0.05, 3), 0, 255)
        return card
    if chance < 0.3:
        return _playing_card(random, stock)
    card = written_slip(random) if chance < 0.5 else random_design(random)
    return _illustrated(random, stock, card) if random.random() < 0.2 else card
