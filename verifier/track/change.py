"""The second stage: what is there now, and what was there before. The networks answer; pixels only say where."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.finders.readout import BODY, CARD, DISH, HAND, OBJECT, TABLE, affinity
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect.cards import CLOSE_SIDE, marked_cards, read_cards
from verifier.detect.closeup import is_cut
from verifier.detect.detector import Detector
from verifier.detect.identity import ALIKE_FROM
from verifier.detect.instances import WHOLE_FROM, Instance
from verifier.detect.pairing import card_width
from verifier.detect.search import Search
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.region import Region, resample
from verifier.track import settings
from verifier.track.background import Background, Scene
from verifier.track.findings import Cause, Finding, Known

THINGS = (OBJECT, DISH, BODY)
_EVENTS = (Cause.OBJECT, Cause.LEFT)
_OLD = (Cause.UNCOVERED, Cause.NUDGED)


class Change:
    """One region at rest, in one frame. Masks are on the coarse picture, unless they are called cells."""

    def __init__(
        self, detector: Detector, readers: CardReaders, background: Background, scene: Scene, place: Mask
    ) -> None:
        self._detector, self._readers, self._background = detector, readers, background
        self._scene, self._view = scene, scene.view
        self._whole_place = self._place = place
        self._look_around(scene.view.region(place).box)

    def findings(self, known: Sequence[Known]) -> list[Finding]:
        """It also brings the background up to date, where all is understood."""
        found = self._seen(known)
        while cut := [it.region.box for it in found if it.cause in _EVENTS and it.track is None and self._runs_out(it)]:
            # A scrap of a sleeve or of a mat looks like a whole thing until more of it shows.
            self._look_around(cut[0].square(1.3 * max(self._frame[2:])))
            found = self._seen(known)
        undecided = self._union(it.region for it in found if it.cause in (Cause.HELD, Cause.HIDDEN))
        decided = self._union(it.region for it in found if it.cause in (*_EVENTS, Cause.NUDGED, Cause.COMPLETED))
        if any(it.cause is not Cause.PERSON for it in found):
            near_people = masks.dilate(self.people, 4)  # or the tips of fingers are remembered
            understood = masks.dilate(decided | (self._place & ~masks.dilate(undecided, 6)), 2) & self._scene.still
            self._background.absorb(self._scene, understood & ~masks.dilate(near_people & ~decided | undecided, 1))
        return found

    def unsettled(self, found: Sequence[Finding]) -> Mask:
        """What was held and may yet prove to be lying there, with nothing moving to say so."""
        held = [self._view.mask(it.region) for it in found if it.cause is Cause.HELD]
        return np.asarray(
            np.logical_or.reduce([np.zeros_like(self._place), *(it for it in held if not self._has_rested(it))])
        )

    def _runs_out(self, found: Finding) -> bool:
        extent = Region.within(self._frame, self._extent(found.region))
        return self._now.runs_out(Region.union(found.region, extent))

    def _extent(self, region: Region) -> Mask:
        """Its cells, and those of a new object that are joined to them. A thin neck may fill no cell."""
        cover = self._now.wide.cover(region)
        cells = cover >= min(0.15, cover.max())
        either = self._new_objects | cells
        return either & masks.connected_to(masks.dilate(either, 1), cells)

    def _look_around(self, box: Box) -> None:
        view = self._view
        side = max(settings.CONTEXT * max(box[2:]), settings.SMALLEST_VIEW * view.span)
        self._frame = box.square(side).slid_into(view.bounds)
        self._patches = float(np.interp(side / view.span, (2 * settings.SMALLEST_VIEW, 1), settings.VIEW_PATCHES))
        self._now = self._detector.search(view.full, self._frame, self._patches)
        self._earlier: tuple[Search, Mask] | None = None
        self.people, self.looked_at = self._pixels(self._now.people), view.mask(Region.of_box(self._frame))

    def _seen(self, known: Sequence[Known]) -> list[Finding]:
        view, place = self._view, self._whole_place & ~masks.dilate(self.people, 2)
        people = [Finding(Cause.PERSON, view.region(self.people))] if (self.people & self._whole_place).any() else []
        self._place = place = masks.opening(place, 2) if people else place
        if masks.area(place) < settings.LEAST_AREA:
            return people
        if masks.share(self.people, self._whole_place) > 0.25 and not self._has_rested(place):
            return [*people, Finding(Cause.HELD, view.region(place))]
        is_other = masks.area(self._different & self._cells(place)) > 1
        found = self._explained([it for it in known if it.region.box.overlap(self._frame)]) if is_other else []
        return [*people, *(found or [Finding(Cause.LIGHT, view.region(place))])]

    def _explained(self, known: Sequence[Known]) -> list[Finding]:
        view, now = self._view, self._now
        departed = self._departed(known)
        uncovered = [it for it in known if it.hand and masks.share(view.mask(it.hand), self._place) > 0.5]
        seeds = self._place | self._union([it.region for it in departed] + [it.region for it in uncovered])
        among = masks.dilate(self._cells(seeds), 1) & masks.dilate(self._different, 2) & ~now.people
        among |= self._new_objects & masks.connected_to(masks.dilate(self._new_objects, 2), among) & ~now.people
        # Pixels miss the parts that have the table's colour, such as glass and steel.
        changed = masks.dilate(self._scene.foreground | seeds, 2) | self._pixels(self._new_objects)
        things = now.find(now.probability(*THINGS) * now.wide.cells(view.region(changed)), among=among)
        things += self._overlooked(things, among)
        marked = marked_cards(self._readers.markers, view.full, self._frame, 2 * CLOSE_SIDE)
        read = [it.region for it in known if it.is_read and masks.share(self._place, view.mask(it.region)) < 0.8]
        taken = [*read, *(card.region for card in marked), *(it.region for it in things)]
        things, cards, blanks = read_cards(
            things, now.find(now.probability(CARD), taken, among), marked, self._readers, view.full
        )
        blanks = [
            it for it in blanks if not any(it.region.contact_with(thing.region) > settings.GRIP for thing in things)
        ]

        things = [it for it in self._wholes(things, departed) if not self._is_print(it.region, cards)]
        arrivals = [self._completed(it, uncovered) or self._arrival(it, departed) for it in things]
        for old in [it.region for it in arrivals if it.cause in _OLD]:
            if not any(it.region.iou(old) for it in departed):
                departed += self._taken_from(old, known)
                arrivals += self._laid_on(old)
        arrivals += [replace(self._arrival(it, departed), card_like=True, hand=None) for it in blanks]
        shown = [card for card in cards if (view.mask(card.region) & self._place).any()]
        shown += self._cards_under([it.region for it in arrivals if it.cause is Cause.OBJECT], known, shown)
        fates = [self._fate(it, arrivals) for it in departed] + self._cards_gone(known)
        return [*(Finding(Cause.CARD, card.region, card=card) for card in shown), *fates, *arrivals]

    def _overlooked(self, things: Sequence[Instance], among: Mask) -> list[Instance]:
        """What came alone onto the bare table is an object, though no mask of it was rated a whole thing."""
        now, new = self._now, self._new_objects & (self._before.wide.probability(TABLE, CARD) > settings.PLAINLY_BARE)
        taken = masks.dilate(now.wide.cells(*(it.region for it in things)) | now.people, 1)
        blobs = [it for it in masks.blobs(new, settings.PLAIN_CELLS) if (it & among).any() and not (it & taken).any()]
        return [found for blob in blobs if (found := now.filling(blob))]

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
            gone = (before.wide.probability(OBJECT) > 0.5) & (wide.probability(TABLE) > 0.5) & ~wide.cells(*regions)
            scenery = before.assembled(
                [
                    before.grown(it, gone)
                    for it in before.find(before.probability(OBJECT, BODY), regions, masks.dilate(unknown, 1))
                ]
            )
            earlier += [Finding(Cause.LEFT, it.region, it.appearance) for it in scenery]
        return [it for it in earlier if masks.share(vacated, wide.cover(it.region) > 0.3) > settings.VACATED]

    def _wholes(self, things: Sequence[Instance], departed: Sequence[Finding]) -> list[Instance]:
        """One part of an object may come to rest before the others, or be cut out alone."""
        causes = [self._arrival(it, departed).cause for it in things]
        if Cause.OBJECT not in causes:
            return list(things)
        parts = [
            it
            for it, cause in zip(things, causes, strict=True)
            if cause is Cause.OBJECT or (cause not in _OLD and not is_cut(it.region, self._view.bounds))
        ]
        linked = (self._now.wide.probability(OBJECT) > settings.NECK) & (self._before.wide.probability(*THINGS) < 0.5)
        wholes = self._now.assembled([self._now.grown(it, self._new_objects) for it in parts], linked)
        return [*wholes, *(it for it in things if all(it.region.share_in(whole.region) < 0.6 for whole in wholes))]

    def _is_print(self, region: Region, cards: Sequence[SeenCard]) -> bool:
        """A card's pictogram is much like a small object, but it shows when the card does."""
        return self._before.wide.kinds_in(region)[CARD] < 0.5 and any(
            region.share_in(card.region) > 0.9 and max(region.box[2:]) < settings.PAWN_LENGTH * card_width(card)
            for card in cards
        )

    def _completed(self, thing: Instance, uncovered: Sequence[Known]) -> Finding | None:
        """What showed beside a hand was a part, and the rest lay under it."""
        if any(it.region.share_in(thing.region) > 0.7 for it in uncovered):
            return Finding(Cause.COMPLETED, thing.region, thing.appearance)
        return None

    def _arrival(self, thing: Instance, departed: Sequence[Finding], is_added: bool = False) -> Finding:
        region, mask, now, before = thing.region, self._view.mask(thing.region), self._now.wide, self._before.wide
        hands = (now.probability(HAND) > 0.5) & ~now.cells(region)
        hand = Region.within(self._frame, hands) if (hands & masks.dilate(self._extent(region), 2)).any() else None
        grip = region.contact_with(hand) if hand else 0
        at_edge = is_cut(region, self._view.bounds)
        is_sleeve = at_edge and (grip > 0 or thing.kinds[BODY] > settings.WORN)
        is_held = grip > settings.GRIP or (hand and not self._has_rested(mask))
        if is_sleeve or is_held or masks.share(self._scene.still, mask) < 0.85:
            return Finding(Cause.HELD, region)
        if thing.score < WHOLE_FROM or masks.area(mask) < settings.LEAST_AREA or self._is_inlaid(region):
            return Finding(Cause.FRAGMENT, region)
        # Where a person stood from the start, nothing is known of the table, so those pixels do not vote.
        voting = mask & ~self._pixels(self._before.people)
        if masks.share(voting, mask) <= 0.15:
            return Finding(Cause.UNCOVERED, region, thing.appearance)
        if thing.kinds[OBJECT] < 0.5 and self._goes_on(thing):  # a block on a block goes on too
            return Finding(Cause.UNCOVERED, region, thing.appearance)
        if is_added:
            return Finding(Cause.OBJECT, region, thing.appearance)
        bare = float(before.kinds_in(region)[[TABLE, CARD]].sum())
        # A thin thing's patches are mostly what it lies on, so they look much as they did.
        if bare < settings.PLAINLY_BARE and now.appearance(region) @ before.appearance(region) > ALIKE_FROM:
            return Finding(Cause.NUDGED, region, thing.appearance)
        needed = np.interp(bare, (0.4, settings.PLAINLY_BARE), settings.NEW_SHARE)
        is_new = masks.share(self._scene.differing, voting) > needed
        lay_under = [it for it in departed if masks.share(masks.dilate(self._view.mask(it.region), 2), mask) > 0.6]
        if not is_new or not all(it.on_bare_table for it in lay_under):
            return Finding(Cause.UNCOVERED, region, thing.appearance)
        on_bare_table = bool(lay_under) or bare > 0.7
        return Finding(Cause.OBJECT, region, thing.appearance, on_bare_table=on_bare_table, hand=hand)

    def _has_rested(self, mask: Mask) -> bool:
        return masks.share(self._scene.long_still, mask) > 0.6

    def _goes_on(self, thing: Instance) -> bool:
        """Beyond it lies more of the same thing, which has not changed: a mug was lifted off that part of its mat."""
        now = self._now.wide
        around = masks.ring(now.cover(thing.region) > 0.15, 1, 3)
        same = (now.probability(*THINGS) > 0.5) & (affinity(now.maps.embedding, thing.embedding) > 0.5)
        return masks.share(same & (self._before.wide.probability(*THINGS) > 0.5), around) > settings.GOES_ON

    def _is_inlaid(self, region: Region) -> bool:
        """All around it lies more of a new object: a label has come to rest before its box."""
        around = masks.ring(self._now.wide.cover(region) > 0.15, 0, 2)
        return masks.share(self._new_objects, around) > settings.INLAID

    def _laid_on(self, old: Region) -> list[Finding]:
        """A bag on a plate, or a block on another, may be cut out with it. What has changed is then tried alone."""
        view, mask, now = self._view, self._view.mask(old), self._now
        changed = masks.connected_to(self._scene.foreground, self._place) & masks.dilate(mask, 6)
        added = next(iter(masks.blobs(masks.opening(changed & mask, 2), settings.PLAIN_AREA)), None)
        if added is None or masks.share(added, changed) < 0.5 or masks.share(added, mask) > 0.8:
            return []
        if self._was_covered(added, mask):
            return []
        region = now.cut_out(view.region(added).box)
        if (
            not region
            or masks.iou(view.mask(region), added) < 0.6
            or self._outline_gained(region) < settings.NEW_OUTLINE
        ):
            return []
        return [self._arrival(Instance.seen_in(now.wide, region, 1), [], True)]

    def _was_covered(self, part: Mask, whole: Mask) -> bool:
        """The line between the changed part and the rest was an edge, and is none now: something was lifted off."""
        seam, compared = masks.dilate(part, 1) & ~masks.erode(part, 1) & masks.erode(whole, 3), self._scene.compared
        before, now = (
            masks.local_range(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 1)[seam].sum() / max(1, masks.area(seam))
            for rgb in (compared.before, compared.now)
        )
        return bool(before > 2 * now + settings.LEAST_CONTRAST)

    def _taken_from(self, old: Region, known: Sequence[Known]) -> list[Finding]:
        """The place of an object that stood on a bowl or a book still shows an object."""
        borne = [it for it in known if not it.is_card and it.region.share_in(old) > 0.5 > old.share_in(it.region)]
        changed = [it for it in borne if masks.share(self._place, self._view.mask(it.region)) > 0.6]
        gone = [it for it in changed if self._outline_gained(it.region) < -settings.NEW_OUTLINE]
        return [Finding(Cause.LEFT, it.region, track=it.id) for it in gone]

    def _outline_gained(self, region: Region) -> float:
        cells = self._now.wide.cover(region) > 0.5
        edge = masks.dilate(cells, 1) & ~masks.erode(cells, 1)
        return float(
            (self._now.wide.maps.outline - self._before.wide.maps.outline)[edge].sum() / max(1, masks.area(edge))
        )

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
        papers = before.find(before.probability(CARD), [*read, *(card.region for card in marked)], among)
        cards = read_cards([], papers, marked, self._readers, before.rgb)[1]
        return [card for card in cards if card.text and any(card.region.iou(it) for it in objects)]

    @property
    def _before(self) -> Search:
        return self._compared()[0]

    @property
    def _new_objects(self) -> Mask:
        """The cells that show an object, and showed the table or a card."""
        now, before = self._now.wide, self._before.wide
        return (now.probability(OBJECT) > 0.5) & (before.probability(OBJECT, DISH, HAND, BODY) < 0.5)

    @property
    def _different(self) -> Mask:
        return self._compared()[1]

    def _compared(self) -> tuple[Search, Mask]:
        if self._earlier is None:
            window = self._frame.grown(max(self._frame[2:]) // 2).intersection(self._view.bounds)
            before = self._detector.search(self._background.picture(self._scene, window), self._frame, self._patches)
            self._earlier = before, np.asarray(self._now.wide.distance_to(before.wide) > settings.OTHER_FROM)
        return self._earlier

    def _union(self, regions: Iterable[Region]) -> Mask:
        return np.asarray(np.logical_or.reduce([np.zeros_like(self._place), *map(self._view.mask, regions)]))

    def _cells(self, mask: Mask) -> Mask:
        return self._now.wide.cover(Region(self._view.bounds, mask)) > 0.15

    def _pixels(self, cells: Mask) -> Mask:
        height, width = self._place.shape
        return np.asarray(resample(cells * np.uint8(255), self._frame, self._view.bounds, width, height) > 127)
