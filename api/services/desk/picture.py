"""A picture in referee mode, with its cached detections. It is never written to disk."""

import secrets
from collections.abc import Callable

from api.services.common.detecting import detected
from api.services.common.pictures import Area, box_of
from engine.problem import Problem
from models.on_demand import OnDemand
from verifier.cards.reading import CardReaders
from verifier.detect.detection import Detected
from verifier.detect.detector import Detector
from verifier.detect.pointing import boxed, tapped
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.region import Region
from verifier.observe.observer import Observer
from verifier.observe.subject import Subject, choose_subject, subject_at

MOST_SUBJECTS = 8
_SMALLEST_BOX = 8  # pixels

Target = tuple[float, float] | Area | None
"""A tap or a box, in fractions of the picture, or None for its main object."""


class DeskPicture:
    """Its methods must run on the model's thread."""

    def __init__(self, rgb: Rgb, finder: OnDemand[Detector], readers: Callable[[Rgb], CardReaders]) -> None:
        """Without a detector (offline, before its download), only an obvious single object gets a verdict."""
        self.id, self.rgb, self.size = secrets.token_hex(8), rgb, (rgb.shape[1], rgb.shape[0])
        self._whole, self._finder, self._readers = Box(0, 0, *self.size), finder, readers
        self._detected: Detected | None = None
        self._subjects: dict[Target | Region, Subject] = {}

    def subject(self, observer: Observer, target: Target) -> Subject:
        found = self._detections()  # the detector may have loaded since the last call
        key = self._tapped(*target) if target and len(target) == 2 else target
        if key not in self._subjects:
            if region := key if isinstance(key, Region) else self._boxed(key) if key and len(key) == 4 else None:
                subject = subject_at(self.rgb, observer, found, region)
            else:
                subject = choose_subject(self.rgb, observer, lambda: found, may_glance=False)
            self._subjects = dict([*self._subjects.items(), (key, subject)][-MOST_SUBJECTS:])
        return self._subjects[key]

    def _tapped(self, x: float, y: float) -> Region:
        found = tapped(self._detections().objects, self._whole, x * self.size[0], y * self.size[1])
        if found is None:
            raise Problem("desk_nothing_there")
        return found

    def _boxed(self, area: Area) -> Region:
        box, detector = box_of(area, self.size), self._finder.get(wait=False)
        if min(box.width, box.height) < _SMALLEST_BOX:
            raise Problem("desk_box_too_small")
        return (
            boxed(self._detections().objects, box)
            or (detector and detector.in_box(self.rgb, box))
            or Region.of_box(box)
        )

    def _detections(self) -> Detected:
        if self._detected is None or (self._detected.lacks_finder and self._finder.is_at_hand):
            self._detected, self._subjects = detected(self.rgb, self._readers(self.rgb), self._finder), {}
        return self._detected
