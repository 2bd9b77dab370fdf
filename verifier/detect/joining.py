"""Whether two masks are parts of one object: a hammer's head and its handle each look like a whole thing.

A small fitted network decides. It first uses features of the map and of the two shapes. If the result is in doubt,
it runs again with features from prompting the segmenter on the pair.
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
"""The widest gap between parts, in lengths of the larger. Both masks may miss a spoon's neck, or a hand may hide it."""
JOINED_FROM = 0.3
"""The probability above which masks are joined. It is low as objects touch more in training collages than on tables."""
DOUBTFUL = 0.04, 0.96
"""The probabilities between which the segmenter is asked."""
_NECK = 0.02
"""The width of the line drawn between two joined parts, as a fraction of the object's length."""
_SIDE = 96


class PairCues(NamedTuple):
    """The joining network's features for a smaller and a larger mask. Their seam is where they come closest."""

    affinity: float
    affinity_at_seam: float
    likeness: float
    """The cosine of their mean features."""
    gap: float
    """The distance between the masks, in lengths of the smaller."""
    log_gap: float
    """log(1 + the distance in cells)."""
    outline_at_seam: float
    object_at_seam: float
    card_at_seam: float
    person_at_seam: float
    smaller_contact: float
    """The fraction of the smaller mask's edge that the larger touches."""
    larger_contact: float
    overlap: float
    enclosure: float
    """The share of the smaller that lies in the larger's convex hull."""
    area_ratio: float
    log_area: float
    """The scaled logarithm of the smaller mask's area in cells."""
    smaller_solidity: float
    larger_solidity: float
    solidity: float
    squatness: float
    """The width over the length of the two masks' union."""
    in_line: float
    """The length of the union over the sum of the two lengths."""


class SegmenterCues(NamedTuple):
    was_asked: float = 0
    quality: float = 0
    """The predicted IoU of the segmenter's best one-piece mask, when prompted with the box around both."""
    fit: float = 0
    """That mask's IoU with the union, lowered if it misses some of either part."""
    smaller_gives: float = 0
    """The best quality times fit among the masks prompted by a point on the smaller part."""
    larger_gives: float = 0
    alone: float = 0
    """The best quality times IoU with the smaller part alone, among the same masks."""


def joined(
    things: Sequence[Instance], view: FeatureMap, window_on: Callable[[Box], Window], linked: Mask | None
) -> list[Instance]:
    """Merges the masks that are parts of one object. Where two objects overlap, the smaller is taken to be on top.

    Masks that `linked` cells connect are always merged, since the caller may know more than the picture shows.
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
        # Disjoint parts' IoUs with the whole object add up.
        score = sum(it.score for it in parts) * whole.area / sum(it.region.area for it in parts)
        known.append(Instance.seen_in(view, whole, min(1.0, score)))
        left = [*(at for at in left if at not in pair), len(known) - 1]
    return [_uncovered(known[at], [known[other] for other in left]) for at in left]


def _bridged(one: Region, other: Region) -> Region:
    """The union of two regions, with a thin line drawn across the gap between them."""
    whole = Region.union(one, other)
    mask, size = masks.as_bytes(whole.mask).copy(), whole.mask.shape[::-1]
    first, second = (np.argwhere(it.drawn(whole.box, *size))[:, ::-1] for it in (one, other))
    if len(first) and len(second):
        start = first[np.linalg.norm(first - second.mean(axis=0), axis=1).argmin()]
        end = second[np.linalg.norm(second - start, axis=1).argmin()]
        cv2.line(mask, start.tolist(), end.tolist(), (1,), max(1, round(_NECK * max(size))))
    return Region(whole.box, mask > 0)


def pair_cues(smaller: Instance, larger: Instance, view: FeatureMap) -> PairCues | None:
    """None if the masks are too far apart to be one object."""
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
    """The width and the length of the mask's smallest enclosing rectangle."""
    return sorted(side + 1 for side in cv2.minAreaRect(np.vstack(masks.contours(mask)))[1])


def _uncovered(thing: Instance, others: Sequence[Instance]) -> Instance:
    region = thing.region
    above = [it.region for it in others if it.region.area < region.area and it.region.share_in(region) > 0.3]
    shown = np.logical_and.reduce([region.mask, *(~it.drawn(region.box, *region.mask.shape[::-1]) for it in above)])
    if not above or not (shown := masks.opening(shown, 1)).any():
        return thing
    return thing._replace(region=Region.within(region.box, masks.without_crumbs(shown, 0.15)))
