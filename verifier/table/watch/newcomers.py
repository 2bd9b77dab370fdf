"""Deciding what an unexplained piece is: an object, a card, a pawn, an arm, light, or the hole that scenery left."""

from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from verifier.imaging.geometry import Mask
from verifier.table.watch import masks
from verifier.table.watch.bare_card import bare_by_colour, is_symmetrical, paper_share, print_amount
from verifier.table.watch.cutout import completed
from verifier.table.watch.difference import Difference, alike, highest
from verifier.table.watch.happenings import Doubt
from verifier.table.watch.likeness import commonness, palette, resemblance, same_structure
from verifier.table.watch.masks import Array
from verifier.table.watch.rectangles import CardSize, Rectangle, best_rectangle, sides
from verifier.table.watch.scene import Patch
from verifier.table.watch.site import Piece

# In widths of a card. Pawns are under half a card wide; the objects of the game are a card wide or more.
SMALLEST_ON_CARD = 0.24
SMALLEST_ALONE = 0.62
LARGEST_PAWN = 0.9


class Nature(Enum):
    OBJECT = auto()
    SMALL = auto()
    ARM = auto()
    HOLE = auto()
    """Scenery has been taken away."""
    NOTHING = auto()
    """Light, or scenery that was pushed."""


@dataclass(frozen=True, eq=False)
class Newcomer:
    nature: Nature
    piece: Piece
    mask: Mask
    doubt: Doubt | None = None
    outline: Array | None = None
    """Its corners in the window, if it may be a card."""
    card: tuple[Array, Patch] | None = None
    """The corners and the look of a card that came with it in one gesture."""


def identify(piece: Piece, size: CardSize, free_cards: Mask, unproven: Mask) -> Newcomer:
    """`unproven` covers the cards that were never seen bare."""
    site, mask = piece.site, piece.mask
    width, _ = size.near(piece.box.centre)
    on_card = masks.share(free_cards, mask) > 0.25 or masks.share(masks.filled(mask), free_cards) > 0.25
    length, contact = masks.length(mask), site.edge_contact(mask)
    thin = masks.thickness(masks.filled(mask)) < 5

    def nature(kind: Nature, doubt: Doubt | None = None) -> Newcomer:
        return Newcomer(kind, piece, mask, doubt)

    if (
        _is_light(piece)
        or (thin and (contact or _is_shifted_edge(piece)))
        or _is_restored(piece)
        or _is_jostled(piece)
        or _hugs_an_object(piece)
    ):
        return nature(Nature.NOTHING)
    if not on_card and 0.25 < piece.newness < 0.75 and resemblance(piece.colours, piece.old_colours) > 0.6:
        return nature(Nature.NOTHING)
    if piece.newness < (0.25 if on_card else 0.42):
        worth_telling = length >= SMALLEST_ALONE * width and not contact and not _card_shaped(piece, size)
        return nature(Nature.HOLE if worth_telling else Nature.NOTHING)
    if contact and not (len(contact) == 1 and _only_grazes(contact[0])):
        return nature(Nature.ARM)
    smallest = SMALLEST_ON_CARD if on_card else SMALLEST_ALONE
    if length < smallest * width or piece.area < 0.12 * (smallest * width) ** 2:
        return nature(Nature.SMALL)

    rectangle = best_rectangle(masks.opened(masks.filled(mask), 1), size, site.window[:2])
    if rectangle and (newcomer := _with_card(piece, rectangle, size, on_card)):
        return newcomer
    doubt = Doubt.ARM if contact or site.held else Doubt.PAWN if length < LARGEST_PAWN * width and not on_card else None
    if masks.share(unproven, mask) > 0.97:
        doubt = Doubt.ARTWORK
    if doubt is None and _may_be_light(piece):
        doubt = Doubt.LIGHT
    whole = completed(mask, site.after)
    return (None if on_card else _ragged_card(piece, whole, size, doubt)) or Newcomer(
        Nature.OBJECT, piece, whole, doubt
    )


def _ragged_card(piece: Piece, whole: Mask, size: CardSize, doubt: Doubt | None) -> Newcomer | None:
    """A card whose white merges with the table has no clean outline, but keeps its size, its bulk and its print."""
    site, solid = piece.site, masks.opened(masks.filled(masks.closed(whole, 4)), 2)
    if not solid.any():
        return None
    corners = cv2.boxPoints(cv2.minAreaRect(np.vstack(masks.outlines(solid))))
    card = masks.polygon_mask(corners, solid.shape)
    (short, long), bulk = sides(corners), masks.share(solid, card)
    if long > 2.1 * short or not size.is_usual(corners + site.window[:2]) or bulk < 0.6:
        return None
    if bulk > 0.87:
        doubt = Doubt.BACK if is_symmetrical(site.after, corners) else Doubt.CARD
    elif print_amount(site.after, card) < 0.01 * masks.count(card):
        return None
    return Newcomer(Nature.OBJECT, piece, whole, doubt, outline=corners)


def may_be_arm(piece: Piece) -> bool:
    """For a change at the picture's edge: neither the hole that an arm left, nor light, nor a thing lying there."""
    contact = piece.site.edge_contact(piece.mask)
    if len(contact) == 1 and _only_grazes(contact[0]):
        return False
    return piece.newness > 0.35 and masks.thickness(piece.mask) > 10 and not _is_light(piece)


def _with_card(piece: Piece, rectangle: Rectangle, size: CardSize, on_card: bool) -> Newcomer | None:
    """The piece as a card, or as a card with an object on it."""
    site, corners, solid = piece.site, rectangle.corners, masks.filled(piece.mask)
    card = masks.polygon_mask(corners, solid.shape)
    beyond = masks.opened(piece.mask & ~masks.grown(card, 2), 1)
    alone = rectangle.outlined >= 0.7 and masks.count(beyond) < 0.04 * masks.count(card)
    if alone and size.is_usual(corners + site.window[:2]) and is_symmetrical(site.after, corners):
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.BACK, outline=corners)
    if alone and on_card:
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.CARD, outline=corners)
    rim = card & ~masks.shrunk(card, 4) & ~masks.shrunk(solid, 5)
    lightest: Array = cv2.dilate(site.after, masks.square(2))  # the white margin is thin, and blurred into the ink
    like_object = commonness(lightest, palette(site.after, masks.shrunk(beyond, 2))) > 0.02
    papery = paper_share(lightest, rim) > 0.6 and masks.share(like_object, rim) < 0.4
    if not alone and (on_card or rectangle.outlined < (0.45 if not papery else 0.1 if size.known else 0.3)):
        return None
    look, hidden = bare_by_colour(site.after, corners, beyond)
    if masks.share(hidden, card) < 0.1:
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.CARD, outline=corners) if rectangle.outlined > 0.6 else None
    if not papery:
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.CARD, outline=corners) if alone else None
    hidden = masks.shrunk(hidden | beyond, 1) | beyond
    mask = masks.connected_to(masks.closed(hidden, 3), beyond) if not alone else masks.parts(hidden)[0]
    if masks.count(mask) < 0.1 * masks.count(card):
        return None
    bare = corners, Patch.cut(look, masks.grown(card, 1), site.window)
    return Newcomer(Nature.OBJECT, piece, completed(mask, site.after), Doubt.ARTWORK if alone else None, card=bare)


def _card_shaped(piece: Piece, size: CardSize) -> bool:
    solid = masks.filled(piece.mask)
    rectangle = best_rectangle(solid, size, piece.site.window[:2])
    return bool(rectangle and rectangle.outlined > 0.8 and (size.known or paper_share(piece.site.before, solid) > 0.3))


def _is_light(piece: Piece) -> bool:
    """The same surface, lit otherwise: its detail goes on, or the change has no outline."""
    site = piece.site
    inner = masks.shrunk(piece.mask, 3)
    if masks.count(inner) > 60 and same_structure(site.before, site.after, inner) > 0.8 and _tinted(piece) < 0.5:
        return True
    return same_structure(site.before, site.after, masks.grown(piece.mask, 2)) > 0.85 or _outlined(piece) < 0.15


def _is_restored(piece: Piece) -> bool:
    """It shows what is known to lie there: the fault was in the remembered picture."""
    site = piece.site
    return masks.share(alike(site.after, site.known, site.moment.noise), piece.mask) > 0.5 + 0.5 * max(
        0.6, masks.share(alike(site.before, site.known, site.moment.noise), piece.mask)
    )


def _is_jostled(piece: Piece) -> bool:
    """Every colour in it was close by before, and the other way round: things have only shifted a little."""
    site, reach = piece.site, masks.square(5)
    beyond = np.zeros(piece.mask.shape, np.uint8)
    for one, other in ((site.after, site.before), (site.before, site.after)):
        excess = cv2.max(cv2.subtract(one, cv2.dilate(other, reach)), cv2.subtract(cv2.erode(other, reach), one))
        beyond = cv2.max(beyond, highest(excess))  # type: ignore[assignment]
    return masks.share(beyond <= 5 + 2 * site.moment.noise, piece.mask) > 0.85 and piece.newness < 0.8


def _hugs_an_object(piece: Piece) -> bool:
    """A crescent along the outline of something that has been pushed by a hair."""
    site = piece.site
    if piece.newness > 0.7 or masks.thickness(piece.mask) > 16:
        return False
    lying = [layer.patch.mask_in(site.window) for layer in site.scene.within(piece.box.grown(4))]
    return any(masks.share(masks.grown(mask, 10), piece.mask) > 0.9 for mask in lying)


def _may_be_light(piece: Piece) -> bool:
    return _tinted(piece) < 0.2 and _outlined(piece) < 0.6


def _tinted(piece: Piece) -> float:
    site = piece.site
    return masks.share(Difference.between(site.before, site.after, site.moment.noise).hue > 1.3, piece.mask)


def _outlined(piece: Piece) -> float:
    """How much of the piece's outline is a sharp step, of brightness or of hue."""
    site = piece.site
    change = np.log((site.after + np.float32(20)) / (site.before + np.float32(20)))
    step = (masks.spread(change, 1) - 0.4 * masks.spread(change, 5)).max(axis=2)
    return masks.share(cv2.dilate(step, masks.square(2)) > 0.045, piece.mask & ~masks.shrunk(piece.mask, 1))


def _is_shifted_edge(piece: Piece) -> bool:
    """A line along an edge that was there before, rather than a pencil."""
    site = piece.site
    old = masks.spread(site.before, 2).max(axis=2).astype(np.float32)
    change = cv2.absdiff(site.before, site.after).max(axis=2)
    return masks.share(old > 0.7 * change, piece.mask) > 0.6


def _only_grazes(turned: Mask) -> bool:
    """Whether a shape widens at once from the edge of the picture. An arm keeps its width, or narrows."""
    widths = turned.sum(axis=1)
    contact = int(widths[:4].max())
    wider = np.flatnonzero(widths > 1.3 * contact)
    return bool(wider.size and wider[0] < 4 + 0.35 * contact and np.count_nonzero(widths) < 3 * widths.max())


def split(piece: Piece, cards: list[Mask]) -> list[Piece]:
    """Two objects put down together, touching, each on its own card."""
    site = piece.site
    covered = [card for card in cards if masks.share(piece.mask, card) > 0.2]
    if len(covered) < 2:
        return [piece]
    depth = cv2.distanceTransform(masks.as_bytes(masks.filled(piece.mask)), cv2.DIST_L2, 3)
    seeds = np.where(piece.mask, 0, 1).astype(np.int32)
    for number, card in enumerate(covered, start=2):
        others = np.logical_or.reduce([other for other in covered if other is not card])
        own = masks.shrunk(card, max(1, round(0.25 * masks.thickness(card)))) & piece.mask & ~others
        if not own.any():
            return [piece]
        seeds[own] = number
    flat = np.where(piece.mask[..., None], site.after, np.uint8(0))
    seeds[seeds == 1] = -1
    labels = cv2.watershed(flat, seeds)
    pieces = [Piece(site, masks.grown(labels == number, 1) & piece.mask) for number in range(2, len(covered) + 2)]
    first, second = sorted(pieces, key=lambda part: -part.area)[:2]
    seam = masks.grown(first.mask, 1) & masks.grown(second.mask, 1)
    waisted = not seam.any() or depth[seam].max() < 0.7 * min(depth[first.mask].max(), depth[second.mask].max())
    unlike = resemblance(first.colours / first.area, second.colours / max(1, second.area)) < 0.3
    centred = all(masks.share(part.mask, card) > 0.2 for part, card in zip(pieces, covered, strict=True))
    return pieces if centred and (waisted or unlike) else [piece]
