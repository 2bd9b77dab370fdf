"""Looking into the places that have come to rest in one frame: whether to wait, and what to record."""

import numpy as np

from verifier.table.watch import masks
from verifier.table.watch.activity import ARM_STAYS, Activity, Place
from verifier.table.watch.bookkeeper import Bookkeeper
from verifier.table.watch.glimpses import Glimpse, Glimpses, enlarged
from verifier.table.watch.happenings import Happening
from verifier.table.watch.moment import Moment
from verifier.table.watch.newcomers import EDGE_OBJECT_REST, Nature, Newcomer, identify, may_be_arm
from verifier.table.watch.parting import joined, split
from verifier.table.watch.rectangles import CardSize
from verifier.table.watch.scene import Kind, Patch
from verifier.table.watch.settling import Account, account_for
from verifier.table.watch.site import Piece, Site

NEW_VIEW_STAYS = 1.5  # seconds after which a change of most of the picture is no arm, but the new table
WIDENINGS = 2


class Inquiry:
    def __init__(
        self, moment: Moment, activity: Activity, glimpses: Glimpses, books: Bookkeeper, size: CardSize
    ) -> None:
        self._moment, self._scene, self._activity = moment, moment.scene, activity
        self._glimpses, self._books, self._size = glimpses, books, size
        self.happenings: list[Happening] = []

    def settle(self, places: list[Place]) -> bool:
        """False if the places have to wait."""
        moment = self._moment
        moment.catch_up()
        at_edge = any(place.at_edge for place in places)
        if (at_edge or any(layer.kind is Kind.BODY for layer in self._scene.layers)) and self._is_arm(places):
            return False
        for place in places if not at_edge else ():
            if not any(glimpse.flaw < 0.03 for glimpse in self._glimpses_in([place])):
                self.happenings += self._glimpses.examine(place.box.scaled(2), moment, self._activity, self._scene)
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
            return False
        unsettled = self._activity.changed | self._activity.faint() | self._activity.limbs()
        elsewhere = masks.grown(enlarged(unsettled & ~site.coarse, site.window), 3)
        found = [site.region, *(newcomer.piece.mask for newcomer in newcomers)]
        own = np.logical_or.reduce(found + [patch.mask_in(site.window) for patch in account.moved.values()])
        zone = masks.grown(own, 8) | (masks.grown(own, 18) & ~elsewhere)
        self.happenings += self._books.record(site, account, newcomers, zone)
        self._glimpses.all = [glimpse for glimpse in self._glimpses.all if glimpse not in glimpses]
        for place in places:
            self._activity.put_off(place, 0.3)
        return True

    def _is_arm(self, places: list[Place]) -> bool:
        """Deal with an arm that rests, or with one that had been remembered and has moved."""
        scene, site = self._scene, Site(places, self._moment, [])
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
        if not any(place.at_edge for place in places) or not may_be_arm(whole, self._size, free):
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
        boxes = ((glimpse, glimpse.patch.box.intersection(self._moment.view.bounds)) for glimpse in self._glimpses.all)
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
        return [identify(piece, self._size, free, unproven) for piece in joined(pieces, cards)]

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
