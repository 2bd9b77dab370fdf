"""Plates, trays and mats: objects when they are empty, and part of the table when they carry something."""

from collections.abc import Sequence

import cv2
import numpy as np

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Mask
from verifier.table.spread.found import Found
from verifier.table.spread.look import Look
from verifier.table.spread.pieces import grown, patches_of
from verifier.table.spread.readout import DISH

SMALLEST_DISH = 20
"""In cells."""
RIM_BELOW = 1.2
"""A "dish" that is less than this many times the one object that it touches is that object's own rim."""


def with_empty_dishes(wide: Look, objects: Sequence[Found], cards: Sequence[SeenCard]) -> list[Found]:
    objects = list(objects)
    for patch in patches_of(wide.chance(DISH), sure_from=0.9):
        if patch.sum() < SMALLEST_DISH or _meets_edge(patch):
            continue
        hull = cv2.convexHull(np.argwhere(patch)[:, ::-1].astype(np.int32))
        filled = cv2.fillConvexPoly(np.zeros(patch.shape, np.uint8), hull, (1,)) > 0
        touched = [found for found in objects if (wide.drawn(found) & grown(filled, 1)).any()]
        dish = Found.within(wide.frame, filled)
        cards_borne = sum(dish.box.intersection(card.box).area > 0.9 * card.box.area for card in cards)
        if len(touched) == 1 and patch.sum() < RIM_BELOW * wide.drawn(touched[0]).sum():
            objects[objects.index(touched[0])] = Found.within(wide.frame, patch | wide.drawn(touched[0]))
        elif not touched and not cards_borne and patch.sum() > 0.8 * filled.sum():
            objects.append(dish)
    return objects


def _meets_edge(mask: Mask) -> bool:
    return bool(mask[[0, -1]].any() or mask[:, [0, -1]].any())
