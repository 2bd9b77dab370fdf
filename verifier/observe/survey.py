"""Everything that a photo shows, paired and observed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from verifier.cards.seen import SeenCard
from verifier.detect import closeup
from verifier.detect.detection import Detection, Kind
from verifier.detect.pairing import pair_up
from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import fit_within
from verifier.observe.light import White
from verifier.observe.observation import Hindrance, Observation
from verifier.observe.observer import Observer

OBSERVED_SIDE, WHOLE_SIDE = 448, 1000
UNSEEN_FROM = 0.15
_NOT_AN_OBJECT = (Hindrance.EMPTY, Hindrance.CARD, Hindrance.BODY)


@dataclass(frozen=True, eq=False)
class Pairing:
    """An object and its card. At least one of the two is there."""

    observation: Observation | None
    """None for a bare card."""
    card: SeenCard | None
    """None if it is hidden or absent. A card that shows but cannot be read has no `text`."""

    @property
    def box(self) -> Box:
        shown = self.observation or self.card
        assert shown
        return shown.box

    def scaled(self, scale: float, width: int, height: int) -> "Pairing":
        """In a picture `scale` times as large, which has that size."""
        seen = self.observation and placed(self.observation, Box(0, 0, width, height), scale)
        return Pairing(seen, self.card and self.card.moved(scale=scale))


def survey(rgb: Rgb, detections: Sequence[Detection], observer: Observer) -> list[Pairing]:
    """In reading order. An empty table gives an empty list."""
    whole, cards = Box(0, 0, rgb.shape[1], rgb.shape[0]), [found.card for found in detections if found.card]
    objects = [found for found in detections if found.kind is Kind.OBJECT]
    if not cards:
        objects = closeup.subjects(detections, whole)
        if len(objects) < 2 and all(closeup.fills(found, whole) for found in objects):
            return _close_up(rgb, objects, observer)
    chosen = pair_up(objects, cards)
    pairings = [Pairing(None, card) for at, card in enumerate(cards) if at not in chosen.values()]
    for at, found in enumerate(objects):
        if at in chosen or not (cards and closeup.is_mostly_outside(found, whole)):
            seen = observe_region(rgb, found, cards, observer)
            pairings.append(Pairing(seen, cards[chosen[at]] if at in chosen else None))
    return in_reading_order([pair for pair in pairings if pair.card or _is_object(pair.observation)])


def cropped(rgb: Rgb, region: Region) -> tuple[Rgb, Mask, Box]:
    """A small picture of a region among its surroundings, its mask there, and what that picture shows."""
    frame = region.box.grown(max(region.box[2:]) // 4).clipped(rgb.shape[1], rgb.shape[0])
    crop = fit_within(rgb[frame.slices], OBSERVED_SIDE)
    return crop, region.drawn(frame, crop.shape[1], crop.shape[0]), frame


def observe_region(rgb: Rgb, region: Region, cards: Sequence[SeenCard], observer: Observer) -> Observation:
    """The observer sees the object's own pixels and no others, so no card's words can sway it."""
    crop, mask, frame = cropped(rgb, region)
    seen = placed(observer.observe(crop, mask, _white_near(region, cards)), frame, frame.width / crop.shape[1])
    seen = seen.in_picture(partial(Picture.of, rgb))  # small print is lost in the crop
    if seen.hindrance in (Hindrance.CARD, Hindrance.EMPTY) and sum(region.share_in(it.region) for it in cards) < 0.5:
        return replace(seen, hindrance=Hindrance.WRITING)  # a notebook or a ticket: reported, and left to the table
    return seen


def _close_up(rgb: Rgb, objects: Sequence[Region], observer: Observer) -> list[Pairing]:
    """With no card to keep out, the whole photo says most. An object may fill it, and then shows no outline."""
    whole, picture = Box(0, 0, rgb.shape[1], rgb.shape[0]), fit_within(rgb, WHOLE_SIDE)
    seen = placed(observer.observe(picture), whole, whole.width / picture.shape[1])
    if objects and not (_is_object(seen) and seen.box.overlap(objects[0].box) > 0.25):
        seen = observe_region(rgb, objects[0], [], observer)
    elif not objects and seen.box.area < UNSEEN_FROM * whole.area and seen.hindrance is not Hindrance.DARK:
        return []  # a dot or a flower of the cloth: the detector would have seen an object of that size
    return [Pairing(seen, None)] if _is_object(seen) else []


def in_reading_order(pairings: Sequence[Pairing]) -> list[Pairing]:
    rows: list[list[Pairing]] = []
    usual_height = float(np.median([pair.box.height for pair in pairings])) if pairings else 0
    for pair in sorted(pairings, key=lambda pair: pair.box.centre[1]):
        if not rows or pair.box.centre[1] - rows[-1][0].box.centre[1] > 0.7 * usual_height:
            rows.append([])
        rows[-1].append(pair)
    return [pair for row in rows for pair in sorted(row, key=lambda pair: pair.box.centre[0])]


def _is_object(seen: Observation | None) -> bool:
    return seen is not None and seen.hindrance not in _NOT_AN_OBJECT


def _white_near(found: Region, cards: Sequence[SeenCard]) -> White | None:
    """From the three nearest cards: its own may lie in its shadow, or take a tinge from it."""
    nearest = sorted(cards, key=lambda card: math.dist(card.centre, found.box.centre))
    whites = [card.white for card in nearest if card.white][:3]
    if not whites:
        return None
    red, green, blue = np.median(whites, axis=0).tolist()
    return red, green, blue


def placed(seen: Observation, frame: Box, scale: float) -> Observation:
    """From a view of `frame`, shrunk by `scale`, to the picture."""
    box = seen.box.scaled(scale).clipped(frame.width, frame.height)
    outline = tuple((frame.x + int(x * scale), frame.y + int(y * scale)) for x, y in seen.outline)
    return replace(seen, box=box.moved(frame.x, frame.y), outline=outline)
