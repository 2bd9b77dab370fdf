"""The background model: the table with its known objects and cards, without the people who have since reached in."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from verifier.detect.feature_map import FeatureMap
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.masks import Array
from verifier.imaging.region import Region, resample
from verifier.track import settings
from verifier.track.layers import Layer
from verifier.track.registration import Landmarks, scaled, warped
from verifier.track.scene import Scene
from verifier.track.view import View

_FEATHER = 4  # coarse pixels


class KeptMap(NamedTuple):
    view: FeatureMap
    outdated: Mask
    """Where the background has changed since the map was computed."""


class Background:
    """The background at full and coarse size, with its layers and cached maps. Masks are on the coarse picture."""

    def __init__(self, view: View) -> None:
        self.full, self.coarse = view.full.copy(), view.coarse.copy()
        self.landmarks = Landmarks(self.coarse)
        self.original: Mask = np.ones(view.coarse.shape[:2], bool)
        """Where the background still shows the first frame, apart from changes of light."""
        self._layers: deque[Layer] = deque(maxlen=settings.MOST_LAYERS)
        self._maps: deque[KeptMap] = deque(maxlen=settings.KEPT_MAPS)
        self._refreshed_at = view.time

    def picture(self, scene: Scene, window: Box) -> Rgb:
        """The full-size background, matched to the frame's light and focus inside `window`."""
        picture, view = self.full.copy(), scene.view
        relit = scene.compared.light.applied_in(picture[window.slices], window, view.bounds)
        picture[window.slices] = scene.compared.alike(relit, view.full.shape[1] / view.coarse.shape[1])
        return picture

    def keep(self, view: FeatureMap, outdated: Mask) -> KeptMap:
        self._maps.appendleft(KeptMap(view, outdated))
        return self._maps[0]

    def kept_map(self, wanted: Box, needed: Box, place: Mask) -> KeptMap | None:
        """A cached map that contains `needed`, has about the scale of `wanted`, and is still valid at `place`."""
        for kept in self._maps:
            frame = kept.view.frame
            is_fine = (
                frame.area < (3 if max(needed[2:]) > settings.FINE_FROM * kept.view.cell_side else 1.5) * wanted.area
            )
            is_near = needed.intersection(frame) == needed and is_fine and frame.area > 0.5 * wanted.area
            if is_near and masks.share(kept.outdated, place) < settings.OUTDATED:
                self._maps.remove(kept)
                self._maps.appendleft(kept)
                return kept
        return None

    def absorb(self, scene: Scene, where: Mask, arrived: Sequence[Region] = ()) -> None:
        """Copies the frame at `where` into the background, relit to match. Each `arrived` region becomes a layer."""
        self._layers.extend(Layer.on(self.full, it) for it in arrived)
        if not where.any():
            return
        view, light = scene.view, scene.compared.light
        self.original = self.original & ~masks.dilate(where & scene.foreground, 2)
        free = masks.dilate(where, _FEATHER) & ~masks.dilate(scene.foreground & ~where, _FEATHER)
        weights = np.maximum(_feathered(free), where)
        box = view.region(masks.dilate(where, 2 * _FEATHER)).box.intersection(view.bounds)
        part = light.inverse().applied_in(view.full[box.slices], box, view.bounds)
        self.full[box.slices] = _blended(self.full[box.slices], part, resample(weights, view.bounds, box, *box[2:]))
        self.coarse = _blended(self.coarse, light.undone(view.coarse), weights)

    def outdate(self, where: Mask) -> None:
        for kept in self._maps:
            kept.outdated[where] = True

    def peel_uncovered(self, scene: Scene, place: Mask) -> list[Region]:
        """Removes and returns the layers at `place` whose things have clearly gone, lowest first: card, then object."""
        view = scene.view
        box, gone = view.region(place).box, []
        for at, layer in enumerate(layers := list(self._layers)):
            is_touched = layer.region.box.iou(box) and masks.share(place, view.mask(layer.region)) > 0.1
            if is_touched and layer.is_uncovered(self.full, scene, layers[at + 1 :]):
                gone.append(layer.region)
                layer.region = layer.with_its_shadow(self.full, scene)  # or its absence would be a new change
                self._peel(layer, view)
        return gone

    def peel(self, region: Region, view: View) -> None:
        """Removes the layer of the thing that lay in `region`, if there is one."""
        layer = max(self._layers, key=lambda it: it.region.iou(region), default=None)
        if layer and layer.region.iou(region) > settings.SAME_PLACE:
            self._peel(layer, view)

    def shift(self, shift: Array, view: View, beyond: Mask | None = None) -> None:
        """Warps the background after a move. The `beyond` area did not move with the rest, and comes from the frame."""
        whole = scaled(shift, view)
        full = warped(self.full, whole, view.full)
        coarse = View.of(full, view.time).coarse  # warping the coarse picture directly would blur its detail
        if beyond is not None:
            weights = _feathered(beyond)
            full, coarse = _blended(full, view.full, weights), _blended(coarse, view.coarse, weights)
        self._layers = deque(filter(None, (it.shifted(whole, full) for it in self._layers)), self._layers.maxlen)
        self.full, self.coarse, self.landmarks = full, coarse, Landmarks(coarse)
        self.original = ~(
            cv2.warpAffine(masks.as_bytes(~self.original), shift[:2], coarse.shape[1::-1], flags=cv2.INTER_NEAREST) > 0
        )
        if np.abs(shift - np.eye(3)).max() > 1:
            self._maps.clear()
        self._refreshed_at = min(self._refreshed_at, view.time + 2 * settings.SHAKING - settings.REFRESH)

    def refresh(self, scene: Scene) -> bool:
        """Periodically blends in the frame's calm areas, so that slow light changes never add up. True if it did."""
        view, compared = scene.view, scene.compared
        if 0 <= view.time - self._refreshed_at < settings.REFRESH or not scene.still_for.any():
            return False
        busy = masks.dilate(scene.foreground, 3) | masks.connected_to(compared.foreground, scene.foreground)
        calm = masks.closing(scene.still_for > settings.REFRESH / 2, 2)
        if not compared.is_same_mode:  # a background in two colour or focus modes would match no frame
            calm[:] = True
            self._maps.clear()
        weights = _feathered(masks.erode(calm & ~busy, _FEATHER))
        self.full = _blended(compared.light.applied(self.full), view.full, weights)
        self.coarse = _blended(compared.light.applied(self.coarse), view.coarse, weights)
        for layer in self._layers:
            layer.relight(compared.light, view.bounds)
        self.landmarks, self._refreshed_at = Landmarks(self.coarse), view.time
        return True

    def _peel(self, layer: Layer, view: View) -> None:
        at = self._layers.index(layer)
        del self._layers[at]
        layer.peel(self.full, list(self._layers)[at:])
        where = masks.dilate(view.mask(layer.region), 2)
        cv2.copyTo(View.of(self.full, view.time).coarse, masks.as_bytes(where), self.coarse)
        self.outdate(where)


def _feathered(mask: Mask) -> Array:
    """Softens a mask's edge, because a sharp seam between two lightings would look like an object."""
    return cv2.blur(mask.astype(np.float32), (2 * _FEATHER + 1,) * 2)


def _blended(rgb: Rgb, other: Rgb, weights: Array) -> Rgb:
    share = cv2.resize(weights, rgb.shape[1::-1])
    return np.asarray(cv2.blendLinear(rgb, other, 1 - share, share), np.uint8)
