"""Separates print from paper, and from whatever lies on the card, in an upright view."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from verifier.imaging.geometry import Box, Mask, Rgb

Colour = NDArray[np.float32]

MIN_DIFFERENCE = 22  # levels from the paper's colour: above noise, JPEG ringing and a soft shadow
SMALLEST_LETTER = 0.4  # a fraction of the height of a line's box, which is up to twice that of its letters
TALLEST_LETTER = 0.6  # a fraction of the view's height; a taller mark is the card's border
THICKEST_STROKE = 0.5  # a fraction of the letter's height; a solid shape is thicker


def paper_around(view: Rgb, box: Box) -> Colour:
    """The paper's colour: the median along the edge of a line's box."""
    patch = view[box.slices]
    return np.asarray(np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0), np.float32)


def difference(view: Rgb, paper: Colour) -> NDArray[np.float32]:
    return np.asarray(np.sqrt(np.square(view - paper).mean(axis=2)), np.float32)


def contrast(view: Rgb, box: Box, paper: Colour) -> float:
    return float(np.percentile(difference(view[box.slices], paper), 95))


def marks(view: Rgb, paper: Colour, threshold: float) -> tuple[NDArray[np.int32], list[Box]]:
    """The connected components of ink: a map of their labels, counted from 1, and their boxes."""
    ink = (difference(view, paper) > max(MIN_DIFFERENCE, threshold)).astype(np.uint8)
    _, numbers, statistics, _ = cv2.connectedComponentsWithStats(ink)
    return numbers.astype(np.int32, copy=False), [Box(*map(int, row[:4])) for row in statistics[1:]]


def intrusions(view: Rgb, line: Box) -> tuple[bool, bool, bool]:
    """Whether something taller than the letters lies across a line, at its left end, and at its right end."""
    paper = paper_around(view, line)
    window = line.grown(line.height).clipped(view.shape[1], view.shape[0])
    numbers, boxes = marks(view[window.slices], paper, 0.35 * contrast(view, line, paper))
    top, left, height = line.y - window.y, line.x - window.x, line.height
    slack = height // 4
    tall = [
        number
        for number, box in enumerate(boxes, start=1)
        if box.y < top - slack or box.y + box.height > top + height + slack
    ]
    foreign = np.isin(numbers[top + slack : top + height - slack], tall).sum(axis=0)
    inset = min(height // 2, line.width // 3)
    across = foreign[left + inset : left + line.width - inset].any()
    right = left + line.width
    ends = foreign[max(0, left - slack) : left + inset], foreign[right - inset : right + slack]
    return bool(across), bool(ends[0].any()), bool(ends[1].any())


def lone_glyph(view: Rgb, box: Box) -> tuple[Box, Rgb] | None:
    """The box and a cleaned crop of the isolated glyph in `box`. None if it touches anything, as when half hidden."""
    window = box.grown(box.height // 2).clipped(view.shape[1], view.shape[0])
    patch = view[window.slices]
    inner = Box(box.x - window.x, box.y - window.y, box.width, box.height)
    for surround in (inner, Box(0, 0, window.width, window.height)):
        paper = paper_around(patch, surround)
        found = _largest_free_mark(patch, inner, paper)
        if found is None:
            continue
        mark, shape = found
        if medallion := _inside_medallion(patch, mark, shape):
            patch, paper, (mark, shape) = medallion
        elif _is_solid(mark, shape):
            continue
        return Box(window.x + mark.x, window.y + mark.y, mark.width, mark.height), _alone(patch, mark, shape, paper)
    return None


def has_more_writing(face: Rgb, glyph: Box) -> bool:
    """Whether other marks of about a letter's size stand free on the card, though no line was found in them."""
    paper, whole = paper_around(face, glyph.grown(2).clipped(*face.shape[1::-1])), Box(0, 0, *face.shape[1::-1])
    others = [
        mark
        for mark in marks(face, paper, 0.45 * contrast(face, glyph, paper))[1]
        if _within(mark.grown(min(whole[2:]) // 16), whole) and not mark.intersection(glyph).area
    ]
    return sum(max(mark[2:]) > SMALLEST_LETTER * max(glyph[2:]) for mark in others) > 1


def _largest_free_mark(patch: Rgb, box: Box, paper: Colour) -> tuple[Box, Mask] | None:
    """The box and mask of the largest isolated mark, with its accent and any piece that blur has broken off."""
    numbers, boxes = marks(patch, paper, 0.45 * contrast(patch, box, paper))
    free = [
        mark
        for mark in boxes
        if _within(mark.grown(1), Box(0, 0, patch.shape[1], patch.shape[0]))
        and mark.intersection(box).area > 0.5 * min(mark.area, box.area)
        and mark.height > 0.3 * box.height
    ]
    if not free:
        return None
    mark = max(free, key=lambda mark: mark.area)
    pieces = [number for number, piece in enumerate(boxes, start=1) if _within(piece, mark.grown(mark.height // 2))]
    shape = np.isin(numbers, pieces)
    return Box.around(shape), shape


def _inside_medallion(patch: Rgb, mark: Box, shape: Mask) -> tuple[Rgb, Colour, tuple[Box, Mask]] | None:
    """A letter in a disc or a ring would read as an O. This paints the disc's colour all around the letter."""
    rows, columns = np.indices(shape.shape) + 0.5
    radius = np.hypot((columns - mark.centre[0]) / mark.width, (rows - mark.centre[1]) / mark.height) * 2
    rim = (radius > 0.66) & (radius < 0.8)
    if not 0.62 < mark.width / mark.height < 1.6 or not rim.any() or radius[shape].max() > 1.15:
        return None
    paper = np.median(patch[rim], axis=0).astype(np.float32)
    painted = np.where((radius < 0.8)[..., None], patch, paper.astype(np.uint8))
    found = _largest_free_mark(painted, mark, paper)
    if found is None or _is_solid(*found) or found[1][rim].mean() > 0.1 or found[1].sum() > 0.25 * mark.area:
        return None
    # The hole of a bold O is convex like an I, but wider.
    hull = cv2.convexHull(np.argwhere(found[1]).astype(np.int32))
    if found[1].sum() > 0.95 * cv2.contourArea(hull) and found[0].width > 0.26 * mark.width:
        return None
    return painted, paper, found


def _is_solid(mark: Box, shape: Mask) -> bool:
    thickness = 2 * float(cv2.distanceTransform(shape.astype(np.uint8), cv2.DIST_L2, 3).max()) - 1
    return thickness > THICKEST_STROKE * mark.height


def _alone(patch: Rgb, mark: Box, shape: Mask, paper: Colour) -> Rgb:
    near = cv2.dilate(shape.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
    tall, wide = round(0.3 * mark.height), round(0.5 * mark.height)
    clean = np.where(near[..., None], patch, paper.astype(np.uint8))
    clean = cv2.copyMakeBorder(clean, tall, tall, wide, wide, cv2.BORDER_CONSTANT, value=paper.tolist())
    return clean[mark.y : mark.y + mark.height + 2 * tall, mark.x : mark.x + mark.width + 2 * wide].astype(np.uint8)


def stray_marks(view: Rgb, lines: Sequence[Box]) -> list[Box]:
    """Letter-sized marks above or below the lines. The text detector often passes over a lone letter."""
    found: list[Box] = []
    papers: list[Colour] = []
    height = min(line.height for line in lines)
    left, right = min(line.x for line in lines), max(line.x + line.width for line in lines)
    # The points may be printed on a band of another colour, so the colour of the card's middle is tried too.
    middle = Box(0, 0, *view.shape[1::-1]).square(min(view.shape[:2]) / 2)
    for line, ground in (*((it, it) for it in lines), (lines[0], middle)):
        paper = paper_around(view, ground)
        if any(np.abs(paper - other).max() < MIN_DIFFERENCE for other in papers):
            continue
        papers.append(paper)
        for mark in marks(view, paper, 0.4 * contrast(view, line, paper_around(view, line)))[1]:
            if (
                SMALLEST_LETTER * height < mark.height < min(6 * height, TALLEST_LETTER * len(view))
                and mark.width < 1.7 * mark.height
                and left < mark.centre[0] < right
                and all(mark.intersection(other).area < 0.3 * mark.area for other in (*lines, *found))
            ):
                found.append(mark)
    return found


def _within(inner: Box, outer: Box) -> bool:
    return inner.intersection(outer) == inner
