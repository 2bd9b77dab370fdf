"""What a card looks like under whatever lies on it, so that the two can be told apart."""

from collections.abc import Callable

import cv2
import numpy as np

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.difference import alike, grey, highest
from verifier.table.watch.likeness import colour_cells, commonness, palette
from verifier.table.watch.masks import Array

Faces = Callable[[SeenCard], Rgb | None]
"""The printed face of a card of our deck."""


def bare_by_face(rgb: Rgb, corners: Array, face: Rgb, white: Array, noise: float) -> tuple[Rgb, Mask]:
    """The picture with the printed face wherever something hides it, and where that is."""
    height, width = face.shape[:2]
    outline = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
    placing = cv2.getPerspectiveTransform(outline, corners.astype(np.float32))
    drawn = cv2.warpPerspective(face, placing, rgb.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    card = masks.polygon_mask(corners, rgb.shape)
    inner = masks.shrunk(card, 2)
    ink = min(float(np.percentile(grey(rgb)[card], 3)), 0.3 * white.mean()) if card.any() else 0
    printed = (ink + cv2.GaussianBlur(drawn, (0, 0), 0.6) * (white - ink) / 255).clip(0, 255).astype(np.uint8)
    slack = 30 + 2 * noise  # printers differ
    low, high = cv2.erode(printed, masks.square(1)), cv2.dilate(printed, masks.square(1))
    beyond = highest(cv2.max(cv2.subtract(rgb, high), cv2.subtract(low, rgb))) > slack
    plain = highest(cv2.subtract(high, low)) < 12
    odd = (((beyond | plain) & ~alike(rgb, printed, noise)) | _off_hue(rgb, printed)) & inner
    hidden = masks.opened(masks.filled(masks.closed(odd, 3)), 3)
    hidden = masks.grown(hidden, 3) & card
    return np.where(hidden[..., None], printed, rgb), hidden


def _off_hue(rgb: Rgb, printed: Rgb) -> Mask:
    """Fingers over fine print lie between its ink and its paper in every colour, but not on average."""
    seen, wanted = (cv2.blur(picture, (7, 7)).astype(np.float32) + 20 for picture in (rgb, printed))
    ratio = np.clip(grey(seen) / grey(wanted), 0.65, 1.2)
    return np.asarray(highest(cv2.absdiff(seen, wanted * ratio[..., None])) > 0.2 * grey(wanted))


def bare_by_colour(rgb: Rgb, corners: Array, beyond: Mask) -> tuple[Rgb, Mask]:
    """The same for an unknown face, with plain paper. `beyond` is what sticks out past the card's edge."""
    card = masks.polygon_mask(corners, rgb.shape)
    foreign = palette(rgb, masks.shrunk(beyond, 1))
    like_it = (commonness(rgb, foreign) > 0.008) & card
    free = masks.shrunk(card, 2) & ~masks.grown(beyond, 6)
    near_rim = free & ~masks.shrunk(card, max(4, round(0.14 * masks.thickness(card))))
    paper = _commonest(rgb, near_rim & ~like_it if masks.share(like_it, near_rim) < 0.7 else near_rim)
    unlike_paper = ~alike(rgb, np.full_like(rgb, paper), 3) & card
    # Print is thin, and a frame or a band runs along the rim. A thing is neither.
    rim_colours = commonness(rgb, palette(rgb, near_rim & ~like_it)) > 0.02
    thick = masks.opened(unlike_paper & ~rim_colours, max(2, round(0.065 * masks.thickness(card))))
    crossing = masks.connected_to(masks.opened((like_it & unlike_paper) | beyond, 1), beyond) & card
    hidden = masks.grown(masks.filled(masks.closed(thick | crossing, 2)), 1) & card
    return np.where(hidden[..., None], paper, rgb), hidden


def is_symmetrical(rgb: Rgb, corners: Array) -> bool:
    """Whether it looks the same upside down, as the back of a card does."""
    upright = np.array([(0, 0), (32, 0), (32, 32), (0, 32)], np.float32) - 0.5
    flat = cv2.warpPerspective(
        cv2.blur(rgb, (3, 3)), cv2.getPerspectiveTransform(corners.astype(np.float32), upright), (32, 32)
    )[3:-3, 3:-3]
    return bool(alike(flat, np.ascontiguousarray(flat[::-1, ::-1]), 2).mean() > 0.9)  # type: ignore[arg-type]


def is_crossed(rgb: Rgb, card: Mask) -> bool:
    """Whether something thick lies on white paper and runs out over its margin, as no design does."""
    if paper_share(rgb, card) < 0.4:
        return False
    unlike = card & ~alike(rgb, np.full_like(rgb, _commonest(rgb, card)), 3)
    thick = masks.opened(unlike, max(2, round(0.08 * masks.thickness(card))))
    return any((part & ~masks.shrunk(card, 3)).any() for part in masks.parts(thick, 0.12 * masks.count(card)))


def paper_share(rgb: Rgb, mask: Mask) -> float:
    """How much of the mask is bright and nearly colourless."""
    pixels = rgb[mask].astype(np.float32)
    if not len(pixels):
        return 0.0
    return float(np.mean((pixels.min(axis=1) > 0.72 * pixels.max(axis=1)) & (pixels.mean(axis=1) > 120)))


def print_amount(rgb: Rgb, mask: Mask) -> int:
    """How many pixels are thin dark strokes on white paper."""
    paper: Array = cv2.morphologyEx(rgb, cv2.MORPH_CLOSE, masks.square(3))
    level = grey(paper)
    white = (paper.min(axis=2) > 0.72 * highest(paper)) & (level > 120) & (masks.spread(level, 2) < 0.15 * level)
    return masks.count(mask & white & (grey(rgb) < 0.7 * level))


def _commonest(rgb: Rgb, mask: Mask) -> Array:
    pixels = rgb[mask] if mask.any() else rgb.reshape(-1, 3)
    cells = colour_cells(pixels[None]).ravel()
    return np.asarray(np.median(pixels[cells == np.bincount(cells).argmax()], axis=0), np.uint8)
