"""The table as it was last understood: with its objects and cards, and without whoever has reached in since."""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.masks import Array
from verifier.track import settings
from verifier.track.comparison import FramePair
from verifier.track.motion import Rest
from verifier.track.registration import scaled, warped
from verifier.track.shadows import without_shadows
from verifier.track.view import View


@dataclass(frozen=True, eq=False)
class Scene:
    """A frame against the background. The masks are on the coarse picture."""

    view: View
    compared: FramePair
    differing: Mask
    foreground: Mask
    """What differs, less its shadows."""
    still: Mask
    long_still: Mask
    """For longer than a hand takes to let go."""


class Background:
    def __init__(self, view: View) -> None:
        self._full, self._coarse = view.full.copy(), view.coarse.copy()
        self._changed: Mask = np.zeros(view.coarse.shape[:2], bool)
        self._refreshed_at = view.time

    def compare(self, rest: Rest) -> Scene:
        compared = FramePair.of(self._coarse, rest.view.coarse, self._changed)
        self._changed = compared.foreground
        solid = without_shadows(compared.foreground, compared.before, compared.now, compared.noise)
        differing = masks.fill_holes(masks.closing(compared.foreground, 2))
        still, long_still = (rest.still_for >= seconds for seconds in (settings.GLIMPSE, settings.LETTING_GO))
        return Scene(rest.view, compared, differing, solid, still, long_still)

    def picture(self, scene: Scene, window: Box) -> Rgb:
        """At full size. Inside the window, it has the frame's light and focus."""
        picture, view = self._full.copy(), scene.view
        relit = scene.compared.light.applied_in(picture[window.slices], window, view.bounds)
        picture[window.slices] = scene.compared.alike(relit, view.full.shape[1] / view.coarse.shape[1])
        return picture

    def shift(self, shift: Array, view: View) -> None:
        self._full = warped(self._full, scaled(shift, view), view.full)
        self._coarse = warped(self._coarse, shift, view.coarse)
        self._refreshed_at = min(self._refreshed_at, view.time + 2 * settings.SHAKING - settings.REFRESH)

    def absorb(self, scene: Scene, where: Mask) -> None:
        """Takes a part of the frame, in the remembered light."""
        view, compared = scene.view, scene.compared
        if where.any():
            region = view.region(where)
            box = region.box.intersection(view.bounds)
            part = compared.light.inverse().applied_in(view.full[box.slices], box, view.bounds)
            cv2.copyTo(part, masks.as_bytes(region.drawn(box, *box[2:])), self._full[box.slices])
            cv2.copyTo(compared.light.undone(view.coarse), masks.as_bytes(where), self._coarse)

    def refresh(self, view: View, still_for: Array) -> None:
        """Now and then, so that slow changes of light never add up to a difference."""
        if 0 <= view.time - self._refreshed_at < settings.REFRESH or not still_for.any():
            return
        compared, self._refreshed_at = FramePair.of(self._coarse, view.coarse, self._changed), view.time
        solid = without_shadows(compared.foreground, compared.before, compared.now, compared.noise)
        busy = masks.dilate(solid, 3) | masks.connected_to(compared.foreground, solid)
        clear = masks.as_bytes(~busy & (still_for > settings.REFRESH / 2))
        self._full, self._coarse = compared.light.applied(self._full), compared.light.applied(self._coarse)
        cv2.copyTo(view.full, cv2.resize(clear, view.bounds[2:], interpolation=cv2.INTER_NEAREST), self._full)
        cv2.copyTo(view.coarse, clear, self._coarse)
