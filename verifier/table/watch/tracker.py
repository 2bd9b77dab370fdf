"""The watcher's eyes: frames in, happenings out. It uses no model, no clock and no thread."""

import cv2
import numpy as np

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.activity import ARM_STAYS, NEVER, Activity, Place
from verifier.table.watch.bare_card import Faces
from verifier.table.watch.bookkeeper import Bookkeeper
from verifier.table.watch.difference import distance, noise_between
from verifier.table.watch.glimpses import Glimpse, Glimpses, Markers, enlarged, offer
from verifier.table.watch.grouping import ready_groups
from verifier.table.watch.happenings import Departure, Excerpt, Happening, TableCard
from verifier.table.watch.light import Light
from verifier.table.watch.moment import Moment
from verifier.table.watch.newcomers import EDGE_OBJECT_REST, Nature, Newcomer, identify, may_be_arm
from verifier.table.watch.overprint import hiding_print, over_print
from verifier.table.watch.parting import joined, split
from verifier.table.watch.rectangles import CardSize
from verifier.table.watch.scene import Kind, Layer, Patch, Scene
from verifier.table.watch.settling import Account, account_for
from verifier.table.watch.site import Piece, Site
from verifier.table.watch.view import View

REFRESH_EVERY = 2.0  # seconds
NEW_VIEW_STAYS = 1.5  # seconds after which a change of most of the picture is no arm, but the new table
SHAKING = 0.15  # seconds after a knock in which nothing is decided
LONGEST_SHAKE = 1.0
LONGEST_GAP = 2.0  # seconds between frames
WIDENINGS = 2


class Tracker:
    """Whatever lies in the first frame is scenery. Frames must keep their size."""

    def __init__(self, view: View, markers: Markers, faces: Faces, first_id: int = 1) -> None:
        self.size = CardSize(view.span)
        self._scene = Scene(view)
        self._activity = Activity(view.coarse, view.time)
        self._glimpses = Glimpses(markers, faces, self.size, view.coarse.shape)
        opening = Excerpt(view.full.copy(), view.full_box(view.bounds))
        self._books = Bookkeeper(self._scene, self._glimpses, self.size, opening, first_id)
        self._view, self._refreshed_at = view, view.time
        self._knocked_at, self._shaken = NEVER, 0.0
        self._pending: list[Happening] = []
        for seen in markers(view.full):
            card = TableCard((seen.corners + 0.5) / view.zoom - 0.5, seen)
            self.size.learn(card.corners)
            patch = Patch.cut(view.fine, masks.polygon_mask(card.corners, view.fine.shape), view.bounds)
            self._scene.add(Layer(self.next_id(), Kind.CARD, patch, card, scenery=True), view.bounds)
            self._pending += offer(card, opening)

    def next_id(self) -> int:
        return next(self._books.ids)

    def see(self, view: View, resumed: bool = False) -> list[Happening]:
        """`resumed` says that frames were lost before this one."""
        if resumed or not 0 <= view.time - self._view.time < LONGEST_GAP:
            self._activity = Activity(view.coarse, view.time)  # nothing is known to have been still meanwhile
            self._glimpses.forget()
            self._pending += self._departures(None)
            self._refreshed_at = view.time
        scene, activity = self._scene, self._activity
        step, self._view = view.time - self._view.time, view
        if (motion := scene.landmarks.shift(view.coarse)) is not None:
            fine = np.vstack([motion * [1, 1, 2], [0, 0, 1]])
            scene.shift(fine, view)
            self._glimpses.shift(fine)
            activity.shift(motion)
            if np.abs(motion[:, 2]).max() > 0.75:  # less is a tremble, which may never stop
                self._knocked_at = self._refreshed_at = view.time
                self._refreshed_at += SHAKING - REFRESH_EVERY
        light = Light.between(scene.coarse, view.coarse, activity.changed)
        expected = light.expected(scene.coarse, view.coarse)
        noise = noise_between(expected, view.coarse)
        moment = Moment(view, scene, light, 1.5 * noise)  # compression leaves little noise to average away
        activity.update(expected, view.coarse, noise, view.time, self._on_free_cards(moment))

        happenings, self._pending = self._pending, []
        if 0 <= view.time - self._knocked_at < SHAKING and self._shaken < LONGEST_SHAKE:
            self._shaken += step
            return happenings
        self._shaken *= view.time - self._knocked_at < 1
        happenings += self._glimpses.look(moment, activity, scene)
        unexplained = activity.changed & ~activity.arms
        for places in ready_groups(activity, self._card_boxes):
            settled = self._settle(places, moment)
            if settled is not None:
                happenings += settled
                for place in places:
                    unexplained &= ~place.mask
        if view.time >= self._refreshed_at + REFRESH_EVERY:
            self._refresh(moment, expected)
        return [*self._departures(unexplained | (activity.arms & activity.quiet_for(0.1))), *happenings]

    def finish(self) -> list[Happening]:
        return [*self._departures(None)]

    def note(self, card: TableCard) -> None:
        """A card has been read: the others will be like it."""
        assert card.seen
        self._glimpses.read_by.append(card.seen.read_by)
        if card.seen.read_by == "text":
            self.size.learn(card.corners)

    def dismiss(self, layer_id: int, kind: Kind) -> None:
        """An arrival was no object after all."""
        for layer in self._scene.layers:
            if layer.id == layer_id:
                layer.kind, layer.on = kind, None

    def merge(self, layer_id: int, earlier_id: int) -> None:
        """An arrival was an earlier object after all, or a part of it."""
        layers = {layer.id: layer for layer in self._scene.layers}
        if earlier_id in layers:
            self.dismiss(layer_id, Kind.CLUTTER)
        elif layer := layers.get(layer_id):
            earlier = self._books.found_again(earlier_id)
            layer.id, layer.on, layer.card = earlier_id, earlier.on if earlier else layer.on, None

    def adopt(self, layer_id: int, seen: SeenCard) -> TableCard | None:
        """Give an object the card that was read in one of its clues, unless that is another object's."""
        card = TableCard((seen.corners + 0.5) / self._view.zoom - 0.5, seen, offered=True, used=True)
        owner = next((layer for layer in self._scene.layers if layer.id == layer_id), None)
        for layer in self._scene.layers:
            if (
                layer is not owner
                and layer.on
                and seen.contains(tuple(layer.on.corners.mean(axis=0) * self._view.zoom))
            ):
                return None
        if owner and owner.on:
            owner.on.seen = seen
            return owner.on
        if owner:
            owner.on = card
        return card

    def is_clear(self, box: Box) -> bool:
        """Whether a box of the full frame still shows what was last reported there."""
        coarse = box.scaled(0.5 / self._view.zoom).clipped(*self._activity.changed.shape[::-1])
        return not self._activity.changed[coarse.slices].any()

    def _on_free_cards(self, moment: Moment) -> Mask:
        """A pen on a card's print is lost in the coarse picture, so waiting cards are watched in the fine one."""
        found = np.zeros_like(self._activity.changed)
        for layer in self._scene.free_cards() if not self._scene.has_drifted else ():
            box = layer.patch.box.grown(8).scaled(0.5).clipped(*found.shape[::-1])
            if box.area and self._activity.was_stirred(box, 0.5):
                window = box.scaled(2)
                before, after = moment.expected(window), moment.view.fine[window.slices]
                card = layer.patch.mask_in(window)
                lying = over_print(before, after, card, moment.noise) | hiding_print(before, after, card)
                found[box.slices] |= masks.grown(lying, 1)[::2, ::2]
        return found

    def _card_boxes(self) -> list[Box]:
        return [lying.patch.box.scaled(0.5) for lying in (*self._scene.free_cards(), *self._glimpses.all)]

    def _departures(self, unexplained: Mask | None) -> list[Departure]:
        gone = self._books.departures(unexplained, self._view.time)
        return [Departure(layer_id, self._view.full_box(box)) for layer_id, box in gone]

    def _settle(self, places: list[Place], moment: Moment) -> list[Happening] | None:
        moment.catch_up()
        happenings: list[Happening] = []
        at_edge = any(place.at_edge for place in places)
        if (at_edge or any(layer.kind is Kind.BODY for layer in self._scene.layers)) and self._is_arm(places, moment):
            return None
        for place in places if not at_edge else ():
            if not any(glimpse.flaw < 0.03 for glimpse in self._glimpses_in([place])):
                happenings += self._glimpses.examine(place.box.scaled(2), moment, self._activity, self._scene)
        glimpses = self._glimpses_in(places)
        extra = [glimpse.patch.box for glimpse in glimpses]
        for _ in range(WIDENINGS + 1):
            site = Site(places, moment, extra)
            account = account_for(site, glimpses)
            cut_short = [piece.box.grown(50) for piece in account.pieces if site.overflows(piece.mask)]
            if not cut_short:
                break
            extra += cut_short
        newcomers = self._newcomers(site, account)
        wait = self._reason_to_wait(places, site, account, newcomers)
        if wait is not None:
            for place in places:
                self._activity.put_off(place, wait)
            self._pending += happenings
            return None
        unsettled = self._activity.changed | self._activity.faint() | self._activity.limbs()
        elsewhere = masks.grown(enlarged(unsettled & ~site.coarse, site.window), 3)
        found = [site.region, *(newcomer.piece.mask for newcomer in newcomers)]
        own = np.logical_or.reduce(found + [patch.mask_in(site.window) for patch in account.moved.values()])
        zone = masks.grown(own, 8) | (masks.grown(own, 18) & ~elsewhere)
        happenings += self._books.record(site, account, newcomers, zone)
        self._glimpses.all = [glimpse for glimpse in self._glimpses.all if glimpse not in glimpses]
        for place in places:
            self._activity.put_off(place, 0.3)
        return happenings

    def _is_arm(self, places: list[Place], moment: Moment) -> bool:
        """Deal with an arm that rests, or with one that had been remembered and has moved."""
        scene, site = self._scene, Site(places, moment, [])
        if any(layer.kind is Kind.BODY for layer in site.layers):
            left = [layer for layer in site.disturbed() if layer.kind is Kind.BODY]
            if left:  # forget it, and let the next frames show what it hid or held
                site.lift(left)
                scene.layers = [layer for layer in scene.layers if layer not in left]
                scene.settled[site.window.slices] = site.before
                scene.redraw()
                return True
        whole = Piece(site, enlarged(site.coarse, site.window))
        cards = [patch.mask_in(site.window) for patch in self._waiting_cards(site, Account())]
        cards += [glimpse.patch.mask_in(site.window) for glimpse in self._glimpses_in(places) if glimpse.card.seen]
        free = np.logical_or.reduce([np.zeros_like(site.region), *cards])
        if not any(place.at_edge for place in places) or not may_be_arm(whole, self.size, free):
            return False
        patience = (NEW_VIEW_STAYS if site.coarse.mean() > 0.4 else ARM_STAYS) - site.rest
        if site.rest < EDGE_OBJECT_REST:
            patience = min(patience, EDGE_OBJECT_REST - site.rest)
        if patience <= 0:
            mask = masks.grown(whole.mask, 3)
            self._books.record(site, Account(), [Newcomer(Nature.ARM, whole, mask)], masks.grown(mask, 8))
        for place in places:
            self._activity.put_off(place, max(patience, 0) + 0.01)
        return True

    def _glimpses_in(self, places: list[Place]) -> list[Glimpse]:
        changed = np.logical_or.reduce([place.mask for place in places])
        boxes = ((glimpse, glimpse.patch.box.intersection(self._view.bounds)) for glimpse in self._glimpses.all)
        return [
            glimpse
            for glimpse, box in boxes
            if box.area and masks.share(enlarged(changed, box), glimpse.patch.mask_in(box)) > 0.2
        ]

    def _waiting_cards(self, site: Site, account: Account) -> list[Patch]:
        lying = [layer.patch for layer in self._scene.free_cards() if layer in site.layers]
        return [*lying, *(glimpse.patch for glimpse in account.cards)]

    def _newcomers(self, site: Site, account: Account) -> list[Newcomer]:
        cards = [patch.mask_in(site.window) for patch in self._waiting_cards(site, account)]
        free = np.logical_or.reduce([np.zeros_like(site.region), *cards])
        unproven = np.zeros_like(free)
        for glimpse in account.cards:
            if glimpse.guessed > 0.08:
                unproven |= masks.grown(glimpse.patch.mask_in(site.window), 1)
        pieces = [part for piece in account.pieces for part in split(piece, cards)]
        return [identify(piece, self.size, free, unproven) for piece in joined(pieces, cards)]

    def _reason_to_wait(
        self, places: list[Place], site: Site, account: Account, newcomers: list[Newcomer]
    ) -> float | None:
        """For how long to put the place off, if an arm is still involved."""
        rest = min(place.rest for place in places)
        if rest < ARM_STAYS and any(newcomer.nature is Nature.ARM for newcomer in newcomers):
            return 1.0
        # Part of a thing that was pushed, or of its new place, may be under an arm that is not touching this place.
        others = enlarged(self._activity.arms & ~site.coarse, site.window)
        involved = [newcomer.piece.mask for newcomer in newcomers if newcomer.nature is not Nature.NOTHING]
        involved += [site.visible[layer] for layer in account.lifted if layer.kind is not Kind.BODY]
        # So may the rest of an object, of which only one end shows on its card.
        cards = [patch.mask_in(site.window) for patch in self._waiting_cards(site, account)]
        involved += [card for card in cards if rest < 1 and any((card & mask).any() for mask in involved)]
        if rest < ARM_STAYS and any(masks.count(mask & others) > 8 for mask in involved):
            return 0.2
        return None

    def _refresh(self, moment: Moment, expected: Rgb) -> None:
        view, activity = moment.view, self._activity
        self._refreshed_at = view.time
        moment.catch_up()
        odd = distance(expected, view.coarse) > 4 + 2 * moment.noise + 0.25 * masks.spread(expected, 1).max(axis=2)
        odd &= ~masks.grown(activity.lastingly_relit(), 2)
        busy = masks.grown(activity.changed | activity.faint() | ~activity.quiet_for(0.5), 4) | masks.grown(odd, 1)
        clear = cv2.resize(masks.as_bytes(~busy), view.bounds[2:], interpolation=cv2.INTER_NEAREST)
        self._scene.refresh(view, clear > 0)
