"""Objects from a network that gives labelled boxes, such as YOLO."""

from collections.abc import Sequence

import numpy as np

from models.finders.labelled_boxes import BoxNetwork
from verifier.detect.instances import Instance
from verifier.detect.search import MOST_THINGS, Search
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region
from verifier.imaging.resize import fit_within

DETECTED_SIDE = 1280
SURROUNDINGS = frozenset({"person", "dining table", "table", "chair", "couch", "bed", "bench", "card"})
"""The labels, from COCO or the user's weights, of things that are never a player's object."""


def objects(network: BoxNetwork, search: Search) -> list[Instance]:
    """A box that comes with no outline is cut out by the segmenter."""
    size = search.bounds[2:]
    outlines: dict[Box, list[list[float]]] = {}
    for found in sorted(network.detect(fit_within(search.rgb, DETECTED_SIDE)), key=lambda found: -found.score):
        left, top, right, bottom = (np.array(found.corners) * (size * 2)).round().astype(int).tolist()
        box = Box(left, top, right - left, bottom - top).intersection(search.bounds)
        if box.area and found.label.lower() not in SURROUNDINGS and all(box.iou(it) <= 0.5 for it in outlines):
            outlines[box] = found.outline or []
    regions = [
        Region.of_polygon(np.array(outline) * size) if len(outline) > 2 else search.cut_out(box)
        for box, outline in list(outlines.items())[: MOST_THINGS + 1]
        if not _carries_others(box, list(outlines))
    ]
    return [Instance.seen_in(search.wide, it, 1) for it in regions if it and it.area]


def _carries_others(box: Box, boxes: Sequence[Box]) -> bool:
    """Whether the box contains several others, as a plate, a tray or a box around a group does."""
    return sum(other != box and box.intersection(other).area > 0.9 * other.area for other in boxes) > 1
