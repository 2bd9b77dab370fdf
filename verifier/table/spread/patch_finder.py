"""The default finder: one look at the whole photo, then a closer one at each thing that it turned up."""

import hashlib
from collections.abc import Sequence

import numpy as np

from models.finders.features import NAME, PATCH_SIDE, FeatureNetwork
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.observe.framing import square_around
from verifier.table.spread.crowding import parted_by_cards
from verifier.table.spread.cutting import sharpened, view
from verifier.table.spread.dishes import with_empty_dishes
from verifier.table.spread.found import MAX_OBJECTS, Finds, Found
from verifier.table.spread.look import Look
from verifier.table.spread.pairing import CARD_ASPECT, card_width, gap
from verifier.table.spread.pieces import distance_to, grown, patches_of
from verifier.table.spread.readout import CARD, DISH, OBJECT, READOUT_FILE, Readout

ALL_SMALL_BELOW = 0.025
"""The largest thing's share of a photo with no card read, under which the photo is looked at again in full detail."""
PLAIN_FROM = 0.93
ALONE_FROM = 0.7
"""In card widths. A card this far from every object gets a look of its own."""
FEWEST_PATCHES, MOST_PATCHES, CLOSE_PATCHES = 600, 2000, 196
CARD_PATCHES = 3.2
"""Across a card, if MOST_PATCHES allows. Anything half a card long then spans more than a patch."""
SMALLEST_SHARE = 0.02
"""Of a card's area: a crumb, or a knot in the wood. A die covers 0.045."""


class PatchFinder:
    def __init__(self, network: FeatureNetwork) -> None:
        self._network, self._readout = network, Readout()
        self.fingerprint = f"{NAME} {hashlib.sha256(READOUT_FILE.read_bytes()).hexdigest()}"

    def find(self, rgb: Rgb, cards: Sequence[SeenCard]) -> Finds:
        wide = self._survey(rgb, cards)
        papers, things = _papers(wide), parted_by_cards(wide, cards)
        if not cards:  # it may then be any photo at all, and only what is plain counts
            things = [thing for thing in things if np.quantile(wide.chance(OBJECT)[thing], 0.75) > PLAIN_FROM]
        rough = [Found.within(wide.frame, thing) for thing in things[:MAX_OBJECTS]]
        objects: list[Found] = []
        for found in rough:
            if not _is_part_of(found, objects):
                objects += self._closer(rgb, wide, found, [other for other in rough if other is not found])
        smallest = SMALLEST_SHARE * CARD_ASPECT * _card_width(cards) ** 2 if cards else 0
        objects = [found for found in objects if found.area >= smallest]
        for card in cards:
            if all(gap(found, card) > ALONE_FROM for found in objects):
                objects += [found for found in self._near_card(rgb, wide, card, objects) if found.area >= smallest]
        return Finds(with_empty_dishes(wide, objects, cards), papers)

    def close(self) -> None:
        """It holds nothing but memory."""

    def _survey(self, rgb: Rgb, cards: Sequence[SeenCard]) -> Look:
        whole = Box(0, 0, rgb.shape[1], rgb.shape[0])
        if cards:
            wanted = whole.area * (CARD_PATCHES / _card_width(cards)) ** 2
            return self._look(rgb, whole, float(np.clip(wanted, FEWEST_PATCHES, MOST_PATCHES)), cards)
        look = self._look(rgb, whole, FEWEST_PATCHES)
        largest = max((patch.mean() for patch in patches_of(look.chance(OBJECT) + look.chance(CARD))), default=0)
        has_detail = whole.area > 2 * FEWEST_PATCHES * PATCH_SIDE**2
        return self._look(rgb, whole, MOST_PATCHES) if has_detail and largest < ALL_SMALL_BELOW else look

    def _look(
        self, rgb: Rgb, frame: Box, patches: float, cards: Sequence[SeenCard] = (), wide: Look | None = None
    ) -> Look:
        step = (frame.area / patches) ** 0.5
        columns, rows = (int(np.clip(round(side / step), 2, patches // 2)) for side in (frame.width, frame.height))
        seen = view(rgb, frame, columns * PATCH_SIDE, rows * PATCH_SIDE)
        look = Look(frame, seen, self._readout.maps(self._network.describe(seen)), cards)
        look.absorb_labels()
        if wide:  # from close up, a corner of a plate passes for an object
            look.maps.chances[..., OBJECT] *= 1 - wide.chance_in(look, DISH) ** 2
        return look

    def _closer(self, rgb: Rgb, wide: Look, rough: Found, others: Sequence[Found]) -> list[Found]:
        """The object cut out, or nothing if it was a trick of the cloth."""
        for _ in range(2):
            frame = square_around(rough.box, 0.15).grown(max(wide.frame) // 100).intersection(wide.frame)
            is_as_close = frame.area / CLOSE_PATCHES > wide.frame.area / wide.maps.likenesses[..., 0].size
            look = wide if is_as_close else self._look(rgb, frame, CLOSE_PATCHES, wide.cards, wide)
            own = look.drawn(rough) if is_as_close else _own_cells(look, rough, others)
            if not own.any():
                return []
            rough = _cut_out(look, own)
            reach = rough.box.grown(frame.width // 40).intersection(wide.frame)
            if is_as_close or reach.intersection(frame) == reach:  # else it goes on beyond the frame
                break
        return [rough]

    def _near_card(self, rgb: Rgb, wide: Look, card: SeenCard, known: Sequence[Found]) -> list[Found]:
        """From afar, a small thing on a card is taken for its print, and a thin one beside it for the wood's grain."""
        for margin, patches in ((0.1, CLOSE_PATCHES), (0.9, 2 * CLOSE_PATCHES)):
            frame = square_around(card.box, margin).intersection(wide.frame)
            if not frame.area:
                break
            look = self._look(rgb, frame, patches, wide.cards, wide)
            for thing in look.things:
                found = Found.within(frame, thing)
                if gap(found, card) <= (ALONE_FROM if margin > 0.5 else 0) and not _is_part_of(found, known):
                    return [new for new in self._closer(rgb, wide, found, known) if not _is_part_of(new, known)]
        return []


def _card_width(cards: Sequence[SeenCard]) -> float:
    return max(1.0, float(np.median([card_width(card) for card in cards])))


def _own_cells(look: Look, rough: Found, others: Sequence[Found]) -> Mask:
    """The closer look's object, less what is nearer to a neighbour that touches it."""
    seed = look.drawn(rough)
    own = np.zeros_like(seed)
    for patch in patches_of(look.chance(OBJECT), sure_from=0.6):
        if (patch & seed).sum() > 0.2 * min(patch.sum(), seed.sum()):
            own |= patch
    for thing in look.things:
        if (thing & own).sum() > 0.3 * thing.sum():
            own |= thing
    for rival in (look.drawn(other) for other in others if other.box.intersection(look.frame).area):
        if (rival & own).any() and not _is_one_thing(look, seed, rival):
            own &= distance_to(seed) <= distance_to(rival)
    return own


def _is_one_thing(look: Look, seed: Mask, rival: Mask) -> bool:
    """Parts that lay apart from afar may prove to be joined, as a blade is to its handle."""
    if (grown(seed, 2) & rival).any():  # they touched, and were parted on purpose
        return False
    return any(all((thing & part).sum() > 0.6 * part.sum() for part in (seed, rival)) for thing in look.things)


def _cut_out(look: Look, own: Mask) -> Found:
    chance = look.chance(OBJECT)
    elsewhere = ~grown(own, 2) | (~own & (chance > 0.5))
    return Found.within(look.frame, sharpened(look.rgb, np.where(elsewhere, np.float32(0), chance)))


def _is_part_of(part: Found, objects: Sequence[Found]) -> bool:
    height, width = part.mask.shape
    return any(
        found.box.intersection(part.box).area and found.drawn(part.box, width, height)[part.mask].mean() > 0.5
        for found in objects
    )


def _papers(wide: Look) -> list[Found]:
    unknown = np.where(wide.on_cards(), np.float32(0), wide.chance(CARD))
    return [Found.within(wide.frame, patch) for patch in patches_of(unknown, sure_from=0.9)]
