"""Measures how long each pixel has been still. It runs on every analysed frame, with no network."""

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.imaging.masks import Array
from verifier.track import settings
from verifier.track.comparison import FramePair, differs
from verifier.track.light import Light
from verifier.track.registration import warped
from verifier.track.view import View


class Motion:
    """Works on the coarse picture. All frames must have the same size."""

    def __init__(self, view: View) -> None:
        self.moving: Mask = np.zeros(view.coarse.shape[:2], bool)
        self._anchor = view.coarse.copy()
        """Each pixel as it was when it last moved, in the background's light."""
        self._moved_at = np.full(view.coarse.shape[:2], view.time)
        self._time = self._sharp_at = self._calm_from = view.time

    def see(self, view: View, compared: FramePair, resumed: bool) -> Array:
        """Seconds of stillness per pixel; zero while the camera shakes or refocuses. `resumed` means lost frames."""
        if resumed or not 0 <= view.time - self._time < settings.LONGEST_GAP:
            self._moved_at[:] = self._sharp_at = self._calm_from = view.time
        self._time, frame = view.time, compared.light.undone(view.coarse)
        changed = differs(self._anchor, frame, compared.noise)
        self.moving = masks.dilate(changed, 1)
        self._moved_at[self.moving] = view.time
        cv2.copyTo(frame, masks.as_bytes(changed), self._anchor)
        self._sharp_at = self._sharp_at if compared.softer > 0 else view.time
        if view.time < self._calm_from or 0 < view.time - self._sharp_at < settings.REFOCUS:
            return np.zeros(changed.shape, np.float32)
        return np.asarray(view.time - self._moved_at, np.float32)

    def shift(self, shift: Array, view: View) -> None:
        self._anchor = warped(self._anchor, shift, view.coarse)
        if np.abs(shift[:2, 2]).max() > 0.75:  # a smaller shift is vibration, which may never stop
            self._calm_from = view.time + settings.SHAKING

    def relight(self, light: Light) -> None:
        self._anchor = light.applied(self._anchor)
