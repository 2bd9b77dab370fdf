"""Tells an ordinary photo of one object from a photo of a table with several."""

from collections.abc import Sequence

from verifier.imaging.geometry import Box
from verifier.table.spread.found import Found

FILLS_FROM = 0.45
"""An object's share of the picture's width or height."""
_RIVAL_FROM = 0.3
_EDGE = 0.02


def subjects(objects: Sequence[Found], whole: Box) -> list[Found]:
    """What a photo with no card was meant to show: not what the frame cuts, or a much larger object dwarfs."""
    if not objects:
        return []
    chief = max(objects, key=lambda found: found.area * (0.4 if is_cut(found, whole) else 1))
    if not fills(chief, whole):
        return [found for found in objects if found is chief or not is_mostly_outside(found, whole)]
    dwarfs = chief.box.area > 0.3 * whole.area
    return [
        found
        for found in objects
        if found is chief or not (is_cut(found, whole) or (dwarfs and found.area < _RIVAL_FROM * chief.area))
    ]


def fills(found: Found, whole: Box) -> bool:
    return max(found.box.width / whole.width, found.box.height / whole.height) >= FILLS_FROM


def is_cut(found: Found, whole: Box) -> bool:
    return any(_contacts(found, whole))


def is_mostly_outside(found: Found, whole: Box) -> bool:
    """It meets the frame along most of its width, as a chair, a sleeve or the table's edge does."""
    return max(_contacts(found, whole)) > 0.6


def _contacts(found: Found, whole: Box) -> list[float]:
    """How much of each side of its box lies along the frame."""
    box, mask, margin = found.box, found.mask, _EDGE * max(whole.width, whole.height)
    gaps = (box.y, whole.height - box.y - box.height, box.x, whole.width - box.x - box.width)
    sides = (mask[:2].any(axis=0), mask[-2:].any(axis=0), mask[:, :2].any(axis=1), mask[:, -2:].any(axis=1))
    return [float(side.mean()) if gap <= margin else 0.0 for gap, side in zip(gaps, sides, strict=True)]
