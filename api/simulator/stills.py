"""Still photos with their ground truth: one object on a table, or a player's whole spread."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from api.simulator.camera import TABLE_HEIGHT, TABLE_WIDTH, Matrix, Spot, VirtualCamera, mapped, shift, turn
from api.simulator.cloths import CLOTHS
from api.simulator.faces import CARD_WIDTH, Face, card_sprite
from api.simulator.layers import Patch, Pose, corners, placement, sprite_patch, within
from api.simulator.sensor import Sensor
from api.simulator.sprites import Sprite
from api.simulator.stage import bare_table, compressed, jpeg
from verifier.imaging.geometry import Box, Mask, Rgb

MAX_PAIRS = 16

Arrangement = Literal["on", "beside", "mixed"]

_MIDDLE = VirtualCamera().aim


@dataclass(frozen=True, eq=False)
class Pair:
    """An object and its card, either of which may be missing. Coordinates are in the photo's pixels."""

    sprite: Sprite | None
    face: Face | None
    box: Box | None
    card_corners: Matrix | None
    """Clockwise from the top left of the face."""
    card_visible: float
    """The share of the card that no object covers."""
    patch: Patch | None

    @property
    def card(self) -> str | None:
        return self.face.card if self.face else None


@dataclass(frozen=True, eq=False)
class Still:
    rgb: Rgb
    pairs: tuple[Pair, ...]

    def mask(self, index: int = 0) -> Mask:
        """The pixels of one pair's object."""
        return _mask(self.pairs[index].patch, Box(0, 0, self.rgb.shape[1], self.rgb.shape[0]))

    def jpeg(self, quality: int = 90) -> bytes:
        return jpeg(self.rgb, quality)

    def write(self, path: Path) -> Path:
        """Writes the photo as a JPEG file."""
        path.write_bytes(self.jpeg())
        return path


@dataclass(frozen=True)
class _Laid:
    sprite: Sprite | None
    size: float
    pose: Pose
    face: Face | None
    card_pose: Pose


def still_photo(
    sprite: Sprite | None,
    face: Face | None = None,
    cloth: str | Rgb = "oak",
    *,
    beside: bool = False,
    size: tuple[int, int] = (800, 600),
    slant: float = 0,
    angle: float = 0,
    seed: int = 0,
) -> Still:
    """A close photo of one object, on its card or beside it. With no sprite: a bare card, or an empty table."""
    length = sprite.size if sprite else 0
    x, y = _MIDDLE
    pose = Pose(x, y, angle)
    outline = mapped(placement(sprite, length, pose), corners(sprite.rgba)) if sprite else np.array([_MIDDLE])
    card = Pose(float(outline[:, 0].max()) + 75 if beside and sprite else x, y, 8)
    if face or not sprite:
        outline = np.vstack([outline, np.add(card[:2], [(-60, -77), (60, 77)])])
    (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    span = 1.4 * max(right - left, (bottom - top) * size[0] / size[1])
    camera = VirtualCamera(*size, slant=slant, span=span, aim=((left + right) / 2, (top + bottom) / 2), noise=1.5)
    laid = _Laid(sprite, length, pose, face, card)
    return _photograph([laid], camera, camera.homography(), cloth, seed)


def card_photo(
    face: Rgb,
    width: int = 100,
    *,
    slant: float = 0,
    softness: float = 0.7,
    noise: float = 3,
    quality: int = 75,
    angle: float | None = None,
    seed: int = 0,
) -> tuple[Rgb, Matrix]:
    """What a distant webcam sees around one card, `width` pixels wide, and the card's corners in it.

    The seed chooses the cloth, the place on it, the light and, unless it is given, the angle.
    """
    chance, side = random.Random(seed), round(2.4 * width)
    x, y = chance.uniform(200, TABLE_WIDTH - 200), chance.uniform(200, TABLE_HEIGHT - 200)
    pose = Pose(
        x + chance.uniform(-8, 8), y + chance.uniform(-8, 8), chance.uniform(0, 360) if angle is None else angle
    )
    light = chance.uniform(0.65, 1.05)
    red, green, blue = (light * chance.uniform(0.88, 1.05) for _ in range(3))
    whole = VirtualCamera(12 * width, 12 * width, slant, span=12 * CARD_WIDTH, aim=(x, y))  # from 90 cm away
    view = shift((side - whole.width) / 2, (side - whole.height) / 2) @ whole.homography()
    crop = VirtualCamera(side, side, slant, noise=noise, softness=softness, tint=(red, green, blue))
    still = _photograph([_Laid(None, 0, pose, Face(face, ""), pose)], crop, view, chance.choice(CLOTHS), seed)
    assert still.pairs[0].card_corners is not None
    return compressed(still.rgb, quality), still.pairs[0].card_corners


def spread(
    pairs: Sequence[tuple[Sprite | None, Face | None]],
    cloth: str | Rgb = "oak",
    *,
    arrangement: Arrangement = "mixed",
    size: tuple[int, int] = (2000, 1500),
    slant: float = 0,
    sizes: tuple[float, float] | None = (110, 240),
    seed: int = 0,
) -> Still:
    """The pairs in loose rows, framed as a person would. An object on its card may hide it: see `card_visible`.

    `sizes` is the range of the objects' lengths in table pixels. With None, each has its own.
    """
    if not 1 <= len(pairs) <= MAX_PAIRS:
        raise ValueError(f"a spread has 1 to {MAX_PAIRS} pairs, not {len(pairs)}")
    chance = random.Random(seed)
    longest = sizes[1] if sizes else max(sprite.size if sprite else 0 for sprite, _ in pairs)
    # Wide enough that a card is nearer to its own object than to the next.
    pitch = max(longest, 150) + (90 if arrangement == "on" else 230), max(longest, 150) + 70
    shape = size[0] / size[1]
    columns = min(len(pairs), max(1, round(math.sqrt(len(pairs) * shape * pitch[1] / pitch[0]))))
    rows = math.ceil(len(pairs) / columns)
    laid = []
    for index, (sprite, face) in enumerate(pairs):
        x = _MIDDLE[0] + (index % columns - (columns - 1) / 2) * pitch[0] + chance.uniform(-14, 14)
        y = _MIDDLE[1] + (index // columns - (rows - 1) / 2) * pitch[1] + chance.uniform(-14, 14)
        beside = arrangement == "beside" or (arrangement == "mixed" and chance.random() < 0.5)
        length = chance.uniform(*sizes) if sizes else sprite.size if sprite else 0
        laid.append(_lay(sprite, face, (x, y), length, beside, chance))
    roll = shift(*_MIDDLE) @ turn(chance.uniform(-4, 4)) @ shift(-_MIDDLE[0], -_MIDDLE[1])
    area = _MIDDLE + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (columns * pitch[0] / 2, rows * pitch[1] / 2)
    span, warmth = float(columns * pitch[0]), chance.uniform(-0.05, 0.05)
    while True:
        camera = VirtualCamera(*size, slant=slant, span=span, noise=1.5, softness=0.7, tint=(1 + warmth, 1, 1 - warmth))
        seen = mapped(camera.homography() @ roll, area)
        if (seen >= 0).all() and (seen <= size).all():
            return _photograph(laid, camera, camera.homography() @ roll, cloth, seed)
        span *= 1.03


def _lay(
    sprite: Sprite | None, face: Face | None, spot: Spot, size: float, beside: bool, chance: random.Random
) -> _Laid:
    (x, y), angle = spot, chance.uniform(0, 360)
    card_angle = chance.choice((0, 0, 0, 180)) + chance.uniform(-20, 20)
    if not (beside and sprite):
        pose = Pose(x + chance.uniform(-25, 25), y + chance.uniform(-25, 25), angle)
        return _Laid(sprite, size, pose, face, Pose(x, y, card_angle))
    solid = np.argwhere(sprite.rgba[::4, ::4, 3] > 127)[:, ::-1] * 4
    reach = float(mapped(placement(sprite, size, Pose(0, 0, angle)), solid)[:, 0].max())
    card = Pose(x - 65 + reach + chance.uniform(72, 88), y + chance.uniform(-20, 20), card_angle)
    return _Laid(sprite, size, Pose(x - 65, y, angle), face, card)


def _photograph(laid: Sequence[_Laid], camera: VirtualCamera, view: Matrix, cloth: str | Rgb, seed: int) -> Still:
    rgb, whole = bare_table(cloth, camera, view), Box(0, 0, camera.width, camera.height)
    objects = [sprite_patch(one.sprite, one.size, one.pose, camera, view) if one.sprite else None for one in laid]
    pairs = []
    for one, patch in zip(laid, objects, strict=True):
        card_corners, visible = None, 0.0
        if one.face:
            card = card_sprite(one.face.rgb)
            card_patch = sprite_patch(card, card.size, one.card_pose, camera, view)
            card_patch.paint(rgb, whole)
            card_corners = mapped(view @ placement(card, card.size, one.card_pose), corners(card.rgba))
            covered = np.any([_mask(other, card_patch.box) for other in objects], axis=0)
            visible = 1 - float(covered[card_patch.mask].mean())
        box = patch.visible_box(camera) if patch else None
        pairs.append(Pair(one.sprite, one.face, box, card_corners, visible, patch))
    for patch in filter(None, objects):
        patch.paint(rgb, whole)
    sensor = Sensor(camera, seed)
    return Still(np.asarray(cv2.add(sensor.exposed(rgb, (1, 1, 1)), sensor.noise(0)), dtype=np.uint8), tuple(pairs))


def _mask(patch: Patch | None, region: Box) -> Mask:
    mask = np.zeros((region.height, region.width), dtype=bool)
    if patch and patch.mask is not None and (shared := patch.box.intersection(region)).area:
        mask[within(shared, region)] = patch.mask[within(shared, patch.box)]
    return mask
