"""Singling out the object that someone taps or boxes in a crowded picture."""

from collections.abc import Sequence

import numpy as np

from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

_FITS_FROM = 0.7
_REACH = 0.03  # of the picture's longer side: how far from an object a finger may land


def tapped(objects: Sequence[Region], whole: Box, x: float, y: float) -> Region | None:
    """The object nearest to the tap; of two that overlap there, the smaller."""
    reach = _REACH * max(whole.width, whole.height)
    near = [
        (distance, found)
        for found in objects
        if (distance := _distance(found, x, y)) <= reach or found.box.iou(Box(int(x), int(y), 1, 1))
    ]
    return min(near, key=lambda pair: (pair[0], pair[1].area))[1] if near else None


def boxed(objects: Sequence[Region], box: Box) -> Region | None:
    """The object that a drawn box fits, if it is one of those found."""
    return next((found for found in objects if found.box.iou(box) > _FITS_FROM), None)


def _distance(found: Region, x: float, y: float) -> float:
    step = max(found.box.width / found.mask.shape[1], found.box.height / found.mask.shape[0])
    return max(0.0, float(np.linalg.norm(found.points() - (x, y), axis=1).min()) - step)
