"""Things from the kitchen drawer, the desk and the toy box."""

import numpy as np

from api.simulator.drawings.painter import (
    MATTE,
    METAL,
    PLASTIC,
    WOOD,
    Painter,
    Surface,
    blob,
    lettering,
    oval,
    polygon,
    ring,
    slab,
    tube,
    without,
)

_STEEL = (206, 208, 212)


def spoon(paint: Painter) -> None:
    """The rule book's example: a soup spoon with a violet handle."""
    paint.solid(tube([(170, 320, 20), (214, 320, 10), (300, 320, 10)]), _STEEL, METAL)
    bowl = np.array([(18, 320), (42, 280), (104, 260), (164, 276), (194, 320), (164, 364), (104, 380), (42, 360)])
    paint.solid(blob(bowl.tolist()), _STEEL, METAL, bevel=4)
    paint.solid(blob((bowl - (106, 320)) * 0.94 + (106, 320)), _STEEL, METAL, depth=-0.55)
    paint.solid(
        tube([(286, 320, 16), (400, 320, 21), (530, 320, 28), (596, 320, 26)]), (128, 56, 186), PLASTIC, depth=0.7
    )


def fork(paint: Painter) -> None:
    tines = ([(18, 320 + y * 0.9, 2), (70, 320 + y, 6), (140, 320 + y, 7)] for y in (-36, -12, 12, 36))
    head = blob([(124, 282), (160, 278), (204, 296), (244, 311), (244, 329), (204, 344), (160, 362), (124, 358)])
    handle = [(220, 320, 12), (290, 320, 9), (420, 320, 15), (550, 320, 27), (598, 320, 24)]
    paint.solid(np.maximum(tube(*tines, handle), head), _STEEL, METAL, bevel=16, depth=0.5)


def scissors(paint: Painter) -> None:
    for side in (-1, 1):
        blade = [(20, 88), (110, 76), (300, 26), (390, -12), (380, -40), (290, -16), (130, 46)]
        paint.solid(polygon([(x, 320 + side * y) for x, y in blade]), _STEEL, METAL, bevel=8, depth=0.5)
        x, y, lean = 526, 320 - side * 84, -side * 20
        handle = np.maximum(oval(x, y, 96, 64, lean), tube([(366, 320 - side * 20, 17), (450, 320 - side * 52, 24)]))
        paint.solid(without(handle, oval(x + 3, y, 68, 38, lean)), (208, 34, 36), PLASTIC, bevel=15)
    paint.solid(oval(312, 320, 11), (160, 162, 168), METAL)
    paint.stain(tube([(305, 315, 1.3), (319, 325, 1.3)]), (40, 40, 44))


def key(paint: Painter) -> None:
    teeth = [(596, 326), (566, 356), (540, 340), (516, 364), (490, 338), (462, 362), (440, 346), (414, 370), (386, 344)]
    blade = polygon(
        [(230, 266), (296, 266), (296, 284), (572, 284), *teeth, (356, 372), (296, 372), (296, 388), (230, 388)]
    )
    brass = (255, 216, 104)
    paint.solid(without(np.maximum(blade, oval(150, 326, 112, 122)), oval(88, 326, 24)), brass, METAL, bevel=6)
    paint.solid(slab(270, 298, 572, 314, 7), (226, 182, 76), METAL, depth=-0.8)
    paint.stain(tube([(300, 327, 1.5), (580, 327, 1.5)]), (110, 80, 30), 0.7)
    paint.stain(without(oval(176, 326, 52, 74), oval(176, 326, 48, 70)), (120, 88, 34), 0.6)
    paint.stain(tube([(210, 210, 14), (120, 440, 14)], [(470, 270, 9), (440, 380, 9)]), (255, 244, 190), 0.7, 14)
    paint.speckle(500, 1.6, (110, 84, 40), 0.3)


def pencil(paint: Painter) -> None:
    paint.solid(slab(570, 301, 624, 339, 12), (230, 132, 136))
    paint.solid(polygon([(18, 320), (104, 300), (104, 340)]), (228, 192, 146), WOOD, depth=0.6)
    paint.stain(polygon([(10, 320), (46, 308), (46, 332)]), (44, 44, 48))
    paint.solid(slab(96, 299, 548, 341, 5), (246, 196, 28), Surface(gloss=0.25, mottle=0.008), bevel=4)
    paint.stain(slab(98, 299, 548, 311), (255, 226, 96), 0.7)
    paint.stain(slab(98, 329, 548, 341), (184, 132, 12), 0.7)
    paint.stain(lettering("HB 2", 470, 320, 0.6), (50, 44, 30), 0.9)
    paint.solid(slab(540, 298, 590, 342, 3), _STEEL, METAL)
    paint.stain(tube(*([(x, 298, 0.8), (x, 342, 0.8)] for x in (547, 553, 577, 583))), (70, 70, 74), 0.7)


def mug(paint: Painter) -> None:
    blue, glaze = (40, 92, 190), Surface(gloss=0.6, sharpness=80, mottle=0.008)
    paint.solid(without(oval(458, 330, 116, 126), oval(458, 330, 78, 88)), blue, glaze)
    body = np.maximum(polygon([(90, 170), (440, 170), (432, 480), (98, 480)]), oval(265, 480, 167, 66))
    paint.solid(body, blue, glaze, bevel=10)
    paint.stain(np.minimum(body, slab(370, 170, 440, 560)), (14, 36, 96), 0.75, 24)
    paint.stain(np.minimum(body, slab(90, 170, 112, 560)), (20, 52, 130), 0.6, 12)
    paint.stain(tube([(160, 250, 22), (164, 480, 20)]), (130, 170, 240), 0.5, 18)
    paint.stain(tube([(158, 256, 6), (162, 480, 4)]), (250, 252, 255), 0.75, 3)
    paint.solid(oval(265, 170, 176, 74), (70, 120, 208), glaze, bevel=7)
    paint.solid(oval(265, 170, 162, 63), (226, 226, 222), glaze, depth=-0.8)
    paint.stain(np.minimum(oval(265, 170, 160, 61), oval(220, 226, 130, 44)), (110, 112, 118), 0.6, 12)


def toothbrush(paint: Painter) -> None:
    for index, x in enumerate(range(36, 136, 13)):
        colour = (110, 180, 226) if index in (2, 3, 4) else (240, 242, 244)
        paint.solid(slab(x, 262, x + 11, 322, 3), colour, Surface(mottle=0.06, grain=(1.5, 60)), depth=0.5)
    spine = [
        (34, 326, 11),
        (136, 326, 11),
        (220, 322, 9),
        (330, 310, 20),
        (420, 316, 19),
        (530, 324, 24),
        (606, 324, 15),
    ]
    paint.solid(tube(spine), (44, 170, 78), PLASTIC)
    paint.solid(tube([(400, 316, 3), (500, 322, 8), (580, 324, 4)]), (232, 238, 232), PLASTIC, depth=0.4)
    paint.stain(tube(*([(x, 300, 1.6), (x - 3, 320, 1.6)] for x in range(304, 364, 10))), (226, 240, 228), 0.8)


def screwdriver(paint: Painter) -> None:
    paint.solid(slab(70, 310, 370, 330, 2), _STEEL, METAL)
    paint.solid(polygon([(18, 310), (60, 303), (92, 310), (92, 330), (60, 337), (18, 330)]), (150, 152, 158), METAL, 4)
    grip = [(366, 320, 30), (400, 320, 26), (446, 320, 41), (530, 320, 44), (582, 320, 40)]
    paint.solid(tube(grip), (210, 32, 30), PLASTIC)
    for y in (294, 320, 346):
        paint.solid(slab(446, y - 5, 590, y + 5, 5), (110, 16, 18), PLASTIC, depth=-1)


def tennis_ball(paint: Painter) -> None:
    paint.solid(oval(320, 320, 220), (226, 222, 52), Surface(roughness=0.3, mottle=0.05, grain=(2, 2)), depth=0.9)
    seams = np.array(
        [[(170, 150), (246, 240), (236, 380), (150, 466)], [(440, 128), (392, 250), (420, 400), (500, 456)]]
    )
    for radius, colour in ((13, (130, 142, 40)), (8, (236, 236, 220))):
        paint.stain(tube(*(np.insert(seam * 1.0, 2, radius, axis=1) for seam in seams)), colour, 0.9, 1.8)
    paint.speckle(5000, 1.3, (226, 236, 120), 0.4)


def comb(paint: Painter) -> None:
    teeth = [[(x, 290, 3.6), (x, 376, 2)] for x in range(56, 320, 15)]
    teeth += [[(x, 290, 2.6), (x, 376, 1.4)] for x in range(324, 592, 10)]
    ends = [[(x, 280, 12), (x, 374, 6)] for x in (34, 606)]
    paint.solid(np.maximum(tube(*teeth, *ends), slab(22, 252, 618, 300, 22)), (38, 38, 42), PLASTIC, bevel=12)


def glasses(paint: Painter) -> None:
    black = (30, 28, 30)
    lens = np.array([(26, -50), (120, -66), (250, -52), (254, 30), (206, 102), (100, 104), (44, 40)])
    for side in (-1, 1):
        temple = [
            (320 + side * 278, 276, 10),
            (320 + side * 190, 170, 8),
            (320 + side * 110, 120, 7),
            (320 + side * 70, 150, 8),
        ]
        paint.solid(tube(temple), black, PLASTIC)
    paint.solid(
        tube(
            [(280, 290, 12), (320, 278, 11), (360, 290, 12)],
            [(36, 280, 13), (80, 280, 15)],
            [(604, 280, 13), (560, 280, 15)],
        ),
        black,
        PLASTIC,
    )
    for side in (-1, 1):
        paint.solid(blob(lens * (side, 1.0) + (320, 320)), black, PLASTIC, bevel=9)
        inner = ((lens - (145, 18)) * 0.85 + (145, 18)) * (side, 1) + (320, 320)
        paint.solid(blob(inner), (44, 50, 52), Surface(gloss=0.35, sharpness=150, mottle=0), depth=0.35)
        paint.stain(oval(320 + side * 280, 280, 7, 3), _STEEL)


def calculator(paint: Painter) -> None:
    paint.solid(slab(150, 50, 490, 590, 28), (42, 44, 48), Surface(gloss=0.15), bevel=12)
    paint.solid(slab(180, 90, 460, 180, 8), (170, 184, 160), MATTE, bevel=4, depth=-1)
    paint.stain(lettering("1234.5", 350, 134, 2), (30, 36, 30), 0.9)
    paint.solid(slab(340, 196, 460, 224, 3), (74, 44, 36), PLASTIC, bevel=2)
    for row, labels in enumerate(("C%M/", "789x", "456-", "123+", "0.#=")):
        for column, label in enumerate(labels):
            x, y = 180 + 72 * column, 246 + 66 * row
            paint.solid(
                slab(x, y, x + 62, y + 54, 10), (220, 110, 40) if label == "C" else (78, 80, 86), MATTE, bevel=7
            )
            paint.stain(lettering(label, x + 31, y + 26, 1.1), (240, 240, 240))


def button(paint: Painter) -> None:
    pink = (238, 122, 166)
    holes = polygon(*(ring(320 + x, 320 + y, 24) for x in (-46, 46) for y in (-46, 46)))
    paint.solid(without(oval(320, 320, 220), oval(320, 320, 160)), pink, PLASTIC)
    paint.solid(without(oval(320, 320, 168), holes), pink, Surface(gloss=0.2, mottle=0.015), bevel=9)
