"""Small random scenes with a label for every pixel: real pictures, and collages of cut-outs from them."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from api.simulator.arms import arm_picture
from api.simulator.sprites import Rgba
from models.finders.readout import BODY, CARD, DISH, HAND, OBJECT, TABLE
from training.collage import Collage, skin_tone
from training.props import (
    of_shade,
    one_of,
    other_card,
    random_dish,
    random_sheet,
    random_thing,
    random_torso,
    relative,
    thinned,
    with_glare,
)
from training.stock import Scene, Stock, allowing
from training.tables import crease, random_table, stain, written_slip
from verifier.imaging import masks


def any_scene(random: Generator, stock: Stock, side: int, is_close: bool) -> Scene:
    """A wide view of a table, or a close one of a thing or two."""
    if random.random() < 0.07:
        return _card_scene(random, stock, side)
    kind = random.choice(4, p=(0.25, 0.17, 0.23, 0.35) if is_close else (0.24, 0.32, 0.16, 0.28))
    if kind == 0:
        return _real_scene(random, stock, side, 1 if is_close else random.choice((1, 1, 2, 2, 4)))
    if kind == 1:
        length = side * np.exp(random.uniform(-1.3, -0.6) if is_close else random.uniform(-2.05, -0.7))
        return _crowded(random, stock, side, length).photographed()
    return (_shown_scene if kind == 2 else _close_scene if is_close else _wide_scene)(random, stock, side)


def _real_scene(random: Generator, stock: Stock, side: int, tiles: int) -> Scene:
    """A scene with real light and shadows: one crop of a real picture, or a mosaic of several."""
    table, step = Collage(random, side, zoom=1), side // tiles
    for row, column in np.ndindex(tiles, tiles):
        has_people = random.random() < (0.5 if tiles == 1 else 0.15)
        scenes = stock.peopled if has_people else stock.scenes
        reach = np.exp(random.uniform(-1.8, 0)) if has_people else random.uniform(0.8, 1.35)
        table.cover(scenes[random.integers(len(scenes))], column * step, row * step, step, reach)
    return table.photographed()


def bare_top(random: Generator, stock: Stock, side: int, zoom: float) -> Collage:
    table = Collage(random, side, zoom)
    if random.random() < 0.4:
        table.picture = np.float32(cv2.resize(np.rot90(one_of(random, stock.tops), random.integers(4)), (side, side)))
    if random.random() < 0.25:
        crease(random, table.picture)
    if random.random() < 0.25:
        stain(random, table.picture)
    if random.random() < 0.14:
        turn = random.choice((0, 90)) + random.normal(0, 6)
        table.lay(
            random_sheet(random), side * random.uniform(0.2, 0.8, 2), side * random.uniform(0.35, 0.9), turn, DISH
        )
    return table


def _reach_in(table: Collage, stock: Stock, unit: float) -> None:
    """A real hand, or a drawn arm that comes from beyond the edge."""
    random = table.random
    tip, turn = table.side * random.uniform(0.1, 0.9, 2), random.uniform(0, 360)
    if random.random() < 0.5:
        table.lay(toned(random, one_of(random, stock.hands)), tip, unit * random.uniform(2, 4), turn, HAND)
        return
    look = int(random.integers(30))
    arm = arm_picture(look, bool(random.random() < 0.5))[:1300].copy()
    arm[..., 3] = np.clip(4 * (arm[..., 3].astype(int) - 190), 0, 255)  # removes the arm's drawn shadow
    length, cuff = 13 * unit * random.uniform(0.7, 1.2), (310, 380, 760)[look % 3]
    for rows, kind in ((slice(cuff, None), HAND), (slice(cuff), BODY)):
        part = arm.copy()
        part[rows, :, 3] = 0
        table.lay(
            part, tip + length / 2 * np.array([np.sin(np.radians(turn)), np.cos(np.radians(turn))]), length, turn, kind
        )


def _wide_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """Many small pairs, or a few that fill the picture."""
    unit = side * np.exp(random.uniform(-2.9, -1.4) if random.random() < 0.8 else random.uniform(-1.4, -0.8))
    table = bare_top(random, stock, side, zoom=max(1, unit / 45 * random.uniform(0.4, 1.2)))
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


def _close_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """One pair, framed as for a closer look. A neighbour may reach in."""
    table, length = bare_top(random, stock, side, zoom=random.uniform(1, 2.5)), side * random.uniform(0.25, 0.85)
    unit, centre = length * np.exp(random.uniform(-1, 0.6)), side * random.normal(0.5, 0.04, 2)
    if random.random() < 0.1:  # a small thing on a card that fills the frame
        unit, length = side * random.uniform(0.5, 0.7), side * random.uniform(0.12, 0.4)
    if served := random.random() < 0.15:
        width = side * random.uniform(1.3, 2.5)
        table.lay(
            random_dish(random, stock), centre + any_direction(random) * width * random.uniform(0, 0.3), width, 0, DISH
        )
    pairs = [(centre, length)]
    if random.random() < (0.6 if served else 0.25):
        pairs.append((centre + any_direction(random) * length * random.uniform(0.7, 1), length))
    _pairs(table, stock, pairs, unit, ours=random.random() < 0.4, carded=0.1 if served else 0.7)
    if random.random() < 0.3:
        _reach_in(table, stock, min(unit, side / 3))
    return table.photographed()


def _card_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """A close-up of one card, whose print is then as large as an object, and whose paper is as large as a sheet."""
    table, chance = bare_top(random, stock, side, zoom=random.uniform(1, 2.5)), random.random()
    card = (
        written_slip(random)
        if chance < 0.5
        else one_of(random, stock.cards)
        if chance < 0.7
        else other_card(random, stock)
    )
    table.lay(card, side * random.normal(0.5, 0.07, 2), side * random.uniform(0.45, 1), random.uniform(0, 360), CARD)
    if random.random() < 0.3:
        table.lay(
            random_thing(random, stock),
            side * random.uniform(0.2, 0.8, 2),
            side * random.uniform(0.15, 0.5),
            random.uniform(0, 360),
            OBJECT,
        )
    return table.photographed()


def _crowded(random: Generator, stock: Stock, side: int, length: float) -> Collage:
    """Things that lie a finger's width apart, or touch. Often they are all dark, all thin, or all alike."""
    table = bare_top(random, stock, side, zoom=random.uniform(1, 2))
    if random.random() < 0.3:
        for _ in range(random.integers(1, 6)):
            card = one_of(random, stock.cards) if random.random() < 0.3 else other_card(random, stock)
            table.lay(
                card,
                side * random.normal(0.5, 0.22, 2),
                length * random.uniform(0.5, 1.2),
                random.uniform(0, 360),
                CARD,
            )
    style, is_neat = random.choice(("any", "dark", "thin", "alike"), p=(0.3, 0.2, 0.15, 0.35)), random.random() < 0.5
    twin, middle, turn = random_thing(random, stock), side * random.normal(0.5, 0.1, 2), random.normal(0, 10)
    for _ in range(random.integers(3, 4 + 4 * side / length)):
        is_twin = random.random() < (0.8 if style == "alike" else 0.15)
        thing = relative(random, twin) if is_twin else random_thing(random, stock)
        thing = thinned(random, thing) if style == "thin" and random.random() < 0.8 else thing
        thing = of_shade(random, thing, random.uniform(18, 60)) if style == "dark" and random.random() < 0.85 else thing
        size = length * (0.3 if random.random() < 0.12 else np.exp(random.uniform(-0.5, 0.5)))
        degrees = turn + random.normal(0, 3) if is_neat else random.uniform(0, 360)
        gap = length * (random.uniform(-0.05, 0) if random.random() < 0.25 else random.uniform(0.01, 0.16))
        if (centre := _nearest_room(table, table.shaped(thing, size, degrees), middle, round(gap / 2))) is not None:
            table.lay(thing, centre, size, degrees, OBJECT)
    return table


def _nearest_room(table: Collage, thing: Rgba, near: NDArray[np.float64], gap: int) -> NDArray[np.float64] | None:
    """The free position nearest to `near` that is `gap` away from other objects. `gap` is in half-size pixels."""
    taken, own = table.labels[::2, ::2] == allowing(OBJECT), thing[::2, ::2, 3] > 100
    taken = masks.dilate(taken, gap) if gap > 0 else masks.erode(taken, -gap) if gap else taken
    hits = cv2.filter2D(np.pad(np.float32(taken)[3:-3, 3:-3], 3, constant_values=1), -1, np.float32(own))
    free = 2.0 * np.argwhere(hits < 0.5)[:, ::-1]
    return free[np.linalg.norm(free - near, axis=1).argmin()] if len(free) else None


def _shown_scene(random: Generator, stock: Stock, side: int) -> Scene:
    """What a laptop sees: a room, a player, and mostly something in a hand."""
    table = _room(random, stock, side)
    if random.random() < 0.7:
        neck, width = side * random.normal((0.5, 0.45), 0.17), side * random.uniform(0.6, 1.2)
        table.lay(random_torso(random, stock), np.add(neck, (0, 0.4 * width)), width, random.normal(0, 6), BODY)
        head = toned(random, one_of(random, stock.heads)[:, :: random.choice((1, -1))])
        table.lay(head, neck - (0, 0.2 * width), width * random.uniform(0.4, 0.6), random.normal(0, 10), BODY)
    centre, length = side * random.normal(0.5, 0.13, 2), side * random.uniform(0.16, 0.7)
    if random.random() < 0.6:
        hand, share = stock.grips[random.integers(len(stock.grips))]
        place, width = centre, length / share * random.uniform(0.6, 1)
    else:
        hand, width = one_of(random, stock.hands), side * random.uniform(0.35, 0.8)
        place = centre + any_direction(random) * (0.3 * length + 0.2 * width)
    layers = [(toned(random, hand[:, :: random.choice((1, -1))]), place, width, random.uniform(0, 360), HAND)]
    if (chance := random.random()) < 0.68:
        layers.append((random_thing(random, stock), centre, length, random.normal(0, 40), OBJECT))
    elif chance < 0.76:
        card = one_of(random, stock.cards) if random.random() < 0.5 else other_card(random, stock)
        layers.append((card, centre, length, random.normal(0, 20), CARD))
    for layer in layers[:: random.choice((1, -1))]:
        table.lay(*layer)
    return replace(table.photographed(), is_shown=True)


def _room(random: Generator, stock: Stock, side: int) -> Collage:
    """A blurred background. Its objects get no instance number, so that a hand in front is not taken to hold them."""
    if (chance := random.random()) < 0.2:
        table = _crowded(random, stock, side, side * random.uniform(0.15, 0.4))
    else:
        table, scenes = Collage(random, side, zoom=2), stock.peopled if chance < 0.6 else stock.scenes
        if chance < 0.9:
            table.cover(scenes[random.integers(len(scenes))], 0, 0, side, random.uniform(0.3, 1))
    behind = table.labels & allowing(HAND, BODY) == 0
    table.labels[behind] |= allowing(TABLE)
    table.things[behind], table.squeeze, table.shade = 0, 1, table.shade / 3
    table.picture = cv2.GaussianBlur(table.picture, (0, 0), random.uniform(0.3, side / 170))
    return table


def toned(random: Generator, skin: Rgba) -> Rgba:
    tone = skin_tone(random) if random.random() < 0.4 else 1
    return np.dstack([skin[..., :3] * tone, skin[..., 3]]).astype(np.uint8)


def _pairs(
    table: Collage, stock: Stock, pairs: list[tuple[NDArray[np.float64], float]], unit: float, ours: bool, carded: float
) -> None:
    random = table.random
    for centre, length in pairs:
        if random.random() < carded:
            reach = 0.7 * unit + 0.4 * length if random.random() < 0.3 else unit * random.uniform(0, 0.5)
            card = one_of(random, stock.cards) if ours else other_card(random, stock)
            turn = random.choice((random.normal(0, 15), random.uniform(0, 360)))
            table.lay(with_glare(random, card), centre + any_direction(random) * reach, 1.4 * unit, turn, CARD)
    for centre, length in pairs:
        if random.random() < 0.8:
            table.lay(random_thing(random, stock), centre, length, random.uniform(0, 360), OBJECT)
        if random.random() < 0.12:  # a second object that touches the first
            beside = centre + any_direction(random) * length * random.uniform(0.4, 0.8)
            table.lay(
                random_thing(random, stock), beside, length * random.uniform(0.5, 1.1), random.uniform(0, 360), OBJECT
            )


def _dealt(table: Collage, stock: Stock, unit: float) -> None:
    """Cards in rows, so close that many touch."""
    random, card = table.random, other_card(table.random, stock)
    step = 1.4 * unit * np.array(card.shape[1::-1]) / max(card.shape[:2]) * random.uniform(1, 1.2, 2)
    for place in np.ndindex(*np.minimum(6, table.side // step + 1).astype(int)):
        own = with_glare(random, card.copy())
        table.lay(own, (np.array(place) + random.normal(0.5, 0.03, 2)) * step, 1.4 * unit, random.normal(0, 4), CARD)


def _served(table: Collage, stock: Stock) -> None:
    """A plate, a tray or a mat, and what it carries."""
    random = table.random
    centre, width = table.side * random.normal(0.5, 0.07, 2), table.side * random.uniform(0.5, 1.05)
    table.lay(random_dish(random, stock), centre, width, random.normal(0, 20), DISH)
    away = any_direction(random) * width * random.uniform(0.12, 0.24)
    for offset in (away, -away, away[::-1] * (1.3, -1.3))[: random.integers(4)]:
        table.lay(
            random_thing(random, stock),
            centre + offset,
            width * random.uniform(0.25, 0.55),
            random.uniform(0, 360),
            OBJECT,
        )
    beside = centre + any_direction(random) * 0.65 * width
    table.lay(random_thing(random, stock), beside, width * random.uniform(0.1, 0.3), random.uniform(0, 360), OBJECT)


def any_direction(random: Generator) -> NDArray[np.float64]:
    angle = random.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])
