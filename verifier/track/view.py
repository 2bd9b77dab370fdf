"""One frame, at full size and at the coarse size (about 480 x 270) used for motion detection."""

import math
from dataclasses import dataclass

from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import resize
from verifier.track.settings import COARSE_AREA


@dataclass(frozen=True, eq=False)
class View:
    time: float
    full: Rgb
    coarse: Rgb

    @classmethod
    def of(cls, rgb: Rgb, time: float) -> "View":
        height, width = rgb.shape[:2]
        scale = min(1.0, math.sqrt(COARSE_AREA / (width * height)))
        return cls(time, rgb, resize(rgb, max(16, round(width * scale)), max(16, round(height * scale))))

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.full.shape[1], self.full.shape[0])

    @property
    def span(self) -> float:
        """The width of a 16:9 picture of the same area, in pixels. It sets the scale until a card has been seen."""
        return math.sqrt(self.bounds.area * 16 / 9)

    def region(self, coarse: Mask) -> Region:
        return Region.within(self.bounds, coarse)

    def mask(self, region: Region) -> Mask:
        """The region as a mask on the coarse picture."""
        return region.drawn(self.bounds, self.coarse.shape[1], self.coarse.shape[0])
