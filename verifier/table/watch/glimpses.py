"""Catching cards in the moment that they show, before their place has come to rest."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.activity import NEVER, Activity
from verifier.table.watch.bare_card import Faces, bare_by_colour, bare_by_face, is_symmetrical, print_amount
from verifier.table.watch.difference import Difference
from verifier.table.watch.happenings import CardSighted, Excerpt, TableCard
from verifier.table.watch.masks import Array
from verifier.table.watch.moment import Moment
from verifier.table.watch.rectangles import CardSize, best_rectangle
from verifier.table.watch.scene import Patch, Scene

Markers = Callable[[Rgb], list[SeenCard]]

PAUSE = 0.04  # seconds: two frames in a row that agree
SPOTS_A_FRAME = 4
LEAST_DETAIL = 12  # coarse pixels: about half a marker
SMALL_CARD = 72  # full pixels wide: under it, markers are found more often in an enlarged picture
MEMORY = 30.0  # seconds
CLEAR_VIEW = 0.12  # the flaw of a glimpse that is worth reading at once
_HATS = cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT


@dataclass(eq=False)
class Glimpse:
    card: TableCard
    patch: Patch
    """The card as it would look bare."""
    cover: float
    """How much of its surroundings a hand or an object covered."""
    guessed: float
    """How much of the patch was hidden, and is a guess."""
    sight: Patch
    """The card as it was seen, with whatever hid it."""
    excerpt: Excerpt
    time: float
    unoutlined: float
    """How much of its outline was not seen, if that is all that shows it to be a card."""

    @property
    def flaw(self) -> float:
        return self.cover + self.guessed + 0.5 * self.unoutlined


@dataclass(frozen=True, eq=False)
class _Snapshot:
    excerpt: Excerpt
    centre: tuple[float, float]
    print_amount: int
    time: float


class Glimpses:
    def __init__(self, markers: Markers, faces: Faces, size: CardSize, shape: tuple[int, ...]) -> None:
        self.all: list[Glimpse] = []
        """Oldest first."""
        self.read_by: deque[str] = deque(maxlen=3)
        self._markers, self._faces, self._size = markers, faces, size
        self._snapshots: deque[_Snapshot] = deque(maxlen=40)
        self._looked_at = np.full(shape[:2], NEVER, np.float64)

    @property
    def printing(self) -> str | None:
        """How the latest cards were read, if they all agree."""
        return self.read_by[0] if len(self.read_by) == self.read_by.maxlen and len(set(self.read_by)) == 1 else None

    def look(self, moment: Moment, activity: Activity, scene: Scene) -> list[CardSighted]:
        """Examine the places where new detail has just stopped moving."""
        time = moment.view.time
        self.all = [glimpse for glimpse in self.all if glimpse.time > time - MEMORY and _shows(glimpse, activity)]
        if not activity.changed.any():
            return []
        strokes = cv2.max(*(cv2.morphologyEx(activity.level, hat, masks.square(2)) for hat in _HATS))
        detail = activity.matter & activity.quiet_for(PAUSE) & (strokes > 0.14)
        fresh = detail & (activity.moved_at > self._looked_at)
        for glimpse in self.all:
            if glimpse.flaw < 0.03:
                fresh[glimpse.patch.box.scaled(0.5).clipped(*fresh.shape[::-1]).slices] = False
        if masks.count(fresh) < LEAST_DETAIL:
            return []
        total, labels, stats, _ = cv2.connectedComponentsWithStats(masks.as_bytes(masks.grown(detail, 4)))
        amounts = np.bincount(labels[fresh], minlength=total)
        sighted = []
        for label in np.argsort(-amounts)[:SPOTS_A_FRAME]:
            if amounts[label] >= LEAST_DETAIL:
                spot = Box(*map(int, stats[label, :4]))
                self._looked_at[spot.slices][detail[spot.slices]] = time
                sighted += self.examine(spot.scaled(2), moment, activity, scene, self.printing)
        return sighted

    def examine(
        self, spot: Box, moment: Moment, activity: Activity, scene: Scene, only: str | None = None
    ) -> list[CardSighted]:
        """`only` spares the search for the kind of card that this game is not played with."""
        view = moment.view
        excerpt = moment.excerpt(spot.grown(8))
        known = [layer.card for layer in scene.within(spot.grown(8)) if layer.card and layer.card.seen]
        found = []
        small = self._size.near(spot.centre)[0] * view.zoom < SMALL_CARD
        for seen in _marked(self._markers, excerpt, 1.5 if small else 1) if only != "text" else ():
            card = TableCard((seen.corners + 0.5) / view.zoom - 0.5, seen)
            if not any(_same_card(card, other) and _offset(card, other) < 0.25 for other in known):
                found.append((card, 0.0))
                self._size.learn(card.corners)
        sighted = []
        for card, unoutlined in found or (self._by_outline(spot, moment, activity) if only != "marker" else []):
            glimpse = self._glimpse(card, unoutlined, moment, activity)
            if glimpse and ((kept := self._keep(glimpse)).card.seen or kept.flaw < CLEAR_VIEW):
                sighted += offer(kept.card, kept.excerpt)
        return sighted

    def clues(self, box: Box, time: float) -> list[Excerpt]:
        """Views of print that lay where an object now lies."""
        near = [
            snapshot
            for snapshot in self._snapshots
            if snapshot.time > time - MEMORY
            and box.grown(8).intersection(Box(int(snapshot.centre[0]), int(snapshot.centre[1]), 1, 1)).area
        ]
        self._snapshots = deque((other for other in self._snapshots if other not in near), self._snapshots.maxlen)
        return [snapshot.excerpt for snapshot in sorted(near, key=lambda snapshot: -snapshot.print_amount)[:1]]

    def card_at(self, corners: Array) -> TableCard:
        """The card glimpsed with these corners, or a new one."""
        card = TableCard(corners)
        return next((glimpse.card for glimpse in self.all if _offset(glimpse.card, card) < 0.1), card)

    def forget(self) -> None:
        self.all.clear()
        self._snapshots.clear()
        self._looked_at[:] = NEVER

    def shift(self, motion: Array) -> None:
        for glimpse in self.all:
            glimpse.patch, glimpse.sight = glimpse.patch.moved(motion), glimpse.sight.moved(motion)
            glimpse.card.corners = cv2.transform(glimpse.card.corners[None], motion[:2])[0]

    def _by_outline(self, spot: Box, moment: Moment, activity: Activity) -> list[tuple[TableCard, float]]:
        width, height = self._size.near(spot.centre)
        if max(spot.width, spot.height) < 0.4 * width or spot.area > 40 * width * height:
            return []
        window = spot.grown(round(0.6 * width)).intersection(moment.view.bounds)
        after = moment.view.fine[window.slices]
        matter = Difference.between(moment.expected(window), after, moment.noise).matter()
        solid = masks.opened(masks.filled(masks.closed(matter, 2)), 2)
        rectangle = best_rectangle(solid, self._size, (window.x, window.y))
        quiet = enlarged(activity.quiet_for(PAUSE), window)
        if rectangle and rectangle.outlined >= 0.55:
            card = masks.polygon_mask(rectangle.corners, solid.shape)
            printed = rectangle.outlined >= 0.85 or print_amount(after, card) > 0.015 * masks.count(card)
            if masks.share(quiet, card) > 0.7 and (printed or self._size.known):
                return [(TableCard(rectangle.corners + np.array(window[:2], np.float32)), 1 - rectangle.outlined)]
        amount = print_amount(after, solid & quiet)
        if amount > 0.015 * width * height:
            self._snapshots.append(_Snapshot(moment.excerpt(window), spot.centre, amount, moment.view.time))
        return []

    def _glimpse(self, card: TableCard, unoutlined: float, moment: Moment, activity: Activity) -> Glimpse | None:
        window = Box(*cv2.boundingRect(card.corners)).grown(14).intersection(moment.view.bounds)
        rgb, corners = moment.view.fine[window.slices], card.corners - (window.x, window.y)
        if not window.area or not (mask := masks.polygon_mask(corners, rgb.shape)).any():
            return None
        changed = enlarged(activity.changed, window)
        cover = masks.share(enlarged(activity.limbs(), window) | changed, masks.ring(mask, 5, 11))
        face = self._faces(card.seen) if card.seen else None
        if face is not None and card.seen and card.seen.white:
            look, hidden = bare_by_face(rgb, corners, face, np.array(card.seen.white), moment.noise)
        else:
            look, hidden = bare_by_colour(rgb, corners, masks.opened(changed & ~masks.grown(mask, 4), 1))
            if cover < 0.02 and (masks.share(hidden, mask) < 0.1 or is_symmetrical(rgb, corners)):
                look, hidden = rgb, np.zeros_like(mask)  # a large letter, or the design of a back
        # The rim takes in the card's own hairline of shadow, and any error in its corners.
        mask |= masks.grown(mask, 2) & ~masks.grown(hidden, 3)
        patch = Patch.cut(look, mask, window)
        sight = Patch.cut(rgb, mask, window)
        return Glimpse(
            card, patch, cover, masks.share(hidden, mask), sight, moment.excerpt(window), moment.view.time, unoutlined
        )

    def _keep(self, new: Glimpse) -> Glimpse:
        """Remember each card once, at its clearest."""
        for index, old in enumerate(self.all):
            offset, same = _offset(old.card, new.card), _same_card(old.card, new.card)
            both_read = bool(old.card.seen and new.card.seen)
            if same and offset >= 0.2:  # it was still in the hand
                old.card.corners, old.card.seen = new.card.corners, new.card.seen
                new.card = old.card
            elif same or (offset < 0.08 and not both_read):
                old.card.seen = _better(old.card.seen, new.card.seen)
                if new.flaw > old.flaw - 0.005:
                    return old
                if old.card.offered and not old.card.seen and new.flaw < old.flaw - 0.05:
                    old.card.offered = False  # worth a second reading
                old.card.corners, new.card = new.card.corners, old.card
            elif offset < 0.3 and not old.card.seen and new.flaw < old.flaw:
                pass  # the earlier outline was a wrong guess
            elif offset < 0.3 and not new.card.seen and old.card.seen and old.card.seen.read_by == "marker":
                return old
            else:
                continue
            self.all[index] = new
            return new
        self.all.append(new)
        return new


def offer(card: TableCard, excerpt: Excerpt) -> list[CardSighted]:
    """Report a card, once."""
    offered, card.offered = card.offered, True
    return [] if offered else [CardSighted(card, excerpt)]


def enlarged(coarse: Mask, window: Box) -> Mask:
    """A window of a coarse mask, in fine pixels."""
    rows, columns = (
        np.arange(start, start + size) // 2 for start, size in ((window.y, window.height), (window.x, window.width))
    )
    return coarse[np.ix_(rows, columns)]


def _marked(markers: Markers, excerpt: Excerpt, scale: float) -> list[SeenCard]:
    rgb: Array = excerpt.rgb
    if scale != 1 and rgb.size:
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    shift = 0.5 / scale - 0.5
    return [seen.moved(excerpt.box.x + shift, excerpt.box.y + shift, 1 / scale) for seen in markers(rgb)]


def _better(old: SeenCard | None, new: SeenCard | None) -> SeenCard | None:
    return new if old is None or (new is not None and new.confidence > old.confidence) else old


def _same_card(one: TableCard, other: TableCard) -> bool:
    """Whether both were read by marker, alike and close by. A marker that names no card is like any other."""
    if not (one.seen and other.seen and one.seen.read_by == other.seen.read_by == "marker"):
        return False
    if None in (one.seen.card_id, other.seen.card_id):
        return _offset(one, other) < 0.2
    return one.seen.card_id == other.seen.card_id and _offset(one, other) < 1


def _offset(one: TableCard, other: TableCard) -> float:
    """How far the corners lie from each other's, in lengths of the card's diagonal."""
    distances = np.linalg.norm(one.corners[:, None] - other.corners[None], axis=2).min(axis=1)
    return float(distances.mean() / max(1.0, float(np.linalg.norm(one.corners[0] - one.corners[2]))))


def _shows(glimpse: Glimpse, activity: Activity) -> bool:
    """False once the card's place is bare table again."""
    changed = activity.changed[glimpse.patch.box.scaled(0.5).clipped(*activity.changed.shape[::-1]).slices]
    return bool(changed.size and changed.mean() > 0.05)
