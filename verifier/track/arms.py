"""Following arms from frame to frame, from the picture's edge inwards. It uses no network."""

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.masks import Array
from verifier.track import settings


class Arms:
    """Arm masks on the coarse picture. An arm includes all that is connected to it: its owner and what it touches."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.mask: Mask = np.zeros(shape[:2], bool)
        self.seen: Mask = self.mask.copy()
        """The pixels that the networks classified as people, and that have not moved since."""
        self.remembered: Mask = self.mask.copy()
        """The people who are part of the background picture, where background subtraction says nothing."""
        self.labels: Array = np.zeros(shape[:2], np.int32)
        """The connected-component label of each blob."""
        self._rim = np.pad(self.mask[1:-1, 1:-1], 1, constant_values=True)

    def follow(self, foreground: Mask, faint: Mask, moving: Mask) -> None:
        """`faint` is the still foreground with its shadows. It connects glass or a dark wrist to the arm."""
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
        """Whether the blob is a hand that has just stopped, cut off from its arm by a table-coloured wrist.

        Such a hand is the last thing to move there, whereas an object stops before the hand moves away.
        """
        window = Box.around(place).grown(settings.WAKE).clipped(*place.shape[::-1]).slices
        own, seconds = place[window], still_for[window]
        around, last = seconds[~masks.dilate(own, 3)], float(np.quantile(seconds[own], 0.02))
        wake, later = (masks.area(around <= last + it) for it in (settings.LETTING_GO, settings.STEP / 2))
        return bool(self.mask.any()) and wake > settings.WAKE_AREA > later and last < settings.LETTING_GO

    def shift(self, shift: Array) -> None:
        size = self.mask.shape[::-1]
        self.remembered = cv2.warpAffine(masks.as_bytes(self.remembered), shift[:2], size) > 0
