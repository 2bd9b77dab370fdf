"""Reads the cards that the detector finds, and tells cards and their print from objects."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.finders.readout import CARD, affinity
from verifier.cards.faces import KnownFaces
from verifier.cards.layout import Quad
from verifier.cards.markers import MarkerReader
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect.instances import WHOLE_FROM, Instance
from verifier.detect.search import Search
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import resize

WHOLE_SIDE, CLOSE_SIDE = 2048, 640
"""The approximate side in pixels at which markers are sought: in a whole picture, and in a crop around a card."""
ENLARGED_BELOW = 200
"""A crop under this many pixels long is doubled in size, or a slanted marker's outline is too coarse to find."""
CARD_FROM = 0.6
"""The minimum card probability at which text with no points value counts as a card rather than a packet."""
SURROUNDED_FROM, ONE_SHEET = 0.35, 0.8
"""A mask is a card's print if over this fraction of the cells around it is paper, with over this affinity to it."""
CARD_LIKE = 0.2
"""A low-scoring mask is taken for a card's print if its card probability is above this."""
STRAIGHT_FROM = 0.88
"""The fraction of its enclosing quadrilateral that a straight-sided region must fill. An ellipse fills 0.79."""


def outline_of(region: Region) -> tuple[Quad, bool]:
    """The corners, clockwise, and whether the region has four straight sides. If not, a rectangle is fitted."""
    points = region.points().astype(np.float32)
    hull, corners = cv2.convexHull(points), cv2.boxPoints(cv2.minAreaRect(points))
    is_straight = False
    if len(hull) >= 4 and len(quad := cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)) == 4:
        skew = np.linalg.norm(quad[0] + quad[2] - quad[1] - quad[3])  # zero for a parallelogram
        is_straight = bool(region.area > STRAIGHT_FROM * cv2.contourArea(quad) and skew < 0.25 * region.area**0.5)
        corners = quad if is_straight else corners
    return np.array(corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1], np.float32), is_straight


def marked_cards(markers: MarkerReader, rgb: Rgb, frame: Box, side: int = WHOLE_SIDE) -> list[SeenCard]:
    """Reads our own cards in `frame` by their markers. The crop is resized by powers of two, to keep print sharp."""
    scale = 0.5 if max(frame[2:]) < ENLARGED_BELOW else 1
    while scale >= 1 and max(frame[2:]) > 1.3 * side * scale and min(frame[2:]) >= 2 * scale:
        scale *= 2
    width, height = int(frame.width // scale), int(frame.height // scale)
    view = resize(rgb[Box(frame.x, frame.y, round(width * scale), round(height * scale)).slices], width, height)
    return once_each([card.moved(frame.x, frame.y, scale) for card in markers.read(view)])


def is_print(faces: KnownFaces, marked: Sequence[SeenCard], search: Search, thing: Instance) -> bool:
    """Whether a mask is only a picture printed on a card.

    Our own cards are compared with their known faces. On other cards, print is surrounded by paper with a similar
    embedding.
    """
    if under := [card for card in marked if card.card_id is not None and thing.region.share_in(card.region) > 0.5]:
        return faces.is_print(search.rgb, under[0], thing.region)
    if thing.score < WHOLE_FROM and thing.kinds[CARD] > CARD_LIKE:
        return True
    view = search.wide
    around = masks.ring(view.cover(thing.region) > 0.15, 1, 3)
    paper = around & (view.probability(CARD) > 0.5)
    is_surrounded = masks.share(paper, around) > SURROUNDED_FROM
    return is_surrounded and float(affinity(view.maps.embedding[paper].mean(axis=0), thing.embedding)) > ONE_SHEET


def read_card(
    readers: CardReaders, rgb: Rgb, region: Region, probability: float, in_mirror: bool, hands: Sequence[Region] = ()
) -> SeenCard | None:
    """Reads the visible part of a card by its marker, or failing that by OCR. None if neither works."""
    frame = region.box.square(1.8 * max(region.box[2:])).clipped(rgb.shape[1], rgb.shape[0])
    for card in marked_cards(readers.markers, rgb, frame, CLOSE_SIDE):
        if region.share_in(card.region) > 0.5:
            return card
    corners, is_straight = outline_of(region)
    is_held = any(region.contact_with(hand, 3) for hand in hands)  # fingers break a held card's straight edges
    return readers.text.read(rgb, corners, (is_straight or is_held) and probability >= CARD_FROM, in_mirror, is_held)


def read_cards(
    things: Sequence[Instance],
    papers: Sequence[Instance],
    marked: list[SeenCard],
    hands: Sequence[Region],
    readers: CardReaders,
    rgb: Rgb,
) -> tuple[list[Instance], list[SeenCard], list[Instance]]:
    """Sorts the masks into objects, cards, and card-like papers with nothing legible.

    OCR settles the cases that appearance cannot: a red card looks much like a packet.
    """
    sorted_out = _sorted_out(things, papers, marked, hands, readers, rgb, in_mirror=False)
    mirrored = [card.advice == "mirrored" for card in sorted_out[1] if card.text]
    # A mirrored J reads as an L, so if most cards are mirrored, all are read again as mirrored.
    if 2 * sum(mirrored) > len(mirrored) and (sorted_out[2] or not all(mirrored)):
        return _sorted_out(things, papers, marked, hands, readers, rgb, in_mirror=True)
    return sorted_out


def _sorted_out(
    things: Sequence[Instance],
    papers: Sequence[Instance],
    marked: list[SeenCard],
    hands: Sequence[Region],
    readers: CardReaders,
    rgb: Rgb,
    in_mirror: bool,
) -> tuple[list[Instance], list[SeenCard], list[Instance]]:
    cards, objects, blanks = list(marked), [], []
    for thing in things:
        is_straight = outline_of(thing.region)[1]
        if any(thing.region.iou(card.region) > (0.75 if is_straight else 0.9) for card in marked):
            continue
        may_be_card = thing.kinds[CARD] > 0.1 and is_straight
        card = read_card(readers, rgb, thing.region, 0, in_mirror) if may_be_card else None
        if card and card.text and thing.region.iou(card.region) > 0.6:
            cards.append(card)
        else:
            objects.append(thing)
    for paper in papers:
        if not any(paper.region.share_in(card.region) > 0.6 for card in cards):
            card = read_card(readers, rgb, paper.region, float(paper.kinds[CARD]), in_mirror, hands)
            cards += [card] if card else []
            blanks += [] if card else [paper]
    return objects, once_each(cards), blanks


def unread_card(region: Region) -> SeenCard:
    return SeenCard(outline_of(region)[0], None, None, None, "text", confidence=0, advice="unreadable")


def once_each(cards: Sequence[SeenCard]) -> list[SeenCard]:
    """Removes duplicates. Two corners of a bent card, or two parts of a half-covered one, may each read as a card."""
    kept: list[SeenCard] = []
    for card in sorted(cards, key=lambda card: (card.text is None, -card.confidence)):
        if sum(card.region.share_in(other.region) for other in kept if card.text in (other.text, None)) <= 0.2:
            kept.append(card)
    return kept
