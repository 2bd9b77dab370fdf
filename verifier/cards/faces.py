"""Tells our own cards' print from what lies on them, by comparing a card with the face that its marker identifies."""

from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np

from models.encoder import Floats
from verifier.cards.layout import CARD_HEIGHT, CARD_WIDTH, OUTLINE
from verifier.cards.lines import straightened
from verifier.cards.seen import SeenCard
from verifier.cards.squares import project
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.region import Region

SCALE = 2
"""Pixels per millimetre in a rectified face."""
SIZE = round(SCALE * CARD_WIDTH), round(SCALE * CARD_HEIGHT)
WITHIN_FROM = 0.85
"""A region can only be print if at least this fraction of it lies on the card."""
SLACK = 10, 2
"""The search margin in millimetres, across and down. A longer word in the other language displaces a pictogram."""
ALIKE_FROM = 0.7
"""The correlation of fine detail above which a region matches the printed face."""
DIFFERS_FROM, SMALLEST_COVER = 0.14, 60 * SCALE**2
"""The difference that marks a covered pixel, as a fraction of the face's contrast, and a cover's minimum pixel area."""


class KnownFaces:
    def __init__(self, draw: Callable[[int, int], Rgb]) -> None:
        """`draw(card_id, width)` renders a card's face, with the width in pixels."""
        self._printed = lru_cache(128)(lambda card_id: draw(card_id, SIZE[0]))

    def covered(self, rgb: Rgb, card: SeenCard) -> Region | None:
        """The part of the card that differs from its printed face: an object, but also a hard shadow or glare."""
        seen, printed = (
            cv2.blur(it, (3, 3)).astype(np.float32) for it in (_face(rgb, card), self._printed(card.card_id))
        )
        expected = _in_the_same_inks(printed, seen)
        # Allow a millimetre of misalignment, for errors in the corners and for lens blur.
        least, most = (it(expected, masks.disc(SCALE)) for it in (cv2.erode, cv2.dilate))
        differs = np.maximum(least - seen, seen - most).max(axis=2) > DIFFERS_FROM * max(40.0, float(np.ptp(expected)))
        differs &= Region.of_box(Box(0, 0, *SIZE).grown(-2 * SCALE)).drawn(Box(0, 0, *SIZE), *SIZE)
        blobs = masks.blobs(masks.closing(masks.opening(differs, 1), 2 * SCALE), SMALLEST_COVER)
        if not blobs:
            return None
        side = max(SIZE)
        to_box = cv2.getPerspectiveTransform(
            SCALE * OUTLINE, ((card.corners - card.box[:2]) / card.box[2:] * side).astype(np.float32)
        )
        cover = cv2.warpPerspective(masks.as_bytes(np.logical_or.reduce(blobs)), to_box, (side, side)) > 0
        return Region.within(card.box, cover)

    def is_print(self, rgb: Rgb, card: SeenCard, region: Region) -> bool:
        """Whether what shows in the region is what is printed there."""
        if card.card_id is None or region.share_in(card.region) < WITHIN_FROM:
            return False
        own = np.zeros(SIZE[::-1], bool)
        x, y = (
            np.clip(
                project(cv2.getPerspectiveTransform(card.corners, SCALE * OUTLINE), region.points().astype(np.float32)),
                0,
                np.subtract(SIZE, 1),
            )
            .astype(int)
            .T
        )
        own[y, x] = True
        place = Box.around(own := masks.dilate(own, SCALE))
        across, down = (SCALE * it for it in SLACK)
        around = Box(place.x - across, place.y - down, place.width + 2 * across, place.height + 2 * down).clipped(*SIZE)
        printed, seen = _detail(self._printed(card.card_id))[around.slices], _detail(_face(rgb, card))[place.slices]
        fits = cv2.matchTemplate(printed, seen, cv2.TM_CCOEFF_NORMED, mask=masks.as_bytes(own[place.slices]))
        return bool(np.nan_to_num(fits, posinf=0).max() > ALIKE_FROM)


def _face(rgb: Rgb, card: SeenCard) -> Rgb:
    return straightened(
        rgb, cv2.getPerspectiveTransform(SCALE * OUTLINE, card.corners), SIZE, card.region.area**0.5 / SIZE[0]
    )


def _in_the_same_inks(printed: Floats, seen: Floats) -> Floats:
    """Fits the face's colours to this printer and light, even in grey. The fit is robust: an object may hide half."""
    rows, columns = np.indices(printed.shape[:2], np.float32) / len(printed)
    grey = printed.mean(axis=2)
    terms = np.dstack([printed, np.full_like(grey, 100), grey * rows, grey * columns])
    inks, shown = (it[::3, ::3].reshape(-1, it.shape[2]) for it in (terms, seen))
    weights = np.ones((len(inks), 1), np.float32)
    for _ in range(8):
        mixing = np.linalg.solve((inks * weights).T @ inks + 10 * np.eye(6), (inks * weights).T @ shown)
        weights = 1 / (1 + np.square(inks @ mixing - shown).sum(axis=1, keepdims=True) / 400) ** 2
    return np.asarray(terms @ mixing, np.float32)


def _detail(face: Rgb) -> Floats:
    """A band-pass filter. Without it, any dark blob on white would correlate with any other."""
    grey = cv2.cvtColor(face, cv2.COLOR_RGB2GRAY).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 1) - cv2.GaussianBlur(grey, (0, 0), 3), np.float32)
