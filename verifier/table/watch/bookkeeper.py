"""Writing a settled change into the scene, and reporting it."""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask
from verifier.table.watch import masks
from verifier.table.watch.bare_card import print_amount
from verifier.table.watch.glimpses import Glimpses, offer
from verifier.table.watch.happenings import (
    Arrival,
    CardUncovered,
    Doubt,
    Excerpt,
    Happening,
    Move,
    TableCard,
)
from verifier.table.watch.likeness import palette, resemblance
from verifier.table.watch.masks import Array
from verifier.table.watch.newcomers import Nature, Newcomer
from verifier.table.watch.rectangles import CardSize
from verifier.table.watch.scene import Kind, Layer, Patch, Scene, blended
from verifier.table.watch.settling import SAME_THING, Account
from verifier.table.watch.site import Site

REACH = 2.5  # in its own lengths: how far a thing can go and still have been only pushed
MISSING_FOR = 3.0  # seconds, at most


@dataclass(eq=False)
class _Missing:
    """Something has left its place, and may be about to turn up beside it."""

    layer: Layer | None
    box: Box
    colours: Array
    time: float

    @property
    def id(self) -> int | None:
        """None for scenery."""
        return None if self.layer is None or self.layer.scenery else self.layer.id

    @property
    def surroundings(self) -> Box:
        return self.box.grown(round((REACH - 1) * max(self.box.width, self.box.height)))


class Bookkeeper:
    def __init__(self, scene: Scene, glimpses: Glimpses, size: CardSize, opening: Excerpt, first_id: int) -> None:
        self._scene, self._glimpses, self._size, self._opening = scene, glimpses, size, opening
        self._missing: list[_Missing] = []
        self.ids = itertools.count(first_id)

    def record(self, site: Site, account: Account, newcomers: list[Newcomer], zone: Mask) -> list[Happening]:
        """`zone` is the part of the window that is now understood."""
        scene, window, view = self._scene, site.window, site.moment.view
        happenings: list[Happening] = []
        cardless = {
            layer: layer.patch.mask_in(window)
            for layer in account.lifted
            if layer.kind is Kind.OBJECT and not (layer.on and layer.on.seen and layer.on.seen.text)
        }
        for layer in account.gone:
            scene.layers.remove(layer)
            if layer.kind is Kind.OBJECT:
                colours = palette(layer.patch.rgb, layer.patch.mask)
                self._missing.append(_Missing(layer, layer.patch.box.grown(-2), colours, view.time))
        for layer, patch in account.moved.items():
            if layer in account.motions:
                layer.move(account.motions[layer])
            layer.patch = patch
            if layer.kind is Kind.OBJECT:
                happenings.append(Move(layer.id, view.full_box(patch.box.grown(-2))))
        for glimpse in account.cards:
            happenings += self._lay_card(site, glimpse.card, glimpse.patch, glimpse.excerpt, cardless)
        for newcomer in sorted(newcomers, key=lambda newcomer: newcomer.nature is not Nature.HOLE):
            if not _is_trace(newcomer, account):
                happenings += self._admit(site, newcomer, cardless)
        for layer in account.lifted:
            happenings += self._uncovered(site, layer) if layer in cardless else []

        scene.settled[window.slices] = blended(scene.settled[window.slices], site.after, zone)
        occupied = np.zeros_like(zone)
        for layer in scene.within(window):
            occupied |= layer.patch.mask_in(window)
        bare = zone & ~masks.grown(occupied, 10)
        scene.ground[window.slices] = blended(scene.ground[window.slices], site.after, bare)
        for newcomer in newcomers:
            if newcomer.nature in (Nature.HOLE, Nature.NOTHING):
                emptied = masks.grown(newcomer.mask, 4) & ~masks.grown(occupied, 2)
                cv2.copyTo(site.after, masks.as_bytes(emptied), scene.ground[window.slices])
        scene.redraw()
        return happenings

    def departures(self, changed: Mask | None, time: float) -> list[tuple[int | None, Box]]:
        """What has gone for good: nothing near its place is still unexplained, or it has been too long."""
        gone = [
            missing
            for missing in self._missing
            if changed is None or time > missing.time + MISSING_FOR or not _may_be_in(missing, changed)
        ]
        self._missing = [missing for missing in self._missing if missing not in gone]
        return [(missing.id, missing.box) for missing in gone]

    def found_again(self, layer_id: int) -> Layer | None:
        """What was about to be reported as gone is not."""
        missing = next((entry for entry in self._missing if entry.layer and entry.layer.id == layer_id), None)
        self._missing = [entry for entry in self._missing if entry is not missing]
        return missing.layer if missing else None

    def _lay_card(
        self, site: Site, card: TableCard, patch: Patch, excerpt: Excerpt, cardless: dict[Layer, Mask]
    ) -> list[Happening]:
        layer = Layer(next(self.ids), Kind.CARD, patch, card)
        self._scene.add(layer, site.moment.view.bounds)
        mask = patch.mask_in(site.window)
        for lifted, was in cardless.items():
            if masks.share(was, mask) > 0.15 and lifted in self._scene.layers:  # it lay under it all along
                self._scene.layers.remove(layer)
                self._scene.layers.insert(self._scene.layers.index(lifted), layer)
                break
        return [*offer(card, excerpt), *self._link(card, mask, cardless)]

    def _link(self, card: TableCard, mask: Mask, cardless: dict[Layer, Mask]) -> list[Happening]:
        for layer, was in cardless.items():
            if masks.share(was, mask) > 0.15:
                del cardless[layer]
                layer.on = card
                return [CardUncovered(layer.id, card)]
        return []

    def _uncovered(self, site: Site, layer: Layer) -> list[Happening]:
        """An object has left a card whose text could not be read: now it may be."""
        card = layer.on
        if card is None or card.seen or not any(other.card is card for other in self._scene.layers):
            return []
        card.offered = False
        excerpt = site.moment.excerpt(Box(*cv2.boundingRect(card.corners)).grown(14))
        return [*offer(card, excerpt), CardUncovered(layer.id, card)]

    def _admit(self, site: Site, newcomer: Newcomer, cardless: dict[Layer, Mask]) -> list[Happening]:
        piece, view = newcomer.piece, site.moment.view
        if newcomer.nature is Nature.HOLE:
            self._missing.append(_Missing(None, piece.box, piece.old_colours, view.time))
        if newcomer.nature in (Nature.HOLE, Nature.NOTHING):
            return []
        patch = site.patch(newcomer.mask)
        if newcomer.nature is not Nature.OBJECT:
            kind = Kind.BODY if newcomer.nature is Nature.ARM else Kind.CLUTTER
            self._scene.add(Layer(next(self.ids), kind, patch), view.bounds)
            return []
        if missing := self._returned(site, newcomer):
            layer = missing.layer or Layer(next(self.ids), Kind.OBJECT, patch, scenery=True)
            layer.patch = patch
            self._scene.add(layer, view.bounds)
            return [Move(layer.id, view.full_box(piece.box))]
        return self._arrival(site, newcomer, patch, cardless)

    def _returned(self, site: Site, newcomer: Newcomer) -> _Missing | None:
        under = self._card_under(site, newcomer.mask)
        if newcomer.card or (under and under.card and under.card.seen and not under.card.used):
            return None  # on a new card, it is played anew
        for missing in self._missing:
            near = missing.surroundings.intersection(newcomer.piece.box).area
            if near and resemblance(missing.colours, newcomer.piece.colours) >= SAME_THING:
                self._missing.remove(missing)
                return missing
        return None

    def _arrival(self, site: Site, newcomer: Newcomer, patch: Patch, cardless: dict[Layer, Mask]) -> list[Happening]:
        moment, origin = site.moment, np.array(site.window[:2], np.float32)
        happenings: list[Happening] = []
        itself = None
        if newcomer.card:
            corners, look = newcomer.card
            on: TableCard | None = self._glimpses.card_at(corners + origin)
            assert on is not None
            happenings += self._lay_card(site, on, look, moment.excerpt(look.box.grown(12)), cardless)
        else:
            under = self._card_under(site, newcomer.mask)
            on = under.card if under else None
        if newcomer.outline is not None:
            itself = self._glimpses.card_at(newcomer.outline + origin)
            itself.whole = newcomer.doubt in (Doubt.CARD, Doubt.BACK)
            missing = self._size.near(patch.box.centre)[1] - min(patch.box.width, patch.box.height)
            margin = 12 if itself.whole else max(20, round(missing))
            happenings += offer(itself, moment.excerpt(patch.box.grown(margin)))
            happenings += self._link(itself, newcomer.mask, cardless)
        if on and not itself:
            on.used = True
        layer = Layer(next(self.ids), Kind.OBJECT, patch, itself, on)
        self._scene.add(layer, moment.view.bounds)
        box = site.placed(newcomer.mask)
        clues = [] if newcomer.doubt is Doubt.BACK else self._clues(site, newcomer, box, on)
        excerpt, mask = moment.cut(newcomer.mask, site.window)
        full = moment.view.full_box(box)
        return [*happenings, Arrival(layer.id, full, excerpt, mask, on, itself, newcomer.doubt, tuple(clues))]

    def _clues(self, site: Site, newcomer: Newcomer, box: Box, on: TableCard | None) -> list[Excerpt]:
        clues = self._glimpses.clues(box, site.moment.view.time)
        width, height = self._size.near(box.centre)
        if on is None and print_amount(self._scene.ground[site.window.slices], newcomer.mask) > 0.01 * width * height:
            full = site.moment.view.full_box(box.grown(round(0.7 * height)))  # a card that lay there from the start
            clues.append(Excerpt(self._opening.rgb[full.slices], full))
        return clues

    def _card_under(self, site: Site, mask: Mask) -> Layer | None:
        """The free card that the object covers most, where a card lying on another hides it."""
        reach, above = masks.grown(masks.filled(masks.closed(mask, 4)), 3), np.zeros_like(mask)
        best, most = None, 0.02
        for layer in reversed(self._scene.within(site.window)):
            if layer.card is None:
                continue
            own = layer.patch.mask_in(site.window)
            share = masks.count(reach & own & ~above) / max(1, masks.count(layer.patch.mask))
            share *= 1 if layer.card.seen else 0.4  # the other may be a discard
            share *= 0.5 if layer.card.used else 1
            above |= own
            if share > most and not self._scene.is_taken(layer.card):
                best, most = layer, share
        return best


def _is_trace(newcomer: Newcomer, account: Account) -> bool:
    """A hole beside an object that has just left is a part of it that its mask had missed."""
    piece = newcomer.piece
    return newcomer.nature is Nature.HOLE and any(
        layer.patch.box.grown(12).intersection(piece.box).area and piece.area < 0.5 * masks.count(layer.patch.mask)
        for layer in account.lifted
    )


def _may_be_in(missing: _Missing, changed: Mask) -> bool:
    near = changed[missing.surroundings.scaled(0.5).clipped(*changed.shape[::-1]).slices]
    return masks.count(near) > 0.12 * float(missing.colours.sum())
