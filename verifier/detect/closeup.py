"""Which of a photo's objects were meant to be in it, and which only happened to be there."""

import math

from verifier.detect.detection import Detected
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

FILLS_FROM = 0.45
"""An object fills the picture if it spans at least this fraction of the width or height."""
_DWARFED_BELOW = 0.15
_EDGE = 0.01
_HELD_FROM = 0.015
"""The fraction of the picture's area above which a held object is the subject, even over a table of several others."""


def in_foreground(detected: Detected, whole: Box) -> list[Region]:
    """The objects that a photo with no card is meant to show: not those mostly out of frame, or dwarfed by another."""
    objects = detected.objects
    if not objects:
        return []
    is_portrait = bool(detected.bodies) or len(objects) < 3
    if held := [it for it in detected.held if it in objects and (is_portrait or it.area > _HELD_FROM * whole.area)]:
        return [max(held, key=lambda found: prominence(found, whole))]
    chief = max(objects, key=lambda found: prominence(found, whole))
    if len(objects) == 1 and not fills(chief, whole) and is_mostly_outside(chief, whole):
        return []
    dwarfs = chief.box.area > 0.3 * whole.area
    shown = [found for found in objects if found is chief or not is_mostly_outside(found, whole, chief)]
    return [found for found in shown if not (dwarfs and len(shown) < 4 and found.area < _DWARFED_BELOW * chief.area)]


def prominence(found: Region, whole: Box) -> float:
    """Scores how likely an object is to be the subject: large, central and not cut by the frame."""
    return found.area * math.exp(-(off_centre(found, whole) ** 2)) * (0.4 if is_cut(found, whole) else 1)


def off_centre(found: Region, whole: Box) -> float:
    """The distance from the picture's centre: 0 at the centre, and 1 at the middle of a side."""
    x, y = found.box.centre
    return math.hypot(2 * x / whole.width - 1, 2 * y / whole.height - 1)


def reach(found: Region, whole: Box) -> float:
    """The fraction of the picture's width or height that the object spans, whichever is greater."""
    return max(found.box.width / whole.width, found.box.height / whole.height)


def fills(found: Region, whole: Box) -> bool:
    return reach(found, whole) >= FILLS_FROM


def is_cut(found: Region, whole: Box) -> bool:
    return any(_contacts(found, whole))


def is_mostly_outside(found: Region, whole: Box, chief: Region | None = None) -> bool:
    """Whether the frame cuts much of one side of the object, or two sides, as it would a chair.

    The test is more lenient for an object over half the area of `chief`, the most prominent one.
    """
    is_rival = chief is not None and found.area > 0.5 * chief.area
    inside = found.box.intersection(whole.grown(-1))
    is_in_corner = inside.width < found.box.width and inside.height < found.box.height
    return max(_contacts(found, whole)) > (0.9 if is_rival else 0.45) or (is_in_corner and not is_rival)


def _contacts(found: Region, whole: Box) -> list[float]:
    """For each side of the object's box, the fraction along which the mask touches the picture's edge."""
    box, mask, margin = found.box, found.mask, _EDGE * max(whole.width, whole.height)
    gaps = (box.y, whole.height - box.y - box.height, box.x, whole.width - box.x - box.width)
    sides = (mask[:2].any(axis=0), mask[-2:].any(axis=0), mask[:, :2].any(axis=1), mask[:, -2:].any(axis=1))
    return [float(side.mean()) if gap <= margin else 0.0 for gap, side in zip(gaps, sides, strict=True)]
