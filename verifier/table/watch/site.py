"""The window in which one change is worked out, and the account of what it did to the things already there."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.activity import Place
from verifier.table.watch.cutout import changed_matter
from verifier.table.watch.difference import alike, distance
from verifier.table.watch.glimpses import enlarged
from verifier.table.watch.likeness import newness, palette
from verifier.table.watch.masks import Array
from verifier.table.watch.moment import Moment
from verifier.table.watch.overprint import hiding_print, over_print
from verifier.table.watch.scene import Kind, Layer, Patch

MARGIN = 22  # fine pixels: room for a shadow, and for bare table around it
LEAST_PIECE = 30
WRIST = 8  # fine pixels: what touches the edge with less is a cable or a corner


@dataclass(eq=False)
class Piece:
    """One connected change that nothing explains yet."""

    site: "Site"
    mask: Mask

    @cached_property
    def area(self) -> int:
        return masks.count(self.mask)

    @cached_property
    def colours(self) -> Array:
        return palette(self.site.after, self.mask)

    @cached_property
    def old_colours(self) -> Array:
        return palette(self.site.before, self.mask)

    @cached_property
    def newness(self) -> float:
        return newness(self.site.before, self.site.after, self.mask)

    @property
    def is_on_print(self) -> bool:
        return masks.share(self.site.on_print, self.mask) > 0.4

    @property
    def box(self) -> Box:
        return self.site.placed(self.mask)


class Site:
    """Pictures and masks are all of the window. `before` starts as the remembered table, and is edited towards
    `after` as each part of the change is explained. Nothing here alters the scene."""

    def __init__(self, places: list[Place], moment: Moment, extra: list[Box]) -> None:
        self.moment, self.scene = moment, moment.scene
        self.coarse = np.logical_or.reduce([place.mask for place in places])
        self.held = any(place.held for place in places)
        self.rest = min(place.rest for place in places)
        core = Box.around(self.coarse).scaled(2)
        near = [layer.patch.box for layer in self.scene.within(core.grown(4))]
        self.window = (
            _union([*(place.extent.scaled(2) for place in places), *near, *extra])
            .grown(MARGIN)
            .intersection(moment.view.bounds)
        )
        self.after: Rgb = moment.view.fine[self.window.slices]
        self.before: Rgb = self.scene.settled[self.window.slices].copy()
        self.region = masks.grown(enlarged(self.coarse, self.window), 2)
        self.layers = self.scene.within(self.window)
        self.visible: dict[Layer, Mask] = {}
        self.vacated: dict[Layer, float] = {}
        """How much of each disturbed layer's place is seen to be empty."""
        self.laid_bare: list[Patch] = []
        """New cards that were seen with nothing on them."""
        self.on_print = np.zeros_like(self.region)
        """What surely lies on a card that has not moved."""
        hidden = np.zeros_like(self.region)
        for layer in reversed(self.layers):
            mask = layer.patch.mask_in(self.window)
            self.visible[layer] = mask & ~hidden
            hidden |= mask

    @cached_property
    def known(self) -> Rgb:
        """The ground and the layers that have stayed."""
        return self.scene.drawn(self.window, self.layers)

    def placed(self, mask: Mask) -> Box:
        """A mask's box in the fine picture."""
        box = Box.around(mask)
        return Box(box.x + self.window.x, box.y + self.window.y, box.width, box.height)

    def patch(self, mask: Mask) -> Patch:
        return Patch.cut(self.after, mask, self.window)

    def disturbed(self) -> list[Layer]:
        """The layers that have left their place, topmost first: what lay under them shows again."""
        gone: list[Layer] = []
        staying = distance(self.after, self.before)
        touched = [layer for layer in self.layers if masks.count(self.visible[layer] & self.region) >= 12]
        for layer in reversed(touched):
            lower = [other for other in self.layers[: self.layers.index(layer)] if other not in gone]
            beneath = [self.scene.drawn(self.window, lower)]
            if under := [other for other in lower if other in touched or other.card is layer.on is not None]:
                beneath.append(self.scene.drawn(self.window, [other for other in lower if other not in under]))
            mask = masks.shrunk(self.visible[layer], 1)
            if sum(self._shows_again(picture, mask, staying, layer) for picture in beneath):
                gone.append(layer)
        return gone + self._taken_along(gone)

    def _shows_again(self, beneath: Rgb, mask: Mask, staying: Array, layer: Layer) -> bool:
        noise = self.moment.noise
        telling = mask & ~alike(self.before, beneath, noise)
        shows = telling & alike(self.after, beneath, noise) & (distance(self.after, beneath) < 0.6 * staying)
        shows &= self.region & ~alike(self.after, self.before, noise)
        # A thing of nearly the ground's colour tells nothing that way, but the ground comes back exactly.
        differed = mask & (distance(self.before, beneath) > 10 + 2 * noise)
        exact = differed & self.region & (distance(self.after, beneath) < 0.35 * staying)
        if masks.count(exact) > max(40.0, 0.7 * masks.count(differed)):
            self.vacated[layer] = 1.0
            return True
        least = 0.35 if layer.kind is Kind.CARD and self._covered(mask) else 0.02
        self.vacated[layer] = max(self.vacated.get(layer, 0.0), masks.share(shows, telling))
        return masks.count(shows) >= max(10.0, least * masks.count(telling))

    def _covered(self, mask: Mask) -> bool:
        """Whether the change is centred on a layer and runs out past it, as when something is put on it."""
        return masks.share(self.region, masks.shrunk(mask, 5)) > 0.3

    def _taken_along(self, gone: list[Layer]) -> list[Layer]:
        """Cards that a departed object hid altogether, and that are not there now."""
        if not gone:
            return []
        staying = [layer for layer in self.layers if layer not in gone]
        vacated = np.logical_or.reduce([self.visible[layer] for layer in gone])
        along = []
        for layer in reversed(staying):
            mask = masks.shrunk(layer.patch.mask_in(self.window) & vacated, 1)
            if masks.count(mask) >= 40:
                rest = [other for other in staying if other is not layer and other not in along]
                present = self.scene.drawn(self.window, [other for other in staying if other not in along])
                absent = self.scene.drawn(self.window, rest)
                if self.revealed(present, absent, mask) > 0.5:
                    along.append(layer)
                    self.vacated[layer] = 1.0
        return along

    def revealed(self, present: Rgb, absent: Rgb, mask: Mask) -> float:
        """Of the pixels that tell whether something is there, the share that says it is not."""
        noise = self.moment.noise
        telling = mask & ~alike(present, absent, noise)
        shows = alike(self.after, absent, noise) & (distance(self.after, absent) < distance(self.after, present))
        return masks.share(shows, telling) if masks.count(telling) >= 10 else 0.0

    def covering(self, patch: Patch, mask: Mask) -> float:
        """How much of a patch is now hidden by something thicker than an error of position."""
        differs = ~alike(self.after, patch.rgb_in(self.window), self.moment.noise)
        return masks.share(masks.opened(masks.closed(differs & mask, 1), 2), mask)

    def lift(self, gone: list[Layer]) -> None:
        """Take layers out of `before`, with their shadows."""
        if not gone:
            return
        self.layers = [layer for layer in self.layers if layer not in gone]
        without = self.scene.drawn(self.window, self.layers)
        vacated = np.logical_or.reduce([layer.patch.mask_in(self.window) for layer in gone])
        nearer = distance(self.after, without) < distance(self.after, self.before)
        redrawn = masks.grown(vacated, 2) | (masks.grown(vacated, 16) & nearer)
        cv2.copyTo(without, masks.as_bytes(redrawn), self.before)
        self.region |= masks.grown(vacated, 3)

    def lay(self, patch: Patch) -> None:
        cv2.copyTo(patch.rgb_in(self.window), masks.as_bytes(patch.mask_in(self.window)), self.before)

    def put_back(self, layer: Layer, patch: Patch) -> None:
        """Lay a lifted layer again, under those above it that have stayed."""
        mask, order = patch.mask_in(self.window), self.scene.layers
        for other in self.layers:
            if order.index(other) > order.index(layer):
                mask &= ~other.patch.mask_in(self.window)
        cv2.copyTo(patch.rgb_in(self.window), masks.as_bytes(mask), self.before)

    def accept(self, mask: Mask) -> None:
        cv2.copyTo(self.after, masks.as_bytes(mask), self.before)

    def pieces(self) -> list[Piece]:
        """What still differs, largest first. Parts that nearly touch are one piece."""
        matter = changed_matter(self.before, self.after, self.moment.noise)
        self.on_print[:] = False
        free = [layer.patch for layer in self.scene.free_cards() if layer in self.layers]
        for card in (patch.mask_in(self.window) for patch in (*free, *self.laid_bare)):
            if (card & self.region).any():
                self.on_print |= over_print(self.before, self.after, card, self.moment.noise)
                self.on_print |= hiding_print(self.before, self.after, card, matter)
        matter = masks.connected_to(matter | self.on_print, self.region)
        groups = (group & matter for group in masks.parts(masks.grown(matter, 3)))
        return [Piece(self, mask) for mask in groups if masks.count(mask) >= LEAST_PIECE]

    def overflows(self, mask: Mask) -> bool:
        """Whether a mask runs out of the window, other than at the picture's edge."""
        box = self.placed(mask).grown(3).intersection(self.moment.view.bounds)
        return box.intersection(self.window) != box

    def edge_contact(self, mask: Mask) -> list[Mask]:
        """The mask seen from each side of the picture that it touches, that side being the first row."""
        window, bounds = self.window, self.moment.view.bounds
        sides = (
            (window.y == 0, mask),
            (window.x == 0, mask.T),
            (window.y + window.height == bounds.height, mask[::-1]),
            (window.x + window.width == bounds.width, mask.T[::-1]),
        )
        return [turned for at_edge, turned in sides if at_edge and turned[:4].sum(axis=1).max() >= WRIST]


def _union(boxes: list[Box]) -> Box:
    x, y = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(x, y, max(box.x + box.width for box in boxes) - x, max(box.y + box.height for box in boxes) - y)
