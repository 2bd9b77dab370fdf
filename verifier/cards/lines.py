"""Rectifies a part of a picture, and reads the lines of text in it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from models.ocr import Ocr
from verifier.cards.ink import SMALLEST_LETTER, has_more_writing, intrusions, lone_glyph, stray_marks
from verifier.cards.layout import Quad, rectangle, side_lengths
from verifier.cards.spelling import LineReading
from verifier.cards.squares import project
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.masks import Array

WORD_SHAPE = 1.45  # a line is at least this many times as long as it is high; a lone letter is not
CLEARLY_UPRIGHT = 0.96  # upside-down text is often legible to the network, but not with this confidence
MIRROR_DOUBT = 0.02  # the confidence penalty on a mirrored reading: mirrors are rare, and TOT reads the same in one
MOST_GAIN = 5
MISSED_BELOW = 0.75  # a word was missed if its boxes cover less than this fraction of its width in another view
MAX_LINES = 14  # anything with more lines is a page or a packet


def straightened(rgb: Rgb, to_picture: Array, size: tuple[int, int], step: float) -> Rgb:
    """Warps a part of the picture to `size`. `step` is roughly the number of source pixels per output pixel."""
    fine = int(np.clip(np.ceil(0.7 * step), 1, 4))  # shrinking by sampling alone would break thin strokes
    flags, warp = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, to_picture @ np.diag([1, 1, fine])
    large = cv2.warpPerspective(rgb, warp, (size[0] * fine, size[1] * fine), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class CardView:
    rgb: Rgb
    to_picture: NDArray[np.generic]
    frame: Box
    """The box in `rgb` onto which the source quadrilateral was mapped."""

    @classmethod
    def of(cls, rgb: Rgb, quad: Quad, short_side: float, margin: int = 0) -> "CardView":
        """Rectifies the quadrilateral, with its first corner at the top left."""
        sides = side_lengths(quad)
        scale = short_side / min(sides)
        frame = Box(margin, margin, round(sides[0] * scale), round(sides[1] * scale))
        to_picture = cv2.getPerspectiveTransform(rectangle(*frame), quad.astype(np.float32))
        size = frame.width + 2 * margin, frame.height + 2 * margin
        return cls(straightened(rgb, to_picture, size, 1 / scale), to_picture, frame)

    def stretched(self) -> "CardView":
        """A copy with its contrast stretched, since glare leaves print only a few levels from the paper."""
        darkest, brightest = np.percentile(self.rgb[self.frame.slices], (0.3, 99))
        gain = min(MOST_GAIN, 200 / max(1, brightest - darkest))
        if gain < 1.3:
            return self
        return replace(self, rgb=np.clip((self.rgb - brightest) * gain + 235, 0, 255).astype(np.uint8))

    def in_picture(self, box: Box) -> Quad:
        return project(self.to_picture, rectangle(*box))

    def from_view(self, other: "CardView", quad: Quad) -> Quad:
        return project(np.linalg.inv(np.asarray(self.to_picture, float)), project(other.to_picture, quad))


@dataclass(frozen=True, eq=False)
class TextLine:
    box: Box
    spelling: LineReading
    crossed: bool = False
    """True if something lies across the line."""
    hemmed_left: bool = False
    hemmed_right: bool = False
    """True if something touches that end of the line: a border, or an object that hides more text."""
    is_part: bool = False
    """True for one side of a line that a plus sign divides. `box` is still the whole line's."""


def is_word(quad: Quad) -> bool:
    length, height = side_lengths(quad)
    return length > WORD_SHAPE * height


def read_along(ocr: Ocr, rgb: Rgb, quad: Quad) -> LineReading:
    """Reads from a quadrilateral's first corner to its second."""
    return LineReading(ocr.read_line(CardView.of(rgb, quad, 48).rgb))


class Orientation(NamedTuple):
    turns: int
    """Which side of a view's frame the top of its text lies along, clockwise from the top."""
    is_mirrored: bool = False

    def applied(self, quad: Quad) -> Quad:
        """The same corners, from the top left of the text."""
        turned = np.roll(quad, -self.turns, axis=0)
        return turned[[1, 0, 3, 2]] if self.is_mirrored else turned


def read_any_way(
    ocr: Ocr, rgb: Rgb, quad: Quad, mirrorings: Sequence[bool] = (False,)
) -> tuple[Orientation, LineReading]:
    """Reads a line of unknown orientation. A mirrored RED reads as BED, so only a clear, long reading stops early."""
    readings = []
    for way in (Orientation(turns, is_mirrored) for is_mirrored in mirrorings for turns in (0, 2)):
        readings.append((way, spelling := read_along(ocr, rgb, way.applied(quad))))
        if spelling.confidence > CLEARLY_UPRIGHT and len(spelling.key) > 4:
            break
    return max(readings, key=lambda it: it[1].confidence - MIRROR_DOUBT * it[0].is_mirrored)


def words_in(ocr: Ocr, view: CardView) -> list[Quad]:
    return [quad for quad in ocr.find_lines(view.rgb) if is_word(quad) and _centred_in(_box(quad), view.frame)]


def orientation_of(ocr: Ocr, view: CardView, words: Sequence[Quad], mirrorings: Sequence[bool]) -> Orientation | None:
    """The orientation that the longest words vote for, or None if there is no legible text."""
    if len(words) > MAX_LINES:
        return None
    votes: dict[Orientation, float] = defaultdict(float)
    for word in sorted(words, key=lambda quad: -side_lengths(quad)[0])[:3]:
        way, spelling = read_any_way(ocr, view.rgb, word, mirrorings)
        x, y = word[1] - word[0]
        turns = np.arctan2(y, x) / (np.pi / 2) + way.turns
        if abs(turns - round(turns)) < 0.2:
            votes[way._replace(turns=round(turns) % 4)] += spelling.confidence**4 * min(len(spelling.key), 7)
        if max(votes.values(), default=0) > 5 and not spelling.points:
            break
    return max(votes, key=votes.__getitem__) if max(votes.values(), default=0) > 0.5 else None


def read_lines(ocr: Ocr, view: CardView, known_words: Sequence[Quad] = ()) -> list[TextLine]:
    """The upright lines and lone letters, from top to bottom. `known_words` were found in another view."""
    height, width = view.rgb.shape[:2]
    found, known = (
        [_box(quad).clipped(width, height) for quad in it] for it in (ocr.find_lines(view.rgb), known_words)
    )
    boxes = _in_rows([box for box in _completed(_in_rows(found), known) if min(box.width, box.height) > 5])
    if len(boxes) > 2 * MAX_LINES:
        return []
    spelled = {box: LineReading(ocr.read_line(view.rgb[box.slices])) for box in boxes}
    written = {box: spelling for box, spelling in spelled.items() if len(spelling.key) > 1}
    lines = [TextLine(box, written[box], *intrusions(view.rgb, box)) for box in _upright(ocr, view, written)]
    if not lines:
        return []
    words = [line.box for line in lines]
    strays = (mark.grown(max(2, mark.height // 6)).clipped(width, height) for mark in stray_marks(view.rgb, words))
    glyphs = filter(None, (lone_glyph(view.rgb, box) for box in (*(it for it in boxes if it not in written), *strays)))
    letters = {
        box: rgb for box, rgb in glyphs if _lines_up(box, words) and not any(_centred_in(box, it) for it in written)
    }
    # One box may cut a medallion and read its disc as a weak O, while another reads its letter. The surer one wins.
    readings = [TextLine(box, LineReading(ocr.read_line(rgb))) for box, rgb in letters.items()]
    for letter in sorted(readings, key=lambda line: -line.spelling.confidence):
        if not any(_centred_in(letter.box, line.box) for line in lines):
            lines.append(letter)
    return sorted(lines, key=lambda line: line.box.centre[1])


def lone_letter(ocr: Ocr, view: CardView, is_upright: bool) -> tuple[int, TextLine] | None:
    """The quarter turns and the line of a card with one letter and no word. None if ambiguous, as M and W are."""
    readings = []
    for turns in range(1 if is_upright else 4):
        rgb = np.ascontiguousarray(np.rot90(view.rgb[view.frame.slices], turns))
        whole = Box(0, 0, rgb.shape[1], rgb.shape[0])
        if (glyph := lone_glyph(rgb, whole.square(0.6 * min(whole[2:])))) and not has_more_writing(rgb, glyph[0]):
            readings.append((turns, TextLine(glyph[0], LineReading(ocr.read_line(glyph[1])))))
    clear = [it for it in readings if it[1].spelling.text.isupper() and it[1].spelling.confidence > CLEARLY_UPRIGHT]
    is_plain = len({line.spelling.letter for _, line in clear}) == 1
    return clear[0] if is_plain and not words_in(ocr, view) else None  # illegible words may be another trait


def _completed(boxes: list[Box], words: Sequence[Box]) -> list[Box]:
    """Adds the words found in another view, since at one scale the text detector may miss half a word or all of it."""
    for word in (it for it in words if it.width > WORD_SHAPE * it.height):
        parts = [box for box in boxes if _centred_in(box, word) or _centred_in(word, box)]
        if sum(box.width for box in parts) < MISSED_BELOW * word.width:
            boxes = [*(box for box in boxes if box not in parts), word]
    return boxes


def _upright(ocr: Ocr, view: CardView, written: dict[Box, LineReading]) -> list[Box]:
    """Drops upside-down lines. Cards often repeat their words for the player opposite, and SNOW then reads as MONS."""
    kept: list[Box] = []
    for box in sorted(written, key=lambda box: -written[box].confidence):
        upright, peers = written[box], [written[other].key for other in kept if not written[other].points]
        if upright.points or (upright.confidence > CLEARLY_UPRIGHT and not peers):
            kept.append(box)
            continue
        turned = LineReading(ocr.read_line(np.ascontiguousarray(view.rgb[box.slices][::-1, ::-1])))
        reads_better = turned.confidence > max(0.9, upright.confidence + 0.08) and len(turned.key) > 2
        if not (reads_better or get_close_matches(turned.key, peers, 1, 0.7)):
            kept.append(box)
    return kept


def _lines_up(letter: Box, words: list[Box]) -> bool:
    """Whether a letter is aligned with a word and large enough, unlike a scrap of border or tablecloth."""
    return letter.height > SMALLEST_LETTER * min(word.height for word in words) and any(
        abs(letter.centre[0] - word.centre[0]) < max(0.8 * word.height, 0.5 * word.width)
        or abs(letter.x - word.x) < 0.5 * word.height
        or (abs(letter.centre[1] - word.centre[1]) < 0.3 * word.height and letter.width > 0.3 * letter.height)
        for word in words
    )


def _box(quad: Quad) -> Box:
    return Box(*cv2.boundingRect(quad))


def _centred_in(box: Box, frame: Box) -> bool:
    x, y = box.centre
    return frame.x <= x <= frame.x + frame.width and frame.y <= y <= frame.y + frame.height


def _in_rows(boxes: list[Box]) -> list[Box]:
    """Joins the words of one line, which the text detector may return separately."""
    rows: list[Box] = []
    for box in sorted(boxes):
        for index, row in enumerate(rows):
            shorter, taller = sorted((row.height, box.height))
            level = abs(row.centre[1] - box.centre[1]) < 0.35 * shorter and taller < 1.6 * shorter
            if level and box.x - (row.x + row.width) < 0.7 * taller:
                rows[index] = Box.enclosing([row, box])
                break
        else:
            rows.append(box)
    return rows
