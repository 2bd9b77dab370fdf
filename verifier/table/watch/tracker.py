"""The watcher's eyes: frames in, happenings out. It uses no model, no clock and no thread."""

import cv2
import numpy as np

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.activity import NEVER, Activity
from verifier.table.watch.bare_card import Faces
from verifier.table.watch.bookkeeper import Bookkeeper
from verifier.table.watch.difference import distance, noise_between
from verifier.table.watch.glimpses import Glimpses, Markers, offer
from verifier.table.watch.grouping import ready_groups
from verifier.table.watch.happenings import Departure, Excerpt, Happening, TableCard
from verifier.table.watch.inquiry import Inquiry
from verifier.table.watch.light import Light
from verifier.table.watch.moment import Moment
from verifier.table.watch.overprint import hiding_print, over_print
from verifier.table.watch.rectangles import CardSize
from verifier.table.watch.scene import Kind, Layer, Patch, Scene
from verifier.table.watch.view import View

REFRESH_EVERY = 2.0  # seconds
SHAKING = 0.15  # seconds after a knock in which nothing is decided
LONGEST_SHAKE = 1.0
IDLE_STEP, IDLE_CHANGE = 0.5, 14  # seconds, and levels
LONGEST_GAP = 2.0  # seconds between frames
FIRST_NOISE = 2.0  # levels, until two frames have been compared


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
        self._noise = FIRST_NOISE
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
        elif self._is_idle(view):
            return []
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
        if int(4 * view.time) != int(4 * (view.time - step)) or self._knocked_at == view.time:
            self._noise = noise_between(expected, view.coarse)
        noise = self._noise
        moment = Moment(view, scene, light, 1.5 * noise)  # compression leaves little noise to average away
        activity.update(expected, view.coarse, noise, view.time, self._on_free_cards(moment))

        happenings, self._pending = self._pending, []
        if 0 <= view.time - self._knocked_at < SHAKING and self._shaken < LONGEST_SHAKE:
            self._shaken += step
            return happenings
        self._shaken *= view.time - self._knocked_at < 1
        happenings += self._glimpses.look(moment, activity, scene)
        unexplained = activity.changed & ~activity.arms
        inquiry = Inquiry(moment, activity, self._glimpses, self._books, self.size)
        for places in ready_groups(activity, self._card_boxes):
            if inquiry.settle(places):
                for place in places:
                    unexplained &= ~place.mask
        if view.time >= self._refreshed_at + REFRESH_EVERY:
            self._refresh(moment, expected)
        return [
            *self._departures(unexplained | (activity.arms & activity.quiet_for(0.1))),
            *happenings,
            *inquiry.happenings,
        ]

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

    def confirm(self, layer_id: int) -> None:
        """An arrival is an object, even if it has a card's shape."""
        for layer in self._scene.layers:
            if layer.id == layer_id:
                layer.card = None
                if layer.on:
                    layer.on.used = True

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

    def _is_idle(self, view: View) -> bool:
        """Most of a game, everyone is out of the room: a frame like the last needs no analysis."""
        if view.time > self._view.time + IDLE_STEP or self._pending or not self._activity.is_calm():
            return False
        return int(cv2.blur(cv2.absdiff(view.coarse, self._view.coarse), (2, 2)).max()) < IDLE_CHANGE

    def _on_free_cards(self, moment: Moment) -> Mask:
        """A pen on a card's print is lost in the coarse picture, so waiting cards are watched in the fine one."""
        found = np.zeros_like(self._activity.changed)
        for layer in self._scene.free_cards() if not self._scene.has_drifted else ():
            box = layer.patch.box.grown(8).scaled(0.5).clipped(*found.shape[::-1])
            if box.area and self._activity.was_stirred(box, 0.5) and self._activity.arms[box.slices].mean() < 0.3:
                window = box.scaled(2)
                before, after = moment.expected(window), moment.view.fine[window.slices]
                card = layer.patch.mask_in(window)
                lying = over_print(before, after, card, moment.noise) | hiding_print(before, after, card)
                found[box.slices] |= masks.grown(lying, 1)[::2, ::2]
        return found

    def _card_boxes(self) -> list[Box]:
        patches = [layer.patch for layer in self._scene.free_cards()] + [seen.patch for seen in self._glimpses.all]
        return [patch.box.scaled(0.5) for patch in patches]

    def _departures(self, unexplained: Mask | None) -> list[Departure]:
        gone = self._books.departures(unexplained, self._view.time)
        return [Departure(layer_id, self._view.full_box(box)) for layer_id, box in gone]

    def _refresh(self, moment: Moment, expected: Rgb) -> None:
        view, activity = moment.view, self._activity
        self._refreshed_at = view.time
        moment.catch_up()
        odd = distance(expected, view.coarse) > 4 + 2 * moment.noise + 0.25 * masks.spread(expected, 1).max(axis=2)
        odd &= ~masks.grown(activity.lastingly_relit(), 2)
        busy = masks.grown(activity.changed | activity.faint() | ~activity.quiet_for(0.5), 4) | masks.grown(odd, 1)
        clear = cv2.resize(masks.as_bytes(~busy), view.bounds[2:], interpolation=cv2.INTER_NEAREST)
        self._scene.refresh(view, clear > 0)
