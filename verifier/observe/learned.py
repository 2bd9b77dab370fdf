"""Recognising one particular object, not just its kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from models.encoder import unit
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.observe.observation import Lesson, Observation, PictureFault, Vector
from verifier.observe.observer import Observer

# The first three constants were tuned on four kinds of object that `benchmarks.learning` leaves out.
COLOUR_WEIGHT = 0.3
SAME_FROM = 0.91
"""The likeness from which two views show the same object: just above that of any two different objects."""
RESEMBLES_FROM = 0.8
"""The likeness from which the players are asked: just above that of any two objects of different kinds."""
CERTAIN_FROM = 0.96
CLEAR_LEAD = 0.01


class Appearance(NamedTuple):
    vector: Vector
    colour_shares: Mapping[str, float]

    @classmethod
    def of(cls, seen: Observation) -> "Appearance":
        return cls(seen.vector, seen.colour_shares)


@dataclass(frozen=True, eq=False)
class KnownObject:
    id: str
    lesson: Lesson
    views: Sequence[Appearance]


class Match(NamedTuple):
    likeness: float
    known: KnownObject


def likeness(one: Appearance, other: Appearance) -> float:
    """The cosine minus a colour penalty, 1 at most. The model underrates colour, which best tells two mugs apart."""
    shared = sum(min(share, other.colour_shares.get(colour, 0)) for colour, share in one.colour_shares.items())
    return float(one.vector @ other.vector) - COLOUR_WEIGHT * (1 - shared)


def ways_to_see(observer: Observer, rgb: Rgb, mask: Mask | None) -> list[Appearance]:
    """The appearances to store. The model embeds an object differently in a photo and when cut out by the watcher.

    So both are kept. The cut-out is averaged over four rotations, since the object may land any way up.
    """
    in_photo = observer.observe(rgb)
    if mask is None:
        mask = outlined(in_photo, *rgb.shape[:2])
    if not mask.any():
        return [Appearance.of(in_photo)]
    turns = [observer.observe(np.rot90(rgb, turn).copy(), np.rot90(mask, turn).copy()) for turn in range(4)]
    cut_out = Appearance(unit(np.sum([seen.vector for seen in turns], axis=0)), turns[0].colour_shares)
    is_the_same = in_photo.box.iou(Box.around(mask)) > 0.5  # the photo's subject may be a neighbour or a card
    return [cut_out, Appearance.of(in_photo)] if is_the_same and is_recognisable(in_photo) else [cut_out]


def outlined(seen: Observation, height: int, width: int) -> Mask:
    canvas = np.zeros((height, width), np.uint8)
    if seen.outline:
        cv2.fillPoly(canvas, [np.array(seen.outline, np.int32)], (1,))
    return canvas > 0


def is_recognisable(seen: Observation) -> bool:
    """Dark, blurred or empty pictures resemble each other, whatever lies in them."""
    return seen.fault in (None, PictureFault.WRITING)


def same_object(one: Observation, other: Observation) -> bool:
    if not (is_recognisable(one) and is_recognisable(other)) or one.vector.shape != other.vector.shape:
        return False
    return likeness(Appearance.of(one), Appearance.of(other)) >= SAME_FROM


def contradict(one: Lesson, other: Lesson) -> bool:
    said = [(one.thing, other.thing), (one.colour, other.colour)]
    if not (one.thing and other.thing):
        said.append((one.thing or one.name, other.thing or other.name))
    if any(first and second and first != second for first, second in said):
        return True
    return any(other.properties.get(key, holds) != holds for key, holds in one.properties.items())


class Gallery:
    """The learned objects. Each is matched by its most similar stored view."""

    def __init__(self, objects: Sequence[KnownObject] = ()) -> None:
        self._views = [(known, view) for known in objects for view in known.views]
        self._vectors = np.array([view.vector for _, view in self._views], np.float32)

    def matches(self, seen: Observation, least: float = SAME_FROM) -> list[Match]:
        """The learned objects that the observation may show, the likeliest first."""
        if not self._views or not is_recognisable(seen):
            return []
        near = (self._views[at] for at in np.flatnonzero(self._vectors @ seen.vector >= least))
        scored = (Match(likeness(Appearance.of(seen), view), known) for known, view in near)
        best: dict[str, Match] = {}
        for match in sorted(scored, key=lambda match: -match.likeness):
            if match.likeness >= least:
                best.setdefault(match.known.id, match)
        return list(best.values())

    def recognise(self, seen: Observation) -> KnownObject | None:
        """The best match. None if there is none, or if a near tie has a contradictory lesson."""
        matches = self.matches(seen)
        if not matches:
            return None
        best, *others = matches
        rivals = (other.known for other in others if best.likeness - other.likeness < CLEAR_LEAD)
        return None if any(contradict(best.known.lesson, rival.lesson) for rival in rivals) else best.known

    def owner_of(self, seen: Observation, lesson: Lesson) -> KnownObject | None:
        """The object that a new lesson belongs to. Correcting a look-alike must not overwrite the original."""
        for match in self.matches(seen):
            if match.likeness >= CERTAIN_FROM or not contradict(match.known.lesson, lesson):
                return match.known
        return None
