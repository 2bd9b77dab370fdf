"""Runs the networks on one place in the background and in the frame. The background's feature maps are cached."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.encoder import Floats
from models.finders.readout import BODY, HAND
from verifier.detect.detector import Detector
from verifier.detect.search import Search
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region, resample
from verifier.track import settings
from verifier.track.background import Background, KeptMap
from verifier.track.decision import ANSWERS, HELD, OLD, Shot, decided
from verifier.track.scene import Scene
from verifier.track.view import View


@dataclass(frozen=True, eq=False)
class ComparedMaps:
    scene: Scene
    before: Search
    now: Search
    was: Floats
    """The decision network's class probabilities for each cell of the background."""
    came: Floats
    """The decision network's class probabilities for each cell of the frame."""

    @property
    def view(self) -> View:
        return self.scene.view

    @property
    def frame(self) -> Box:
        return self.now.wide.frame

    @cached_property
    def people(self) -> Mask:
        """The cells of people and what they hold. Clothes must reach the map's edge: a sock by itself is an object."""
        # Clutter may be mistaken for a person, but then it is in both pictures.
        is_clutter = (
            (self.was[..., HELD] > 0.3)
            & (self.now.wide.probability(HAND, BODY) < 0.3)
            & (self.now.wide.maps.held < 0.3)
        )
        held = (self.came[..., HELD] > 0.5) & ~is_clutter
        held = np.logical_or.reduce([np.zeros_like(held), *masks.blobs(held, settings.LEAST_PERSON_CELLS)])
        return masks.reaching_the_rim(held) | masks.connected_to(
            held, held & (self.now.wide.probability(HAND) > settings.SURE_HAND)
        )

    def cells(self, mask: Mask) -> Mask:
        """Converts a mask on the coarse picture to map cells."""
        return self.now.wide.cover(Region(self.view.bounds, mask)) > 0.15

    def pixels(self, cells: Mask) -> Mask:
        """Converts map cells to a mask on the coarse picture."""
        size = self.view.coarse.shape[1::-1]
        return np.asarray(resample(cells * np.uint8(255), self.frame, self.view.bounds, *size) > 127)


def compare_maps(detector: Detector, background: Background, scene: Scene, box: Box, place: Mask) -> ComparedMaps:
    """Compares the background with the frame around `box`."""
    view = scene.view
    kept, rgb = map_background(detector, background, scene, box, place)
    now = detector.search(view.full, kept.view.frame, _patches(kept.view.frame, view))
    maps = ComparedMaps(
        scene, now.through(kept.view, rgb), now, *decided(Shot(rgb, kept.view), Shot(view.full, now.wide))
    )
    if scene.compared.is_same_mode:  # changes that the background absorbed after the map was cached are not new
        known = maps.cells(masks.dilate(kept.outdated, 2)) & ~maps.cells(masks.dilate(scene.foreground, 3))
        maps.was[known] = maps.came[known] = np.eye(ANSWERS)[OLD]
    return maps


def map_background(
    detector: Detector, background: Background, scene: Scene, box: Box, place: Mask
) -> tuple[KeptMap, Rgb]:
    """The background's map around `box`, and its picture. A cached map is only used if it is valid at `place`."""
    view = scene.view
    side = max(settings.CONTEXT * max(box[2:]), settings.SMALLEST_VIEW * view.span)
    frame, needed = box.square(side).slid_into(view.bounds), box.grown(max(box[2:]) // 8).intersection(view.bounds)
    kept = background.kept_map(frame, needed, place) if scene.compared.is_same_mode else None
    frame = kept.view.frame if kept else frame
    rgb = background.picture(scene, frame.grown(max(frame[2:]) // 4).intersection(view.bounds))
    if kept is None:
        mapped = detector.mapper.map(rgb, frame, _patches(frame, view))
        kept = background.keep(mapped, np.full(place.shape, not scene.compared.is_same_mode))
    return kept, rgb


def _patches(frame: Box, view: View) -> float:
    return float(np.interp(frame.area / view.bounds.area, (0.15, 1), settings.VIEW_PATCHES))
