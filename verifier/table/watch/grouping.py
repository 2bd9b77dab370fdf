"""Which places belong together: a spoon's bowl and its handle may show as two, and come to rest a frame apart."""

from collections.abc import Callable

import numpy as np

from verifier.imaging.geometry import Box
from verifier.table.watch import masks
from verifier.table.watch.activity import LEAST_AREA, REST, Activity, Place

NEAR = 8  # coarse pixels
STRAGGLERS = 0.25  # seconds for which a place waits for its neighbours
ON_CARD_STRAGGLERS = 1.0  # and for whatever else is on its card


def ready_groups(activity: Activity, cards: Callable[[], list[Box]]) -> list[list[Place]]:
    """The places at rest, with those that are close or on one card together. `cards` gives coarse boxes."""
    places = activity.places_at_rest()
    boxes = cards() if places else []
    reach = {place: _reach(place, boxes) for place in places}
    groups: list[list[Place]] = []
    for place in places:
        near = [
            group
            for group in groups
            if any(other.at_edge == place.at_edge and _meets(reach[place], other.box) for other in group)
        ]
        groups = [group for group in groups if group not in near]
        groups.append([*(other for group in near for other in group), place])
    return [group for group in groups if not _expects_more(group, reach, activity)]


def _reach(place: Place, cards: list[Box]) -> list[Box]:
    """Its surroundings, its extent, and then the cards that it touches."""
    return [place.box.grown(NEAR), place.extent, *(card for card in cards if card.intersection(place.box).area)]


def _meets(boxes: list[Box], other: Box) -> bool:
    return any(box.intersection(other).area for box in boxes)


def _expects_more(group: list[Place], reach: dict[Place, list[Box]], activity: Activity) -> bool:
    waited = min(place.rest for place in group) - REST
    if waited >= ON_CARD_STRAGGLERS:
        return False
    others = activity.changed & ~activity.arms & ~np.logical_or.reduce([place.mask for place in group])
    first = 0 if waited < STRAGGLERS else 2
    boxes = (box.clipped(*others.shape[::-1]) for place in group for box in reach[place][first:])
    return any(masks.count(others[box.slices]) >= 2 * LEAST_AREA for box in boxes)
