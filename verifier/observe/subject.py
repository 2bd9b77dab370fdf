"""Chooses the object that a picture is meant to show, for commands, phones, the laptop and referee mode alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from verifier.cards.seen import SeenCard
from verifier.detect import closeup
from verifier.detect.detection import Detected
from verifier.detect.pairing import pair_up
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.region import Region
from verifier.observe import light
from verifier.observe.cutouts import is_seen_in_hand, observe_region, observe_whole
from verifier.observe.looking import RIVALS_FROM
from verifier.observe.observation import Observation, PictureFault
from verifier.observe.observer import Observer
from verifier.observe.room import Room

MOST_CANDIDATES = 6
"""The most objects worth segmenting when a single subject is wanted."""
UNSEEN_FROM = 0.15
"""A thing that the detector missed must cover this fraction of the picture, since it only misses very large ones."""
BROUGHT_FROM, LOOMS_FROM = 0.2, 0.33
"""The fraction of the laptop's picture that a thing in no hand must span: if it is new, and if that is unknown."""
DETAIL_BELOW = 0.05
"""A detected thing is a mere detail if its box is under this fraction of the box found in the whole picture."""
ALIKE_FROM = 0.85
"""Two objects are of one kind if the cosine of their embeddings is above this."""
AIMED_WITHIN = 0.55
"""The farthest that a subject may be from the centre, as a fraction of the distance to the edge."""


@dataclass(frozen=True, eq=False)
class Subject:
    """One object, several in `choices`, or none, in which case `seen.fault` says why."""

    seen: Observation
    region: Region | None = None
    """None if the whole picture was observed, with no region from the detector."""
    card: SeenCard | None = None
    """The legible card under or beside the object."""
    choices: Sequence[Region] = ()
    is_held: bool = False


def choose_subject(
    rgb: Rgb, observer: Observer, detect: Callable[[], Detected], may_glance: bool = True, room: Room | None = None
) -> Subject:
    """With `may_glance`, a plain close-up skips `detect`. A `room` is given only for a laptop's picture."""
    whole, glance = Box(0, 0, *rgb.shape[1::-1]), cache(partial(observe_whole, rgb, observer))
    if may_glance and (glance().is_plain or glance().fault is PictureFault.DARK):
        return Subject(glance())
    if room and light.is_too_blurred_to_name(rgb):
        return Subject(replace(glance(), fault=glance().fault or PictureFault.BLURRED))
    found = detect()
    if found.lacks_finder:
        seen = replace(glance(), lacks_finder=bool(found.cards) or not glance().is_plain)
        return Subject(seen, card=_card_of(Region.of_box(seen.box), found))
    if not (meant := _meant(found, whole, room)):
        return Subject(_unfound(glance(), found, whole, is_final=room is not None))
    chief, *rivals = sorted(meant, key=lambda it: -closeup.prominence(it, whole))
    is_bare = not (found.cards or chief in found.held or (room and found.bodies))
    is_close_up = is_bare and closeup.fills(chief, whole)
    # The detector splits a worn dress into pieces, and may find only one spot of a spotted ball.
    if is_close_up and (found.hands or found.bodies) and _agrees(glance(), chief):
        return Subject(glance())
    if is_bare and not (room or rivals[1:] or is_close_up) and _is_detail(chief, glance()):
        return Subject(glance())
    if serious := _serious(chief, rivals, whole):
        return _of_several([observe_region(rgb, it, found, observer) for it in (chief, *serious)], found, chief)
    # With no card or clutter to exclude, the whole photo is the most informative view.
    return Subject(glance()) if is_close_up and _agrees(glance(), chief) else subject_at(rgb, observer, found, chief)


def subject_at(rgb: Rgb, observer: Observer, found: Detected, region: Region) -> Subject:
    """The object that someone has singled out."""
    return Subject(
        observe_region(rgb, region, found, observer),
        region,
        _card_of(region, found),
        is_held=is_seen_in_hand(region, found),
    )


def _meant(found: Detected, whole: Box, room: Room | None) -> list[Region]:
    if room:
        found = replace(found, objects=[it for it in found.objects if _is_shown(it, found, whole, room)])
    carded = [found.objects[at] for at in pair_up(found.objects, found.cards)]
    return carded or closeup.in_foreground(found, whole)


def _is_shown(thing: Region, found: Detected, whole: Box, room: Room) -> bool:
    """Whether a thing is being shown to the laptop: brought in a hand or near the camera, not worn or furniture."""
    if thing in found.held:
        return not room.stood_before(thing, [hand for hand in found.hands if thing.contact_with(hand, 3)])
    is_aimed = closeup.off_centre(thing, whole) < AIMED_WITHIN and not closeup.is_mostly_outside(thing, whole)
    is_worn = sum(thing.contact_with(body, 3) for body in found.bodies) > 0.5
    if is_worn or room.stood_before(thing, []):
        return is_aimed and closeup.fills(thing, whole)
    return is_aimed and closeup.reach(thing, whole) >= (BROUGHT_FROM if room.is_new(thing) else LOOMS_FROM)


def _unfound(seen: Observation, found: Detected, whole: Box, is_final: bool) -> Observation:
    """The result when the detector finds nothing. Unless `is_final`, an object that fills the picture is kept."""
    if seen.fault in (PictureFault.DARK, PictureFault.BLURRED):
        return seen
    if any(card.text or card.read_by == "marker" for card in found.cards):
        return replace(seen, fault=PictureFault.CARD)
    if is_final:
        return replace(seen, fault=PictureFault.BODY if found.hands or found.bodies else PictureFault.EMPTY)
    is_speck = seen.shows_object and seen.box.area < UNSEEN_FROM * whole.area  # a dot or a flower on the cloth
    return replace(seen, fault=PictureFault.EMPTY) if is_speck else seen


def _agrees(glance: Observation, chief: Region) -> bool:
    return glance.shows_object and glance.box.iou(chief.box) > 0.25


def _is_detail(thing: Region, glance: Observation) -> bool:
    is_inside = glance.box.intersection(thing.box).area > 0.8 * thing.box.area
    return glance.fault is None and is_inside and thing.box.area < DETAIL_BELOW * glance.box.area


def _serious(chief: Region, rivals: Sequence[Region], whole: Box) -> list[Region]:
    """The rivals worth observing. The list is empty unless together they are prominent enough beside `chief`."""
    shares = {it: closeup.prominence(it, whole) / closeup.prominence(chief, whole) for it in rivals}
    is_rivalled = sum(shares.values()) > RIVALS_FROM
    return [it for it in rivals if is_rivalled and shares[it] > RIVALS_FROM / len(rivals)][: MOST_CANDIDATES - 1]


def _of_several(seen: Sequence[Observation], found: Detected, chief: Region) -> Subject:
    """Averages objects of one kind, such as three mugs: what they share stays sure, and the rest is in doubt."""
    first = seen[0]
    if not all(it.things.argmax() == first.things.argmax() or it.vector @ first.vector > ALIKE_FROM for it in seen):
        return Subject(replace(first, fault=PictureFault.SEVERAL), choices=found.objects)
    colours = {name: float(np.mean([it.colours[name] for it in seen])) for name in first.colours}
    mean = replace(first, things=np.mean([it.things for it in seen], axis=0), colours=colours)
    looks = {(int(it.things.argmax()), max(it.colours, key=it.colours.__getitem__)) for it in seen}
    return Subject(mean, chief, _card_of(chief, found), choices=found.objects if len(looks) > 1 else ())


def _card_of(region: Region, found: Detected) -> SeenCard | None:
    chosen = pair_up([region, *(other for other in found.objects if other.iou(region) < 0.3)], found.cards).get(0)
    return found.cards[chosen] if chosen is not None and found.cards[chosen].text else None
