"""Applies light and sensor noise. The noise is precomputed, so it costs one addition per frame."""

import cv2
import numpy as np

from api.simulator.camera import VirtualCamera
from verifier.imaging.geometry import Rgb

Gain = tuple[float, float, float]

_SLACK = 128  # pixels; the noise field is this much larger than a frame, and each frame uses another offset


class Sensor:
    def __init__(self, camera: VirtualCamera, seed: int) -> None:
        self._camera, self._seed = camera, seed
        self._levels: tuple[Gain, Rgb] | None = None
        # Pixels are unsigned, so the noise is raised by this bias, and `exposed` lowers the picture to match.
        self._bias = round(3 * camera.noise)
        random = np.random.default_rng(seed)
        height, width = camera.height + _SLACK, camera.width + _SLACK
        # Demosaicing makes real noise coarser than a pixel, and mostly grey.
        shape = min(height, 1400) * 2 // 3, min(width, 2100) * 2 // 3
        grain = 0.9 * random.standard_normal((*shape, 1), dtype=np.float32)
        grain = grain + 0.45 * random.standard_normal((*shape, 3), dtype=np.float32)
        tile = np.rint(grain * camera.noise + self._bias).clip(0, 255).astype(np.uint8)
        tile = np.asarray(cv2.resize(tile, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_NEAREST), dtype=np.uint8)
        self._field = np.tile(tile, (-(-height // tile.shape[0]), -(-width // tile.shape[1]), 1))[
            :height, :width
        ].copy()

    def exposed(self, rgb: Rgb, gain: Gain) -> Rgb:
        if self._levels is None or self._levels[0] != gain:
            levels = np.arange(256)[:, None] * np.multiply(gain, self._camera.tint) - self._bias
            self._levels = gain, levels.round().clip(0, 255).astype(np.uint8).reshape(256, 1, 3)
        return np.asarray(cv2.LUT(rgb, self._levels[1]), dtype=np.uint8)

    def noise(self, index: int) -> Rgb:
        """The noise to add to an exposed picture. Consecutive frames never get the same noise."""
        x, y = (index * 37 + self._seed) % _SLACK, np.random.default_rng([self._seed, index]).integers(_SLACK)
        return self._field[y : y + self._camera.height, x : x + self._camera.width]
