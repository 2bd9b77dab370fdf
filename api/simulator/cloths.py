"""Table tops: woods, and cloths whose patterns make an object hard to cut out."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from api.simulator.camera import TABLE_HEIGHT, TABLE_WIDTH
from api.simulator.sprites import Colour
from verifier.imaging.geometry import Rgb

Field = NDArray[np.float32]

_SHAPE = (TABLE_HEIGHT, TABLE_WIDTH)
_Y, _X = (axis.astype(np.float32) for axis in np.ogrid[:TABLE_HEIGHT, :TABLE_WIDTH])


def clouds(random: np.random.Generator, shape: tuple[int, ...], across: float, down: float) -> Field:
    """Smooth noise with a standard deviation of about 1, and features of `across` by `down` pixels."""
    coarse = random.standard_normal((int(shape[0] / down) + 2, int(shape[1] / across) + 2), dtype=np.float32)
    return np.asarray(cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC), dtype=np.float32)


def _mixed(first: Colour, second: Colour, share: NDArray[np.floating]) -> Rgb:
    ramp = np.linspace(first, second, 256).round().astype(np.uint8).reshape(256, 1, 3)
    levels = (np.clip(np.broadcast_to(share, _SHAPE), 0, 1) * 255).astype(np.uint8)
    return np.asarray(cv2.LUT(cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB), ramp), dtype=np.uint8)


def _wood(random: np.random.Generator, light: Colour, dark: Colour) -> Rgb:
    plank = (_Y // 216).astype(int)
    offsets = random.uniform(-1, 1, 6).astype(np.float32)[plank]
    rings = np.sin(_Y / 4.5 + 4 * clouds(random, _SHAPE, 520, 60) + 9 * offsets)
    fibres = clouds(random, _SHAPE, 60, 2)
    share = 0.42 + 0.1 * rings * np.abs(rings) + 0.08 * fibres + 0.09 * clouds(random, _SHAPE, 700, 45)
    return _mixed(light, dark, share + 0.1 * offsets + np.float32(0.5) * (_Y % 216 > 213))


def _stripes(axis: Field, period: float) -> Field:
    return np.asarray(np.clip(0.5 + np.sin(axis * 2 * np.pi / period) * period / 10, 0, 1), dtype=np.float32)


def _gingham(random: np.random.Generator) -> Rgb:
    across, down = (_stripes(axis + 2 * clouds(random, _SHAPE, 300, 300), 72) for axis in (_X, _Y))
    return _woven(random, _mixed((232, 226, 216), (178, 44, 48), (across + down) / 2))


def _striped(random: np.random.Generator) -> Rgb:
    share = _stripes(_X + 3 * clouds(random, _SHAPE, 300, 300), 96)
    return _woven(random, _mixed((222, 220, 208), (74, 108, 152), share))


def _flowers(random: np.random.Generator) -> Rgb:
    cloth = np.full((*_SHAPE, 3), (224, 214, 190), dtype=np.uint8)
    for row, y in enumerate(range(0, TABLE_HEIGHT + 90, 90)):
        for x in range(row % 2 * 55, TABLE_WIDTH + 110, 110):
            petals = ((196, 84, 96), (92, 120, 176), (222, 160, 60))[random.integers(3)]
            start = random.uniform(0, 360)
            for angle, reach, axes, colour in [
                *((start + side, 27, (14, 6), (96, 134, 88)) for side in (30, 190)),
                *((start + 72 * petal, 12, (11, 7), petals) for petal in range(5)),
                (0, 0, (5, 5), (120, 84, 40)),
            ]:
                centre = round(x + reach * np.cos(np.radians(angle))), round(y + reach * np.sin(np.radians(angle)))
                cv2.ellipse(cloth, centre, axes, angle, 0, 360, colour, -1, cv2.LINE_AA)
    return _woven(random, cloth)


def _plain(random: np.random.Generator, colour: Colour) -> Rgb:
    return _woven(random, np.full((*_SHAPE, 3), colour, dtype=np.uint8))


def _woven(random: np.random.Generator, cloth: Rgb) -> Rgb:
    threads = clouds(random, _SHAPE, 9, 2) + clouds(random, _SHAPE, 2, 9) + clouds(random, _SHAPE, 260, 150)
    shade = _mixed((215, 215, 215), (255, 255, 255), 0.6 + 0.11 * threads)
    return np.asarray(cv2.multiply(cloth, shade, scale=1 / 242), dtype=np.uint8)


_MAKERS: dict[str, Callable[[np.random.Generator], Rgb]] = {
    "oak": lambda random: _wood(random, (212, 172, 120), (140, 96, 54)),
    "walnut": lambda random: _wood(random, (126, 86, 58), (54, 34, 24)),
    "gingham": _gingham,
    "stripes": _striped,
    "flowers": _flowers,
    "felt": lambda random: _plain(random, (52, 104, 76)),
    "linen": lambda random: _plain(random, (214, 210, 200)),
}
CLOTHS = tuple(_MAKERS)


@cache
def cloth_picture(name: str) -> Rgb:
    """The picture of the table top `name`, which is one of `CLOTHS`, in table pixels."""
    return _MAKERS[name](np.random.default_rng(CLOTHS.index(name)))
