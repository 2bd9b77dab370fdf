"""The first stage: when and where something came to rest. It sees every frame, with cheap pixels and no network."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask, Rgb
from verifier.imaging.masks import Array
from verifier.track import settings
from verifier.track.comparison import FramePair, differs
from verifier.track.registration import Landmarks, warped
from verifier.track.view import View


@dataclass(frozen=True, eq=False)
class Rest:
    """What motion makes of one frame. The maps have the coarse picture's size."""

    view: View
    settled: Mask
    """What has just come to rest, and is to be looked at."""
    still_for: Array
    """Seconds, at each pixel."""
    shift: Array = field(default_factory=lambda: np.eye(3))
    """How the camera has moved since the last one."""

    def after(self, skipped: "Rest") -> "Rest":
        """This one, standing in for an earlier one too."""
        return replace(self, settled=self.settled | skipped.settled, shift=self.shift @ skipped.shift)


class Motion:
    """Frames must keep their size."""

    def __init__(self, view: View) -> None:
        self._reference = view.coarse.copy()
        """Each pixel as it was when it last came to rest."""
        self._anchor = view.coarse.copy()
        """Each pixel as it was when it last moved, in the reference's light."""
        self._moved_at = np.full(view.coarse.shape[:2], view.time)
        self._foreground: Mask = np.zeros(view.coarse.shape[:2], bool)
        self._landmarks = Landmarks(self._reference)
        self._time = self._refreshed_at = self._sharp_at = self._calm_from = view.time

    def see(self, view: View, resumed: bool = False) -> Rest:
        """`resumed` says that frames were lost before this one."""
        if resumed or not 0 <= view.time - self._time < settings.LONGEST_GAP:
            self._moved_at[:] = self._refreshed_at = self._sharp_at = self._calm_from = view.time
        self._time, shift = view.time, self._follow_camera(view)
        compared = FramePair.of(self._reference, view.coarse, self._foreground)
        self._foreground, frame = compared.foreground, compared.light.undone(view.coarse)
        moving = differs(self._anchor, frame, compared.noise)
        self._moved_at[masks.dilate(moving, 1)] = view.time
        _copy(frame, self._anchor, moving)
        still_for = view.time - self._moved_at

        self._sharp_at = self._sharp_at if compared.softer > 0 else view.time
        if view.time < self._calm_from or 0 < view.time - self._sharp_at < settings.REFOCUS:
            return Rest(view, np.zeros_like(moving), np.zeros_like(still_for), shift)
        settled = self._foreground & (still_for >= settings.GLIMPSE)
        _copy(frame, self._reference, settled)
        if view.time >= self._refreshed_at + settings.REFRESH:
            self._refresh(view, compared, ~masks.dilate(self._foreground, 3) & (still_for > settings.GLIMPSE))
        return Rest(view, settled, still_for, shift)

    def _follow_camera(self, view: View) -> Array:
        shift = self._landmarks.shift(view.coarse)
        if shift is None:
            return np.eye(3)
        self._reference, self._anchor = (warped(rgb, shift, view.coarse) for rgb in (self._reference, self._anchor))
        self._landmarks = Landmarks(self._reference)
        if np.abs(shift[:2, 2]).max() > 0.75:  # less is a tremble, which may never stop
            self._calm_from = view.time + settings.SHAKING
        self._refreshed_at = min(self._refreshed_at, view.time + 2 * settings.SHAKING - settings.REFRESH)
        return shift

    def _refresh(self, view: View, compared: FramePair, clear: Mask) -> None:
        self._reference, self._anchor = compared.light.applied(self._reference), compared.light.applied(self._anchor)
        _copy(view.coarse, self._reference, clear)
        self._landmarks, self._refreshed_at = Landmarks(self._reference), view.time


def _copy(source: Rgb, target: Rgb, where: Mask) -> None:
    cv2.copyTo(source, masks.as_bytes(where), target)
