"""A look: analyses a place that has come to rest, cheapest method first, and updates the background."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from models.finders.readout import CARD
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect.cards import CLOSE_SIDE, marked_cards, outline_of, read_card
from verifier.detect.detector import Detector
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.track import settings
from verifier.track.background import Background
from verifier.track.change import Change
from verifier.track.compared_maps import compare_maps
from verifier.track.comparison import FramePair
from verifier.track.findings import Cause, Finding, KnownThing, Paper
from verifier.track.scene import Scene
from verifier.track.zones import Zones


class Look:
    """One look at one place. Masks are on the coarse picture."""

    def __init__(
        self, detector: Detector, readers: CardReaders, background: Background, scene: Scene, place: Mask
    ) -> None:
        self._detector, self._readers, self._background = detector, readers, background
        self._scene, self._view, self._place = scene, scene.view, place
        self.findings: list[Finding] = []
        self.papers: list[Paper] = []
        self.absorbed: Mask = np.zeros_like(place)
        self.undecided: Mask = np.zeros_like(place)
        self.people: Mask = np.zeros_like(place)

    def take(self, known: Sequence[KnownThing], zones: Zones) -> None:
        """Runs the look. Layers, markers and ignored areas are checked before any network runs."""
        if self._is_explained():
            return
        if gone := self._background.peel_uncovered(self._scene, self._place):
            self.findings += _lying_at(gone, known)
            known = [it for it in known if it.id not in [found.track for found in self.findings]]
            self._compare_anew()
            self._absorb(
                masks.dilate(self._union(gone), 2) & self._scene.still & ~masks.dilate(self._scene.foreground, 2)
            )
            if self._is_explained():
                return
        region = self._view.region(self._place)
        marked = self._marked(self._view.full, region.box)
        if new := [it for it in marked if self._is_new_and_bare(it)]:
            self.findings += map(_shown, new)
            self._absorb(masks.dilate(self._union(it.region for it in new), 2), [it.region for it in new])
            self._place = masks.opening(self._place & ~self.absorbed, 1)
            if masks.area(self._place) < settings.LEAST_AREA:
                return
            known = [*known, *(KnownThing(0, it.region, is_card=True, is_read=True) for it in new)]
            self._compare_anew()
        marked = [it for it in marked if it not in new]
        if all(zones.ignores(*np.divide(it, self._view.bounds[2:])) for it in _corners(region.box)):
            self.findings += [*map(_shown, marked), Finding(Cause.IGNORED, region)]
            self._absorb(masks.dilate(self._place, 2))
        else:
            self._ask_the_networks(known, marked)

    def _ask_the_networks(self, known: Sequence[KnownThing], marked: list[SeenCard]) -> None:
        view, place = self._view, self._place
        touched = [it.region.box for it in known if not it.is_card and masks.share(place, view.mask(it.region)) > 0.2]
        # Only a glass's rim and label survive shadow removal, so the faint changes around the place are included.
        reach = masks.dilate(place, round(masks.area(place) ** 0.5 / 4))
        faint = masks.connected_to(self._scene.compared.foreground & self._scene.still & reach | place, place)
        box = Box.enclosing([view.region(faint).box, *touched])
        while True:
            maps = compare_maps(self._detector, self._background, self._scene, box, place)
            change = Change(maps, place, known)
            if (cut_off := change.cut_off) is None:
                break
            box = Box.enclosing([box, cut_off]).square(0.9 * max(maps.frame[2:]))
        worded = [self._with_words(it, maps.now.wide.kinds_in(it.region)[CARD], marked) for it in change.findings()]
        found = [it for it in worded if it and not (it.cause is Cause.OBJECT and self._is_print(it.region, marked))]
        found = [replace(it, cause=Cause.NOTHING) if self._is_remnant(it) else it for it in found]
        objects = [it.region for it in found if it.cause is Cause.OBJECT]
        cards = [*marked, *(it.card for it in found if it.card)]
        self.papers = change.papers([it.region for it in cards] + objects)
        read = [*(it.region for it in known if it.is_read), *(it.region for it in marked if it.text)]
        if bare := [it for it in objects if not any(it.iou(card) for card in read)]:
            under = self._marked(
                maps.before.rgb, Box.enclosing([it.box for it in bare]), settings.CARD_WIDTH * view.span
            )
            found += [_shown(it) for it in under if it.text and any(it.region.iou(one) for one in bare)]
            self.papers += change.papers_under(bare, under)
        self.papers = [replace(it, blank=it.blank and self._dated(it.blank)) for it in self.papers]
        self.findings += [*map(_shown, marked), *map(self._dated, found)] or [
            Finding(Cause.NOTHING, view.region(place))
        ]
        self.people = maps.pixels(maps.people & maps.now.people)
        self._place = place | masks.connected_to(self._scene.foreground, place) & maps.pixels(change.understood)
        self._remember(found, known, maps.pixels(maps.people))
        self._background.keep(maps.now.wide, self._scene.foreground & ~self.absorbed)

    def _remember(self, found: Sequence[Finding], known: Sequence[KnownThing], people: Mask) -> None:
        """Updates the background. Hidden or held things are left out, to be looked at when the hand has gone."""
        moved = [it.track for it in found if it.cause in (Cause.LEFT, Cause.NUDGED)]
        for thing in known:
            if thing.id in moved:
                self._background.peel(thing.region, self._view)
        arrived = [it.region for it in self.papers if it.has_come]
        arrived += [it.region for it in found if it.cause is Cause.OBJECT or (it.cause is Cause.NUDGED and it.track)]
        decided = self._union([*arrived, *(it.region for it in found if it.cause in (Cause.LEFT, Cause.NUDGED))])
        decided |= self._union(it.region for it in known if it.id in moved and not it.is_card)
        undecided = masks.dilate(self._union(it.region for it in found if it.cause is Cause.HIDDEN) | people, 4)
        where = masks.dilate(self._place | decided, 2) & (
            ~undecided | masks.dilate(decided, 1) & ~people | self._union(arrived)
        )
        # A supposed hand with no arm may be an object after all, if it then stays still for long.
        armless = self._place & people if not masks.reaching_the_rim(people).any() else np.zeros_like(people)
        self.undecided = self._union(it.region for it in found if it.cause is Cause.HIDDEN) | armless
        self._absorb(where & (self._scene.still | decided), arrived)

    def _with_words(self, found: Finding, probability: float, marked: Sequence[SeenCard]) -> Finding | None:
        """Turns an object into a card if OCR reads it as one, since a red card looks much like a packet.

        Returns None if it is one of the `marked` cards.
        """
        if found.cause is not Cause.OBJECT:
            return found
        is_straight = outline_of(found.region)[1]
        if any(found.region.iou(card.region) > (0.75 if is_straight else 0.9) for card in marked):
            return None
        card = (
            read_card(self._readers, self._view.full, found.region, 0, False)
            if probability > 0.1 and is_straight
            else None
        )
        return _shown(card) if card and card.text and found.region.iou(card.region) > 0.6 else found

    def _is_remnant(self, found: Finding) -> bool:
        """Whether untracked "scenery" that left was absorbed after the first frame, and so is only an artefact."""
        is_scenery = found.cause is Cause.LEFT and found.track is None
        return is_scenery and masks.share(self._background.original, self._view.mask(found.region)) < 0.5

    def _is_print(self, region: Region, marked: Sequence[SeenCard]) -> bool:
        return any(self._readers.faces.is_print(self._view.full, card, region) for card in marked)

    def _is_new_and_bare(self, card: SeenCard) -> bool:
        is_new = card.card_id is not None and masks.share(self._place, self._view.mask(card.region)) > 0.8
        return is_new and self._readers.faces.covered(self._view.full, card) is None

    def _marked(self, rgb: Rgb, box: Box, margin: float = 0) -> list[SeenCard]:
        frame = box.grown(round(margin + 0.02 * self._view.span)).intersection(self._view.bounds)
        return [it for it in marked_cards(self._readers.markers, rgb, frame, 2 * CLOSE_SIDE) if it.box.iou(box)]

    def _dated(self, found: Finding) -> Finding:
        """Sets `laid` from the pixels that have been still longest, which are those that showed beside the fingers."""
        seconds = self._scene.still_for[self._view.mask(found.region) & self._scene.foreground]
        return replace(found, laid=self._view.time - (float(np.quantile(seconds, 0.75)) if seconds.size else 0))

    def _is_explained(self) -> bool:
        """Whether an earlier look or a removed layer accounts for the change. If not, narrows the place to the rest."""
        left = self._place & self._scene.foreground
        if not (left.any() and self._scene.is_distinct(left)):
            self._absorb(masks.dilate(left, 1))
            return True
        self._place = left
        return False

    def _compare_anew(self) -> None:
        compared = FramePair.of(self._background.coarse, self._view.coarse, self._scene.compared.foreground)
        self._scene = replace(self._scene, compared=compared)

    def _absorb(self, where: Mask, arrived: Sequence[Region] = ()) -> None:
        self._background.absorb(self._scene, where, arrived)
        self._background.outdate(where & self._scene.foreground)
        self.absorbed = self.absorbed | where

    def _union(self, regions: Iterable[Region]) -> Mask:
        return np.asarray(np.logical_or.reduce([np.zeros_like(self._place), *map(self._view.mask, regions)]))


def read_paper(readers: CardReaders, paper: Paper, in_mirror: bool) -> list[Finding]:
    card = read_card(readers, paper.rgb, paper.region, paper.probability, in_mirror)
    return [_shown(card)] if card else [paper.blank] if paper.blank else []


def _shown(card: SeenCard) -> Finding:
    return Finding(Cause.CARD, card.region, card=card)


def _lying_at(places: Sequence[Region], known: Sequence[KnownThing]) -> list[Finding]:
    things = (max(known, key=lambda it: it.region.iou(place)) for place in places if known)
    lying = [it for it, place in zip(things, places, strict=False) if it.region.iou(place) > settings.SAME_PLACE]
    return [Finding(Cause.LEFT, it.region, track=it.id) for it in lying]


def _corners(box: Box) -> list[tuple[float, float]]:
    """The corners of the box's middle half, which contains the centre of any object in the box."""
    return [(box.x + x * box.width, box.y + y * box.height) for x in (0.25, 0.75) for y in (0.25, 0.75)]
