"""Following the whole table in every frame: where it differs, where arms are, and which places have come to rest."""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.difference import FLOOR, Difference, grey, without_slivers
from verifier.table.watch.masks import Array

REST = 0.25  # seconds without motion or an arm: longer than a hand's pause as it turns back
EDGE_REST = 0.8  # what touches the picture's edge is nearly always an arm, so it is given longer
RESTLESS = 2.5  # after this long without an arm, a place is looked at even if it flickers
FAINT_ARM_WAIT = 1.2  # seconds; after that, the model is asked whether it is a hand
ARM_STAYS = 8.0  # seconds after which a resting arm is remembered, so that it holds up nothing around it
ARM_SHADE = 0.1  # a logarithm: skin on wood of its own hue is still a tenth lighter or darker
WIDEST_ARM = 24  # coarse pixels, as a radius: anything broader is a pool of light
EDGE = 2  # coarse pixels
LEAST_CONTACT = 9  # coarse pixels of the rim: fewer is a cable or a corner, and no wrist
LEAST_AREA = 12  # coarse pixels
NEVER = -1e9


@dataclass(frozen=True, eq=False)
class Place:
    """A changed part of the table that has come to rest."""

    box: Box
    mask: Mask
    """Of the whole coarse picture."""
    at_edge: bool
    rest: float
    """For how many seconds."""
    held: bool
    """Whether a faint arm may lead to it."""
    extent: Box
    """With the patch of shade that it lies in, which may be the rest of a grey object."""


class Activity:
    """Every map is the size of the coarse picture; times are in seconds."""

    def __init__(self, frame: Rgb, time: float) -> None:
        shape = frame.shape[:2]
        self.changed: Mask = np.zeros(shape, bool)
        self.matter: Mask = np.zeros(shape, bool)
        """`changed` before its gaps and holes were filled."""
        self.arms: Mask = np.zeros(shape, bool)
        self.moving: Mask = np.zeros(shape, bool)
        self.moved_at = np.full(shape, time, np.float64)
        self.level = _level(frame)
        self._hue: Array = np.zeros(shape, np.float32)
        self._bare_at = np.full(shape, time, np.float64)
        self._reached_at = np.full(shape, NEVER, np.float64)
        self._clear_at = np.full(shape, time, np.float64)
        self._put_off_until = np.full(shape, NEVER, np.float64)
        self._even_at = np.full(shape, time, np.float64)
        self._inside = np.pad(np.ones((shape[0] - 2 * EDGE, shape[1] - 2 * EDGE), np.uint8), EDGE)
        self._rim: Mask = self._inside == 0
        self._drift: Array = np.eye(3)
        self._shifted_at = NEVER
        self._time = time

    def update(self, expected: Rgb, frame: Rgb, noise: float, time: float, known: Mask) -> None:
        """`known` is what a closer look has found to differ."""
        self._time = time
        if NEVER < self._shifted_at < time - ARM_STAYS / 2:
            self._rim, self._drift, self._shifted_at = self._inside == 0, np.eye(3), NEVER
        self._difference = Difference.between(expected, frame, noise)
        self._expected = expected
        self._faint: Mask | None = None
        self._limbs: Mask | None = None
        self._noise = noise
        self.matter = self._difference.matter()
        self.changed = without_slivers(_solid(self.matter), self._difference, expected, frame, 2) | known
        self.changed |= _hulls(self.changed) & (np.abs(self._difference.shade) > 2.5 * ARM_SHADE)
        self._regions = cv2.connectedComponentsWithStats(masks.as_bytes(self.changed))
        total, labels, stats, _ = self._regions
        self._at_edge = np.bincount(labels[self._rim], minlength=total) >= LEAST_CONTACT
        self._at_edge[0] = False
        self.arms = (self._at_edge & (stats[:, cv2.CC_STAT_AREA] >= LEAST_AREA)).take(np.asarray(labels, np.int32))

        level = _level(frame)
        # The spread of the change, not the change: a lamp or a soft shadow moves neighbouring pixels alike.
        allowed = 0.07 + 6 * noise * cv2.exp(-level) + 0.25 * masks.spread(level, 1)
        self.moving = masks.spread(level - self.level, 1) > allowed
        hue = self._difference.hue  # a hand may be just as bright as the table
        self.moving |= (cv2.max(hue, self._hue) > 2) & (cv2.min(hue, self._hue) < 0.6)
        self.level, self._hue = level, hue
        self.moved_at[self.moving] = time
        self._put_off_until[self.moving] = NEVER
        self._reached_at[self.arms] = time
        np.copyto(self._clear_at, time, where=self.arms | ~self.changed)
        np.copyto(self._bare_at, time, where=~self.changed)
        np.copyto(self._even_at, time, where=np.abs(self._difference.shade) < 0.5 * ARM_SHADE)

    def shift(self, motion: Array) -> None:
        size = self.level.shape[::-1]
        self.level = cv2.warpAffine(self.level, motion, size, borderMode=cv2.BORDER_REPLICATE)
        # The strip that has come into view is remembered with any arm in it, so arms now end where it begins.
        self._drift, self._shifted_at = np.vstack([motion, [0, 0, 1]]) @ self._drift, self._time
        self._rim = (cv2.warpAffine(self._inside, self._drift[:2], size, flags=cv2.INTER_NEAREST) & self._inside) == 0

    def places_at_rest(self) -> list[Place]:
        total, labels, stats, _ = self._regions
        places = []
        for label in np.flatnonzero(stats[:total, cv2.CC_STAT_AREA] >= LEAST_AREA):
            if label == 0:
                continue
            box = Box(*map(int, stats[label, :4]))
            around = box.grown(4).clipped(*labels.shape[::-1]).slices
            own = labels[around] == label
            if np.mean(self._put_off_until[around][own] > self._time) > 0.9:
                continue
            rest = self._rest(around, own, bool(self._at_edge[label]))
            if rest is None:
                continue
            wait = 0.0 if self._at_edge[label] else self._hidden_arm_wait(around, own)
            if self._time - _latest(self._clear_at[around][own], 0.1) >= wait:
                mask = labels == label
                places.append(Place(box, mask, bool(self._at_edge[label]), rest, wait > 0, self._extent(mask, box)))
        return places

    def put_off(self, place: Place, seconds: float) -> None:
        """Do not offer this place again for a while, unless it moves."""
        self._put_off_until[place.mask] = self._time + seconds

    def is_calm(self) -> bool:
        return masks.count(self.changed) < LEAST_AREA and masks.count(~self.quiet_for(0.5)) < LEAST_AREA

    def was_stirred(self, box: Box, seconds: float) -> bool:
        """Whether anything has lately moved in a box, or still differs there."""
        where = box.clipped(*self.changed.shape[::-1]).slices
        return bool((self.moved_at[where] > self._time - seconds).any() or self.changed[where].any())

    def quiet_for(self, seconds: float) -> Mask:
        return self.moved_at <= self._time - seconds

    def lastingly_relit(self) -> Mask:
        """Where the table has been lighter or darker for longer than an arm stays."""
        return self._even_at < self._time - ARM_STAYS

    def limbs(self) -> Mask:
        """Bands that only their brightness sets off from the table. A shadow is darker, and has no outline."""
        if self._limbs is None:
            shade = cv2.blur(self._difference.shade, (3, 3))
            outline = cv2.boxFilter(masks.as_bytes(self._difference.edge > 0.7), -1, (15, 15), normalize=False) >= 6
            signs = ((shade > ARM_SHADE) | ((shade < -ARM_SHADE) & outline)) & ~self.lastingly_relit()
            pools = cv2.morphologyEx(masks.as_bytes(signs), cv2.MORPH_OPEN, masks.square(WIDEST_ARM)) > 0
            self._limbs = masks.opened(masks.closed((signs & ~pools) | self.changed, 2), 2)
        return self._limbs

    def faint(self) -> Mask:
        """Broad areas with weak signs of matter: a slight change of hue, or the table's grain gone."""
        if self._faint is None:
            old, new = (level - cv2.blur(level, (5, 5)) for level in (_level(self._expected), self.level))
            grain, error = (cv2.blur(values * values, (5, 5)) for values in (old, new - old))
            noise = (self._noise + 0.8) * cv2.exp(-self.level)
            signs = (error > 0.5 * grain) & (grain > 3 * noise * noise + 1e-4)
            signs |= cv2.blur(self._difference.hue, (3, 3)) > 0.7
            self._faint = masks.opened(masks.closed(signs, 1), 2)
        return self._faint

    def _extent(self, mask: Mask, box: Box) -> Box:
        shaded = masks.opened(np.abs(self._difference.shade) > ARM_SHADE, 1) & ~self.arms
        extent = Box.around(masks.connected_to(shaded | mask, mask))
        return extent if max(extent.width, extent.height) < 4 * WIDEST_ARM else box

    def _rest(self, around: tuple[slice, slice], own: Mask, at_edge: bool) -> float | None:
        near = masks.grown(own, 3)
        rest = self._time - _latest(self.moved_at[around][near])
        if at_edge:
            rest = min(rest, self._time - _latest(self._bare_at[around][own], 0.2))
            return rest if rest >= EDGE_REST else None
        free = self._time - _latest(self._clear_at[around][own], 0.1)
        if free < RESTLESS and min(rest, free, self._time - _latest(self._reached_at[around][own])) < REST:
            return None
        return rest

    def _hidden_arm_wait(self, around: tuple[slice, slice], own: Mask) -> float:
        """How long to wait, if an arm that is nearly the table's colour leads from here to the edge."""
        seeds = np.zeros_like(self.changed)
        seeds[around] = own
        came = float(np.median(self._bare_at[around][own]))
        with_it = self.limbs() & (self.changed | (self._even_at > came - 1))  # not an older stain of light
        far_rim = self._rim & ~masks.grown(seeds, 8)  # nearer, it may be the object's own shadow
        if masks.count(masks.connected_to(with_it | seeds, seeds) & far_rim) >= 2 * LEAST_CONTACT:
            return ARM_STAYS
        limb = masks.connected_to(masks.opened(masks.closed(self.faint() | self.changed, 1), 3), seeds)
        reaches = masks.count(limb & self._rim & ~masks.grown(seeds, 3)) >= 2 * LEAST_CONTACT
        held = reaches and masks.share(self.moved_at > self._time - 6, limb & ~seeds) > 0.3
        return FAINT_ARM_WAIT if held else 0.0


def _latest(times: Array, spared: float = 0.02) -> float:
    """The latest time, but for a few pixels: compression makes some flicker for ever."""
    rank = max(0, times.size - 2 - int(spared * times.size))
    return float(np.partition(times, rank)[rank])


def _level(frame: Rgb) -> Array:
    return cv2.log(grey(frame).astype(np.float32) + FLOOR)


def _hulls(mask: Mask) -> Mask:
    """Of a dark grey thing only part of the outline shows, since the rest runs into its shadow."""
    canvas = np.zeros(mask.shape, np.uint8)
    for outline in masks.outlines(mask):
        if max(cv2.boundingRect(outline)[2:]) < 4 * WIDEST_ARM:
            cv2.fillConvexPoly(canvas, cv2.convexHull(outline), (1,))
    return canvas > 0


def _solid(matter: Mask) -> Mask:
    """Drop specks, join what is nearly joined, and fill outlines."""
    neighbours = cv2.boxFilter(masks.as_bytes(matter), -1, (5, 5), normalize=False)
    padded = np.pad(matter & (neighbours >= 5), 3)  # or what lies near the picture's edge would be joined to it
    return masks.filled(masks.closed(padded, 2)[3:-3, 3:-3])
