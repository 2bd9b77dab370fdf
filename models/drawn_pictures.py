"""Synthetic pictures drawn from a seed, to calibrate and check int8 models without photos."""

import cv2
import numpy as np
from numpy.typing import NDArray

_CANVAS = 448


def drawn_pictures(count: int, seed: int) -> list[NDArray[np.uint8]]:
    """Shaded, textured shapes piled on a backdrop, to imitate the edges, flat areas and noise of a photo."""
    random = np.random.default_rng(seed)
    return [_still_life(random) for _ in range(count)]


def check_pictures() -> list[NDArray[np.uint8]]:
    """Pictures for checking a converted model. Their seed differs from that of the calibration pictures."""
    return drawn_pictures(8, seed=1)


def _still_life(random: np.random.Generator) -> NDArray[np.uint8]:
    plain_white = random.random() < 0.2
    picture = np.full((_CANVAS, _CANVAS, 3), 255, np.float32) if plain_white else _surface(random)
    spread = random.choice([40, 80, 160])
    for _ in range(random.choice([2, 4, 8, 24])):
        cover = _shape(random, spread)
        shadow = cv2.blur(np.roll(cover, (9, 6), axis=(0, 1)), (21, 21))
        picture *= 1 - 0.4 * shadow[..., None]
        picture += (_surface(random) - picture) * cover[..., None]
    picture = np.asarray(cv2.GaussianBlur(picture, (0, 0), random.uniform(0.4, 2)), np.float32)
    picture += random.normal(0, random.uniform(0, 4), picture.shape)
    pixels = np.clip(picture, 0, 255).astype(np.uint8)
    if random.random() < 0.3:
        word = "".join(random.choice(list("ABCDEGILMNORSTUV"), 5))
        cv2.putText(pixels, word, random.integers(60, 300, 2).tolist(), cv2.FONT_HERSHEY_DUPLEX, 1.2, (20, 20, 20), 2)
    return pixels


def _surface(random: np.random.Generator) -> NDArray[np.float32]:
    grey = random.uniform(15, 240)
    colour = grey + random.random() * (random.uniform(0, 255, 3) - grey)
    light = np.ones((_CANVAS, _CANVAS), np.float32)
    for cells, strength in ((3, 0.3), (12, 0.12), (60, 0.12)):
        noise = random.normal(0, strength * random.random(), (cells, cells * random.choice([1, 3])))
        light += cv2.resize(noise.astype(np.float32), light.shape, interpolation=cv2.INTER_CUBIC)
    return np.asarray(light[..., None] * colour.astype(np.float32), np.float32)


def _shape(random: np.random.Generator, spread: float) -> NDArray[np.float32]:
    cover = np.zeros((_CANVAS, _CANVAS), np.uint8)
    centre, size = random.normal(_CANVAS / 2, spread / 2, 2), np.exp(random.uniform(2.7, 5.7, 2))
    outline = (centre.tolist(), size.tolist(), random.uniform(0, 180))
    if random.random() < 0.6:
        cv2.ellipse(cover, outline, (255,), int(random.choice([-1, -1, 12])), cv2.LINE_AA)
    else:
        cv2.fillConvexPoly(cover, cv2.boxPoints(outline).astype(np.int32), (255,), cv2.LINE_AA)
    return cover.astype(np.float32) / np.float32(255)


def check_squares(side: int) -> list[NDArray[np.uint8]]:
    return [np.asarray(cv2.resize(rgb, (side, side)), np.uint8) for rgb in check_pictures()[:3]]
