"""Fruit and vegetables."""

import numpy as np

from api.simulator.drawings.painter import Painter, Surface, blob, curve, oval, polygon, ring, tube

_LEAF = Surface(gloss=0.15, mottle=0.1)


def banana(paint: Painter) -> None:
    paint.solid(tube([(566, 236, 20), (584, 180, 15), (590, 128, 17)]), (150, 148, 52), _LEAF)
    body = [
        (48, 262, 12),
        (84, 322, 42),
        (180, 394, 60),
        (310, 420, 64),
        (440, 386, 60),
        (528, 304, 44),
        (568, 226, 18),
    ]
    paint.solid(tube(body), (246, 208, 58), Surface(gloss=0.14, sharpness=12, mottle=0.015, grain=(50, 14)), depth=0.7)
    ridge = [(50, 266, 1), (100, 326, 2), (190, 378, 2), (310, 398, 2), (430, 366, 2), (520, 296, 2), (568, 226, 1)]
    paint.stain(tube(ridge), (150, 112, 30), 0.6, 2)
    paint.stain(
        tube([(60, 300, 1), (170, 420, 2), (310, 456, 2), (456, 414, 2), (556, 286, 1)]), (140, 106, 30), 0.5, 2
    )
    paint.stain(oval(566, 236, 44), (150, 170, 50), 0.6, 18)
    paint.stain(oval(44, 256, 22) | oval(590, 118, 24, 16), (52, 36, 20), 0.95, 4)
    paint.speckle(420, 2.6, (110, 70, 26), 0.6)


def carrot(paint: Painter) -> None:
    for tip in ((612, 200), (622, 270), (624, 344), (606, 420)):
        stalk = curve([(450, 320), (530, 320 + (tip[1] - 320) * 0.3), tip])
        leaves = [
            ring(x + 5, y + side * 11, 15, 4, side * 55 + paint.random.uniform(-20, 20))
            for x, y in stalk[16:-4:2]
            for side in (-1, 1)
        ]
        paint.solid(tube([(x, y, 5 - index) for index, (x, y) in enumerate(stalk[::16])]), (112, 160, 58), _LEAF)
        paint.solid(polygon(*leaves), (62, 132, 44), _LEAF)
    root = [(18, 340, 2), (56, 332, 12), (150, 326, 25), (280, 322, 38), (380, 320, 46), (424, 320, 45)]
    paint.solid(
        tube(root), (242, 120, 30), Surface(gloss=0.14, sharpness=14, roughness=0.2, mottle=0.04, grain=(4, 40))
    )
    for colour in ((160, 70, 20), (252, 190, 130)):
        marks = paint.random.uniform((60, 285), (440, 335), (26, 2))
        paint.stain(tube(*([(x, y, 0.4), (x - 3, y + 14, 1.2), (x, y + 30, 0.4)] for x, y in marks)), colour, 0.55)
    paint.stain(oval(468, 320, 12, 24), (96, 100, 36), 0.8, 5)


def apple(paint: Painter) -> None:
    outline = [(320, 150), (410, 122), (510, 180), (546, 310), (500, 460), (410, 544), (322, 536), (232, 544)]
    outline += [(140, 456), (96, 306), (134, 178), (230, 124)]
    paint.solid(
        blob(outline), (198, 30, 34), Surface(gloss=0.6, sharpness=70, roughness=0.05, mottle=0.06, grain=(7, 110))
    )
    streaks = [
        [(320 + lean * 0.15, 190, 0.5), (320 + lean * 0.8, 230, 2), (320 + lean, paint.random.uniform(300, 420), 0.5)]
        for lean in paint.random.uniform(-215, 215, 26)
    ]
    paint.stain(tube(*streaks), (232, 150, 64), 0.3, 3)
    paint.stain(oval(320, 186, 70, 34), (204, 176, 70), 0.8, 16)
    paint.stain(oval(320, 190, 32, 13), (58, 44, 18), 0.9, 7)
    paint.speckle(1100, 1.6, (240, 196, 140), 0.5)
    paint.solid(tube([(320, 192, 6), (324, 140, 6), (346, 84, 9)]), (92, 62, 32), _LEAF)


def lemon(paint: Painter) -> None:
    outline = [(52, 318), (84, 284), (150, 200), (300, 150), (450, 182), (540, 270), (588, 302), (586, 338), (538, 372)]
    outline += [(450, 460), (300, 490), (150, 440), (84, 354)]
    paint.solid(blob(outline), (250, 218, 40), Surface(gloss=0.5, sharpness=36, roughness=0.22), depth=0.85)
    paint.stain(oval(56, 318, 26), (150, 160, 40), 0.6, 10)
    paint.speckle(3000, 1.4, (200, 160, 20), 0.3)


def orange(paint: Painter) -> None:
    paint.solid(oval(320, 320, 226, 218), (248, 136, 20), Surface(gloss=0.45, sharpness=36, roughness=0.26))
    paint.speckle(4000, 1.6, (196, 90, 10), 0.35)
    around = np.exp(2j * np.pi * np.arange(10) / 10)
    creases = ([(350, 250, 2), (350 + 50 * way.real, 250 + 42 * way.imag, 0.5)] for way in around)
    paint.stain(tube(*creases), (176, 84, 12), 0.5, 3)
    star = around * np.resize((17, 10), 10)
    paint.solid(polygon(np.column_stack([350 + star.real, 250 + star.imag])), (104, 120, 48), _LEAF)
    paint.solid(oval(350, 250, 6), (176, 160, 100))


def strawberry(paint: Painter) -> None:
    outline = [(320, 168), (440, 160), (506, 250), (474, 400), (386, 540), (320, 580), (252, 538), (164, 396)]
    outline += [(134, 250), (200, 160)]
    paint.solid(blob(outline), (216, 26, 36), Surface(gloss=0.6, sharpness=40, roughness=0.35, mottle=0.04))
    seeds = [
        (320 + half * np.sin(turn) + paint.random.normal(0, 3), y + 14 * np.cos(turn) + paint.random.normal(0, 3))
        for row, y in enumerate(range(200, 550, 33))
        for half in [np.interp(y, (200, 260, 400, 540), (166, 180, 148, 56))]
        for turn in np.arange(-4 + row % 2 / 2, 4.1) * 52 / half
        if abs(turn) < 1.3
    ]
    paint.stain(polygon(*(ring(x, y, 9, 13) for x, y in seeds)), (120, 8, 16), 0.65, 3)
    paint.stain(polygon(*(ring(x, y, 3.2, 6) for x, y in seeds)), (238, 204, 96))
    for x, y in (
        (170, 130),
        (470, 126),
        (160, 206),
        (480, 204),
        (240, 246),
        (404, 246),
        (322, 256),
        (250, 92),
        (396, 90),
    ):
        paint.solid(
            tube([(320, 160, 8), ((320 + x) / 2, (150 + y) / 2, 19), (x, y, 1)]), (66, 128, 46), _LEAF, depth=0.5
        )
    paint.solid(tube([(320, 162, 9), (322, 110, 7), (338, 66, 7)]), (110, 146, 58), _LEAF)
