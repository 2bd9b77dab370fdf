"""Going through one picture: the map says where things lie, and each is then cut out."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from models.encoder import Floats
from models.finders.readout import BODY, CARD, HAND, TABLE, affinity
from models.finders.segmenter import Segmenter
from verifier.detect.feature_map import FeatureMap
from verifier.detect.instances import PLAIN_FROM, THING_FROM, WHOLE_FROM, Candidate, Candidates, Instance
from verifier.detect.joining import joined
from verifier.detect.segmenting import Proposal, Window, framed
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region

SURE_FROM = 0.7
"""The probability of its kind, somewhere in a thing, for it to be worth a look."""
SMALLEST_SEED, SMALLEST_CORE = 3, 30
"""In cells."""
GRIP_REACH = 4
"""In cells: a thing that lies farther from any hand is not held, but worn."""
SETTLED_FROM = 0.7
"""The expected IoU under which a thing is looked at again, from closer or from farther."""
SEGMENTER_LEAD = 0.1
"""In expected IoU, over the read-out's own mask."""
GROWN_BELOW = 0.9
"""Of the cells that changed with a thing. If it explains fewer, it may be a part."""
MOST_THINGS = 100
"""Of one kind. A search stops at the next one, which bounds the time spent on a photo of a toy box."""


class Seed(NamedTuple):
    """Cells of the map that show one thing, by their embedding."""

    cells: Mask
    core: Mask
    """Those that no outline parts from the first. Two like things that touch have much the same embedding."""
    kin: Mask
    """With those beyond a small gap. A thin neck may fill no cell."""


class Search:
    def __init__(self, segmenter: Segmenter, rgb: Rgb, wide: FeatureMap) -> None:
        self.rgb, self.wide, self.bounds = rgb, wide, Box(0, 0, rgb.shape[1], rgb.shape[0])
        self._segmenter, self._windows = segmenter, list[Window]()

    @cached_property
    def people(self) -> Mask:
        """The map's cells. People come from beyond it: a glove or a jumper that lies by itself is an object."""
        return masks.reaching_the_rim(self.wide.probability(HAND, BODY) > 0.5)

    @cached_property
    def hands(self) -> Mask:
        return self.people & (self.wide.probability(HAND) > self.wide.probability(BODY))

    @cached_property
    def held(self) -> Floats:
        """The probability of a thing in a hand. The read-out is surest beside the fingers, so that is spread over it.

        Clothes count too: a sock that is held up is not worn.
        """
        maps, is_thing = self.wide.maps, 1 - self.wide.probability(TABLE, CARD, HAND)
        grips = masks.blobs((maps.held * is_thing > 0.5) & masks.dilate(self.hands, GRIP_REACH), SMALLEST_SEED)
        alike = [affinity(maps.embedding, maps.embedding[it].mean(axis=0)) * is_thing for it in grips[:2]]
        spread = (it * masks.connected_to(it > 0.3, grip) for it, grip in zip(alike, grips, strict=False))
        return np.asarray(np.maximum.reduce([np.zeros_like(is_thing), *spread]))

    def through(self, view: FeatureMap, rgb: Rgb | None = None) -> "Search":
        """On another map: of the same picture, unless one is given."""
        return Search(self._segmenter, self.rgb if rgb is None else rgb, view)

    def probability(self, *kinds: int) -> Floats:
        """Of these kinds, away from people."""
        return self.wide.probability(*kinds) * ~self.people

    def find(
        self, probability: Floats, known: Sequence[Region] = (), among: Mask | None = None, most: int = MOST_THINGS + 1
    ) -> list[Instance]:
        """Every thing that this probability shows and is not `known`, the stoutest first. One may still be in parts.

        `among` keeps the search to some of the map's cells.
        """
        wide, found = self.wide, list[Instance]()
        spots, taken = probability > 0.5, wide.cells(*known)
        left = spots & ~masks.dilate(taken, 1) & (True if among is None else among)
        inner = np.asarray(cv2.GaussianBlur(probability * (1 - wide.maps.outline), (0, 0), 1.5))
        while len(found) < most and (sure := left & (probability > SURE_FROM)).any():
            seed = self._seed_at(int(np.argmax(np.where(sure, inner + probability, 0))), spots & ~taken)
            if masks.area((cells := seed.cells) & left) >= SMALLEST_SEED:
                best = self.chosen(self.candidates(probability, seed, taken))
                if best and best.score > THING_FROM:
                    found.append(thing := Instance.seen_in(wide, best.proposal.region, best.score))
                    taken |= (own := wide.cover(thing.region) > 0.15)
                    # A mask is tighter than the map, and leaves slivers of it along its edge.
                    own |= masks.dilate(own, 2) & (affinity(wide.maps.embedding, thing.embedding) > 0.2)
                    cells = own if masks.share(own, cells & left) > 0.1 else own | cells
            left &= ~cells
        return found

    def groups(self, probability: Floats) -> Iterator[Mask]:
        """The cells of each thing, as the map alone has them."""
        left = probability > 0.5
        while left.any():
            cells = self._seed_at(int(np.argmax(probability * (1 - self.wide.maps.outline) * left + left)), left).kin
            left &= ~cells
            if masks.area(cells) >= SMALLEST_SEED:
                yield cells

    def candidates(self, probability: Floats, seed: Seed, taken: Mask) -> list[Candidate]:
        """Masks for the thing at this seed. Each further look costs more, and is taken only in doubt."""
        box, core, kin = (Region.within(self.wide.frame, cells).box for cells in seed)
        kin = kin.intersection(box.square(3 * max(box[2:])))

        def through(shown: Box, cells: Mask) -> Candidates:
            return Candidates(self.wide, self.window_on(shown), self.bounds, probability, cells, taken)

        first = through(box if max(kin[2:]) > 1.6 * max(box[2:]) else kin, seed.cells)
        # A card is straightened by its corners, which the map's own mask rounds off.
        found = [it for it in first.from_map() if it.cues.is_card < 0.5]
        if self._is_short_of(PLAIN_FROM, found):
            found += first.from_segmenter(kin)
        if self._is_short_of(SETTLED_FROM, found):
            if masks.area(seed.core) >= SMALLEST_CORE and core.iou(box) < 0.6:
                found += through(core, seed.core).from_segmenter()
            else:
                found += through(Box.enclosing([kin, box.grown(max(box[2:]) // 3)]), seed.cells).from_segmenter(kin)
        return found

    def chosen(self, candidates: Sequence[Candidate]) -> Candidate | None:
        """The segmenter's edges are finer than their IoU tells."""
        return max(
            candidates, key=lambda it: it.score + SEGMENTER_LEAD * (it.cues.is_pointed + it.cues.is_boxed), default=None
        )

    def assembled(self, things: Sequence[Instance], linked: Mask | None = None) -> list[Instance]:
        """With the parts of one object joined."""
        return joined(things, self.wide, self.window_on, linked)

    def runs_out(self, region: Region) -> bool:
        """It reaches an edge of the map that is not the picture's."""
        reach = region.box.grown(round(self.wide.cell_side / 2)).intersection(self.bounds)
        return reach.intersection(self.wide.frame) != reach

    def grown(self, thing: Instance, changed: Mask) -> Instance:
        """Cells that changed together are one object, if the segmenter agrees. It alone cuts glass at any line."""
        cells = self.wide.cover(thing.region) > 0.15
        blob = masks.connected_to(changed | cells, cells)
        if not blob.any() or masks.share(masks.dilate(cells, 1), blob) >= GROWN_BELOW:
            return thing
        extent = Region.within(self.wide.frame, blob)
        wholes = [
            it.region for it in self._in_box(extent.box) if it.quality > SURE_FROM and masks.is_one_piece(it.mask)
        ]
        fitting = [it for it in wholes if it.iou(extent) > 0.55 and thing.region.share_in(it) > 0.8]
        return Instance.seen_in(self.wide, max(fitting, key=extent.iou), thing.score) if fitting else thing

    def filling(self, cells: Mask) -> Instance | None:
        """The thing that lies on these cells of the map, and on few others."""
        sure = [it.region for it in self._in_box(Region.within(self.wide.frame, cells).box) if it.quality > SURE_FROM]
        fits = [masks.iou(self.wide.cover(it) > 0.15, cells) for it in sure]
        if max(fits, default=0) <= WHOLE_FROM:
            return None
        return Instance.seen_in(self.wide, sure[int(np.argmax(fits))], max(fits))

    def cut_out(self, box: Box) -> Region | None:
        return cut_out(self.window_on(box), box)

    def window_on(self, box: Box) -> Window:
        """One that was used before will do, if it holds the box and shows it nearly as large."""
        frame = framed(box, self.bounds, self.wide.cell_side)
        needed = box.grown(max(box[2:]) // 16).intersection(self.bounds)
        for window in self._windows:
            if needed.intersection(window.frame) == needed and 0.8 * frame.area < window.frame.area < 1.5 * frame.area:
                return window
        self._windows = [Window(self._segmenter, self.rgb, frame), *self._windows[:31]]
        return self._windows[0]

    def _seed_at(self, cell: int, spots: Mask) -> Seed:
        maps, start = self.wide.maps, np.zeros_like(spots)
        start.flat[cell] = True
        cells = alike = start
        for _ in range(3):
            alike = spots & (affinity(maps.embedding, maps.embedding[cells].mean(axis=0)) > 0.5) | start
            cells = masks.connected_to(alike, start)
        core = masks.connected_to(cells & (maps.outline < 0.4) | start, start)
        return Seed(cells, cells & masks.dilate(core, 1), alike & masks.connected_to(masks.dilate(alike, 2), start))

    def _is_short_of(self, score: float, candidates: Sequence[Candidate]) -> bool:
        return all(it.score < score for it in candidates)

    def _in_box(self, box: Box) -> list[Proposal]:
        return self.window_on(box).in_box(box)


def cut_out(window: Window, box: Box) -> Region | None:
    """The thing that a box was drawn around."""
    best = max(window.in_box(box), key=lambda it: it.quality + it.region.box.iou(box), default=None)
    return best.region if best else None
