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
EDGE = 2  # coarse pixels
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
        self._reached_at = np.full(shape, NEVER, np.float64)
        self._clear_at = np.full(shape, time, np.float64)
        self._put_off_until = np.full(shape, NEVER, np.float64)
        self._rim = np.ones(shape, bool)
        self._rim[EDGE:-EDGE, EDGE:-EDGE] = False
        self._time = time

    def update(self, expected: Rgb, frame: Rgb, noise: float, time: float) -> None:
        self._time = time
        self._difference = Difference.between(expected, frame, noise)
        self._expected = expected
        self._faint: Mask | None = None
        self._noise = noise
        self.matter = self._difference.matter()
        self.changed = without_slivers(_solid(self.matter), self._difference, expected, frame, 2)
        self._regions = cv2.connectedComponentsWithStats(masks.as_bytes(self.changed))
        total, labels, stats, _ = self._regions
        self._at_edge = np.zeros(total, bool)
        self._at_edge[labels[self._rim]] = True
        self._at_edge[0] = False
        self.arms = (self._at_edge & (stats[:, cv2.CC_STAT_AREA] >= LEAST_AREA)).take(labels)

        level = _level(frame)
        # The spread of the change, not the change: a lamp or a soft shadow moves neighbouring pixels alike.
        allowed = 0.07 + 6 * noise * cv2.exp(-level) + 0.25 * masks.spread(level, 1)
        self.moving = masks.spread(level - self.level, 1) > allowed
        self.level = level
        self.moved_at[self.moving] = time
        self._put_off_until[self.moving] = NEVER
        self._reached_at[self.arms] = time
        np.copyto(self._clear_at, time, where=self.arms | ~self.changed)

    def shift(self, motion: Array) -> None:
        size = self.level.shape[::-1]
        self.level = cv2.warpAffine(self.level, motion, size, borderMode=cv2.BORDER_REPLICATE)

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
            held = not self._at_edge[label] and self._held_faintly(around, own)
            if not held or self._time - _latest(self._clear_at[around][own], 0.1) >= FAINT_ARM_WAIT:
                places.append(Place(box, labels == label, bool(self._at_edge[label]), rest, held))
        return places

    def put_off(self, place: Place, seconds: float) -> None:
        """Do not offer this place again for a while, unless it moves."""
        self._put_off_until[place.mask] = self._time + seconds

    def quiet_for(self, seconds: float) -> Mask:
        return self.moved_at <= self._time - seconds

    def faint(self) -> Mask:
        """Broad areas with weak signs of matter: a slight change of hue, or the table's grain gone."""
        if self._faint is None:
            old, new = (level - cv2.blur(level, (5, 5)) for level in (_level(self._expected), self.level))
            grain, error = (cv2.blur(values * values, (5, 5)) for values in (old, new - old))
            noise = (self._noise + 0.5) * cv2.exp(-self.level)
            signs = (error > 0.5 * grain) & (grain > 3 * noise * noise + 1e-4)
            signs |= cv2.blur(self._difference.hue, (3, 3)) > 0.6
            self._faint = masks.opened(masks.closed(signs, 1), 2)
        return self._faint

    def _rest(self, around: tuple[slice, slice], own: Mask, at_edge: bool) -> float | None:
        near = masks.grown(own, 3)
        rest = self._time - _latest(self.moved_at[around][near])
        if at_edge:
            return rest if rest >= EDGE_REST else None
        free = self._time - _latest(self._clear_at[around][own], 0.1)
        if free < RESTLESS and min(rest, free, self._time - _latest(self._reached_at[around][own])) < REST:
            return None
        return rest

    def _held_faintly(self, around: tuple[slice, slice], own: Mask) -> bool:
        """Whether an arm that is nearly the table's colour leads from here to the edge."""
        faint = masks.opened(masks.closed(self.faint() | self.changed, 1), 3)
        seeds = np.zeros_like(faint)
        seeds[around] = own
        limb = masks.connected_to(faint, seeds)
        lately_moved = self.moved_at > self._time - 6
        return bool((limb & self._rim).any()) and masks.share(lately_moved, limb & ~seeds) > 0.3


def _latest(times: Array, spared: float = 0.02) -> float:
    """The latest time, but for a few pixels: compression makes some flicker for ever."""
    rank = max(0, times.size - 2 - int(spared * times.size))
    return float(np.partition(times, rank)[rank])


def _level(frame: Rgb) -> Array:
    return cv2.log(grey(frame).astype(np.float32) + FLOOR)


def _solid(matter: Mask) -> Mask:
    """Drop specks, join what is nearly joined, and fill outlines."""
    neighbours = cv2.boxFilter(masks.as_bytes(matter), -1, (5, 5), normalize=False)
    return masks.filled(masks.closed(matter & (neighbours >= 5), 2))
