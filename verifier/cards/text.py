"""Reading a card that carries only text, such as the publisher's "3 POINTS / C / VIOLET" or a family's "rond"."""

import dataclasses

import cv2
import numpy as np

from engine.cards.deck import Tier
from models.ocr import Ocr
from verifier.cards.ink import paper_around
from verifier.cards.layout import Quad, side_lengths
from verifier.cards.lines import CardView, Orientation, TextLine, lone_letter, orientation_of, read_lines, words_in
from verifier.cards.phrases import Wording, interpret, says_points
from verifier.cards.seen import SeenCard
from verifier.cards.spelling import KnownTraits, key
from verifier.imaging.geometry import Box, Rgb

CARD_SIDE, CARD_MARGIN = 160, 32  # pixels: a rectified card's short side, and a margin for a heading outside it
SMALLEST_SIDE = 20  # pixels: no text on a smaller card can be read
LONGEST_SHAPE = 4  # the maximum aspect ratio: a card's is 1.4, but it may be half hidden or slanted
WHITE_SATURATION, WHITE_LEVEL = 0.22, 110  # paper under a warm lamp or a webcam's tint passes; a tier's colour does not
TIER_HUES = {Tier.GREEN: (120, 45), Tier.YELLOW: (50, 12), Tier.RED: (0, 14)}  # centre and tolerance, in degrees
TIER_SATURATION, TIER_SHARE = 0.55, 0.12  # cream paper under a warm lamp stays below 0.5


class TextReader:
    """Reads a card at any rotation. Thread-safe; the networks load at the first read."""

    def __init__(self, ocr: Ocr, known: KnownTraits) -> None:
        self._ocr = ocr
        self._known = known

    def load(self) -> None:
        """Load both networks now, for a caller whose first card should not wait for them."""
        blank = np.zeros((48, 64, 3), np.uint8)
        self._ocr.find_lines(blank)
        self._ocr.read_line(blank)

    def read(
        self, rgb: Rgb, corners: Quad, is_card: bool = False, in_mirror: bool = False, is_held: bool = False
    ) -> SeenCard | None:
        """Reads a card from its clockwise `corners`. Without `is_card`, the text must be worded like a card's.

        `in_mirror` means that the picture is known to be mirrored. Otherwise the card's text decides.
        A card that `is_held` is the right way up, which tells a lone M from a W.
        """
        short, long = sorted(side_lengths(corners))
        if short < SMALLEST_SIDE or long > LONGEST_SHAPE * short:
            return None
        quad = Orientation(int(corners.sum(axis=1).argmin()) if is_held else 0, in_mirror).applied(corners)
        rough = CardView.of(rgb, quad, CARD_SIDE * 0.8, CARD_MARGIN // 2).stretched()
        words, lines = words_in(self._ocr, rough), list[TextLine]()
        way = orientation_of(self._ocr, rough, words, (False,) if in_mirror else (False, True))
        if way is None and is_card and (letter := lone_letter(self._ocr, rough, is_held)):
            way, lines = Orientation(letter[0]), [letter[1]]
        if way is None:
            return None
        view = CardView.of(rgb, way.applied(quad), CARD_SIDE, CARD_MARGIN)
        words = [view.from_view(rough, word) for word in words]
        lines = lines or _on_card(read_lines(self._ocr, view.stretched(), words), view.frame)
        if not (wording := interpret(lines, self._known, is_card)):
            return None
        # Illegible print reads as nonsense either way round, so a mirrored reading needs a tier or known traits.
        is_sound = wording.tier or all(len(it) == 1 or key(it) in self._known for it in wording.traits)
        if way.is_mirrored and not is_sound:
            return None
        card = _seen(view, lines, wording)
        return dataclasses.replace(card, advice="mirrored") if in_mirror or way.is_mirrored else card


def _on_card(lines: list[TextLine], frame: Box) -> list[TextLine]:
    """The lines inside the frame, and a heading just outside if there is none inside."""
    level = [line for line in lines if frame.x < line.box.centre[0] < frame.x + frame.width]
    inside = [line for line in level if frame.y < line.box.centre[1] < frame.y + frame.height]
    headings = [line for line in inside if says_points(line.spelling)]
    if len(headings) > 1:  # a tray or a sheet that holds several cards
        return []
    return inside if headings else [line for line in level if line in inside or says_points(line.spelling)]


def _tier_by_colour(face: Rgb, traits: int) -> Tier | None:
    """The tier whose colour the card's paper, band or border has, if only one does and it fits the trait count."""
    hue, saturation, value = cv2.split(cv2.cvtColor(face[::2, ::2] / np.float32(255), cv2.COLOR_RGB2HSV))
    vivid = (saturation > TIER_SATURATION) & (value > 0.25)
    shown = [
        tier
        for tier, (middle, reach) in TIER_HUES.items()
        if np.mean(vivid & (np.abs((hue - middle + 180) % 360 - 180) < reach)) > TIER_SHARE
    ]
    return shown[0] if len(shown) == 1 and min(shown[0].points, 2) == traits else None


def _seen(view: CardView, lines: list[TextLine], wording: Wording) -> SeenCard:
    paper = max((paper_around(view.rgb, line.box) for line in lines), key=lambda colour: float(colour.min()))
    is_white = paper.max() > WHITE_LEVEL and np.ptp(paper) < WHITE_SATURATION * paper.max()
    return SeenCard(
        corners=view.in_picture(Box.enclosing([view.frame, *(line.box for line in lines)])),
        text=" + ".join(wording.traits) or None,
        tier=wording.tier or _tier_by_colour(view.rgb[view.frame.slices], len(wording.traits)),
        card_id=None,
        read_by="text",
        white=(float(paper[0]), float(paper[1]), float(paper[2])) if is_white else None,
        confidence=wording.confidence,
        advice=None if wording.traits else "covered" if wording.covered else "unreadable",
    )
