"""Which of the regions that differ from the table have been still for long enough to be looked at."""

import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.track import settings
from verifier.track.motion import Rest
from verifier.track.people import PeopleMemory


class RegionQueue:
    """The pixels that have come to rest since they were last looked at, on the coarse picture.

    A blob that is small, reaches the picture's edge, moves in part or looks like someone who was just there is most
    often a piece of a person, and waits longer. But an object may be any of these, so its turn comes too.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.people = PeopleMemory(shape)
        self._pending: Mask = np.zeros(shape[:2], bool)
        self._settled_at = np.full(shape[:2], -np.inf)
        self._due_at = np.full(shape[:2], np.inf)

    @property
    def is_empty(self) -> bool:
        return masks.area(self._pending) < settings.LEAST_AREA // 2

    def add(self, rest: Rest) -> None:
        postponed = self._due_at <= rest.view.time
        self._due_at[postponed] = np.inf
        self._pending |= rest.settled | postponed
        self._settled_at[rest.settled] = rest.view.time

    def postpone(self, where: Mask, until: float) -> None:
        self._due_at[where] = until

    def take_due(self, foreground: Mask, rest: Rest) -> list[Mask]:
        due, waiting = list[Mask](), np.zeros_like(foreground)
        near = masks.dilate(self._pending, 4)  # a hand that has gone may have let go of its neighbour
        for blob in masks.blobs(masks.connected_to(foreground, near), settings.LEAST_AREA):
            is_cut = masks.area(blob[[0, -1]]) + masks.area(blob[:, [0, -1]]) > settings.LEAST_CONTACT
            is_plain = not is_cut and masks.area(blob) >= settings.PLAIN_AREA
            rested = masks.share(rest.still_for >= (settings.GLIMPSE if is_plain else settings.LONG_REST), blob)
            if rested > 0.97 and not self._is_restless_person(blob, rest):
                due.append(blob)
                continue
            parts = [it for it in _still_parts(blob, rest, near) if not self._is_restless_person(it, rest)]
            due += parts
            waiting |= blob & near & ~masks.dilate(np.logical_or.reduce([np.zeros_like(blob), *parts]), 4)
        self._pending = waiting
        return due

    def _is_restless_person(self, blob: Mask, rest: Rest) -> bool:
        if not self.people.may_be(blob, rest.view.coarse):
            return False
        ages = rest.view.time - self._settled_at[masks.dilate(blob, 4)]
        stirred = masks.area((ages >= 0) & (ages < settings.PERSON_REST))
        return stirred > 0.03 * masks.area(blob) or self.people.was_just_seen(blob, rest.view.time)


def _still_parts(blob: Mask, rest: Rest, near: Mask) -> list[Mask]:
    still = masks.opening(blob & (rest.still_for >= settings.PART_REST), 2)
    parts = [part for part in masks.blobs(still, 3 * settings.LEAST_AREA) if masks.share(near, part) > 0.5]
    return [part for part in parts if masks.share(blob, masks.ring(part, 1, 3)) < settings.MOST_JOINED]
