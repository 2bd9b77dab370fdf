"""The second stage: what is there now, and what was there before. The networks answer; pixels only say where."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from models.finders.readout import BODY, CARD, DISH, HAND, OBJECT, TABLE
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect.cards import CLOSE_SIDE, marked_cards, read_cards
from verifier.detect.closeup import is_cut
from verifier.detect.detector import Detector
from verifier.detect.identity import ALIKE_FROM
from verifier.detect.search import Instance, Search
from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.imaging.region import Region, resample
from verifier.track import settings
from verifier.track.background import Background, Scene
from verifier.track.findings import Cause, Finding, Known

THINGS = (OBJECT, DISH, BODY)


class Change:
    """One region at rest, in one frame. Masks are on the coarse picture, unless they are called cells."""

    def __init__(
        self, detector: Detector, readers: CardReaders, background: Background, scene: Scene, place: Mask
    ) -> None:
        self._detector, self._readers, self._background = detector, readers, background
        self._scene, self._view, self._place = scene, scene.view, place
        box, span = scene.view.region(place).box, scene.view.span
        side = max(settings.CONTEXT * max(box[2:]), settings.SMALLEST_VIEW * span)
        self._frame = box.square(side).slid_into(scene.view.bounds)
        self._patches = float(np.interp(side / span, (2 * settings.SMALLEST_VIEW, 1), settings.VIEW_PATCHES))
        self._now = detector.search(scene.view.full, self._frame, self._patches)
        self.people = self._pixels(self._now.people)
        self.looked_at = scene.view.mask(Region.of_box(self._frame))

    def findings(self, known: Sequence[Known]) -> list[Finding]:
        """It also brings the background up to date, where all is understood."""
        view, place = self._view, self._place & ~masks.dilate(self.people, 2)
        people = [Finding(Cause.PERSON, view.region(self.people))] if (self.people & self._place).any() else []
        place = masks.opening(place, 2) if people else place
        if masks.area(place) < settings.LEAST_AREA:
            return people
        self._place = place
        is_other = masks.area(self._different & self._cells(place)) > 1
        found = self._explained([it for it in known if it.region.box.overlap(self._frame)]) if is_other else []
        undecided = self._union(it.region for it in found if it.cause in (Cause.HELD, Cause.HIDDEN))
        decided = self._union(it.region for it in found if it.cause in (Cause.OBJECT, Cause.NUDGED, Cause.LEFT))
        understood = masks.dilate(decided | (place & ~masks.dilate(undecided, 6)), 2) & self._scene.still
        self._background.absorb(self._scene, understood & ~masks.dilate(self.people & ~decided | undecided, 1))
        return [*people, *(found or [Finding(Cause.LIGHT, view.region(place))])]

    def _explained(self, known: Sequence[Known]) -> list[Finding]:
        view, now = self._view, self._now
        departed = self._departed(known)
        seeds = self._place | self._union(it.region for it in departed)
        among = masks.dilate(self._cells(seeds), 1) & masks.dilate(self._different, 2) & ~now.people
        things = now.find(THINGS, among=among, only=view.region(masks.dilate(self._scene.foreground | seeds, 2)))
        marked = marked_cards(self._readers.markers, view.full, self._frame, 2 * CLOSE_SIDE)
        read = [it.region for it in known if it.is_read and masks.share(self._place, view.mask(it.region)) < 0.8]
        taken = [*read, *(card.region for card in marked), *(it.region for it in things)]
        things, cards, blanks = read_cards(things, now.find([CARD], taken, among), marked, self._readers, view.full)
        blanks = [
            it for it in blanks if not any(it.region.contact_with(thing.region) > settings.GRIP for thing in things)
        ]

        arrivals = [self._arrival(it, departed) for it in things]
        arrivals += [replace(self._arrival(it, departed), card_like=True) for it in blanks]
        shown = [card for card in cards if (view.mask(card.region) & self._place).any()]
        shown += self._cards_under([it.region for it in arrivals if it.cause is Cause.OBJECT], known, shown)
        fates = [self._fate(it, arrivals) for it in departed] + self._cards_gone(known)
        return [*(Finding(Cause.CARD, card.region, card=card) for card in shown), *fates, *arrivals]

    def _departed(self, known: Sequence[Known]) -> list[Finding]:
        """The objects, known or scenery, of which a part has given way to something that is no object."""
        before, wide = self._before, self._now.wide
        vacated = self._cells(self._place) & self._different & (wide.probability(OBJECT, HAND, BODY) < 0.5)
        tracked = [it for it in known if not it.is_card]
        earlier = [Finding(Cause.LEFT, it.region, track=it.id, on_bare_table=it.on_bare_table) for it in tracked]
        regions = [it.region for it in tracked]
        unknown = (
            vacated & (before.wide.probability(OBJECT) > 0.6) & ~masks.dilate(wide.cells(*regions) | before.people, 1)
        )
        if masks.area(unknown) > 3:
            scenery = before.find([OBJECT, BODY], regions, masks.dilate(unknown, 1))
            earlier += [Finding(Cause.LEFT, it.region, it.appearance) for it in scenery]
        return [it for it in earlier if masks.share(vacated, wide.cover(it.region) > 0.3) > settings.VACATED]

    def _arrival(self, thing: Instance, departed: Sequence[Finding]) -> Finding:
        region, mask, now, before = thing.region, self._view.mask(thing.region), self._now.wide, self._before.wide
        hands = (now.probability(HAND) > 0.5) & ~now.cells(region)
        grip = region.contact_with(Region.within(self._frame, hands)) if hands.any() else 0
        is_held = grip > (settings.GRIP / 4 if is_cut(region, self._view.bounds) else settings.GRIP)  # or a sleeve
        if is_held or masks.share(self._scene.still, mask) < 0.85:
            return Finding(Cause.HELD, region)
        if thing.score < settings.WHOLE_FROM or masks.area(mask) < settings.LEAST_AREA:
            return Finding(Cause.FRAGMENT, region)
        if now.appearance(region) @ before.appearance(region) > ALIKE_FROM:
            return Finding(Cause.NUDGED, region, thing.appearance)
        # Where a person stood from the start, nothing is known of the table, so those pixels do not vote.
        voting = mask & ~self._pixels(self._before.people)
        bare = float(before.kinds_in(region)[[TABLE, CARD]].sum())
        needed = np.interp(bare, (0.4, 0.9), settings.NEW_SHARE)
        is_new = masks.share(voting, mask) > 0.15 and masks.share(self._scene.differing, voting) > needed
        lay_under = [it for it in departed if masks.share(masks.dilate(self._view.mask(it.region), 2), mask) > 0.6]
        if not is_new or not all(it.on_bare_table for it in lay_under):
            return Finding(Cause.UNCOVERED, region, thing.appearance)
        return Finding(Cause.OBJECT, region, thing.appearance, on_bare_table=bool(lay_under) or bare > 0.7)

    def _fate(self, earlier: Finding, arrivals: Sequence[Finding]) -> Finding:
        """All of its place must be in view."""
        held = self._union(it.region for it in arrivals if it.cause is Cause.HELD)
        hidden = masks.share(self.people | ~self._scene.still | held, self._view.mask(earlier.region))
        return replace(earlier, cause=Cause.HIDDEN) if hidden > settings.HIDDEN_FROM else earlier

    def _cards_gone(self, known: Sequence[Known]) -> list[Finding]:
        touched = [it for it in known if it.is_card and masks.share(self._place, self._view.mask(it.region)) > 0.3]
        gone = [it for it in touched if self._now.wide.kinds_in(it.region)[TABLE] > 0.6]
        return [Finding(Cause.LEFT, it.region, track=it.id) for it in gone]

    def _cards_under(
        self, objects: Sequence[Region], known: Sequence[Known], shown: Sequence[SeenCard]
    ) -> list[SeenCard]:
        """A card that lay there from the start, or was not legible as it came, is read in the background."""
        read = [*(it.region for it in known if it.is_read), *(card.region for card in shown if card.text)]
        before = self._before
        among = masks.dilate(before.wide.cells(*(it for it in objects if not any(it.iou(card) for card in read))), 1)
        if masks.area(among & (before.wide.probability(CARD) > 0.5)) < 3:
            return []
        marked = marked_cards(self._readers.markers, before.rgb, self._frame, 2 * CLOSE_SIDE)
        papers = before.find([CARD], [*read, *(card.region for card in marked)], among)
        cards = read_cards([], papers, marked, self._readers, before.rgb)[1]
        return [card for card in cards if card.text and any(card.region.iou(it) for it in objects)]

    @cached_property
    def _before(self) -> Search:
        window = self._frame.grown(max(self._frame[2:]) // 2).intersection(self._view.bounds)
        return self._detector.search(self._background.picture(self._scene, window), self._frame, self._patches)

    @cached_property
    def _different(self) -> Mask:
        return np.asarray(self._now.wide.distance_to(self._before.wide) > settings.OTHER_FROM)

    def _union(self, regions: Iterable[Region]) -> Mask:
        return np.asarray(np.logical_or.reduce([np.zeros_like(self._place), *map(self._view.mask, regions)]))

    def _cells(self, mask: Mask) -> Mask:
        return self._now.wide.cover(Region(self._view.bounds, mask)) > 0.15

    def _pixels(self, cells: Mask) -> Mask:
        height, width = self._place.shape
        return np.asarray(resample(cells * np.uint8(255), self._frame, self._view.bounds, width, height) > 127)
