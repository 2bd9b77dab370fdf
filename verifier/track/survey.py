"""A survey: one pass over the whole frame that finds the people, so that their still parts need no separate looks."""

from typing import NamedTuple

import numpy as np

from models.finders.readout import BODY, DISH, HAND, TABLE
from verifier.detect.detector import Detector
from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.track import settings
from verifier.track.background import Background
from verifier.track.compared_maps import compare_maps
from verifier.track.decision import NEW, NEW_CARD, PUSHED
from verifier.track.scene import Scene


class Survey(NamedTuple):
    """A survey's result, as masks on the coarse picture."""

    people: Mask
    places: list[Mask]
    """Where a thing may have come or gone."""
    absorbed: Mask


def survey(detector: Detector, background: Background, scene: Scene, resting: Mask, fresh: Mask) -> Survey:
    """Finds the people and the places worth a look, and absorbs the rest of `resting` into the background.

    `fresh` areas have only just come to rest, so they get a look only where nobody touches them.
    """
    maps = compare_maps(detector, background, scene, scene.view.bounds, resting)
    people = maps.pixels(maps.now.people)
    came, went = (it[..., (NEW, NEW_CARD, PUSHED)].sum(axis=2) > settings.WORTH_A_LOOK for it in (maps.came, maps.was))
    things = [maps.pixels(it) & ~people for cells in (went, came & ~maps.now.people) for it in masks.blobs(cells)]
    places = [it & scene.foreground for it in things if masks.share(scene.still, it & scene.foreground) > 0.8]
    fresh = fresh & ~masks.connected_to(np.logical_or.reduce([people, *places]), masks.dilate(people, 3))
    places = [
        it for it in places if masks.area(it & (resting | fresh)) >= settings.LEAST_AREA and scene.is_distinct(it)
    ]
    is_bare = np.minimum(maps.now.wide.probability(TABLE, DISH), maps.before.wide.probability(TABLE, DISH, HAND, BODY))
    near = masks.dilate(maps.pixels(maps.people | came | went | (is_bare < 0.6)), 4)
    absorbed = masks.dilate(resting, 2) & scene.still & ~near
    background.absorb(scene, absorbed)
    return Survey(people, places, absorbed)
