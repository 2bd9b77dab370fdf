"""A picture that a table argues over, with all that has been seen in it. It is never written to disk."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from api.services.check.referee import PHOTO_SIDE
from api.services.common.detecting import Detected, detected
from api.services.common.pictures import Area, box_of
from engine.problem import Problem
from models.on_demand import OnDemand
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect.closeup import subjects
from verifier.detect.detection import Detection, Kind
from verifier.detect.detector import Detector
from verifier.detect.pairing import pair_up
from verifier.detect.pointing import boxed, is_crowded, tapped
from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import fit_within
from verifier.observe.observation import Observation
from verifier.observe.observer import Observer
from verifier.observe.shown import needs_no_detector
from verifier.observe.survey import cropped, observe_region, placed

MOST_SIGHTS = 8
_SMALLEST_BOX = 8  # pixels

Target = tuple[float, float] | Area | None
"""A tap or a box, in fractions of the picture, or None for its main object."""


@dataclass(frozen=True, eq=False)
class Sight:
    rgb: Rgb
    mask: Mask | None
    """The object in `rgb`, unless the picture was judged whole."""
    seen: Observation
    """In the pixels of the whole picture."""
    card: SeenCard | None
    """The legible card under it, or beside it."""


class Exhibit:
    """Its methods belong to the model's thread."""

    def __init__(self, rgb: Rgb, finder: OnDemand[Detector], readers: Callable[[Rgb], CardReaders]) -> None:
        """Without a detector, as offline before its download, only what is plain at one glance gets a verdict."""
        self.id, self.rgb, self.size = secrets.token_hex(8), rgb, (rgb.shape[1], rgb.shape[0])
        self._whole, self._finder, self._readers = Box(0, 0, *self.size), finder, readers
        self._detected: Detected | None = None
        self._sights: dict[Target | Region, Sight] = {}

    def choices(self) -> list[Box]:
        """Its objects, if it is unclear which one is meant."""
        return [found.box for found in self._objects()] if is_crowded(self._detections(), self._whole) else []

    def sight(self, observer: Observer, target: Target) -> Sight:
        self._detections()  # the detector may have come since the last look
        key = self._tapped(*target) if target and len(target) == 2 else target
        if key not in self._sights:
            region = key if isinstance(key, Region) else self._boxed(key) if key and len(key) == 4 else self._main()
            self._sights = dict([*self._sights.items(), (key, self._look(observer, region))][-MOST_SIGHTS:])
        return self._sights[key]

    def _look(self, observer: Observer, region: Region | None) -> Sight:
        cards = [found.card for found in self._detections() if found.card]
        if region is None:
            rgb, mask = fit_within(self.rgb, PHOTO_SIDE), None
            seen = placed(observer.observe(rgb), self._whole, self.size[0] / rgb.shape[1])
            seen = seen.in_picture(partial(Picture.of, self.rgb))
        else:
            (rgb, mask, _), seen = cropped(self.rgb, region), observe_region(self.rgb, region, cards, observer)
        if self._detected and self._detected.lacks_finder and not needs_no_detector(seen):
            seen = replace(seen, lacks_finder=True)
        own = region or Region.of_box(seen.box)
        chosen = pair_up([own, *(other for other in self._objects() if other.iou(own) < 0.3)], cards).get(0)
        return Sight(rgb, mask, seen, cards[chosen] if chosen is not None and cards[chosen].text else None)

    def _main(self) -> Region | None:
        """An object alone is best seen whole. One on a card or in a hand is cut out."""
        is_alone = all(found.kind is Kind.OBJECT for found in self._detections())
        return (
            None if is_alone else max(subjects(self._detections(), self._whole), key=lambda it: it.area, default=None)
        )

    def _tapped(self, x: float, y: float) -> Region:
        found = tapped(self._objects(), self._whole, x * self.size[0], y * self.size[1])
        if found is None:
            raise Problem("desk_nothing_there")
        return found

    def _boxed(self, area: Area) -> Region:
        box, detector = box_of(area, self.size), self._finder.get(wait=False)
        if min(box.width, box.height) < _SMALLEST_BOX:
            raise Problem("desk_box_too_small")
        return boxed(self._objects(), box) or (detector and detector.in_box(self.rgb, box)) or Region.of_box(box)

    def _objects(self) -> Sequence[Detection]:
        return [found for found in self._detections() if found.kind is Kind.OBJECT]

    def _detections(self) -> list[Detection]:
        if self._detected is None or (self._detected.lacks_finder and self._finder.is_at_hand):
            self._detected, self._sights = detected(self.rgb, self._readers(self.rgb), self._finder), {}
        return self._detected.found
