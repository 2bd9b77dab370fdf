"""One frame compared with the background."""

from dataclasses import dataclass
from functools import cached_property

import cv2

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.masks import Array, highest
from verifier.track import settings
from verifier.track.comparison import FramePair
from verifier.track.shadows import without_shadows
from verifier.track.view import View


@dataclass(frozen=True, eq=False)
class Scene:
    """The masks are on the coarse picture."""

    view: View
    compared: FramePair
    still_for: Array
    """The seconds for which each pixel has been still."""

    @cached_property
    def foreground(self) -> Mask:
        """The pixels that differ from the background, without shadows."""
        pair = self.compared
        return without_shadows(pair.foreground, pair.before, pair.now, pair.noise)

    @cached_property
    def still(self) -> Mask:
        return self.still_for >= settings.GLIMPSE

    def is_distinct(self, place: Mask) -> bool:
        """Whether the change at `place` is more than a faint stain, or an edge that has shifted by a pixel or two."""
        window = Box.around(place).grown(2).clipped(*place.shape[::-1]).slices
        before, now = self.compared.before[window], self.compared.now[window]
        beyond = [
            cv2.max(
                cv2.subtract(one, cv2.dilate(other, masks.disc(2))), cv2.subtract(cv2.erode(other, masks.disc(2)), one)
            )
            for one, other in ((before, now), (now, before))
        ]
        return (
            masks.area(place[window] & (highest(cv2.max(*beyond)) > settings.DISTINCT_FROM)) >= settings.LEAST_AREA // 2
        )
