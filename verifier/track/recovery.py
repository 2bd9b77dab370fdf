"""Finding again the objects that an earlier watcher knew, after a restart or a pause."""

from collections.abc import Mapping

from models.finders.readout import BODY, DISH, OBJECT
from verifier.detect.detector import Detector
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region
from verifier.track import settings
from verifier.track.tracks import Track, TrackState
from verifier.track.view import View


def recovered(detector: Detector, view: View, boxes: Mapping[int, Box]) -> list[Track]:
    """A track for each object that still lies in its box."""
    tracks: list[Track] = []
    for number, box in boxes.items():
        frame = box.square(2.5 * max(box[2:])).slid_into(view.bounds)
        search = detector.search(view.full, frame, settings.VIEW_PATCHES[0])
        probability, among = search.probability(OBJECT, DISH, BODY), search.wide.cells(Region.of_box(box))
        near = search.find(probability, [it.region for it in tracks], among)
        best = max(near, key=lambda it: it.region.box.iou(box), default=None)
        if best and best.region.box.iou(box) > settings.FOUND_AGAIN:
            tracks.append(Track(number, best.region, best.appearance, TrackState.RESTING, view.time, view.time))
    return tracks
