"""Going through one picture: a wide view says where things lie, and a close view of each cuts it out."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from models.encoder import Floats
from models.finders.readout import BODY, HAND
from models.finders.segmenter import Segmenter
from verifier.detect.feature_map import FeatureMap, FeatureMapper
from verifier.detect.instances import WHOLE_FROM, Prospect, pieces
from verifier.detect.segmenting import Proposal, Window
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region

CLOSE_PATCHES = 400
CONTEXT = 2.0
"""A close view's side over that of its thing."""
SMALLEST_SHOWN = 0.16
"""Of a view's side. A smaller thing gets a view of its own."""
SURE_FROM = 0.7
"""Somewhere in a piece, for it to be worth a look."""
ONE_THING, ONE_ARRIVAL = 0.85, 0.6
"""The segmenter's own score for a mask of two parts; and of two that touch and came together."""
NEAR = 4
"""In fiftieths of a part's length: the gap that two masks of one thing may leave."""
GAP = 0.25
"""Of a thing's length: the same, for parts that came together."""
BIT = 0.08
"""Of a thing's area. What is smaller and touches it is its plug or its tip."""
ENCLOSED = 0.6
"""Of a part's outline. If a thing borders on more, it holds the part."""
SLENDER = 4
"""Length over width, of two parts end to end, such as a handle and its blade."""
GROWN_BELOW = 0.9
"""Of the cells that changed with a thing. If it explains fewer, it may be a part."""
MOST_THINGS = 60
"""Of one kind. It bounds the time spent on a photo of a toy box."""


class Instance(NamedTuple):
    region: Region
    score: float
    """Its expected IoU with a whole thing."""
    kinds: Floats
    """The mean probability of each kind of the read-out, inside it."""
    appearance: Floats


class Search:
    def __init__(self, mapper: FeatureMapper, segmenter: Segmenter, rgb: Rgb, wide: FeatureMap) -> None:
        self.rgb, self.wide, self.bounds = rgb, wide, Box(0, 0, rgb.shape[1], rgb.shape[0])
        self._mapper, self._segmenter = mapper, segmenter
        self._views: list[tuple[FeatureMap, Window]] = []

    @cached_property
    def people(self) -> Mask:
        """The wide view's cells. People come from beyond it: a glove or a jumper that lies by itself is an object."""
        worn = self.wide.probability(HAND, BODY) > 0.5
        rim = np.pad(np.zeros((worn.shape[0] - 2, worn.shape[1] - 2), bool), 1, constant_values=True)
        return worn & masks.connected_to(masks.dilate(worn, 1), rim)

    def find(
        self, kinds: Sequence[int], known: Sequence[Region] = (), among: Mask | None = None, only: Region | None = None
    ) -> list[Instance]:
        """Every thing of these kinds that is not `known`.

        `among` keeps the search to some of the wide view's cells. Beyond `only`, things count as their surroundings.
        """
        wide, found = self.wide, list[Instance]()
        spots = wide.probability(*kinds) > 0.5
        spots = spots if among is None else spots & among
        for piece in pieces(spots, wide.maps.outline)[:MOST_THINGS]:
            if wide.probability(*kinds)[piece].max() < SURE_FROM:
                continue
            others = [*known, *(it.region for it in found)]
            left = piece & ~masks.dilate(wide.cells(*others), 1)
            if masks.area(left) < max(2, 0.15 * masks.area(piece)):
                continue
            own, joined = (Region.within(wide.frame, it).box for it in (piece, masks.connected_to(spots, piece)))
            box = joined.intersection(own.square(3.5 * max(own[2:])))
            for _ in range(1 if HAND in kinds else 2):  # a thing may be larger than its piece
                view, window = self.view_of(box)
                probability = view.probability(*kinds) * (view.cells(only) if only else 1)
                wanted = masks.dilate(view.cells(Region.within(wide.frame, left)), 1)
                shown = list(Prospect(view, window, probability).instances(wanted, others))
                if not (cut := [region for region, _ in shown if self.runs_out(region, view)]):
                    break
                box = Region.union(Region.of_box(box), *cut).box
            for region, score in shown:
                found = _with(found, Instance(region, score, view.kinds_in(region), view.appearance(region)))
        return found

    def runs_out(self, region: Region, view: FeatureMap) -> bool:
        """It reaches an edge of the view that is not the picture's."""
        reach = region.box.grown(round(view.cell_side / 2)).intersection(self.bounds)
        return reach.intersection(view.frame) != reach

    def grown(self, things: Sequence[Instance], changed: Mask) -> list[Instance]:
        """Cells that changed together are one object, if the segmenter agrees. It alone cuts glass at any line."""
        wholes: list[Instance] = []
        for thing in things:
            cells = self.wide.cover(thing.region) > 0.15
            blob = masks.connected_to(changed | cells, cells)
            if masks.share(masks.dilate(cells, 1), blob) < GROWN_BELOW:
                extent = Region.within(self.wide.frame, blob)
                fitting = [it for it in self._whole_in(extent, 0.55) if thing.region.share_in(it.region) > 0.8]
                if whole := max(fitting, key=lambda it: it.region.iou(extent), default=None):
                    kinds, appearance = self.wide.kinds_in(whole.region), self.wide.appearance(whole.region)
                    thing = Instance(whole.region, thing.score, kinds, appearance)
            wholes = _with(wholes, thing)
        return wholes

    def filling(self, cells: Mask) -> Instance | None:
        """The thing that lies on these cells of the wide view, and on few others."""
        box = Region.within(self.wide.frame, cells).box
        sure = [it.region for it in self.view_of(box)[1].in_box(box) if it.quality > SURE_FROM]
        fits = [masks.iou(self.wide.cover(it) > 0.15, cells) for it in sure]
        if max(fits, default=0) <= WHOLE_FROM:
            return None
        region = sure[int(np.argmax(fits))]
        return Instance(region, max(fits), self.wide.kinds_in(region), self.wide.appearance(region))

    def assembled(self, things: Sequence[Instance], came_together: bool = False) -> list[Instance]:
        """With the parts of one object joined: a hammer's head and its handle each look like a whole thing."""
        is_part, wholes = self._came_with if came_together else self._is_part, list[Instance]()
        for thing in sorted(things, key=lambda it: -it.region.area):
            at = next((at for at, it in enumerate(wholes) if is_part(thing.region, it.region)), None)
            if at is None:
                wholes.append(thing)
            else:
                wholes[at] = wholes[at]._replace(region=Region.union(wholes[at].region, thing.region))
        return wholes

    def _is_part(self, part: Region, larger: Region) -> bool:
        """They touch, the segmenter sees one thing in their box, and their shapes or a point on either bear it out."""
        both = Region.union(part, larger)
        if not (part.contact_with(larger, NEAR) and self._oneness(both) > ONE_THING):
            return False
        if _are_in_line(part, larger) or part.contact_with(larger) > (0 if part.area < BIT * larger.area else ENCLOSED):
            return True
        window = self.view_of(both.box)[1]
        return any(
            other.share_in(it.region) > least and it.region.iou(both) > 0.6
            for pointed, other, least in ((part, larger, 0.5), (larger, part, 0.8))
            for it in window.at_points(pointed.deepest())
        )

    def _came_with(self, part: Region, larger: Region) -> bool:
        """Less will do for what was put down at one moment. A spoon's thin neck may be in neither mask."""
        is_near = part.box.overlap(larger.box.grown(round(GAP * max(*part.box[2:], *larger.box[2:])))) > 0
        least = ONE_ARRIVAL if part.contact_with(larger) or _are_in_line(part, larger) else ONE_THING
        return is_near and self._oneness(Region.union(part, larger)) > least

    def _oneness(self, parts: Region) -> float:
        return max((it.quality for it in self._whole_in(parts, 0.7)), default=0)

    def _whole_in(self, region: Region, least_iou: float) -> list[Proposal]:
        """A box around any two things gives a confident mask, but in two pieces."""
        proposals = self.view_of(region.box)[1].in_box(region.box)
        return [it for it in proposals if it.region.iou(region) > least_iou and _is_one_piece(it.region.mask)]

    def cut_out(self, box: Box) -> Region | None:
        """The thing that a box was drawn around."""
        proposals = self.view_of(box)[1].in_box(box)
        best = max(proposals, key=lambda it: it.quality + it.region.box.overlap(box), default=None)
        return best.region if best else None

    def view_of(self, box: Box) -> tuple[FeatureMap, Window]:
        side = max(box[2:])
        needed = box.grown(round(side / 12 + self.wide.cell_side)).intersection(self.bounds)
        for view, window in self._views:
            if needed.intersection(view.frame) == needed and side >= SMALLEST_SHOWN * max(view.frame[2:]):
                return view, window
        frame = box.square(max(CONTEXT * side, 16 * self.wide.cell_side)).slid_into(self.bounds)
        if frame.area > 0.4 * self.wide.frame.area and needed.intersection(self.wide.frame) == needed:
            view = self.wide
        else:
            view = self._mapper.map(self.rgb, frame, CLOSE_PATCHES).blended_with(self.wide, 0.4)
        self._views = [(view, Window(self._segmenter, self.rgb, view.frame)), *self._views[:7]]
        return self._views[0]


def _are_in_line(one: Region, other: Region) -> bool:
    width, length = _sides(Region.union(one, other))
    return length > max(SLENDER * width, 0.9 * (_sides(one)[1] + _sides(other)[1]))


def _sides(region: Region) -> list[float]:
    """The width and the length of the smallest rectangle around it."""
    return sorted(cv2.minAreaRect(region.points().astype(np.float32))[1])


def _is_one_piece(mask: Mask) -> bool:
    joined = masks.dilate(mask, 1)
    return max(map(masks.area, masks.blobs(joined, 1))) > 0.95 * masks.area(joined)


def _with(found: list[Instance], new: Instance) -> list[Instance]:
    """A mask that holds most of another, or lies mostly in one, is the same thing: the two are joined."""
    same = [it for it in found if max(it.region.share_in(new.region), new.region.share_in(it.region)) > 0.6]
    if not same:
        return [*found, new]
    largest = max([*same, new], key=lambda it: it.region.area)
    region = Region.union(new.region, *(it.region for it in same))
    joined = largest._replace(region=region, score=max(it.score for it in (*same, new)))
    return [*(it for it in found if not any(it is other for other in same)), joined]
