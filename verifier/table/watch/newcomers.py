"""Deciding what an unexplained piece is: an object, a card, a pawn, an arm, light, or the hole that scenery left."""

from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from verifier.imaging.geometry import Mask
from verifier.table.watch import masks
from verifier.table.watch.bare_card import bare_by_colour, is_crossed, is_symmetrical, paper_share, print_amount
from verifier.table.watch.cutout import completed
from verifier.table.watch.happenings import Doubt
from verifier.table.watch.illusions import is_illusion, is_light, may_be_light
from verifier.table.watch.likeness import commonness, palette
from verifier.table.watch.masks import Array
from verifier.table.watch.rectangles import CardSize, Rectangle, best_rectangle, quadrilateral, sides
from verifier.table.watch.scene import Patch
from verifier.table.watch.site import Piece

# In widths of a card. Pawns are under half a card wide; the objects of the game are a card wide or more.
SMALLEST_ON_CARD = 0.24
SMALLEST_ALONE = 0.62
LARGEST_PAWN = 0.9
LARGEST = 3.5
EDGE_OBJECT_REST = 1.6  # seconds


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

    def nature(kind: Nature, doubt: Doubt | None = None) -> Newcomer:
        return Newcomer(kind, piece, mask, doubt)

    bulky = masks.thickness(mask) > 0.2 * width and length > 0.6 * width
    covers_card = on_card and bulky and masks.count(mask & free_cards) > 0.2 * width**2
    if not (on_card and piece.is_on_print):
        if is_illusion(piece, on_card, covers_card):
            return nature(Nature.NOTHING)
        if piece.newness < (0.25 if on_card else 0.42) and not covers_card:
            worth_telling = length >= LARGEST_PAWN * width and not contact and not _card_shaped(piece, size)
            return nature(Nature.HOLE if worth_telling else Nature.NOTHING)
    if contact and not _lies_at_edge(piece, width, free_cards):
        return nature(Nature.ARM)
    smallest = SMALLEST_ON_CARD if on_card else SMALLEST_ALONE
    if length < smallest * width or piece.area < 0.12 * (smallest * width) ** 2:
        return nature(Nature.SMALL)

    solid = masks.opened(masks.filled(mask), 1)
    rectangle = _whole_rectangle(solid, size, site.window[:2]) or best_rectangle(solid, size, site.window[:2])
    newcomer = _with_card(piece, rectangle, size, on_card) if rectangle else None
    if newcomer and (newcomer.doubt is not Doubt.CARD or quadrilateral(solid)[1] > 0.87):
        return newcomer
    pawn = length < LARGEST_PAWN * width and not on_card
    doubt = Doubt.ARM if contact else Doubt.PAWN if pawn else Doubt.HAND if site.held else None
    if masks.share(unproven, mask) > 0.97:
        doubt = Doubt.ARTWORK
    if doubt is None and may_be_light(piece):
        doubt = Doubt.LIGHT
    whole = completed(mask, site.after)
    return (None if on_card else _ragged_card(piece, whole, size, doubt)) or Newcomer(
        Nature.OBJECT, piece, whole, doubt
    )


def _whole_rectangle(solid: Mask, size: CardSize, origin: tuple[int, int]) -> Rectangle | None:
    """The piece itself, if it has four straight sides: no smaller card should then be fitted inside it."""
    if not solid.any():
        return None
    corners, straightness = quadrilateral(solid)
    bulk, (short, long) = masks.share(solid, masks.polygon_mask(corners, solid.shape)), sides(corners)
    clean = straightness > 0.94 and bulk > 0.88 and long < 2.1 * short
    return Rectangle(corners, bulk) if clean and size.is_usual(corners + origin) else None


def _ragged_card(piece: Piece, whole: Mask, size: CardSize, doubt: Doubt | None) -> Newcomer | None:
    """A card whose white merges with the table has no clean outline, but keeps its size, its bulk and its print."""
    site, solid = piece.site, masks.opened(masks.filled(masks.closed(whole, 4)), 2)
    corners, straightness = quadrilateral(piece.mask)
    card = masks.polygon_mask(corners, solid.shape)
    hollow = masks.share(piece.mask, card) < 0.6 and paper_share(site.after, card & ~piece.mask) > 0.8
    if hollow and straightness > 0.9 and size.is_usual(corners + site.window[:2]):  # its band and its hairline
        return Newcomer(Nature.OBJECT, piece, card, Doubt.CARD, outline=corners)
    if masks.thickness(piece.mask) < 5 and masks.count(solid) < 4 * piece.area:  # of white on white, only lines show
        lines = size.may_be(corners + site.window[:2]) and piece.area < 0.15 * cv2.contourArea(corners)
        return Newcomer(Nature.OBJECT, piece, whole, Doubt.SCRAP, outline=corners) if lines else None
    if not solid.any():
        return None
    corners, straightness = quadrilateral(solid)
    card = masks.polygon_mask(corners, solid.shape)
    (short, long), bulk = sides(corners), masks.share(solid, card)
    if long > 2.4 * short or not size.may_be(corners + site.window[:2]) or bulk < 0.5:
        return None
    too_wide = size.known and short > 1.28 * size.near(piece.box.centre)[0]
    if straightness > 0.88 and bulk > 0.75 and not too_wide:
        doubt = Doubt.BACK if is_symmetrical(site.after, corners) else Doubt.CARD
    elif print_amount(site.after, card) > 0.01 * masks.count(card) or (
        size.known and bulk < 0.8 and paper_share(site.after, piece.mask) > 0.35
    ):
        doubt = doubt if doubt is Doubt.ARM else Doubt.SCRAP
    else:
        return None
    return Newcomer(Nature.OBJECT, piece, whole, doubt, outline=corners)


def may_be_arm(piece: Piece, size: CardSize, free_cards: Mask) -> bool:
    """For a change at the picture's edge: neither the hole that an arm left, nor light, nor a thing lying there."""
    if _lies_at_edge(piece, size.near(piece.box.centre)[0], free_cards):
        return False
    return piece.newness > 0.35 and masks.thickness(piece.mask) > 10 and not is_light(piece)


def _with_card(piece: Piece, rectangle: Rectangle, size: CardSize, on_card: bool) -> Newcomer | None:
    """The piece as a card, or as a card with an object on it."""
    site, corners, solid = piece.site, rectangle.corners, masks.filled(piece.mask)
    card = masks.polygon_mask(corners, solid.shape)
    beyond = masks.opened(piece.mask & ~masks.grown(card, 2), 1)
    alone = rectangle.outlined >= 0.7 and masks.count(beyond) < 0.04 * masks.count(card)
    usual = size.is_usual(corners + site.window[:2])
    if alone and usual and is_symmetrical(site.after, corners) and not is_crossed(site.after, card):
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.BACK, outline=corners)
    if alone and on_card:
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.CARD, outline=corners)
    rim = card & ~masks.shrunk(card, 4) & ~masks.shrunk(solid, 5)
    lightest: Array = cv2.dilate(site.after, masks.square(2))  # the white margin is thin, and blurred into the ink
    like_object = commonness(lightest, palette(site.after, masks.shrunk(beyond, 2))) > 0.02
    least = 0.35 if size.known and usual and rectangle.outlined >= 0.45 and not alone else 0.6
    papery = paper_share(lightest, rim) > least and masks.share(like_object, rim) < 0.4
    if not alone and (on_card or rectangle.outlined < (0.45 if not papery else 0.1 if size.known else 0.3)):
        return None
    look, hidden = bare_by_colour(site.after, corners, beyond)
    if masks.share(hidden, card) < 0.1:
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.CARD, outline=corners) if rectangle.outlined > 0.6 else None
    if not alone and not size.known and print_amount(site.after, card & ~hidden) < 0.005 * masks.count(card):
        return None  # no card has been seen in this game, and a pale side of the object is as likely
    if not papery:
        return Newcomer(Nature.OBJECT, piece, solid, Doubt.CARD, outline=corners) if alone else None
    hidden = masks.shrunk(hidden | beyond, 1) | beyond
    mask = masks.connected_to(masks.closed(hidden, 3), beyond) if not alone else masks.parts(hidden)[0]
    if masks.count(mask) < 0.1 * masks.count(card):
        return None
    if not alone and size.may_be(quadrilateral(mask)[0] + site.window[:2]) and masks.share(mask, solid) > 0.8:
        return None  # nothing is left of the card that it would lie on
    bare = corners, Patch.cut(look, masks.grown(card, 1), site.window)
    return Newcomer(Nature.OBJECT, piece, completed(mask, site.after), Doubt.ARTWORK if alone else None, card=bare)


def _card_shaped(piece: Piece, size: CardSize) -> bool:
    solid = masks.filled(piece.mask)
    rectangle = best_rectangle(solid, size, piece.site.window[:2])
    return bool(rectangle and rectangle.outlined > 0.8 and (size.known or paper_share(piece.site.before, solid) > 0.3))


def _lies_at_edge(piece: Piece, card_width: float, free_cards: Mask) -> bool:
    """Whether something that touches the picture's edge is worth showing to the model, rather than surely an arm."""
    contact = piece.site.edge_contact(piece.mask)
    if len(contact) == 1 and _only_grazes(contact[0]):
        return True
    on_card = masks.count(piece.mask & free_cards) > 0.4 * card_width**2
    return on_card and piece.site.rest >= EDGE_OBJECT_REST and masks.length(piece.mask) < LARGEST * card_width


def _only_grazes(turned: Mask) -> bool:
    """Whether a shape widens at once from the edge of the picture. An arm keeps its width, or narrows."""
    widths = turned.sum(axis=1)
    contact = int(widths[:4].max())
    wider = np.flatnonzero(widths > 1.3 * contact)
    return bool(wider.size and wider[0] < 4 + 0.35 * contact and np.count_nonzero(widths) < 3 * widths.max())
