"""Which card goes with which object: the one under it, or else the one beside it."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from verifier.cards.seen import SeenCard
from verifier.imaging.region import Region

CARD_ASPECT = 1.4
"""A card's height over its width."""

# The distances below are in card widths, measured between outlines.
BESIDE_WITHIN = 1.0
"""A card farther than this from an object is not its card, unless this player lays them all far apart."""
FARTHEST = 3.5
PLAINLY_FARTHER, PLAINLY_TIMES = 0.5, 3
"""A pair is unambiguous if every alternative for either member is farther by both this margin and this factor."""
_UNREAD_PENALTY = 0.15
_SAMPLES = 32


def pair_up(objects: Sequence[Region], cards: Sequence[SeenCard]) -> dict[int, int]:
    """The index of each object's card, for the objects that have one. No card serves twice."""
    if not objects or not cards:
        return {}
    measures = np.array([_measures(found, cards) for found in objects])
    gaps = measures[..., 0]
    nearest = np.sort(np.concatenate([gaps.min(axis=0), gaps.min(axis=1)]))
    usual = float(nearest[(len(nearest) - 1) * 2 // 3])
    _rule_out_rivals(gaps)  # `gaps` is a view, so `measures` changes too
    reach = min(FARTHEST, max(BESIDE_WITHIN, 1.5 * usual + 0.3))
    pairs = _paired_within(reach, measures, cards)
    if len(pairs) < len(objects) == len(cards):
        # In evenly spaced rows a card may be nearer the next object. Accept a full pairing if its gaps are similar.
        complete = _paired_within(min(FARTHEST, 2 * usual + 0.3), measures, cards)
        spans = [gaps[pair] for pair in complete.items()]
        if len(complete) == len(objects) and max(spans) <= 1.4 * np.median(spans) + 0.3:
            return complete
    return pairs


def _rule_out_rivals(gaps: NDArray[np.float64]) -> None:
    """Locks unambiguous pairs in place, so that none is split to suit a spare card and an object with a hidden one."""
    plain = []
    for one, card in enumerate(gaps.argmin(axis=1)):
        own, rivals = gaps[one, card], np.append(np.delete(gaps[one], card), np.delete(gaps[:, card], one))
        if (rivals >= max(own + PLAINLY_FARTHER, own * PLAINLY_TIMES)).all():
            plain.append((one, card, own))
    for one, card, own in plain:
        gaps[one] = gaps[:, card] = FARTHEST + 1
        gaps[one, card] = own


def _paired_within(reach: float, measures: NDArray[np.float64], cards: Sequence[SeenCard]) -> dict[int, int]:
    gaps, covers, offsets = measures.transpose(2, 0, 1)
    # An object on a card outweighs two mere neighbours, so one hidden card cannot shift a whole row by one.
    gains = reach * (1.5 + np.minimum(2, 10 * covers)) - gaps + 0.5 / (1 + offsets)
    gains -= [_UNREAD_PENALTY * (card.text is None) for card in cards]
    gains[gaps > reach] = 0
    return {one: card for one, card in _best_assignment(gains) if gaps[one, card] <= reach}


def gap(found: Region, card: SeenCard) -> float:
    """The distance between an object and a card, in card widths. A distance over FARTHEST is not exact."""
    return _measures(found, [card])[0][0]


def card_width(card: SeenCard) -> float:
    """The width of a card of the same area seen from straight above, so that perspective changes it little."""
    return float(max(1.0, cv2.contourArea(card.corners) / CARD_ASPECT) ** 0.5)


def _best_assignment(gains: NDArray[np.float64]) -> list[tuple[int, int]]:
    favourites = [(one, int(row.argmax())) for one, row in enumerate(gains) if row.max() > 0]
    if len({card for _, card in favourites}) == len(favourites):
        return favourites
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    return [(int(one), int(card)) for one, card in zip(*linear_sum_assignment(gains, maximize=True), strict=True)]


def _measures(found: Region, cards: Sequence[SeenCard]) -> list[tuple[float, float, float]]:
    """`_measure` for each card. Most cards are too far away to matter, and get fixed values instead."""
    near = [card.box.grown(int(FARTHEST * card_width(card)) + 1).intersection(found.box).area for card in cards]
    sampled, far = _points(found) if any(near) else None, (FARTHEST + 1, 0.0, FARTHEST + 1)
    return [_measure(sampled, card) if sampled and is_near else far for card, is_near in zip(cards, near, strict=True)]


def _points(found: Region) -> tuple[NDArray[np.float64], float]:
    """Sample points spread over the object, and the area that each one represents."""
    cover = cv2.resize(found.mask.astype(np.float32), (_SAMPLES, _SAMPLES), interpolation=cv2.INTER_AREA)
    places = np.argwhere(cover >= cover.max() / 3)[:, ::-1]
    return (places + 0.5) / _SAMPLES * found.box[2:] + found.box[:2], found.area / len(places)


def _measure(sampled: tuple[NDArray[np.float64], float], card: SeenCard) -> tuple[float, float, float]:
    """The gap, the overlap as a fraction of the smaller area, and the centres' distance. Lengths are in card widths."""
    points, point_area = sampled
    width = card_width(card)
    sides, to_points = np.roll(card.corners, -1, axis=0) - card.corners, points[:, None] - card.corners
    along = np.clip((to_points * sides).sum(axis=2) / np.maximum((sides**2).sum(axis=1), 1e-6), 0, 1)
    turns = sides[:, 0] * to_points[..., 1] - sides[:, 1] * to_points[..., 0]
    inside = int(((turns > 0).all(axis=1) | (turns < 0).all(axis=1)).sum())
    distance = 0.0 if inside else float(np.linalg.norm(to_points - along[..., None] * sides, axis=2).min())
    offset = float(np.linalg.norm(points.mean(axis=0) - card.centre))
    return distance / width, inside / min(len(points), CARD_ASPECT * width**2 / point_area), offset / width
