"""Which of a photo's objects were meant to be in it, and which only happened to be there."""

import math

from verifier.detect.detection import Detected
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

FILLS_FROM = 0.45
"""An object's share of the picture's width or height."""
_DWARFED_BELOW = 0.15
_EDGE = 0.01
_HELD_FROM = 0.015
"""Of the picture. Over a table of several objects, a hand with a smaller one is only laying it down."""


def in_foreground(detected: Detected, whole: Box) -> list[Region]:
    """What a photo with no card was meant to show: not what the frame cuts, or a much larger object dwarfs."""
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
    """People put what they mean near the middle, and whole."""
    return found.area * math.exp(-(off_centre(found, whole) ** 2)) * (0.4 if is_cut(found, whole) else 1)


def off_centre(found: Region, whole: Box) -> float:
    """0 in the middle of the picture, and 1 in the middle of a side."""
    x, y = found.box.centre
    return math.hypot(2 * x / whole.width - 1, 2 * y / whole.height - 1)


def reach(found: Region, whole: Box) -> float:
    """Its share of the picture's width or height, whichever is greater."""
    return max(found.box.width / whole.width, found.box.height / whole.height)


def fills(found: Region, whole: Box) -> bool:
    return reach(found, whole) >= FILLS_FROM


def is_cut(found: Region, whole: Box) -> bool:
    return any(_contacts(found, whole))


def is_mostly_outside(found: Region, whole: Box, chief: Region | None = None) -> bool:
    """The frame cuts much of its width or two of its sides, as of a chair, and it is no match for the chief."""
    is_rival = chief is not None and found.area > 0.5 * chief.area
    inside = found.box.intersection(whole.grown(-1))
    is_in_corner = inside.width < found.box.width and inside.height < found.box.height
    return max(_contacts(found, whole)) > (0.9 if is_rival else 0.45) or (is_in_corner and not is_rival)


def _contacts(found: Region, whole: Box) -> list[float]:
    """How much of each side of its box lies along the frame."""
    box, mask, margin = found.box, found.mask, _EDGE * max(whole.width, whole.height)
    gaps = (box.y, whole.height - box.y - box.height, box.x, whole.width - box.x - box.width)
    sides = (mask[:2].any(axis=0), mask[-2:].any(axis=0), mask[:, :2].any(axis=1), mask[:, -2:].any(axis=1))
    return [float(side.mean()) if gap <= margin else 0.0 for gap, side in zip(gaps, sides, strict=True)]
