"""Getting a good look at the object: one pass for a close photo, more if it is small or lies on a card."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.encoder import Encoder, Floats, unit
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Point, Rgb
from verifier.imaging.resize import resize, resize_mask
from verifier.observe import framing
from verifier.observe.locator import SIDE, Layout, Locator, main_object, scaled_box

SMALL_BELOW = 0.42
"""The object's share of the picture's longer side, under which a closer look pays."""
CARD_SEEN_FROM = 0.03
PRINT_BELOW = 0.17
"""Of a card's area."""
CONTEXT_WEIGHT = 0.5
"""A rough cut-out may lose part of the object, so the uncut view keeps a say."""
GLANCES = ((0, 0.12), (2, 0.35), (1, 0.2))
"""Quarter turns and margins. Seen from above, an object has no right way up, and each view errs in its own way."""
_CUT_SIDE = 128


@dataclass(frozen=True, eq=False)
class Look:
    vector: Floats
    layout: Layout
    view: Rgb
    """What the model was shown."""
    small: Rgb
    mask: Mask
    """The object in `small`."""
    box: Box
    outline: tuple[Point, ...]
    scene: Floats | None = None
    """The whole picture's vector, where `vector` comes from a closer look."""
    printed: bool = False
    """All that looks like an object is a small mark in the middle of a card."""
    is_cut_out: bool = False
    """What lies around the object was painted out."""
    is_rough_on_card: bool = False
    """It was cut from a card with no detector, so bits of the card's print may be left on it."""
    dark: bool = False
    blurred: bool = False
    guessed_gains: Floats | None = None
    """What would undo the light's tint, where nothing known to be white has done so."""


class Looker:
    def __init__(self, encoder: Encoder, locator: Locator) -> None:
        self._encoder, self._locator = encoder, locator
        self._side = encoder.record.image_side

    def at_masked(self, rgb: Rgb, mask: Mask, glance: int = 0) -> Look:
        turns, margin = GLANCES[glance % len(GLANCES)]
        view, cover = framing.alone(rgb, mask, self._side, margin)
        view, cover = np.rot90(view, turns).copy(), np.rot90(cover, turns).copy()
        encoding = self._encoder.encode_picture(view)
        box = Box.around(mask)
        return Look(
            encoding.vector,
            self._locator.layout(encoding.patches),
            view,
            resize(view, SIDE, SIDE),
            resize_mask(cover, SIDE, SIDE),
            box,
            framing.outline(mask[box.slices], box),
            is_cut_out=True,
        )

    def at_whole(self, rgb: Rgb) -> Look:
        return self._at(rgb, Box(0, 0, *rgb.shape[1::-1]))

    def at_photo(self, rgb: Rgb) -> Look:
        height, width = rgb.shape[:2]
        frame = Box(0, 0, width, height)
        look = first = self._at(rgb, frame)
        if _is_print(first.layout):  # from closer, the pictogram of a teddy bear is one
            return replace(first, printed=True)
        for _ in range(2):
            reach = max(look.box.width, look.box.height) / max(frame.width, frame.height)
            if reach >= (SMALL_BELOW if look.layout.card_area < CARD_SEEN_FROM else 0.5):
                break
            closer = framing.square_around(look.box, margin=0.3)
            closer = closer.grown(max(0, frame.width // 4 - closer.width) // 2).clipped(width, height)
            if closer.area > 0.6 * frame.area or min(closer.width, closer.height) < 24:
                break
            frame, look = closer, self._at(rgb, closer)
        if is_on_card(look):
            look = self._off_the_card(rgb, frame, look)
        return look if look is first else replace(look, scene=first.vector)

    def _at(self, rgb: Rgb, frame: Box) -> Look:
        view = resize(rgb[frame.slices], self._side, self._side)
        encoding = self._encoder.encode_picture(view)
        layout, small = self._locator.layout(encoding.patches), resize(view, SIDE, SIDE)
        mask = main_object(small, layout.object)
        box = scaled_box(mask, frame.width, frame.height).moved(frame.x, frame.y)
        return Look(encoding.vector, layout, view, small, mask, box, framing.outline(mask, frame))

    def _off_the_card(self, rgb: Rgb, frame: Box, look: Look) -> Look:
        """The model reads the card's words, so it looks again with the card painted out."""
        mask = np.zeros(rgb.shape[:2], np.bool_)
        mask[frame.slices] = resize_mask(cut_out(look), frame.width, frame.height)
        alone = self.at_masked(rgb, mask)
        vector = unit(alone.vector + CONTEXT_WEIGHT * look.vector)
        # An object's own print can look like a card, but only a real one shows beyond the outline.
        filled = masks.polygon(np.array(alone.outline), mask.shape)[frame.slices]
        within = resize_mask(filled, *look.layout.card.shape[::-1])
        is_real = float(np.mean((look.layout.card > 0.5) & ~within)) >= CARD_SEEN_FROM
        return replace(alone, vector=vector, layout=look.layout, is_cut_out=is_real, is_rough_on_card=is_real)


def _is_print(layout: Layout) -> bool:
    if layout.card_area < CARD_SEEN_FROM or not 0 < layout.object_area < PRINT_BELOW * layout.card_area:
        return False
    return masks.share(layout.card > 0.5, masks.ring(layout.object > 0.5, 0, 1)) > 0.5


def is_on_card(look: Look) -> bool:
    return look.layout.card_area >= CARD_SEEN_FROM and look.layout.object_area > 0


def cut_out(look: Look) -> Mask:
    rough = resize_mask(look.mask, _CUT_SIDE, _CUT_SIDE).astype(np.uint8)
    guess = np.full(rough.shape, cv2.GC_BGD, np.uint8)
    guess[cv2.dilate(rough, np.ones((15, 15), np.uint8)) > 0] = cv2.GC_PR_BGD
    guess[rough > 0] = cv2.GC_PR_FGD
    guess[cv2.erode(rough, np.ones((11, 11), np.uint8)) > 0] = cv2.GC_FGD
    if min(np.count_nonzero(rough), np.count_nonzero(rough == 0)) < 30:  # too few pixels to model their colours
        return rough > 0
    cv2.setRNGSeed(0)
    picture = resize(look.view, _CUT_SIDE, _CUT_SIDE)
    cv2.grabCut(picture, guess, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    cut = guess & 1
    return np.asarray((cut if cut.sum() > 0.5 * rough.sum() else rough) > 0)
