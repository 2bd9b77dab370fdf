"""Tells an ordinary photo of one object from a photo of a table with several."""

from collections.abc import Sequence

from verifier.detect.detection import Detection, Kind
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

FILLS_FROM = 0.45
"""An object's share of the picture's width or height."""
_RIVAL_FROM = 0.15
_EDGE = 0.02
_HELD_FROM, _GRIP = 0.04, 0.08
"""Of the picture, and of the object's outline."""


def subjects(detections: Sequence[Detection], whole: Box) -> list[Detection]:
    """What a photo with no card was meant to show: not what the frame cuts, or a much larger object dwarfs."""
    objects = [found for found in detections if found.kind is Kind.OBJECT]
    if not objects:
        return []
    if held := held_object(detections, whole):
        return [held]
    chief = max(objects, key=lambda found: found.area * (0.4 if is_cut(found, whole) else 1))
    if len(objects) == 1 and not fills(chief, whole) and is_mostly_outside(chief, whole):
        return []
    dwarfs = chief.box.area > 0.3 * whole.area
    shown = [found for found in objects if found is chief or not is_mostly_outside(found, whole, chief)]
    return [found for found in shown if not (dwarfs and len(shown) < 4 and found.area < _RIVAL_FROM * chief.area)]


def held_object(detections: Sequence[Detection], whole: Box, larger_than: float = _HELD_FROM) -> Detection | None:
    """The object that a hand shows to the camera: what lies behind it is not meant."""
    people = [found for found in detections if found.kind is Kind.PERSON]
    large = [found for found in detections if found.kind is Kind.OBJECT and found.area > larger_than * whole.area]
    held = [found for found in large if any(found.contact_with(person) > _GRIP for person in people)]
    return max(held, key=lambda found: found.area * (0.4 if is_cut(found, whole) else 1), default=None)


def fills(found: Region, whole: Box) -> bool:
    return max(found.box.width / whole.width, found.box.height / whole.height) >= FILLS_FROM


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
