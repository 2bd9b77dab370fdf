"""The work that waits for the networks. Each job keeps its own picture, so none is lost by waiting."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.masks import Array
from verifier.track import settings
from verifier.track.background import Background
from verifier.track.comparison import FramePair
from verifier.track.findings import Paper
from verifier.track.registration import scaled, warped
from verifier.track.scene import Scene
from verifier.track.view import View


class Urgency(IntEnum):
    OBJECT = 0
    OTHER = 1
    """Reading a card's text, or looking at a small change."""
    SURVEY = 2
    PREFETCH = 3
    """Mapping the background around a bare card, before its object comes."""


@dataclass(eq=False)
class Job:
    urgency: Urgency
    scene: Scene
    place: Mask
    paper: Paper | None = None
    """The card to read. If None, the job is a look at `place`, a survey or a prefetch."""
    has_rested: bool = False
    """Whether the place has been still for long enough to count, whatever has happened there since."""
    has_failed: bool = False
    shift: Array = field(default_factory=lambda: np.eye(3))
    """The 3 x 3 transform by which the coarse picture has moved since the job was queued."""
    box: Box = field(init=False)
    """The place's box on the coarse picture, with a margin to include a card beside an object."""

    def __post_init__(self) -> None:
        self.box = Box.around(self.place).grown(settings.NEIGHBOURS)

    def against(self, background: Background) -> tuple[Scene, Mask]:
        """The job's scene and place, aligned and compared with the background as earlier jobs have left it."""
        scene, place, view = self.scene, self.place, self.scene.view
        if not np.array_equal(self.shift, np.eye(3)):
            view = View.of(warped(view.full, scaled(self.shift, view), background.full), view.time)
            still_for, moved = (
                cv2.warpAffine(it, self.shift[:2], place.shape[::-1]) for it in (scene.still_for, masks.as_bytes(place))
            )
            scene, place = replace(scene, view=view, still_for=still_for), moved > 0
        return replace(scene, compared=FramePair.of(background.coarse, view.coarse, scene.compared.foreground)), place


class Jobs:
    def __init__(self) -> None:
        self._waiting: list[Job] = []

    def __iter__(self) -> Iterator[Job]:
        return iter(self._waiting)

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, job: Job) -> None:
        """Queues a job in frame order. A new survey replaces any waiting one, which is out of date."""
        self._waiting = [it for it in self._waiting if not it.urgency is job.urgency is Urgency.SURVEY] + [job]
        self._waiting.sort(key=lambda it: it.scene.view.time)

    def see(self, scene: Scene) -> None:
        """Notes which jobs' places have rested, and cancels a survey whose place has moved."""
        for job in list(self._waiting):
            if job.urgency is Urgency.SURVEY and masks.share(scene.still, job.place) < 0.5:
                self.remove(job)
            since = max(settings.REST, scene.view.time - job.scene.view.time)
            job.has_rested = job.has_rested or masks.share(scene.still_for >= since, job.place) > 0.75

    def next(self) -> Job | None:
        """The most urgent job, or an earlier one at the same place, so that a card is handled before its object."""
        job = min(self._waiting, key=lambda it: it.urgency, default=None)
        while job and (first := next(iter(self.at(job.box)), job)) is not job and job.urgency <= Urgency.OTHER:
            job = first
        return job

    def remove(self, job: Job) -> None:
        self._waiting = [it for it in self._waiting if it is not job]

    def at(self, box: Box) -> list[Job]:
        return [it for it in self._waiting if it.urgency <= Urgency.OTHER and it.box.iou(box)]
