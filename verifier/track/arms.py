"""Following arms from frame to frame, from the picture's edge inwards. It uses no network."""

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.masks import Array
from verifier.track import settings


class Arms:
    """On the coarse picture. An arm is all that hangs together with it: its owner, and whatever it holds or touches."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.mask: Mask = np.zeros(shape[:2], bool)
        self.seen: Mask = self.mask.copy()
        """What the networks took for people, and has not moved since."""
        self.remembered: Mask = self.mask.copy()
        """The people in the background. Against them, nothing can be told from the pixels."""
        self.labels: Array = np.zeros(shape[:2], np.int32)
        """Another number for each blob."""
        self._rim = np.pad(self.mask[1:-1, 1:-1], 1, constant_values=True)

    def follow(self, foreground: Mask, faint: Mask, moving: Mask) -> None:
        """`faint` is what differs and is still, with its shadows: glass, or a dark wrist, joins an arm by it."""
        self.seen = self.seen & ~moving
        bodies = foreground | self.remembered
        count, numbered = cv2.connectedComponents(masks.as_bytes(masks.dilate(bodies, settings.ARM_GAP) | faint))
        labels = np.asarray(numbered, np.int32)

        def areas(mask: Mask) -> Array:
            return np.bincount(labels[mask & bodies], minlength=count)

        area = areas(bodies)
        is_arm = (areas(self._rim) > settings.LEAST_CONTACT) | (areas(self.remembered) > 0.3 * area)
        self.mask, self.labels = is_arm[labels] & bodies, labels

    def has_stopped_at(self, place: Mask, still_for: Array) -> bool:
        """A hand whose wrist has the table's colour is a blob by itself, but it came last. A thing is left behind."""
        window = Box.around(place).grown(settings.WAKE).clipped(*place.shape[::-1]).slices
        own, seconds = place[window], still_for[window]
        around, last = seconds[~masks.dilate(own, 3)], float(np.quantile(seconds[own], 0.02))
        wake, later = (masks.area(around <= last + it) for it in (settings.LETTING_GO, settings.STEP / 2))
        return bool(self.mask.any()) and wake > settings.WAKE_AREA > later and last < settings.LETTING_GO

    def shift(self, shift: Array) -> None:
        size = self.mask.shape[::-1]
        self.remembered = cv2.warpAffine(masks.as_bytes(self.remembered), shift[:2], size) > 0
