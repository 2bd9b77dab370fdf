"""Observes one part of a large picture, and returns coordinates in that picture's pixels."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from verifier.cards.seen import SeenCard
from verifier.detect.detection import Detected
from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import fit_within
from verifier.observe.light import White
from verifier.observe.observation import Observation, PictureFault
from verifier.observe.observer import Observer

OBSERVED_SIDE, WHOLE_SIDE = 448, 1000


def observe_whole(rgb: Rgb, observer: Observer) -> Observation:
    picture = fit_within(rgb, WHOLE_SIDE)
    seen = placed(observer.observe(picture), Box(0, 0, *rgb.shape[1::-1]), rgb.shape[1] / picture.shape[1])
    return seen.in_picture(partial(Picture.of, rgb))


def observe_region(rgb: Rgb, region: Region, found: Detected, observer: Observer) -> Observation:
    (crop, mask, frame), cards = cropped(rgb, region), found.cards
    is_held = is_seen_in_hand(region, found)
    seen = placed(observer.observe(crop, mask, _white_near(region, cards), is_held), frame, frame.width / crop.shape[1])
    seen = seen.in_picture(partial(Picture.of, rgb))  # small print is lost in the crop
    if seen.fault in (PictureFault.CARD, PictureFault.EMPTY) and sum(region.share_in(it.region) for it in cards) < 0.5:
        return replace(seen, fault=PictureFault.WRITING)  # a notebook or a ticket: the players decide
    return seen


def is_seen_in_hand(region: Region, found: Detected) -> bool:
    """Whether to show the model a held object's surroundings: not if a card is near, as its words would sway it."""
    return region in found.held and not any(card.box.iou(_frame_of(region)) for card in found.cards)


def _frame_of(region: Region) -> Box:
    return region.box.square(1.5 * max(region.box[2:]))


def cropped(rgb: Rgb, region: Region) -> tuple[Rgb, Mask, Box]:
    """A small crop of a region and its surroundings, the region's mask in the crop, and the crop's box."""
    frame = _frame_of(region).slid_into(Box(0, 0, *rgb.shape[1::-1]))
    crop = fit_within(rgb[frame.slices], OBSERVED_SIDE)
    return crop, region.drawn(frame, crop.shape[1], crop.shape[0]), frame


def placed(seen: Observation, frame: Box, scale: float) -> Observation:
    """Converts an observation's coordinates from a crop of `frame`, shrunk by `scale`, to the whole picture."""
    box = seen.box.scaled(scale).clipped(frame.width, frame.height)
    outline = tuple((frame.x + int(x * scale), frame.y + int(y * scale)) for x, y in seen.outline)
    return replace(seen, box=box.moved(frame.x, frame.y), outline=outline)


def _white_near(found: Region, cards: Sequence[SeenCard]) -> White | None:
    """The median white of the three nearest cards, since the object may shade or tint its own card."""
    nearest = sorted(cards, key=lambda card: math.dist(card.centre, found.box.centre))
    whites = [card.white for card in nearest if card.white][:3]
    if not whites:
        return None
    red, green, blue = np.median(whites, axis=0).tolist()
    return red, green, blue
