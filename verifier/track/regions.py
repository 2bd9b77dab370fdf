"""Which of the regions that differ from the background are due for a look."""

import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.track import settings
from verifier.track.arms import Arms
from verifier.track.scene import Scene


class Regions:
    """Works on the coarse picture. A blob that no arm touches is due once still; others wait for a survey."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.arms = Arms(shape)
        self._looked_at: Mask = np.zeros(shape[:2], bool)
        self._surveyed: Mask = self._looked_at.copy()
        self._postponed: list[Mask] = []
        self._surveyed_at = -np.inf

    def see(self, scene: Scene, moving: Mask) -> None:
        self.arms.follow(scene.foreground, scene.compared.foreground & scene.still, moving)
        calm = ~masks.dilate(moving, 2)  # nearby motion counts too: a hand may have let go of the thing
        self._postponed = [it for it in self._postponed if masks.share(calm, it) > 0.5]
        if ripe := [it for it in self._postponed if masks.share(scene.still_for >= settings.LETTING_GO, it) > 0.75]:
            self._postponed = [it for it in self._postponed if not any(it is other for other in ripe)]
            calm &= ~masks.dilate(np.logical_or.reduce(ripe), 4)
        self._looked_at &= calm
        self._surveyed &= calm

    def note_look(self, place: Mask) -> None:
        self._looked_at |= masks.dilate(place, 2)

    def postpone(self, place: Mask, scene: Scene) -> None:
        """Schedules another look at a place beside a hand, once it has been still for `LETTING_GO` seconds."""
        if masks.share(scene.still_for < settings.LETTING_GO, place) >= 0.25:
            self._postponed = [*(it for it in self._postponed if masks.iou(it, place) < 0.5), place]

    def forget_looks(self) -> None:
        self._looked_at[:] = self._surveyed[:] = False

    def unseen(self, scene: Scene) -> Mask:
        return scene.foreground & scene.still & ~self._looked_at

    def unexplained(self, scene: Scene) -> Mask:
        return self.unseen(scene) & ~masks.dilate(self.arms.seen | self.arms.remembered, settings.SWAY)

    def let_go(self, scene: Scene) -> list[Mask]:
        """The places that no arm touches, and that have come to rest since they were last looked at."""
        free = scene.foreground & ~self.arms.mask
        fresh = free & self.unseen(scene)
        if masks.area(fresh) < settings.LEAST_AREA // 2:
            return []
        due, near_arms = [], masks.dilate(self.arms.mask, settings.SWAY)
        for label in np.flatnonzero(np.bincount(self.arms.labels[fresh]) >= settings.LEAST_AREA // 2):
            area = masks.area(place := free & (self.arms.labels == label))
            if area < settings.LEAST_AREA or masks.area(place & fresh) < min(settings.LEAST_AREA, area / 2):
                continue
            is_plain = area >= settings.PLAIN_AREA
            if not is_plain and (near_arms & place).any():
                continue
            rested = masks.share(scene.still_for >= (settings.GLIMPSE if is_plain else settings.SMALL_REST), place)
            if rested < settings.RESTED_FROM or (is_plain and self.arms.has_stopped_at(place, scene.still_for)):
                continue
            due += [place] if scene.is_distinct(place) else []
        return due

    def to_survey(self, scene: Scene) -> Mask | None:
        """The areas due for a survey: long still but not yet looked at, and most often part of a person."""
        if 0 <= scene.view.time - self._surveyed_at < settings.SURVEY_EVERY:
            return None
        resting = scene.foreground & (scene.still_for >= settings.LETTING_GO) & ~self._looked_at & ~self.arms.seen
        if masks.area(resting & ~self._surveyed) < settings.SURVEYED_AREA:
            return None
        resting = masks.opening(resting, 1)
        if not masks.blobs(resting & ~self._surveyed, settings.SURVEYED_AREA):
            return None
        self._surveyed_at = scene.view.time
        self._surveyed |= masks.dilate(resting, 2)
        return resting
