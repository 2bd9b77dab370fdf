"""Whether two masks are parts of one object: a hammer's head and its handle each look like a whole thing.

A small fitted network decides. It first sees what the map and the two shapes say, and where that leaves a doubt,
what the segmenter makes of the two together.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from models.finders.heads import JOINING_FILE, predicted
from models.finders.readout import BODY, CARD, HAND, OBJECT, affinity
from verifier.detect.feature_map import FeatureMap
from verifier.detect.instances import Instance
from verifier.detect.segmenting import GRID, Window
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.region import Region

WIDEST_GAP = 0.45
"""Of the larger one's length. A spoon's thin neck may be in neither mask, and a hand may lie across it."""
JOINED_FROM = 0.3
"""Under a half, since objects touch far more often in the collages of the fit than on a table."""
DOUBTFUL = 0.04, 0.96
"""The probabilities between which the segmenter is asked."""
_NECK = 0.02
"""Of an object's length."""
_SIDE = 96


class PairCues(NamedTuple):
    """Of a smaller mask and a larger one. Their seam is where they come closest."""

    affinity: float
    affinity_at_seam: float
    likeness: float
    """The cosine of their mean features."""
    gap: float
    """In lengths of the smaller."""
    log_gap: float
    """In cells."""
    outline_at_seam: float
    object_at_seam: float
    card_at_seam: float
    person_at_seam: float
    smaller_contact: float
    """The share of its edge that the other touches."""
    larger_contact: float
    overlap: float
    enclosure: float
    """The share of the smaller that lies in the larger's convex hull."""
    area_ratio: float
    log_area: float
    """Of the smaller, in cells."""
    smaller_solidity: float
    larger_solidity: float
    solidity: float
    squatness: float
    """Of the two together: their width over their length."""
    in_line: float
    """Their length together over the sum of their lengths."""


class SegmenterCues(NamedTuple):
    was_asked: float = 0
    quality: float = 0
    """Of its best mask in their box that is in one piece, and covers both."""
    fit: float = 0
    """That mask's IoU with the two."""
    smaller_gives: float = 0
    """The best quality times IoU with the two, of a mask from a point on the smaller."""
    larger_gives: float = 0
    alone: float = 0
    """The same for the smaller by itself."""


def joined(
    things: Sequence[Instance], view: FeatureMap, window_on: Callable[[Box], Window], linked: Mask | None
) -> list[Instance]:
    """With the parts of each object joined. Of two objects that overlap, the smaller lies on top.

    What `linked` cells connect is one object in any case: the caller knows more than the picture shows.
    """
    known, links = list(things), [] if linked is None else masks.blobs(masks.dilate(linked, 1))

    @cache
    def links_of(at: int) -> set[int]:
        cells = view.cover(known[at].region) > 0.15
        return {rank for rank, link in enumerate(links) if (link & cells).any()}

    @cache
    def probability(pair: tuple[int, int]) -> float:
        smaller, larger = sorted((known[at] for at in pair), key=lambda it: it.region.area)
        if links_of(pair[0]) & links_of(pair[1]):
            return 1
        if (cues := pair_cues(smaller, larger, view)) is None:
            return 0
        unasked = float(predicted(JOINING_FILE, [(*cues, *SegmenterCues())])[0])
        if not DOUBTFUL[0] < unasked < DOUBTFUL[1]:
            return unasked
        return float(predicted(JOINING_FILE, [(*cues, *segmenter_cues(smaller.region, larger.region, window_on))])[0])

    left = list(range(len(known)))
    while (pair := max(combinations(left, 2), key=probability, default=None)) and probability(pair) > JOINED_FROM:
        parts = [known[at] for at in pair]
        whole = _bridged(*(it.region for it in parts))
        # The IoUs of separate parts add up.
        score = sum(it.score for it in parts) * whole.area / sum(it.region.area for it in parts)
        known.append(Instance.seen_in(view, whole, min(1.0, score)))
        left = [*(at for at in left if at not in pair), len(known) - 1]
    return [_uncovered(known[at], [known[other] for other in left]) for at in left]


def _bridged(one: Region, other: Region) -> Region:
    """The two, and the thin neck between them that neither mask has."""
    whole = Region.union(one, other)
    mask, size = masks.as_bytes(whole.mask).copy(), whole.mask.shape[::-1]
    first, second = (np.argwhere(it.drawn(whole.box, *size))[:, ::-1] for it in (one, other))
    if len(first) and len(second):
        start = first[np.linalg.norm(first - second.mean(axis=0), axis=1).argmin()]
        end = second[np.linalg.norm(second - start, axis=1).argmin()]
        cv2.line(mask, start.tolist(), end.tolist(), (1,), max(1, round(_NECK * max(size))))
    return Region(whole.box, mask > 0)


def pair_cues(smaller: Instance, larger: Instance, view: FeatureMap) -> PairCues | None:
    """None if they lie too far apart to be one."""
    reach = WIDEST_GAP * max(larger.region.box[2:])
    if not smaller.region.box.iou(larger.region.box.grown(round(reach))):
        return None
    both = Box.enclosing([smaller.region.box, larger.region.box])
    frame = both.square(1.1 * max(both[2:]) + 2)
    small, large, pixel = *(it.region.drawn(frame, _SIDE, _SIDE) for it in (smaller, larger)), frame.width / _SIDE
    if not (small.any() and large.any()):
        return None
    to_small, to_large = (cv2.distanceTransform(masks.as_bytes(~it), cv2.DIST_L2, 3) for it in (small, large))
    if (gap := float((to_small + to_large).min())) * pixel > reach:
        return None
    seam, cell = to_small + to_large < gap + 1.5, view.cell_side / pixel
    layers = [view.maps.outline, view.probability(OBJECT), view.probability(CARD), view.probability(HAND, BODY)]
    outline, is_object, card, person = (float(it[seam].mean()) for it in view.over(frame, _SIDE, layers))
    embedding, near = view.embedding_over(frame, _SIDE), gap + 3 * cell
    beside = embedding[small & (to_large <= near)].mean(axis=0), embedding[large & (to_small <= near)].mean(axis=0)
    (_, small_length), (_, large_length), (width, length) = map(_sides, (small, large, small | large))
    return PairCues(
        float(affinity(smaller.embedding, larger.embedding)),
        float(affinity(*beside)),
        float(smaller.appearance @ larger.appearance),
        min(2.0, gap / small_length),
        float(np.log1p(gap / cell)),
        outline,
        is_object,
        card,
        person,
        masks.share(to_large < 2.5, masks.ring(small, 0, 1)),
        masks.share(to_small < 2.5, masks.ring(large, 0, 1)),
        masks.share(large, small),
        masks.share(masks.convex_hull(large), small),
        (masks.area(small) / masks.area(large)) ** 0.5,
        float(np.log1p(masks.area(small) / cell**2) / 5),
        masks.share(small, masks.convex_hull(small)),
        masks.share(large, masks.convex_hull(large)),
        masks.share(small | large, masks.convex_hull(small | large)),
        width / length,
        length / (small_length + large_length),
    )


def segmenter_cues(smaller: Region, larger: Region, window_on: Callable[[Box], Window]) -> SegmenterCues:
    box = Box.enclosing([smaller.box, larger.box])
    window = window_on(box)
    small, large = (it.drawn(window.frame, GRID, GRID) for it in (smaller, larger))

    def fit(mask: Mask) -> float:
        return masks.iou(mask, small | large) * min(masks.share(mask, small), masks.share(mask, large))

    # A box around any two things gives a confident mask, but in two pieces.
    wholes = [(it.quality, fit(it.mask)) for it in window.in_box(box) if masks.is_one_piece(it.mask)]
    from_small, from_large = (window.at_point(it.deepest()) for it in (smaller, larger))
    quality, best_fit = max(wholes, key=lambda it: it[0] * it[1], default=(0, 0))
    return SegmenterCues(
        1,
        quality,
        best_fit,
        max((it.quality * fit(it.mask) for it in from_small), default=0),
        max((it.quality * fit(it.mask) for it in from_large), default=0),
        max((it.quality * masks.iou(it.mask, small) for it in from_small), default=0),
    )


def _sides(mask: Mask) -> list[float]:
    """The width and the length of the smallest rectangle around it."""
    return sorted(side + 1 for side in cv2.minAreaRect(np.vstack(masks.contours(mask)))[1])


def _uncovered(thing: Instance, others: Sequence[Instance]) -> Instance:
    region = thing.region
    above = [it.region for it in others if it.region.area < region.area and it.region.share_in(region) > 0.3]
    shown = np.logical_and.reduce([region.mask, *(~it.drawn(region.box, *region.mask.shape[::-1]) for it in above)])
    if not above or not (shown := masks.opening(shown, 1)).any():
        return thing
    return thing._replace(region=Region.within(region.box, masks.without_crumbs(shown, 0.15)))
