"""Which of the regions that differ from the table have been still for long enough to be looked at."""

import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.imaging.masks import Array
from verifier.track import settings


def regions_at_rest(foreground: Mask, still_for: Array, pending: Mask) -> tuple[list[Mask], Mask]:
    """Those that are due, and what stays pending: pixels that have come to rest since they were last looked at.

    A blob that is small, reaches the picture's edge or moves in part is most often a piece of a person, and waits
    longer. But an object may be small, or lie at the edge or beside a hand, so its turn comes too.
    """
    due, waiting = list[Mask](), np.zeros_like(pending)
    near = masks.dilate(pending, 4)  # a hand that has gone may have let go of its neighbour
    for blob in masks.blobs(masks.connected_to(foreground, near), settings.LEAST_AREA):
        rested = float(np.quantile(still_for[blob], 0.03))
        is_cut = masks.area(blob[[0, -1]]) + masks.area(blob[:, [0, -1]]) > settings.LEAST_CONTACT
        is_plain = not is_cut and masks.area(blob) >= settings.PLAIN_AREA
        if rested >= (settings.GLIMPSE if is_plain else settings.LONG_REST):
            due.append(blob)
            continue
        still = masks.opening(blob & (still_for >= settings.PART_REST), 2)
        parts = [part for part in masks.blobs(still, 3 * settings.LEAST_AREA) if masks.share(near, part) > 0.5]
        parts = [part for part in parts if masks.share(blob, masks.ring(part, 1, 3)) < settings.MOST_JOINED]
        due += parts
        waiting |= blob & near & ~masks.dilate(np.logical_or.reduce([np.zeros_like(blob), *parts]), 4)
    return due, waiting
