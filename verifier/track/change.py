"""Turns the decision network's per-cell output at one place into findings: what arrived, left or was pushed."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.encoder import Floats
from models.finders.readout import CARD, OBJECT, TABLE, affinity
from verifier.cards.seen import SeenCard
from verifier.detect.closeup import is_cut
from verifier.detect.identity import ALIKE_FROM
from verifier.detect.instances import WHOLE_FROM, Instance
from verifier.detect.pairing import CARD_ASPECT
from verifier.detect.search import Search
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.region import Region
from verifier.track import settings
from verifier.track.compared_maps import ComparedMaps
from verifier.track.decision import HELD, NEW, NEW_CARD, OLD, PUSHED
from verifier.track.findings import Cause, Finding, KnownThing, Paper


class Change:
    """Read-only analysis of one change. `place` is a mask on the coarse picture; other masks are on the maps' cells."""

    def __init__(self, maps: ComparedMaps, place: Mask, known: Sequence[KnownThing]) -> None:
        self.maps, self._known = maps, [it for it in known if it.region.box.iou(maps.frame)]
        self._near = masks.dilate(maps.cells(place), 1)
        self._moving = maps.now.wide.cover(Region(maps.view.bounds, ~maps.scene.still)) > 0.5
        self._hidden = maps.people | self._moving
        self._people = maps.people & (maps.now.wide.probability(OBJECT) < 0.5)
        self._people |= maps.now.people & (maps.came[..., NEW] < settings.SURE)
        self._came = (maps.came[..., (NEW, PUSHED)].sum(axis=2) + maps.came[..., HELD] * ~maps.people) * ~self._people
        self._went = maps.was[..., (NEW, PUSHED)].sum(axis=2)
        self._new_cards = maps.came[..., NEW_CARD] > 0.5
        # New-card cells link parts: a card holds one object, whose thin neck may be mistaken for the card's print.
        self._arrivals = [self._with_its_held_part(it) for it in self._things(self._came, self._new_cards)]
        cards = self._things(maps.came[..., NEW_CARD])
        held = [it for it in cards if self._contact(it) > settings.ON_A_CARD]
        self._held_cards = np.logical_or.reduce([np.zeros_like(self._near), *held])
        tracked = maps.now.wide.cells(*(it.region for it in self._known if not it.is_card))
        self._scenery = self._things(self._went * ~masks.dilate(tracked, 2))

    @property
    def cut_off(self) -> Box | None:
        """The box of all that changed, if some of it leaves the maps. A cropped sleeve can look like a whole object."""
        lying = [it for it in self._arrivals if not self._may_be_held(it)]
        regions = [Region.within(self.maps.frame, it) for it in (*lying, *self._scenery)]
        return Box.enclosing([it.box for it in regions]) if any(map(self.maps.now.runs_out, regions)) else None

    @property
    def understood(self) -> Mask:
        """The cells where nothing arrived or left, and where there is no person."""
        went = self.maps.was[..., (NEW, PUSHED, NEW_CARD)].sum(axis=2)
        return np.asarray((self.maps.came[..., OLD] > settings.SURE) & (went < 1 - settings.SURE))

    def findings(self) -> list[Finding]:
        arrivals = [self._arrival(it) for it in self._arrivals]
        fates = [fate for at in range(len(self._known)) if (fate := self._fate(at, arrivals))]
        pushed = [it.region for it in fates if it.cause is Cause.NUDGED]
        people = [Finding(Cause.PERSON, Region.within(self.maps.frame, self.maps.people))] if self._touched else []
        held = [Finding(Cause.HIDDEN, Region.within(self.maps.frame, it)) for it in masks.blobs(self._held_cards)]
        return [
            *people,
            *held,
            *fates,
            *map(self._departure, self._scenery),
            *(it for it in arrivals if it.region not in pushed),
        ]

    def papers(self, taken: Sequence[Region]) -> list[Paper]:
        """The card-like regions at the place that are still to be read, leaving out those in `taken`."""
        now, came = self.maps.now, self.maps.came
        read = [it.region for it in self._known if it.is_read]
        read = [it for it in read if masks.share(self._new_cards, now.wide.cells(it)) < 0.3]
        paper = np.maximum(came[..., NEW_CARD], now.probability(CARD) * (1 - self._came))
        paper *= ~(self._hidden | masks.dilate(self._held_cards, 1))
        for cells in self._arrivals:
            paper *= ~masks.dilate(self._card_under(cells), 1)
        found = now.find(paper, [*read, *taken], masks.erode(self._near, 1))
        # Half a word can read as another word, so a card that arrived under its object is not read until uncovered.
        faces = [masks.convex_hull(now.wide.cells(it.region)) for it in found]
        covers = [masks.share(self._came > 0.5, it) for it in faces]
        return [self._paper(it) for it, cover in zip(found, covers, strict=True) if cover < settings.COVERED_FROM]

    def _card_under(self, cells: Mask) -> Mask:
        """The convex hull of the new card under this thing, which may split it in two. Empty if there is none."""
        parts = self._new_cards & masks.connected_to(masks.dilate(self._new_cards | cells, 1), cells)
        face = masks.convex_hull(parts)
        is_a_card = masks.area(parts) > settings.LEAST_CARD_CELLS
        return face & (is_a_card and masks.share(cells, face) >= settings.COVERED_FROM)

    def _paper(self, found: Instance) -> Paper:
        now = self.maps.now
        is_new = float(now.wide.mean_in(found.region, self.maps.came)[NEW_CARD])
        paper = Paper(now.rgb, found.region, float(found.kinds[CARD]), has_come=is_new > 0.5)
        bears_an_object = (masks.dilate(now.wide.cells(found.region), 1) & (self._came > settings.SURE)).any()
        if bears_an_object or not paper.has_come:
            return paper
        blank = Finding(Cause.OBJECT, found.region, found.appearance, card_like=True)
        return replace(paper, probability=max(is_new, paper.probability), blank=blank)

    def papers_under(self, objects: Sequence[Region], marked: Sequence[SeenCard]) -> list[Paper]:
        """Finds unread cards under `objects` in the background: those there from the start, or illegible on arrival."""
        before, read = self.maps.before, [it.region for it in self._known if it.is_read]
        found = before.find(
            before.probability(CARD),
            [*read, *(it.region for it in marked)],
            masks.dilate(before.wide.cells(*objects), 1),
        )
        return [Paper(before.rgb, it.region, float(it.kinds[CARD])) for it in found]

    @property
    def _touched(self) -> bool:
        return bool((self.maps.people & self._near).any())

    def _things(self, probability: Floats, links: Mask | bool = False) -> list[Mask]:
        """Groups changed cells into things. A lower threshold links parts, since a thin neck fills little of a cell."""
        shown = probability > 0.5
        linked = masks.connected_to(masks.dilate((probability > settings.NECK) | links, 1), shown & self._near)
        things = [it & shown for it in masks.blobs(linked)]
        return [it for it in things if masks.area(it & (probability > settings.SURE)) >= settings.LEAST_CELLS]

    def _with_its_held_part(self, cells: Mask) -> Mask:
        """Adds the thing's cells that are classed as held. Otherwise its far end would pass for a separate object."""
        embedding = self.maps.now.wide.maps.embedding
        held = self.maps.people & ~self._people & (affinity(embedding, embedding[cells].mean(axis=0)) > 0.5)
        return cells | held & masks.connected_to(masks.dilate(held | cells, 1), cells)

    def _arrival(self, cells: Mask) -> Finding:
        maps, wide = self.maps, self.maps.now.wide
        if self._may_be_held(cells):
            return Finding(Cause.HIDDEN, Region.within(maps.frame, cells))
        answers, (region, is_outlined) = maps.came[cells].mean(axis=0), _cut_out(maps.now, self._own(cells))
        card_width = (maps.came[..., NEW_CARD].sum() / CARD_ASPECT) ** 0.5 * wide.cell_side
        if answers[NEW_CARD] > settings.WITH_A_CARD and max(region.box[2:]) < settings.PRINT_LENGTH * card_width:
            return Finding(Cause.NOTHING, region)
        if self._is_old(cells, region):
            return Finding(Cause.NUDGED, region, wide.appearance(region))
        hand = Region.within(maps.frame, masks.dilate(self._people, 1)) if self._contact(cells) else None
        # A thing that seems held with no hand near, or that the segmenter cannot outline, may be a reflection or scrap.
        probability = answers[[NEW, NEW_CARD, PUSHED]].sum() + answers[HELD] * (1 if hand else 0.5)
        probability *= 1 if is_outlined else settings.NO_OUTLINE
        found = Finding(Cause.OBJECT, region, wide.appearance(region), probability=float(probability), hand=hand)
        return replace(found, is_on_paper=bool(self._card_under(cells).any()))

    def _is_old(self, cells: Mask, region: Region) -> bool:
        """Whether the thing was already there: it was only pushed, or was hidden by scenery that has left.

        A push either vacates some cells or changes few pixels.
        """
        maps = self.maps
        if any(masks.share(masks.dilate(it, 1), cells) > settings.UNCOVERED_FROM for it in self._scenery):
            return True
        if maps.came[cells, NEW].mean() >= settings.SURELY_NEW:
            return False
        if any(not it.is_card and region.share_in(it.region) > 0.6 for it in self._known):
            return True
        has_slipped = masks.share(maps.scene.compared.foreground, maps.view.mask(region)) < settings.SLIPPED_BELOW
        may_be_pushed = has_slipped or self._went[cells].mean() > settings.PUSHED_FROM
        return bool(may_be_pushed and self._is_alike(region))

    def _may_be_held(self, cells: Mask) -> bool:
        """Whether a hand may be holding the thing. Nobody holds a thing still for long, so a still one is not held."""
        maps = self.maps
        if masks.share(self._moving, cells) > settings.HIDDEN_FROM:
            return True
        if not (contact := self._contact(cells)):
            return masks.share(maps.people, cells) > settings.GRIPPED_FROM
        if contact > settings.WORN_FROM or is_cut(Region.within(maps.frame, cells), maps.view.bounds):
            return True  # probably a sleeve
        shown = maps.pixels(cells & ~masks.dilate(self._people, 1))
        return masks.share(maps.scene.still_for > settings.LETTING_GO - settings.GLIMPSE, shown) < 0.7

    def _contact(self, cells: Mask) -> float:
        return masks.share(self._people, masks.ring(cells, 0, 2))

    def _is_alike(self, region: Region) -> bool:
        """Whether both pictures show the same thing in the region.

        A thin thing's patches mostly show what it lies on, so it needs a higher similarity.
        """
        views = self.maps.before.wide, self.maps.now.wide
        is_bare = any(it.kinds_in(region)[[TABLE, CARD]].sum() > 0.5 for it in views)
        likeness = float(views[0].appearance(region) @ views[1].appearance(region))
        return likeness > (settings.UNCHANGED_FROM if is_bare else ALIKE_FROM)

    def _own(self, cells: Mask) -> Floats:
        """The probability map of the thing on these cells. The read-out helps to separate it from a new card."""
        shown = self.maps.now.wide.probability(OBJECT) * (1 - self.maps.came[..., OLD])
        own = np.maximum(self._came, shown) * masks.dilate(cells, 2)
        return np.asarray(own * masks.connected_to(own > settings.NECK, cells))

    def _departure(self, cells: Mask) -> Finding:
        before = self.maps.before
        if masks.share(self._hidden, cells) > settings.HIDDEN_FROM:
            return Finding(Cause.HIDDEN, Region.within(self.maps.frame, cells))
        is_covered = any(
            masks.share(it, cells) > settings.UNCOVERED_FROM and it.sum() > cells.sum() for it in self._arrivals
        )
        if self._is_alike(region := Region.within(self.maps.frame, cells)) or is_covered:
            return Finding(Cause.NOTHING, region)
        region, outlined = _cut_out(before, self._went * masks.dilate(cells, 1))
        return Finding(Cause.LEFT if outlined else Cause.NOTHING, region, before.wide.appearance(region))

    def _fate(self, at: int, arrivals: Sequence[Finding]) -> Finding | None:
        """What happened to a known thing, or None if it is still there.

        Only its uncovered cells count, and it is reported as hidden unless they are in view.
        """
        thing, wide = self._known[at], self.maps.now.wide
        above = [it.region for rank, it in enumerate(self._known) if not it.is_card and (thing.is_card or rank > at)]
        cells = (wide.cover(thing.region) > 0.3) & ~wide.cells(*above)
        if not (cells & self._near).any():
            return None
        if thing.is_card:
            is_bare = (wide.probability(TABLE) > 0.5) & (self._came < 0.5) & ~self._hidden
            is_gone = masks.share(is_bare, wide.cells(thing.region)) > 0.6
            return Finding(Cause.LEFT, thing.region, track=thing.id) if is_gone else None
        if masks.share(self._went > 0.5, cells) < settings.WENT_FROM:
            return None
        if masks.share(self._hidden, cells) > settings.HIDDEN_FROM or self.maps.now.runs_out(thing.region):
            return Finding(Cause.HIDDEN, thing.region, track=thing.id)
        shown = [
            it
            for it in arrivals
            if it.appearance is not None and it.region.box.iou(thing.region.box) > settings.PUSHED_FROM
        ]
        if shown and self.maps.was[cells, PUSHED].mean() > self.maps.was[cells, NEW].mean():
            return replace(shown[0], cause=Cause.NUDGED, track=thing.id)
        return Finding(Cause.LEFT, thing.region, track=thing.id) if shown or not self._is_alike(thing.region) else None


def _cut_out(search: Search, probability: Floats) -> tuple[Region, bool]:
    """Refines a probability map into a mask with the segmenter's finer edges. The flag is False if none agrees."""
    rough = Region.within(search.wide.frame, cv2.resize(probability, None, fx=4, fy=4) > 0.4)
    proposals = search.window_on(rough.box).in_box(rough.box)
    agreeing = [it for it in proposals if it.region.iou(rough) > settings.AGREES_FROM]
    if best := max(agreeing, key=lambda it: it.region.iou(rough) + 2 * it.quality, default=None):
        return best.region, True
    # A box is a poor prompt for a thin thing, so fall back on the detector's own search.
    parts = search.assembled(search.find(probability, most=3), linked=probability > settings.NECK)
    whole = max(parts, key=lambda it: it.region.iou(rough), default=None)
    is_whole = whole and whole.score > WHOLE_FROM and whole.region.box.iou(rough.box) > settings.AGREES_FROM
    return (whole.region, True) if whole and is_whole else (rough, False)
