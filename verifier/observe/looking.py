"""Encodes the object in a picture: in one pass for a close-up, and with up to two zooms if it is small."""

from dataclasses import dataclass, replace

from models.encoder import Encoder, Floats
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Point, Rgb
from verifier.imaging.resize import resize, resize_mask
from verifier.observe import framing
from verifier.observe.locator import SIDE, Layout, Locator, main_object, scaled_box

SMALL_BELOW = 0.42
"""An object that spans less than this fraction of the picture's longer side is worth zooming in on."""
CARD_SEEN_FROM, PERSON_SEEN_FROM = 0.03, 0.03
"""The fraction of the picture from which a card, or a person, counts as present."""
RIVALS_FROM = 0.35
"""Other things count as rivals if together they exceed this fraction of the main thing's area."""
PRINT_BELOW = 0.17
"""An object that is surrounded by a card and under this fraction of its area is the card's print."""


@dataclass(frozen=True, eq=False)
class Look:
    vector: Floats
    layout: Layout
    view: Rgb
    """What the model was shown."""
    small: Rgb
    mask: Mask
    """The object's mask in `small`."""
    box: Box
    outline: tuple[Point, ...]
    scene: Floats | None = None
    """The whole picture's embedding, if `vector` comes from a zoomed crop."""
    printed: bool = False
    """True if the only object-like area is a small mark in the middle of a card."""
    is_cut_out: bool = False
    """True if the outline is the detector's, so that nothing outside it belongs to the object."""
    is_plain: bool = True
    """True if the locator saw no card and no person."""
    count: int = 1
    """The number of things that the locator saw in the whole picture."""
    dark: bool = False
    blurred: bool = False
    guessed_gains: Floats | None = None
    """Estimated white-balance gains, when no known white was available to correct the picture."""


class ViewEncoder:
    def __init__(self, encoder: Encoder, locator: Locator) -> None:
        self._encoder, self._locator = encoder, locator
        self._side = encoder.record.image_side

    def at_masked(self, rgb: Rgb, mask: Mask, keeps_all: bool) -> Look:
        view, cover = framing.in_place(rgb, mask, self._side, keeps_all)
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

    def at_photo(self, rgb: Rgb) -> Look:
        height, width = rgb.shape[:2]
        frame = Box(0, 0, width, height)
        look = first = self._at(rgb, frame)
        if _is_print(first.layout):  # zoomed in, a pictogram of a teddy bear would pass for a real one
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
        return (
            look
            if look is first
            else replace(look, scene=first.vector, is_plain=first.is_plain and look.is_plain, count=first.count)
        )

    def _at(self, rgb: Rgb, frame: Box) -> Look:
        view = resize(rgb[frame.slices], self._side, self._side)
        encoding = self._encoder.encode_picture(view)
        layout, small = self._locator.layout(encoding.patches), resize(view, SIDE, SIDE)
        mask = main_object(small, layout.object)
        box = scaled_box(mask, frame.width, frame.height).moved(frame.x, frame.y)
        outline = framing.outline(mask, frame)
        return Look(
            encoding.vector,
            layout,
            view,
            small,
            mask,
            box,
            outline,
            is_plain=_is_plain(layout),
            count=_count_things(layout, mask),
        )


def _is_plain(layout: Layout) -> bool:
    return layout.card_area < CARD_SEEN_FROM and layout.person_area < PERSON_SEEN_FROM


def _count_things(layout: Layout, chief: Mask) -> int:
    """The number of things. It is 1 unless the blobs outside the main thing's hull are large enough to rival it."""
    own = masks.dilate(resize_mask(masks.convex_hull(chief), *layout.object.shape), 1)
    others = [masks.area(blob) for blob in masks.blobs((layout.object > 0.5) & ~own, 2)]
    return 1 + len(others) * (sum(others) > RIVALS_FROM * masks.area((layout.object > 0.5) & own))


def _is_print(layout: Layout) -> bool:
    if layout.card_area < CARD_SEEN_FROM or not 0 < layout.object_area < PRINT_BELOW * layout.card_area:
        return False
    return masks.share(layout.card > 0.5, masks.ring(layout.object > 0.5, 0, 1)) > 0.5
