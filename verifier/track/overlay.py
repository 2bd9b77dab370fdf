"""A frame with what the watcher makes of it: regions at rest, tracks, cards, and each decision with its reason."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import fit_within
from verifier.track.findings import Cause
from verifier.track.jobs import Urgency
from verifier.track.tracker import Tracker
from verifier.track.tracks import TrackState

SHOWN_FOR = 1.2  # seconds
Colour = tuple[int, int, int]
_REGION, _CARD, _DECISION, _OTHER = (255, 255, 255), (90, 170, 255), (255, 120, 220), (190, 190, 190)
_STATES = {TrackState.TENTATIVE: (255, 220, 60), TrackState.RESTING: (70, 230, 110), TrackState.LEAVING: (255, 110, 80)}


@dataclass(frozen=True, eq=False)
class Mark:
    region: Region
    colour: Colour
    label: str = ""
    is_below: bool = False


def marks_of(tracker: Tracker, word: Callable[[str], str]) -> list[Mark]:
    """The marks to draw. `word` translates a track's state or a finding's cause."""
    time = tracker.reporter.time
    recent = [found for at, found in list(tracker.reporter.decisions) if 0 <= time - at < SHOWN_FOR and not found.card]
    latest = [
        it
        for at, it in enumerate(recent)
        if all(it.region.box.iou(later.region.box) < 0.4 for later in recent[at + 1 :])
    ]
    waiting = [job for job in tracker.jobs if job.place.any() and job.urgency is not Urgency.PREFETCH]
    return [
        *(Mark(job.scene.view.region(job.place), _REGION) for job in waiting),
        *(Mark(card.region, _CARD, card.text or word(Cause.CARD), True) for card in tracker.tracks.cards.values()),
        *(
            Mark(track.region, _STATES[track.state], word(track.state)) if track.is_find else Mark(track.region, _OTHER)
            for track in tracker.tracks.objects
            if track.state in _STATES
        ),
        *(Mark(found.region, _DECISION, word(found.cause), True) for found in latest),
    ]


def drawn_on(rgb: Rgb, marks: list[Mark], side: int) -> Rgb:
    picture = fit_within(rgb, side).copy()
    scale, size = picture.shape[1] / rgb.shape[1], max(12, max(picture.shape[:2]) // 60)
    font = cv2.FontFace("sans")
    for mark in marks:
        box = mark.region.box.scaled(scale)
        if box.area:
            outlines = masks.contours(mark.region.drawn(mark.region.box, *box[2:]))
            cv2.drawContours(picture, outlines, -1, mark.colour, 1 + size // 16, cv2.LINE_AA, offset=box[:2])
    for mark in (mark for mark in marks if mark.label):
        box, width = mark.region.box.scaled(scale), cv2.getTextSize((0, 0), mark.label, (0, 0), font, size)[2]
        plate = Box(box.x, box.y + box.height if mark.is_below else box.y - size - 6, width + 6, size + 6)
        plate = plate.slid_into(Box(0, 0, picture.shape[1], picture.shape[0]))
        picture[plate.slices] //= 4
        cv2.putText(picture, mark.label, (plate.x + 3, plate.y + size), mark.colour, font, size)
    return picture
