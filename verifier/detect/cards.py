"""Cards: found as cards, then read."""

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
"""Markers are sought in views of about these sizes."""
ENLARGED_BELOW = 200
"""Pixels. In a smaller view, a slanted marker's outline is too coarse to be found."""
CARD_FROM = 0.6
"""The read-out's probability from which bare words, with no points, make a card and not a packet."""
SURROUNDED_FROM, ONE_SHEET = 0.35, 0.8
"""Of the cells around a picture on a card, that are paper; and their affinity to it."""
CARD_LIKE = 0.2
"""The probability of card from which a doubtful mask on one is its picture."""
STRAIGHT_FROM = 0.88
"""An ellipse fills 0.79 of the quadrilateral around it."""


def outline_of(region: Region) -> tuple[Quad, bool]:
    """The corners, clockwise, and whether the region has four straight sides. If not, they are a rectangle's."""
    points = region.points().astype(np.float32)
    hull, corners = cv2.convexHull(points), cv2.boxPoints(cv2.minAreaRect(points))
    is_straight = False
    if len(hull) >= 4 and len(quad := cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)) == 4:
        skew = np.linalg.norm(quad[0] + quad[2] - quad[1] - quad[3])  # zero for a parallelogram
        is_straight = bool(region.area > STRAIGHT_FROM * cv2.contourArea(quad) and skew < 0.25 * region.area**0.5)
        corners = quad if is_straight else corners
    return np.array(corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1], np.float32), is_straight


def marked_cards(markers: MarkerReader, rgb: Rgb, frame: Box, side: int = WHOLE_SIDE) -> list[SeenCard]:
    """Our own cards, whose markers give their corners. The view is resized by halves, which keeps print sharp."""
    scale = 0.5 if max(frame[2:]) < ENLARGED_BELOW else 1
    while scale >= 1 and max(frame[2:]) > 1.3 * side * scale and min(frame[2:]) >= 2 * scale:
        scale *= 2
    width, height = int(frame.width // scale), int(frame.height // scale)
    view = resize(rgb[Box(frame.x, frame.y, round(width * scale), round(height * scale)).slices], width, height)
    return once_each([card.moved(frame.x, frame.y, scale) for card in markers.read(view)])


def is_print(faces: KnownFaces, marked: Sequence[SeenCard], search: Search, thing: Instance) -> bool:
    """Our own faces are known. On any other card, paper lies around it and the map takes the two for one thing."""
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
    """What shows of a card is read by marker, or else by its words. None if it bears neither."""
    frame = region.box.square(1.8 * max(region.box[2:])).clipped(rgb.shape[1], rgb.shape[0])
    for card in marked_cards(readers.markers, rgb, frame, CLOSE_SIDE):
        if region.share_in(card.region) > 0.5:
            return card
    corners, is_straight = outline_of(region)
    is_held = any(region.contact_with(hand, 3) for hand in hands)  # then fingers notch its edges
    return readers.text.read(rgb, corners, (is_straight or is_held) and probability >= CARD_FROM, in_mirror, is_held)


def read_cards(
    things: Sequence[Instance],
    papers: Sequence[Instance],
    marked: list[SeenCard],
    hands: Sequence[Region],
    readers: CardReaders,
    rgb: Rgb,
) -> tuple[list[Instance], list[SeenCard], list[Instance]]:
    """The objects, the cards, and the papers that bear nothing legible.

    Words decide what the look leaves open: a red card is much like a packet.
    """
    sorted_out = _sorted_out(things, papers, marked, hands, readers, rgb, in_mirror=False)
    mirrored = [card.advice == "mirrored" for card in sorted_out[1] if card.text]
    # A lone J in a mirror is an L. Only the other cards can tell.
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
    """Two corners of a bent card, or two parts of one that an object lies across, may each be read as a card."""
    kept: list[SeenCard] = []
    for card in sorted(cards, key=lambda card: (card.text is None, -card.confidence)):
        if sum(card.region.share_in(other.region) for other in kept if card.text in (other.text, None)) <= 0.2:
            kept.append(card)
    return kept
