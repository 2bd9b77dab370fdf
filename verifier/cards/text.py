"""Reading cards that carry only text, such as the publisher's "3 POINTS / C / VIOLET"."""

import dataclasses
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from models.ocr import Ocr
from verifier.cards.ink import MIN_DIFFERENCE, contrast, difference, paper_around
from verifier.cards.layout import CARD_HEIGHT, CARD_WIDTH, Quad
from verifier.cards.lines import Line, View, around, is_word, quarter_turns, read_either_way, read_lines
from verifier.cards.phrases import LEGIBLE, Wording, interpret, says_points
from verifier.cards.rectangles import SMALLEST_SIDE, WORKING_SIDE, find_rectangles, side_lengths
from verifier.cards.seen import SeenCard
from verifier.cards.spelling import KnownTraits
from verifier.imaging.geometry import Box, Rgb

CARD_SIDE, CARD_MARGIN = 160, 32  # pixels of a straightened card, and around it for a heading in a band of its own
HEADING_HEIGHT = 30  # pixels, in the view around a heading
SEARCH_SIDE = 480  # a small crop is enlarged towards this, twice at most, before text is sought in it
SMALLEST_TEXT = 0.28  # of a card's width; a rectangle with less is a mat on which a card lies
MAX_RECTANGLES, MAX_WORDS = 40, 120  # bounds the time spent on a bookshelf or a newspaper
WHITE_SATURATION, WHITE_LEVEL = 0.22, 110  # paper under a warm lamp or a webcam's tint passes; a tier's colour does not


class TextReader:
    """Reads cards at any rotation, in a crop or a whole photo. Thread-safe; the networks load at the first read."""

    def __init__(self, ocr: Ocr, known: KnownTraits) -> None:
        self._ocr = ocr
        self._known = known

    def load(self) -> None:
        """Load both networks now, for a caller whose first card should not wait for them."""
        blank = np.zeros((48, 64, 3), np.uint8)
        self._ocr.find_lines(blank)
        self._ocr.read_line(blank)

    def read(self, rgb: Rgb, skip: Sequence[SeenCard] = ()) -> list[SeenCard]:
        """`skip` holds cards that are known already, by their markers for instance."""
        if min(rgb.shape[:2]) < SMALLEST_SIDE:
            return []
        rectangles = find_rectangles(rgb)
        cards = self._read_rectangles(rgb, [found.corners for found in rectangles if found.clean_cut], skip, [])
        # An object or a pale table breaks a card's outline. Its points then show where it is.
        for heading in self._headings(rgb, _settled(skip, cards)):
            if card := self._read_around(rgb, heading):
                cards = _with(cards, card)
        return self._read_rectangles(rgb, [found.corners for found in rectangles if not found.clean_cut], skip, cards)

    def read_outlined(self, rgb: Rgb, corners: Quad) -> SeenCard | None:
        """One card whose corners are roughly known, in any order around it. It is quicker than a search."""
        if min(side_lengths(corners)) < SMALLEST_SIDE / 2:
            return None
        clockwise = corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1].copy()
        return self._read_upright(rgb, clockwise)

    def _read_rectangles(
        self, rgb: Rgb, quads: list[Quad], skip: Sequence[SeenCard], cards: list[SeenCard]
    ) -> list[SeenCard]:
        for quad in quads[:MAX_RECTANGLES]:
            if not _lies_on(quad, _settled(skip, cards)) and (card := self._read_rectangle(rgb, quad)):
                cards = _with(cards, card)
        return cards

    def _read_rectangle(self, rgb: Rgb, quad: Quad) -> SeenCard | None:
        if card := self._read_upright(rgb, quad):
            return card
        card = self._read_upright(rgb, quad[::-1].copy())
        return card and dataclasses.replace(card, advice="mirrored")

    def _read_upright(self, rgb: Rgb, quad: Quad) -> SeenCard | None:
        turns = quarter_turns(self._ocr, View.of(rgb, quad, CARD_SIDE * 0.8, CARD_MARGIN // 2))
        if turns is not None:
            view = View.of(rgb, np.roll(quad, -turns, axis=0), CARD_SIDE, CARD_MARGIN)
            lines = _on_card(read_lines(self._ocr, view), view.frame)
            wording = interpret(lines, self._known)
            if wording and max(line.box.width for line in lines) > SMALLEST_TEXT * CARD_SIDE:
                outline = around([view.frame, *(line.box.grown(4) for line in lines)])
                return _seen(view, outline, lines, wording)
        return None

    def _headings(self, rgb: Rgb, known: Sequence[SeenCard]) -> Iterator[Quad]:
        longest = max(rgb.shape[:2])
        scale = min(max(1.0, min(2.0, SEARCH_SIDE / longest)), WORKING_SIDE / longest)
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        searched = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=method).astype(np.uint8, copy=False)
        words = [(quad / scale).astype(np.float32) for quad in self._ocr.find_lines(searched) if is_word(quad)]
        for word in [word for word in words if not _lies_on(word, known)][:MAX_WORDS]:
            length, height = side_lengths(word)
            if length < 9 * height:
                quad, spelling = read_either_way(self._ocr, rgb, word)
                if says_points(spelling):
                    yield quad

    def _read_around(self, rgb: Rgb, heading: Quad) -> SeenCard | None:
        length, height = side_lengths(heading)
        along = (heading[1] - heading[0]) / length
        down = np.array([-along[1], along[0]])
        signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        reach = max(length, 4 * height)
        region = heading.mean(axis=0) + reach * (1.4 * signs[:, :1] * along + 2.4 * signs[:, 1:] * down)
        view = View.of(rgb, region, 2.8 * 4 * HEADING_HEIGHT * 0.85)
        lines = read_lines(self._ocr, view)
        x, y = view.frame.centre
        headings = [line for line in lines if says_points(line.spelling)]
        anchor = min(headings, key=lambda line: np.hypot(line.box.centre[0] - x, line.box.centre[1] - y), default=None)
        if anchor is None:
            return None
        lines = _in_column(lines, anchor, view.frame.width / 2.8)
        wording = interpret(lines, self._known)
        return _seen(view, _outline(view, lines, anchor), lines, wording) if wording else None


def _settled(skip: Sequence[SeenCard], cards: list[SeenCard]) -> list[SeenCard]:
    return [*skip, *(card for card in cards if card.text)]


def _lies_on(quad: Quad, cards: Sequence[SeenCard]) -> bool:
    x, y = quad.mean(axis=0)
    return any(card.contains((x, y)) for card in cards)


def _with(cards: list[SeenCard], new: SeenCard) -> list[SeenCard]:
    """One card may be found twice: the earlier reading stays unless only the later has its text."""
    same = [card for card in cards if card.contains(new.centre) or new.contains(card.centre)]
    if same and (new.text is None or any(card.text == new.text for card in same)):
        return cards
    return [*(card for card in cards if card.text or card not in same), new]


def _on_card(lines: list[Line], frame: Box) -> list[Line]:
    """The lines inside the frame, and a heading just outside if there is none inside."""
    level = [line for line in lines if frame.x < line.box.centre[0] < frame.x + frame.width]
    inside = [line for line in level if frame.y < line.box.centre[1] < frame.y + frame.height]
    headings = [line for line in inside if says_points(line.spelling)]
    if len(headings) > 1:  # a tray or a sheet that holds several cards
        return []
    return inside if headings else [line for line in level if line in inside or says_points(line.spelling)]


def _in_column(lines: list[Line], heading: Line, reach: float) -> list[Line]:
    """The heading and the lines that follow it, or else those that lead up to it, as far as the next card."""
    column = [line for line in lines if abs(line.box.centre[0] - heading.box.centre[0]) < 0.6 * reach]
    at = column.index(heading)
    sides = []
    for side in (column[at + 1 :], column[:at][::-1]):
        run = [heading]
        for line in side:
            if says_points(line.spelling) or abs(line.box.centre[1] - run[-1].box.centre[1]) > 1.5 * reach:
                break
            if line.spelling.letter or line.spelling.confidence > LEGIBLE:
                run.append(line)
        sides.append(run[1:])
    below, above = sides
    figure = [line for line in above[:1] if len(line.spelling.key) == 1 and not heading.spelling.points]
    if below or any(says_points(line.spelling) for line in column[:at]):  # the lines above are another card's
        return [*figure, heading, *below]
    return [*above[::-1], heading]


def _outline(view: View, lines: list[Line], heading: Line) -> Box:
    """The paper around the text, completed to a card's shape where an object hides it or the table matches it."""
    text = around([line.box for line in lines])
    widest = max(lines, key=lambda line: (line is not heading, line.box.width)).box
    paper = paper_around(view.rgb, widest)
    threshold = max(MIN_DIFFERENCE / 2, 0.15 * contrast(view.rgb, widest, paper))
    plain = cv2.GaussianBlur(difference(view.rgb, paper), (0, 0), 1.5) < threshold
    _, numbers, statistics, _ = cv2.connectedComponentsWithStats(plain.astype(np.uint8), connectivity=4)
    counts = np.bincount(numbers[widest.grown(4).clipped(*plain.shape[::-1]).slices].ravel(), minlength=2)
    sheet = Box(*map(int, statistics[min(1 + int(counts[1:].argmax()), len(statistics) - 1)][:4]))
    middle = text.centre[0]
    if sheet.width > min(0.95 * view.frame.width, 3.2 * text.width) or sheet.height > 0.8 * view.frame.height:
        sheet = text.grown(round(0.18 * text.width))
    sheet = around([sheet, text]).grown(4)
    half = max(middle - sheet.x, sheet.x + sheet.width - middle)
    landscape = heading.box.width < half  # a heading takes more than half of a portrait card's width
    shape = CARD_WIDTH / CARD_HEIGHT if landscape else CARD_HEIGHT / CARD_WIDTH
    height = sheet.height if sheet.height > 0.7 * shape * 2 * half else round(shape * 2 * half)
    top = sheet.y if heading is lines[0] or len(lines[0].spelling.key) == 1 else sheet.y + sheet.height - height
    return Box(round(middle - half), top, round(2 * half), height)


def _seen(view: View, outline: Box, lines: list[Line], wording: Wording) -> SeenCard:
    paper = max((paper_around(view.rgb, line.box) for line in lines), key=lambda colour: float(colour.min()))
    is_white = paper.max() > WHITE_LEVEL and np.ptp(paper) < WHITE_SATURATION * paper.max()
    return SeenCard(
        corners=view.in_picture(outline),
        text=" + ".join(wording.traits) or None,
        tier=wording.tier,
        card_id=None,
        read_by="text",
        white=(float(paper[0]), float(paper[1]), float(paper[2])) if is_white else None,
        confidence=wording.confidence,
        advice=None if wording.traits else "covered" if wording.covered else "unreadable",
    )
