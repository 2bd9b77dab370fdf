"""One object to a card: parting what was put down together, and joining what only looks apart."""

import cv2
import numpy as np

from verifier.imaging.geometry import Mask
from verifier.table.watch import masks
from verifier.table.watch.likeness import resemblance
from verifier.table.watch.site import Piece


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


def joined(pieces: list[Piece], cards: list[Mask]) -> list[Piece]:
    """Pieces on one card are one object, of which the rest has the card's colour."""
    by_card: dict[int, Piece] = {}
    alone = []
    for piece in pieces:
        overlaps = [masks.count(masks.grown(card, 4) & piece.mask) for card in cards]
        if not any(overlaps):
            alone.append(piece)
            continue
        card = int(np.argmax(overlaps))
        by_card[card] = Piece(piece.site, by_card[card].mask | piece.mask) if card in by_card else piece
    return [*by_card.values(), *alone]
