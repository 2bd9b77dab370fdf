"""Where people were last seen, and in what colours. Someone who sways at the table would keep the networks busy."""

import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask, Rgb
from verifier.imaging.masks import Array
from verifier.track import settings
from verifier.track.view import View

_LEVELS = 16  # of each channel, in the histogram
_RARE = 0.001  # of the people's pixels: fewer are the table, at the edge of a mask


class PeopleMemory:
    """On the coarse picture."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._mask: Mask = np.zeros(shape[:2], bool)
        self._near = self._mask
        self._bins = np.zeros(shape[:2], np.int16)
        self._seen_at = np.full(shape[:2], -np.inf)

    def note(self, view: View, looked_at: Mask, people: Mask) -> None:
        self._mask = self._mask & ~looked_at | people
        self._near = masks.dilate(self._mask, settings.SWAY)
        self._bins[people], self._seen_at[people] = _bins(view.coarse[people]), view.time

    def may_be(self, blob: Mask, frame: Rgb) -> bool:
        """It lies at someone's last place, and is a scrap or has their colours."""
        if masks.share(self._near, blob) < settings.PERSON_SHARE:
            return False
        histogram = np.bincount(self._bins[self._mask], minlength=_LEVELS**3)
        is_worn = (histogram > _RARE * histogram.sum())[_bins(frame[blob])]
        return masks.area(blob) < settings.PLAIN_AREA or float(is_worn.mean()) > settings.PERSON_SHARE

    def was_just_seen(self, blob: Mask, time: float) -> bool:
        return 0 <= time - float(np.median(self._seen_at[blob])) < settings.PERSON_REST


def _bins(colours: Array) -> Array:
    return np.asarray(colours // (256 // _LEVELS) @ (_LEVELS**2, _LEVELS, 1))
