"""Arms seen from above, fingertips at the top of the picture."""

import itertools
from functools import lru_cache

import cv2
import numpy as np

from api.simulator.cloths import clouds
from api.simulator.sprites import Colour, Rgba

WIDTH, LENGTH = 280, 2200
GRIP = (130.0, 62.0)
"""The point of the arm's picture that lies over the centre of the held object."""
HALF_WIDTH = 85
"""Half the width of the hand, thumb included, in table pixels."""

SKINS: tuple[Colour, ...] = (
    (232, 186, 160),
    (128, 84, 58),
    (206, 152, 114),
    (84, 56, 42),
    (242, 204, 184),
    (172, 122, 84),
)
SLEEVES: tuple[Colour, ...] = ((44, 62, 110), (176, 48, 52), (222, 220, 214), (58, 112, 78), (40, 40, 44))

# Bones as (x, y, radius) from end to end. Closed fingers are foreshortened, not drawn curled.
_OPEN = (
    ((92, 150, 16), (80, 92, 14), (76, 44, 12)),
    ((122, 142, 16), (118, 78, 14), (118, 24, 12)),
    ((150, 146, 15), (155, 86, 14), (159, 38, 12)),
    ((174, 162, 14), (188, 118, 12), (197, 80, 10)),
    ((106, 244, 27), (66, 200, 17), (44, 156, 13)),
)
_CLOSED = (
    ((94, 150, 16), (92, 92, 15), (104, 58, 12)),
    ((122, 142, 16), (124, 82, 15), (130, 48, 12)),
    ((150, 146, 15), (153, 92, 14), (153, 62, 12)),
    ((174, 162, 14), (178, 122, 13), (175, 96, 11)),
    ((106, 244, 27), (68, 190, 18), (66, 132, 13)),
)
_PALM = (((108, 165, 31), (124, 260, 36)), ((158, 172, 31), (144, 262, 34)), ((132, 158, 32), (134, 270, 42)))
_FOREARM = ((134, 270, 42), (134, 320, 42), (134, 620, 60), (134, LENGTH + 80, 68))


@lru_cache(maxsize=24)
def arm_picture(look: int, closed: bool) -> Rgba:
    """An arm and its shadow, with premultiplied alpha. Each `look` gives a different skin, sleeve and hand."""
    random = np.random.default_rng(look)
    fingers = _CLOSED if closed else _OPEN
    height = np.zeros((LENGTH, WIDTH), dtype=np.float32)
    for bone in (*fingers, *_PALM, _FOREARM):
        for start, end in itertools.pairwise(bone):
            _add_limb(height, start, end)
    colour = np.full((LENGTH, WIDTH, 3), SKINS[look % len(SKINS)], dtype=np.float32)
    for finger in () if closed else fingers:
        x, y, _ = finger[-1]
        cv2.ellipse(colour, (x, y + 1), (7, 9), 0, 0, 360, (colour[0, 0] * 0.7 + (72, 56, 56)).tolist(), -1)
    cuff = (310, 380, 760)[look % 3]
    sleeve = np.zeros_like(height)
    _add_limb(sleeve, (134, cuff - 60, 54 if cuff < 500 else 70), (134, cuff + 400, 76))
    _add_limb(sleeve, (134, cuff + 400, 76), (134, LENGTH + 80, 80))
    height[cuff:] = (sleeve + 4 * clouds(random, height.shape, 60, 24) * (sleeve > 14))[cuff:]
    colour[cuff:] = SLEEVES[look % len(SLEEVES)]
    if look % 4 == 1:
        colour[cuff:][np.arange(LENGTH - cuff) % 44 < 14] = (226, 222, 212)
    alpha = cv2.GaussianBlur((height > 0).astype(np.float32), (0, 0), 1.2)
    down, across = np.gradient(cv2.GaussianBlur(height, (0, 0), 3))
    lit = (1 + 0.3 * across + 0.2 * down) / np.sqrt(1 + across**2 + down**2)
    shade = (0.55 + 0.45 * lit + 0.015 * clouds(random, height.shape, 9, 9)) * alpha
    shadow = 0.3 * np.roll(cv2.blur(cv2.blur(alpha, (19, 19)), (19, 19)), (14, 26), axis=(0, 1))
    shadow[:14] = 0
    picture = np.dstack([colour * shade[..., None], 255 * (alpha + shadow * (1 - alpha))])
    return np.asarray(picture.clip(0, 255), dtype=np.uint8)


def _add_limb(height: np.ndarray, start: tuple[int, int, int], end: tuple[int, int, int]) -> None:
    """Raises the height map to a tapered tube with round ends."""
    top, bottom = max(0, min(start[1], end[1]) - 82), min(LENGTH, max(start[1], end[1]) + 82)
    y, x = (axis.astype(np.float32) for axis in np.ogrid[top:bottom, :WIDTH])
    dx, dy = end[0] - start[0], end[1] - start[1]
    along = np.clip(((x - start[0]) * dx + (y - start[1]) * dy) / (dx * dx + dy * dy), 0, 1)
    away = (x - start[0] - along * dx) ** 2 + (y - start[1] - along * dy) ** 2
    tube = np.sqrt(np.maximum(0, (start[2] + along * (end[2] - start[2])) ** 2 - away))
    np.maximum(height[top:bottom], 0.7 * tube, out=height[top:bottom])
