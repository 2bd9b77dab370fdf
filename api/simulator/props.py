"""Game pieces that must not be taken for a player's object: pawns and the board."""

from functools import cache

import cv2
import numpy as np

from api.simulator.sprites import Colour, Sprite

PAWN_COLOURS: tuple[Colour, ...] = (
    (214, 48, 48),
    (44, 98, 204),
    (48, 160, 76),
    (240, 200, 40),
    (140, 70, 180),
    (240, 130, 36),
)


@cache
def pawn_sprite(player: int) -> Sprite:
    """A pawn seen from above: a ball on a cone."""
    y, x = np.mgrid[-1:1:96j, -1:1:96j]
    radius = np.hypot(x, y)
    head = 1.1 - 0.9 * np.hypot(x + 0.18, y + 0.18)
    shade = np.where(radius < 0.55, head, 0.55 + 0.3 * radius - 0.15 * (x + y))
    gleam = 170 * np.exp(-((x + 0.2) ** 2 + (y + 0.2) ** 2) / 0.015)
    rgb = shade[..., None] * PAWN_COLOURS[player % len(PAWN_COLOURS)] + gleam[..., None]
    return Sprite(np.dstack([rgb, (1 - radius) * 255 * 48]).clip(0, 255).astype(np.uint8), "pawn", size=34, relief=1)


@cache
def board_sprite() -> Sprite:
    """A plain track of the squares 0 to 16."""
    rgba = np.full((200, 17 * 88 + 24, 4), (226, 220, 204, 255), dtype=np.uint8)
    for square in range(17):
        colour = (120, 180, 124, 255) if square < 5 else (230, 204, 104, 255) if square < 9 else (214, 116, 104, 255)
        left = 12 + 88 * square
        cv2.rectangle(rgba, (left + 3, 14), (left + 85, 186), colour, -1)
        cv2.putText(rgba, str(square), (left + 14, 60), cv2.FONT_HERSHEY_SIMPLEX, 1.2, (50, 50, 50, 255), 2)
    rgba[..., 3] = 255
    return Sprite(rgba, "board", size=760, relief=0.05)
