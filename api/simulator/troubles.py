"""What real cameras and real rooms add to a clip: refocusing, flicker, a loss of colour, glare, a person in view."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from api.simulator.arms import SLEEVES
from api.simulator.cloths import clouds
from verifier.imaging.geometry import Rgb

Kind = Literal["refocus", "flicker", "grey", "glare", "bystander"]


@dataclass(frozen=True)
class Trouble:
    kind: Kind
    start: float
    seconds: float

    def applied(self, rgb: Rgb, time: float) -> Rgb:
        if not 0 <= (elapsed := time - self.start) < self.seconds:
            return rgb
        height, width = rgb.shape[:2]
        swell = min(1.0, (elapsed + 0.05) / 0.3, (self.seconds - elapsed) / 0.3)
        match self.kind:
            case "refocus":
                return np.asarray(cv2.GaussianBlur(rgb, (0, 0), max(0.1, swell * width / 200)), np.uint8)
            case "grey":
                return np.asarray(cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), np.uint8)
            case "flicker":
                bands = 1 + 0.15 * np.sin(2 * np.pi * (3.5 * np.arange(height, dtype=np.float32) / height + 2.3 * time))
                return np.asarray((rgb * bands[:, None, None]).clip(0, 255), np.uint8)
            case "glare":
                return np.asarray(
                    cv2.scaleAdd(_glare(width, height), swell, rgb.astype(np.float32)).clip(0, 255), np.uint8
                )
            case "bystander":
                return _with_torso(
                    rgb, round(width * (0.4 + 0.02 * math.sin(1.7 * time) + 0.01 * math.sin(4.1 * time)))
                )


@lru_cache(2)
def _glare(width: int, height: int) -> np.ndarray:
    y, x = np.mgrid[:height, :width] / np.float32(width)
    spot = 110 * np.exp(-((x - 0.7) ** 2 + 2 * (y - 0.2) ** 2) / 0.012)
    return np.dstack([spot.astype(np.float32)] * 3)


def _with_torso(rgb: Rgb, left: int) -> Rgb:
    """Someone leans over the top edge of the table, and sways."""
    width, height = rgb.shape[1] // 5, rgb.shape[0] // 8
    y, x = np.mgrid[0 : 1 : height * 1j, -1 : 1 : width * 1j]
    bulge = 1 - x**4 - y**2
    folds = (
        0.7 + 0.3 * np.sqrt(bulge.clip(0)) + 0.1 * clouds(np.random.default_rng(0), (height, width), height, width / 12)
    )
    rgb = rgb.copy()
    rgb[:height, left : left + width][bulge > 0] = (folds[..., None] * SLEEVES[0]).clip(0, 255)[bulge > 0]
    return rgb
