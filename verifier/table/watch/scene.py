"""What the watcher remembers of the table: the bare ground, and the layers that have been laid on it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.bump import Landmarks
from verifier.table.watch.happenings import TableCard
from verifier.table.watch.light import Light
from verifier.table.watch.masks import Array
from verifier.table.watch.view import View, halved

MOST_LAYERS = 300  # three decks' worth; beyond it the oldest become scenery, so memory is bounded


class Kind(Enum):
    OBJECT = auto()
    CARD = auto()
    CLUTTER = auto()
    """A pawn, a crumb, a stain of light."""
    BODY = auto()
    """An arm that stayed. It may be hiding or holding anything."""


@dataclass(eq=False)
class Patch:
    """A piece of picture and where it lies. Moving it never resamples it."""

    rgb: Rgb
    mask: Mask
    pose: Array
    """3x3, from its own pixels to the picture's."""

    @classmethod
    def cut(cls, rgb: Rgb, mask: Mask, window: Box) -> "Patch":
        """`rgb` and `mask` show `window` of the picture."""
        box = Box.around(mask).grown(2).clipped(window.width, window.height)
        pose = np.array([[1, 0, window.x + box.x], [0, 1, window.y + box.y], [0, 0, 1]], np.float64)
        return cls(rgb[box.slices].copy(), mask[box.slices].copy(), pose)

    def moved(self, motion: Array) -> "Patch":
        return Patch(self.rgb, self.mask, motion @ self.pose)

    @cached_property
    def box(self) -> Box:
        height, width = self.mask.shape
        corners = np.array([[0, 0, 1], [width - 1, 0, 1], [0, height - 1, 1], [width - 1, height - 1, 1]])
        return Box(*cv2.boundingRect(np.round(corners @ self.pose[:2].T).astype(np.int32)))

    def mask_in(self, window: Box) -> Mask:
        return self._drawn(masks.as_bytes(self.mask), window, cv2.INTER_NEAREST, cv2.BORDER_CONSTANT) > 0

    def rgb_in(self, window: Box) -> Rgb:
        return self._drawn(self.rgb, window, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)

    def _drawn(self, picture: Array, window: Box, flags: int, border: int) -> Array:
        pose = self.pose[:2] - np.array([[0, 0, window.x], [0, 0, window.y]])
        return cv2.warpAffine(picture, pose, (window.width, window.height), flags=flags, borderMode=border)


@dataclass(eq=False)
class Layer:
    id: int
    kind: Kind
    patch: Patch
    card: TableCard | None = None
    """The card that this is, or may be."""
    on: TableCard | None = None
    """The card that this object was put on."""
    scenery: bool = False
    """It was there from the start, and has been moved since."""

    def move(self, motion: Array) -> None:
        self.patch = self.patch.moved(motion)
        if self.card is not None:
            self.card.corners = cv2.transform(self.card.corners[None], motion[:2])[0]


class Scene:
    def __init__(self, view: View) -> None:
        self.settled: Rgb = view.fine.copy()
        """The table as it was last understood, with no arm over it."""
        self.ground: Rgb = view.fine.copy()
        """The same without its layers."""
        self.layers: list[Layer] = []
        """Lowest first."""
        self.drift: Array = np.eye(3)
        """How the picture has shifted since `settled` and `ground` were last redrawn."""
        self.redraw()

    def redraw(self) -> None:
        """To be called when `settled` has been written to."""
        self._coarse = self.coarse = halved(self.settled)
        self._landmarks: Landmarks | None = None

    @property
    def landmarks(self) -> Landmarks:
        self._landmarks = self._landmarks or Landmarks(self.coarse)
        return self._landmarks

    @property
    def has_drifted(self) -> bool:
        return not np.array_equal(self.drift, np.eye(3))

    def shift(self, motion: Array, view: View) -> None:
        """Follow a knock. The large pictures wait for `catch_up`, since each resampling blurs them."""
        self.drift = motion @ self.drift
        for layer in self.layers:
            layer.move(motion)
        self.coarse = _shifted(self._coarse, self.drift[:2] * [1, 1, 0.5], view.coarse)
        self._landmarks = None

    def catch_up(self, light: Light, view: View) -> None:
        """Bring everything remembered into the frame's light and position."""
        if self.has_drifted:
            unlit = Light(1 / light.gains).applied(view.fine)  # for the strip that has come into view
            self.settled = _shifted(self.settled, self.drift[:2], unlit)
            self.ground = _shifted(self.ground, self.drift[:2], unlit)
            self.drift = np.eye(3)
        if light.strength > 0.004:  # less is lost in rounding
            field = light.field(view.fine)
            self.settled = light.expected(self.settled, view.fine)
            self.ground = light.scaled(self.ground, field)
            for layer in self.layers:
                x, y = np.clip(layer.patch.box.centre, 0, (field.shape[1] - 1, field.shape[0] - 1)).astype(int)
                layer.patch.rgb = light.scaled(layer.patch.rgb, np.full(layer.patch.rgb.shape, field[y, x]))
        self.redraw()

    def refresh(self, view: View, clear: Mask) -> None:
        """Take the frame's word where nothing is going on, so that slow drifts never add up to a change."""
        bare = clear.copy()
        for layer in self.layers:
            box = layer.patch.box.grown(10).intersection(view.bounds)
            if box.area:
                bare[box.slices] &= ~masks.grown(layer.patch.mask_in(box), 10)
        self.settled = blended(self.settled, view.fine, clear)
        self.ground = blended(self.ground, view.fine, bare)
        self.redraw()

    def within(self, window: Box) -> list[Layer]:
        left, top, right, bottom = window.x, window.y, window.x + window.width, window.y + window.height
        boxes = ((layer, layer.patch.box) for layer in self.layers)
        return [layer for layer, (x, y, w, h) in boxes if x < right and left < x + w and y < bottom and top < y + h]

    def drawn(self, window: Box, layers: list[Layer]) -> Rgb:
        """The ground with only these layers on it, and none of their shadows."""
        picture = self.ground[window.slices].copy()
        for layer in layers:
            cv2.copyTo(layer.patch.rgb_in(window), masks.as_bytes(layer.patch.mask_in(window)), picture)
        return picture

    def add(self, layer: Layer, bounds: Box) -> None:
        self.layers.append(layer)
        if len(self.layers) > MOST_LAYERS:
            oldest = next((old for old in self.layers[:-50] if old.kind is not Kind.OBJECT), self.layers[0])
            self.layers.remove(oldest)
            if (box := oldest.patch.box.intersection(bounds)).area:
                self.ground[box.slices] = self.drawn(box, [oldest])

    def free_cards(self) -> list[Layer]:
        """The cards that have been read, and bear no object."""
        taken = {layer.on for layer in self.layers if layer.kind is Kind.OBJECT}
        return [layer for layer in self.layers if layer.card and layer.card.seen and layer.card not in taken]

    def is_taken(self, card: TableCard) -> bool:
        return any(layer.on is card and layer.kind is Kind.OBJECT for layer in self.layers)


def blended(old: Rgb, new: Rgb, mask: Mask) -> Rgb:
    """`new` inside the mask, fading out towards its outline: a seam would later pass for the edge of something."""
    weight = cv2.blur(cv2.erode(masks.as_bytes(mask), masks.square(4)).astype(np.float32), (9, 9))
    return cv2.blendLinear(old, new, 1 - weight, weight)  # type: ignore[return-value]


def _shifted(picture: Rgb, motion: Array, behind: Rgb) -> Rgb:
    size = picture.shape[1], picture.shape[0]
    moved = cv2.warpAffine(picture, motion, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    known = cv2.warpAffine(np.full(picture.shape[:2], 255, np.uint8), motion, size)
    return cv2.copyTo(behind, masks.as_bytes(known < 255), moved)  # type: ignore[return-value]
