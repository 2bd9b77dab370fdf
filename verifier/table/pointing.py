"""Singling out the object that someone taps or boxes in a crowded picture."""

from collections.abc import Sequence

import numpy as np

from verifier.imaging.geometry import Box, Rgb
from verifier.observe.framing import square_around
from verifier.table.spread.closeup import subjects
from verifier.table.spread.found import Found

RIVAL_FROM = 0.2
"""A second object this large beside the largest makes it unclear which is meant."""
_REACH = 0.03  # of the picture's longer side: how far from an object a finger may land
_SLACK = 0.06  # of a box's side: people draw boxes tight


def is_crowded(objects: Sequence[Found], whole: Box) -> bool:
    areas = sorted((found.area for found in subjects(objects, whole)), reverse=True)
    return len(areas) > 1 and areas[1] >= RIVAL_FROM * areas[0]


def tapped(objects: Sequence[Found], whole: Box, x: float, y: float) -> Found | None:
    """The object nearest to the tap; of two that overlap there, the smaller."""
    reach = _REACH * max(whole.width, whole.height)
    near = [
        (distance, found)
        for found in objects
        if (distance := _distance(found, x, y)) <= reach or found.box.overlap(Box(int(x), int(y), 1, 1))
    ]
    return min(near, key=lambda pair: (pair[0], pair[1].area))[1] if near else None


def set_apart(rgb: Rgb, box: Box, neighbours: Sequence[Found] = ()) -> tuple[Rgb, Box]:
    """A square picture of what is in the box, and where that square lies. The table's colour hides all else.

    The object keeps its own patch of table: the model names it better there than cut out.
    """
    kept = box.grown(round(_SLACK * max(box.width, box.height)) + 1).clipped(rgb.shape[1], rgb.shape[0])
    frame, inside = square_around(kept, margin=0.08), rgb[kept.slices].copy()
    table = np.median(np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]]), axis=0)
    for neighbour in neighbours:
        if 0 < neighbour.box.intersection(kept).area < kept.area:  # a dish under the object stays
            inside[neighbour.drawn(kept, kept.width, kept.height)] = table
    square = np.full((frame.height, frame.width, 3), table, np.uint8)
    square[kept.moved(-frame.x, -frame.y).slices] = inside
    return square, frame


def _distance(found: Found, x: float, y: float) -> float:
    box, (rows, columns) = found.box, np.nonzero(found.mask)
    across, down = box.width / found.mask.shape[1], box.height / found.mask.shape[0]
    gaps = np.hypot(box.x + (columns + 0.5) * across - x, box.y + (rows + 0.5) * down - y)
    return max(0.0, float(gaps.min()) - max(across, down))
