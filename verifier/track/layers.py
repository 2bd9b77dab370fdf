"""Each thing put on the table is a layer of the background, which stores the pixels that it covers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.masks import Array
from verifier.imaging.region import Region
from verifier.imaging.resize import fit_within
from verifier.track import settings
from verifier.track.comparison import differs
from verifier.track.light import Light
from verifier.track.scene import Scene

_COMPARED_SIDE = 80
_NOISE = 2  # grey levels
_RIM = 4  # pixels around a mask that may also belong to the thing
_SHADOW = 0.2  # how far its shadow may reach, as a fraction of its length


@dataclass(eq=False)
class Layer:
    region: Region
    frame: Box
    under: Rgb
    """The background's pixels in `frame` before the thing arrived."""
    gains: Array = field(default_factory=lambda: np.ones(3))
    """The RGB gains since `under` was saved. Applying each change to the pixels would accumulate rounding errors."""

    @classmethod
    def on(cls, background: Rgb, region: Region) -> "Layer":
        frame = region.box.grown(max(2 * _RIM, round(_SHADOW * max(region.box[2:])))).clipped(*background.shape[1::-1])
        return cls(region, frame, background[frame.slices].copy())

    def relight(self, light: Light, bounds: Box) -> None:
        row, column = (np.divide(self.frame.centre, bounds[2:])[::-1] * light.gains.shape[:2]).astype(int)
        self.gains = self.gains * light.gains[row, column]

    def is_uncovered(self, background: Rgb, scene: Scene, later: Sequence["Layer"]) -> bool:
        """Whether the frame shows the pixels under this layer again, ignoring where a `later` layer still lies."""
        pictures = self._relit, background[self.frame.slices], self._shown_in(scene)
        under, above, now = (fit_within(it, _COMPARED_SIDE) for it in pictures)
        own = self.region.drawn(self.frame, *under.shape[1::-1])
        covering = own & differs(under, above, _NOISE)
        for layer in later:
            covering &= ~layer.region.drawn(self.frame, *under.shape[1::-1]) | differs(above, now, _NOISE)
        is_telling = masks.share(covering, own) > 0.2
        return is_telling and masks.share(differs(under, now, _NOISE), covering) < settings.STILL_COVERING

    def with_its_shadow(self, background: Rgb, scene: Scene) -> Region:
        """The thing's region, and whatever else around it has gone back to how it was before the thing came."""
        under, shown, above = self._relit, self._shown_in(scene), background[self.frame.slices]
        own, is_back = self.region.drawn(self.frame, *self.frame[2:]), ~differs(under, shown, _NOISE)
        shadow = masks.connected_to(masks.dilate(own, _RIM) | differs(under, above, _NOISE) & is_back, own)
        return Region(self.frame, own | shadow & is_back)

    def peel(self, background: Rgb, above: Sequence["Layer"]) -> None:
        """Removes this layer in place, from the background and from the pixels that later layers have saved."""
        under, own = self._relit, masks.dilate(self.region.drawn(self.frame, *self.frame[2:]), _RIM)
        for layer in above:
            if (shared := layer.frame.intersection(self.frame)).area:
                mine, its = (shared.moved(-it.frame.x, -it.frame.y).slices for it in (self, layer))
                cv2.copyTo(
                    cv2.transform(under[mine], np.diag(1 / layer.gains)), masks.as_bytes(own[mine]), layer.under[its]
                )
                own = own & ~layer.region.drawn(self.frame, *self.frame[2:])
        cv2.copyTo(under, masks.as_bytes(own), background[self.frame.slices])

    def shifted(self, shift: Array, background: Rgb) -> "Layer | None":
        """This layer, moved by `shift` onto the already warped background. None if it has left the picture."""
        moved = Layer.on(background, self.region.transformed(shift))
        if not moved.frame.area:
            return None
        between = shift[:2].copy()
        between[:, 2] += shift[:2, :2] @ self.frame[:2] - moved.frame[:2]
        cv2.warpAffine(self._relit, between, moved.frame[2:], moved.under, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)
        return moved

    def _shown_in(self, scene: Scene) -> Rgb:
        """The frame's pixels here, in the background's light."""
        view = scene.view
        return scene.compared.light.inverse().applied_in(view.full[self.frame.slices], self.frame, view.bounds)

    @property
    def _relit(self) -> Rgb:
        return np.asarray(cv2.transform(self.under, np.diag(self.gains)), np.uint8)
