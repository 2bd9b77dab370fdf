"""The default finder: one look at the whole photo, then a closer one at each thing that it turned up."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.finders.features import NAME, PATCH_SIDE, FeatureNetwork
from verifier.cards.rectangles import side_lengths
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.observe.framing import square_around
from verifier.table.spread.cutting import sharpened, view
from verifier.table.spread.found import MAX_OBJECTS, Finds, Found
from verifier.table.spread.pieces import grown, patches_of, separate_things
from verifier.table.spread.readout import CARD, DISH, OBJECT, READOUT_FILE, Maps, Readout

FEWEST_PATCHES, MOST_PATCHES, CLOSE_PATCHES = 600, 2000, 196
CARD_PATCHES = 3.2
"""Across a card, if MOST_PATCHES allows. Anything half a card long then spans more than a patch."""
SMALLEST_SHARE = 0.02
"""Of a card's area: a crumb, or a knot in the wood. A die covers 0.045."""


class _Look(NamedTuple):
    frame: Box
    rgb: Rgb
    maps: Maps

    def chance(self, kind: int) -> np.ndarray:
        return self.maps.chances[..., kind]

    def drawn(self, found: Found) -> Mask:
        return found.drawn(self.frame, *self.maps.chances.shape[1::-1])


class PatchFinder:
    def __init__(self, network: FeatureNetwork) -> None:
        self._network, self._readout = network, Readout()
        self.fingerprint = f"{NAME} {hashlib.sha256(READOUT_FILE.read_bytes()).hexdigest()}"

    def find(self, rgb: Rgb, cards: Sequence[SeenCard]) -> Finds:
        wide = self._survey(rgb, cards)
        things = separate_things(wide.chance(OBJECT), wide.maps)[:MAX_OBJECTS]
        rough = [Found.within(wide.frame, thing) for thing in things]
        objects: list[Found] = []
        for found in rough:
            if not _is_part_of(found, objects):
                others = [other for other in rough if other is not found]
                objects += self._closer(rgb, found, others)
        for card in cards:  # a small thing on a card is easily taken for its print
            if not any(found.box.intersection(card.box.grown(card.box.width // 2)).area for found in objects):
                objects += self._on_card(rgb, card)
        smallest = SMALLEST_SHARE * _card_width(cards) ** 2 * 1.4 if cards else 0
        objects = [found for found in objects if found.area >= smallest]
        return Finds(_with_empty_dishes(wide, objects, cards), _papers(wide, cards))

    def close(self) -> None:
        """It holds nothing but memory."""

    def _survey(self, rgb: Rgb, cards: Sequence[SeenCard]) -> _Look:
        whole = Box(0, 0, rgb.shape[1], rgb.shape[0])
        if cards:
            wanted = whole.area * (CARD_PATCHES / _card_width(cards)) ** 2
            return self._look(rgb, whole, float(np.clip(wanted, FEWEST_PATCHES, MOST_PATCHES)))
        look = self._look(rgb, whole, FEWEST_PATCHES)
        shares = [patch.mean() for patch in patches_of(look.chance(OBJECT) + look.chance(CARD))]
        has_detail = whole.area > 2 * FEWEST_PATCHES * PATCH_SIDE**2
        return self._look(rgb, whole, MOST_PATCHES) if has_detail and max(shares, default=0) < 0.025 else look

    def _look(self, rgb: Rgb, frame: Box, patches: float) -> _Look:
        step = (frame.area / patches) ** 0.5
        columns, rows = (int(np.clip(round(side / step), 2, patches // 2)) for side in (frame.width, frame.height))
        seen = view(rgb, frame, columns * PATCH_SIDE, rows * PATCH_SIDE)
        return _Look(frame, seen, self._readout.maps(self._network.describe(seen)))

    def _closer(self, rgb: Rgb, rough: Found, others: Sequence[Found]) -> list[Found]:
        """The object cut out, or nothing if it was a trick of the cloth."""
        height, width = rgb.shape[:2]
        for _ in range(2):
            frame = square_around(rough.box, 0.15).grown(max(width, height) // 100).clipped(width, height)
            look = self._look(rgb, frame, CLOSE_PATCHES)
            own = _own_cells(look, rough, others)
            if not own.any():
                return []
            rough = _cut_out(look, own)
            if rough.box.grown(frame.width // 50).clipped(width, height) == rough.box.grown(
                frame.width // 50
            ).intersection(frame):
                break  # else it goes on beyond the frame
        return [rough]

    def _on_card(self, rgb: Rgb, card: SeenCard) -> list[Found]:
        frame = square_around(card.box, 0.1).clipped(rgb.shape[1], rgb.shape[0])
        if not frame.area:
            return []
        look = self._look(rgb, frame, CLOSE_PATCHES)
        things = separate_things(look.chance(OBJECT), look.maps)
        return [found for thing in things[:1] if card.contains((found := _cut_out(look, thing)).box.centre)]


def _card_width(cards: Sequence[SeenCard]) -> float:
    return max(1.0, float(np.median([(np.prod(side_lengths(card.corners)) / 1.4) ** 0.5 for card in cards])))


def _own_cells(look: _Look, rough: Found, others: Sequence[Found]) -> Mask:
    """The closer look's object, less what is nearer to a neighbour that touches it."""
    seed = look.drawn(rough)
    own = np.zeros_like(seed)
    for patch in patches_of(look.chance(OBJECT), sure_from=0.6):
        if (patch & seed).sum() > 0.2 * min(patch.sum(), seed.sum()):
            own |= patch
    for thing in separate_things(look.chance(OBJECT), look.maps):
        if (thing & own).sum() > 0.3 * thing.sum():
            own |= thing
    for other in others:
        if other.box.intersection(look.frame).area and ((rival := look.drawn(other)) & own).any():
            if _is_one_thing(look, seed, rival):
                continue
            own &= _distance_to(seed) <= _distance_to(rival)
    return own


def _is_one_thing(look: _Look, seed: Mask, rival: Mask) -> bool:
    """Parts that lay apart from afar may prove to be joined, as a blade is to its handle."""
    things = separate_things(look.chance(OBJECT), look.maps)
    joined = any(all((thing & part).sum() > 0.6 * part.sum() for part in (seed, rival)) for thing in things)
    return joined and (rival.sum() < 0.25 * seed.sum() or not (grown(seed, 1) & rival).any())


def _distance_to(mask: Mask) -> np.ndarray:
    return np.asarray(cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3))


def _cut_out(look: _Look, own: Mask) -> Found:
    chance = look.chance(OBJECT)
    elsewhere = ~grown(own, 2) | (~own & (chance > 0.5))
    return Found.within(look.frame, sharpened(look.rgb, np.where(elsewhere, np.float32(0), chance)))


def _is_part_of(part: Found, objects: Sequence[Found]) -> bool:
    height, width = part.mask.shape
    return any(
        found.box.intersection(part.box).area and found.drawn(part.box, width, height)[part.mask].mean() > 0.5
        for found in objects
    )


def _with_empty_dishes(wide: _Look, objects: list[Found], cards: Sequence[SeenCard]) -> list[Found]:
    """A plate is an object unless it carries one, or several cards. What looks like a rim belongs to its object."""
    for patch in patches_of(wide.chance(DISH), sure_from=0.9):
        hull = cv2.convexHull(np.argwhere(patch)[:, ::-1].astype(np.int32))
        filled = cv2.fillConvexPoly(np.zeros(patch.shape, np.uint8), hull, (1,)) > 0
        dish = Found.within(wide.frame, filled)
        touched = [found for found in objects if (wide.drawn(found) & grown(filled, 1)).any()]
        borne = sum(found.area for found in touched)
        if len(touched) == 1 and borne > 0.6 * dish.area * patch.sum() / filled.sum():
            whole = Found.within(wide.frame, patch | wide.drawn(touched[0]))
            objects = [whole if found is touched[0] and patch.sum() > 20 else found for found in objects]
        elif not touched and patch.sum() > max(20, 0.8 * filled.sum()) and not _meets_edge(patch):
            if sum(dish.box.intersection(card.box).area > 0.9 * card.box.area for card in cards) < 2:
                objects = [*objects, dish]
    return objects


def _meets_edge(mask: Mask) -> bool:
    return bool(mask[[0, -1]].any() or mask[:, [0, -1]].any())


def _papers(wide: _Look, cards: Sequence[SeenCard]) -> list[Found]:
    rows, columns = wide.maps.chances.shape[:2]
    known = np.zeros((rows, columns), np.uint8)
    for card in cards:
        corners = card.corners * (columns / wide.frame.width, rows / wide.frame.height) - 0.5
        cv2.fillConvexPoly(known, corners.round().astype(np.int32), (1,))
    unknown = np.where(grown(known > 0, 1), np.float32(0), wide.chance(CARD))
    return [Found.within(wide.frame, patch) for patch in patches_of(unknown, sure_from=0.9)]
