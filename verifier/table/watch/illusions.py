"""Changes of the picture that are no change of the table: light, a slight shift, or a fault of memory."""

import cv2
import numpy as np

from verifier.table.watch import masks
from verifier.table.watch.bare_card import paper_share
from verifier.table.watch.difference import Difference, alike, highest
from verifier.table.watch.likeness import resemblance, same_sight, same_structure
from verifier.table.watch.site import Piece


def is_illusion(piece: Piece, on_card: bool, covers_card: bool) -> bool:
    site, mask = piece.site, piece.mask
    if masks.thickness(masks.filled(mask)) < 5 and (site.edge_contact(mask) or _is_shifted_edge(piece)):
        return True
    if not on_card and 0.25 < piece.newness < 0.75 and resemblance(piece.colours, piece.old_colours) > 0.6:
        return True
    if on_card and piece.newness < 0.65 and masks.thickness(mask) < 8 and paper_share(site.after, mask) > 0.5:
        return True  # a card's margin, which a fingertip had covered
    if same_sight(site.before, site.after, mask) > 0.9:
        return True
    return (
        is_light(piece) or _is_restored(piece) or (not covers_card and (_is_jostled(piece) or _hugs_an_object(piece)))
    )


def is_light(piece: Piece) -> bool:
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


def may_be_light(piece: Piece) -> bool:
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
