"""Instance search in one picture: the feature map locates things, and each is then segmented."""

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
"""A thing is only considered if the probability of its kind exceeds this somewhere in it."""
SMALLEST_SEED, SMALLEST_CORE = 3, 30
"""The minimum areas, in cells, of a seed and of a core that gets its own prompt."""
GRIP_REACH = 4
"""In cells. A thing farther than this from every hand is taken to be worn, not held."""
SETTLED_FROM = 0.7
"""If the best predicted IoU is below this, the thing is segmented again in a tighter or wider window."""
SEGMENTER_LEAD = 0.1
"""The bonus in predicted IoU that the segmenter's masks get over the read-out's own."""
MOST_THINGS = 100
"""The most things of one kind. A search stops at one more, which bounds the time spent on a photo of a toy box."""


class Seed(NamedTuple):
    """Cells of the map that show one thing, by their embedding."""

    cells: Mask
    core: Mask
    """The cells that no outline separates from the start cell. Similar things that touch have similar embeddings."""
    kin: Mask
    """`cells`, plus similar cells across a small gap, since a thin neck may fill no cell."""


class Search:
    def __init__(self, segmenter: Segmenter, rgb: Rgb, wide: FeatureMap) -> None:
        self.rgb, self.wide, self.bounds = rgb, wide, Box(0, 0, rgb.shape[1], rgb.shape[0])
        self._segmenter, self._windows = segmenter, list[Window]()

    @cached_property
    def people(self) -> Mask:
        """The cells that show people. They must reach the map's edge: a glove or a jumper by itself is an object."""
        return masks.reaching_the_rim(self.wide.probability(HAND, BODY) > 0.5)

    @cached_property
    def hands(self) -> Mask:
        return self.people & (self.wide.probability(HAND) > self.wide.probability(BODY))

    @cached_property
    def held(self) -> Floats:
        """The probability of a held thing, spread from beside the fingers, where the read-out is surest, over the rest.

        Clothes count too: a sock that is held up is not worn.
        """
        maps, is_thing = self.wide.maps, 1 - self.wide.probability(TABLE, CARD, HAND)
        grips = masks.blobs((maps.held * is_thing > 0.5) & masks.dilate(self.hands, GRIP_REACH), SMALLEST_SEED)
        alike = [affinity(maps.embedding, maps.embedding[it].mean(axis=0)) * is_thing for it in grips[:2]]
        spread = (it * masks.connected_to(it > 0.3, grip) for it, grip in zip(alike, grips, strict=False))
        return np.asarray(np.maximum.reduce([np.zeros_like(is_thing), *spread]))

    def through(self, view: FeatureMap, rgb: Rgb | None = None) -> "Search":
        """A search on another map, of the same picture unless `rgb` is given."""
        return Search(self._segmenter, self.rgb if rgb is None else rgb, view)

    def probability(self, *kinds: int) -> Floats:
        """The summed probability of these kinds, set to zero on people."""
        return self.wide.probability(*kinds) * ~self.people

    def find(
        self, probability: Floats, known: Sequence[Region] = (), among: Mask | None = None, most: int = MOST_THINGS + 1
    ) -> list[Instance]:
        """Segments each thing in `probability` that is not `known`, thickest first. An object may come in parts.

        `among` restricts the search to some of the map's cells.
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
                    # The mask is tighter than the map, so the slivers of similar cells along its edge are removed too.
                    own |= masks.dilate(own, 2) & (affinity(wide.maps.embedding, thing.embedding) > 0.2)
                    cells = own if masks.share(own, cells & left) > 0.1 else own | cells
            left &= ~cells
        return found

    def groups(self, probability: Floats) -> Iterator[Mask]:
        """Yields the cells of each thing from the map alone, without the segmenter."""
        left = probability > 0.5
        while left.any():
            cells = self._seed_at(int(np.argmax(probability * (1 - self.wide.maps.outline) * left + left)), left).kin
            left &= ~cells
            if masks.area(cells) >= SMALLEST_SEED:
                yield cells

    def candidates(self, probability: Floats, seed: Seed, taken: Mask) -> list[Candidate]:
        """The candidate masks for a seed. Each stage costs more, so it only runs if the scores so far are low."""
        box, core, kin = (Region.within(self.wide.frame, cells).box for cells in seed)
        kin = kin.intersection(box.square(3 * max(box[2:])))

        def through(shown: Box, cells: Mask) -> Candidates:
            return Candidates(self.wide, self.window_on(shown), self.bounds, probability, cells, taken)

        first = through(box if max(kin[2:]) > 1.6 * max(box[2:]) else kin, seed.cells)
        # A card is rectified from its corners, which the map's mask rounds off, so cards always go to the segmenter.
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
        """The best candidate. The segmenter's masks get a bonus, since IoU does not reflect their finer edges."""
        return max(
            candidates, key=lambda it: it.score + SEGMENTER_LEAD * (it.cues.is_pointed + it.cues.is_boxed), default=None
        )

    def assembled(self, things: Sequence[Instance], linked: Mask | None = None) -> list[Instance]:
        """Joins the things that are parts of one object."""
        return joined(things, self.wide, self.window_on, linked)

    def runs_out(self, region: Region) -> bool:
        """Whether the region reaches an edge of the map beyond which the picture continues."""
        reach = region.box.grown(round(self.wide.cell_side / 2)).intersection(self.bounds)
        return reach.intersection(self.wide.frame) != reach

    def filling(self, cells: Mask) -> Instance | None:
        """The segmenter's mask that best matches these cells, or None if none matches well."""
        sure = [it.region for it in self._in_box(Region.within(self.wide.frame, cells).box) if it.quality > SURE_FROM]
        fits = [masks.iou(self.wide.cover(it) > 0.15, cells) for it in sure]
        if max(fits, default=0) <= WHOLE_FROM:
            return None
        return Instance.seen_in(self.wide, sure[int(np.argmax(fits))], max(fits))

    def cut_out(self, box: Box) -> Region | None:
        return cut_out(self.window_on(box), box)

    def window_on(self, box: Box) -> Window:
        """A window around the box. A cached one is reused if it contains the box at a similar scale."""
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
    """Segments the thing that a box was drawn around."""
    best = max(window.in_box(box), key=lambda it: it.quality + it.region.box.iou(box), default=None)
    return best.region if best else None
