"""The simulated camera: where it looks from, and how good its sensor is."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

TABLE_WIDTH, TABLE_HEIGHT = 1920, 1080
"""The playing area in table pixels, which are the pixels of the overhead 1080p camera: about 0.63 mm each."""

Spot = tuple[float, float]
Matrix = NDArray[np.float64]

_DISTANCE = 1.25  # the camera's distance in multiples of `span`, which gives a field of view of 44 degrees


@dataclass(frozen=True)
class VirtualCamera:
    width: int = 1920
    height: int = 1080
    slant: float = 0
    """Degrees from the vertical. The camera stands on the side of the bottom edge."""
    span: float = TABLE_WIDTH
    """The number of table pixels visible across the middle of the picture."""
    aim: Spot = (TABLE_WIDTH / 2, TABLE_HEIGHT / 2)
    fps: float = 30
    noise: float = 2
    """The standard deviation of the sensor's noise, in levels of 255."""
    quality: int | None = 85
    """JPEG quality, or None for no compression."""
    softness: float = 0.5
    """The lens's blur, in pixels."""
    tint: tuple[float, float, float] = (1, 1, 1)
    """The gain of red, green and blue that a wrong white balance leaves."""

    def homography(self) -> Matrix:
        """The transform from table pixels to picture pixels."""
        distance, slant = _DISTANCE * self.span, math.radians(self.slant)
        focal = _DISTANCE * self.width
        lens = np.array([[focal, 0, self.width / 2], [0, focal, self.height / 2], [0, 0, 1]])
        tilt = np.array([[1, 0, 0], [0, math.cos(slant), 0], [0, -math.sin(slant), distance]])
        return np.asarray(lens @ tilt @ shift(-self.aim[0], -self.aim[1]) / distance)


OVERHEAD = VirtualCamera()
CHEAP = VirtualCamera(1280, 720, slant=45, span=2200, noise=3.5, quality=70, softness=0.6, tint=(0.94, 1, 1.06))


def shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], dtype=np.float64)


def turn(degrees: float) -> Matrix:
    """A rotation that is clockwise as seen in a picture."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def stretch(x: float, y: float) -> Matrix:
    return np.diag([float(x), float(y), 1.0])


def mapped(matrix: Matrix, points: ArrayLike) -> Matrix:
    """Applies a homography to points given as rows of x and y."""
    projected = np.asarray(points, dtype=np.float64).reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(projected[:, :2] / projected[:, 2:])


def magnification(matrix: Matrix, spot: Spot) -> float:
    """Picture pixels per table pixel, across the picture, at that spot."""
    left, right = mapped(matrix, [spot, (spot[0] + 1, spot[1])])
    return float(np.linalg.norm(right - left))
