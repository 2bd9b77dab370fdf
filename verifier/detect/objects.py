"""Finds a picture's objects. Large ones are segmented from its map, and small or faint spots get a zoomed view."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from models.encoder import Floats
from models.finders.heads import CELLS
from models.finders.readout import BODY, CARD, DISH, KINDS, OBJECT
from verifier.cards.faces import KnownFaces
from verifier.cards.seen import SeenCard
from verifier.detect import cards
from verifier.detect.closeup import is_cut, reach
from verifier.detect.feature_map import FeatureMapper
from verifier.detect.instances import WHOLE_FROM, Instance
from verifier.detect.search import MOST_THINGS, SURE_FROM, Search
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.region import Region

FAINT_FROM, FAINT_ON_CARD = 0.25, 0.08
"""The object probability above which a spot gets a zoomed view. It is lower on cards, whose print hides thin things."""
CLOSE_PATCHES, CONTEXT, LEAST_ZOOM = 256, 1.5, 1.4
"""A zoomed view's patch count, its side over its spot's side, and the minimum gain in resolution for it to be made."""
WIDE_SAY = [0.15 if kind == CARD else 0.65 for kind in range(KINDS)]
"""The wide map's weight for each kind, when it is blended into a zoomed view.

From close up a flower on the cloth looks like an object, but from afar a key on a card looks like print.
"""
COVER_ODDS = 20
"""The factor on the odds of an object where one of our cards differs from its printed face."""
SMALLEST_CARD = 12
"""The minimum visible area of a card, in cells."""
HELD_PARTS = 3
"""The most parts sought for a held object. Fingers split it into a few; any more are background clutter."""
SHOWN_FROM = 0.2
"""A held thing is the subject if it spans over this fraction of the picture. A smaller one may be a ring or a watch."""
SMALLEST_DISH, WHOLE_DISH = 30, 0.7
"""A dish's minimum area in cells, and the score above which a mask is a whole plate, not a piece of its rim."""
RIM_FROM = 0.15
"""A dish is dropped if an object touches this fraction of its outline: it is then the rim around that object."""


def is_held(search: Search, region: Region) -> bool:
    return bool(search.wide.mean_in(region, search.held) > 0.5)


class Objects:
    """Finds up to `most`, those in a hand first and then the largest."""

    def __init__(
        self, search: Search, mapper: FeatureMapper, faces: KnownFaces, marked: Sequence[SeenCard], most: int
    ) -> None:
        covers = {card: faces.covered(search.rgb, card) for card in marked if card.card_id is not None}
        self._covers, self._bare = list(filter(None, covers.values())), [it.region for it in covers if not covers[it]]
        search, is_print = (
            search.through(search.wide.favouring(OBJECT, self._covers, COVER_ODDS)),
            partial(cards.is_print, faces, marked),
        )
        self._search, self._mapper, self._is_print, self._most = search, mapper, is_print, most
        self.found: list[Instance] = []
        self.printed: list[Region] = []
        """Regions that looked like objects but are printed on cards."""
        self.is_complete = True
        self._tried: list[Region] = []
        self._add(search, search.held, search.held > 0.5, HELD_PARTS)
        if most < MOST_THINGS and any(
            is_held(search, it.region) and reach(it.region, search.bounds) > SHOWN_FROM for it in self.found
        ):
            return  # one subject is wanted and found; searching the room behind it would be the slowest step
        spots = list(self._spots())
        large = np.logical_or.reduce([np.zeros_like(search.people), *(it for it, frame in spots if frame is None)])
        self._add(search, search.probability(OBJECT, BODY), large)
        for spot, frame in spots:
            is_explained = masks.share(masks.dilate(search.wide.cells(*self._tried), 1), spot) > 0.8
            if frame and self.is_complete and not is_explained:
                self._add(*self._close_view(Region.within(search.bounds, spot), frame))

    def dishes(self, marked: Sequence[SeenCard]) -> list[Instance]:
        """The empty plates, trays and sheets, which count as objects. One that carries something counts as table."""
        search, borne = self._search, [*(it.region for it in self.found), *(it.region for it in marked)]
        probability, dishes = search.probability(DISH), []
        for blob in masks.blobs(masks.closing(probability > 0.3, 2), SMALLEST_DISH):
            top = masks.convex_hull(blob)
            is_empty = all(it.share_in(Region.within(search.bounds, top)) <= 0.2 for it in borne)
            if is_empty and probability[blob].max() > SURE_FROM and (dish := search.filling(top)):
                is_whole = dish.score > WHOLE_DISH and not is_cut(dish.region, search.bounds)
                dishes += [dish] if is_whole and all(dish.region.contact_with(it) < RIM_FROM for it in borne) else []
        return dishes

    def _add(self, search: Search, probability: Floats, among: Mask, enough: int = 2 * MOST_THINGS + 1) -> None:
        room = 2 * (self._most - len(self.found))  # an object may come in parts
        parts = search.find(probability, self._tried, among, min(enough, room + 1))
        if not parts:
            return
        self._tried += [it.region for it in parts]
        self.printed += [it.region for it in parts if self._is_print(search, it)]
        # A card holds one object, so connected parts on a card are joined.
        papers = masks.blobs(masks.closing(search.probability(CARD) > 0.5, 3), SMALLEST_CARD)
        on_cards = np.logical_or.reduce([np.zeros_like(among), *map(masks.convex_hull, papers)]) & (probability > 0.4)
        wholes = search.assembled([it for it in parts if it.region not in self.printed], on_cards)
        for thing in (it for it in wholes if it.score > WHOLE_FROM):
            # Merge it with any earlier result for the same object, which another view may have shown in part or whole.
            same = [
                it for it in self.found if max(it.region.share_in(thing.region), thing.region.share_in(it.region)) > 0.6
            ]
            whole = thing._replace(region=Region.union(*(it.region for it in (thing, *same)))) if same else thing
            self.found = [*(it for it in self.found if not any(it is other for other in same)), whole]
        self.is_complete &= len(parts) <= room and len(self.found) <= self._most

    def _spots(self) -> Iterator[tuple[Mask, Box | None]]:
        """Yields each blob that may be an object, with the frame of a zoomed view if that would show more detail."""
        search = self._search
        probability, on_card = search.probability(OBJECT, BODY), masks.dilate(search.probability(CARD) > 0.5, 1)
        faint = (probability > np.where(on_card, FAINT_ON_CARD, FAINT_FROM)) | search.wide.cells(*self._covers)
        for spot in masks.blobs(faint & ~(search.wide.cells(*self._bare) & (probability < SURE_FROM)), 2):
            if (spot & on_card).any() or probability[spot].max() > 2 * FAINT_FROM:
                yield spot, self._closer(spot)

    def _closer(self, cells: Mask) -> Box | None:
        frame = self._frame_for(Region.within(self._search.bounds, cells).box)
        cell_side = (frame.area / CLOSE_PATCHES) ** 0.5 / CELLS
        return frame if LEAST_ZOOM * max(cell_side, 2) < self._search.wide.cell_side else None

    def _frame_for(self, box: Box) -> Box:
        search = self._search
        return box.square(CONTEXT * max(box[2:]) + 5 * search.wide.cell_side).slid_into(search.bounds)

    def _close_view(self, spot: Region, frame: Box) -> tuple[Search, Floats, Mask]:
        """A zoomed search, its object probability, and the cells of things that are on the spot or fully in view."""
        for _ in range(2):  # a thing may be longer than its spot
            view = self._mapper.map(self._search.rgb, frame, CLOSE_PATCHES).favouring(OBJECT, self._covers, COVER_ODDS)
            search = self._search.through(view.blended_with(self._search.wide, WIDE_SAY))
            probability = search.probability(OBJECT, BODY)
            blobs = {
                Region.within(frame, it): it for it in (masks.dilate(cells, 1) for cells in search.groups(probability))
            }
            own = [it for it in blobs if max(it.share_in(spot), spot.share_in(it)) > 0.2]
            if not any(map(search.runs_out, own)):
                break
            frame = self._frame_for(Box.enclosing([spot.box, *(it.box for it in own)]))
        shown = [cells for blob, cells in blobs.items() if blob in own or not search.runs_out(blob)]
        return search, probability, np.logical_or.reduce([np.zeros_like(search.people), *shown])
