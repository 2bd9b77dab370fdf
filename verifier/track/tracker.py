"""Follows a table. `see` runs cheap pixel tests on each frame and queues jobs; `work` runs them with the networks.

One thread may call each. Tracks, jobs and regions are only touched under the lock, and no network runs under it.
"""

import logging
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect.detector import Detector
from verifier.detect.pairing import card_width
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.masks import Array
from verifier.imaging.region import Region
from verifier.knowledge.lexicon import Lexicon
from verifier.track import settings
from verifier.track.background import Background
from verifier.track.compared_maps import map_background
from verifier.track.comparison import FramePair
from verifier.track.events import Event, Moved
from verifier.track.findings import Cause, Finding
from verifier.track.jobs import Job, Jobs, Urgency
from verifier.track.looks import Look, read_paper
from verifier.track.motion import Motion
from verifier.track.recovery import recovered
from verifier.track.regions import Regions
from verifier.track.registration import scaled
from verifier.track.relocation import is_another_view, is_far, is_widespread, relocated
from verifier.track.reports import Conditions, Reporter
from verifier.track.scene import Scene
from verifier.track.survey import survey
from verifier.track.tracks import Track, Tracks, TrackState, Transition
from verifier.track.view import View

log = logging.getLogger(__name__)


class Tracker:
    """Whatever lies in the first frame is scenery. The tracker starts no thread and reads no clock."""

    def __init__(
        self, first: View, readers: CardReaders, lexicon: Lexicon, ids: Iterator[int], expected: Mapping[int, Box]
    ) -> None:
        """`expected` has the objects that an earlier watcher knew. Each that still lies there gets a `Moved`."""
        self.tracks, self.jobs, self.regions = Tracks(ids), Jobs(), Regions(first.coarse.shape)
        self.reporter, self.lock = Reporter(first, lexicon), threading.Lock()
        self.is_lost = False
        """True once the camera shows another place, after which this tracker must be replaced."""
        self.moved_at: float | None = None
        """When the camera last moved a long way."""
        self._readers, self._background, self._motion = readers, Background(first), Motion(first)
        self._first: tuple[View, Mapping[int, Box]] | None = first, expected
        self._changed: Mask = np.zeros(first.coarse.shape[:2], bool)
        self._scene: Scene | None = None
        self._has_ended = False
        self._happened: deque[tuple[Transition, Track] | SeenCard] = deque()
        self._looking = threading.Lock()
        """Held while a job uses the background."""

    @property
    def has_work(self) -> bool:
        with self.lock:
            can_look = self.reporter.conditions.detector and (self._first or self._next_job())
        return bool(can_look or self._happened or self.reporter.has_unobserved)

    @property
    def lag(self) -> float:
        """The age in seconds of the oldest waiting job of `OBJECT` urgency."""
        with self.lock:
            return self.reporter.time - min(self._waiting_looks, default=self.reporter.time)

    @property
    def pending_since(self) -> float | None:
        """The earliest time at which an unreported object may have come to rest, which can precede its job's frame."""
        with self.lock:
            times = [*(time - settings.REST for time in self._waiting_looks), *(it.laid for it in self._tentative)]
        return min(times, default=None)

    @property
    def _waiting_looks(self) -> list[float]:
        return [it.scene.view.time for it in self.jobs if it.urgency is Urgency.OBJECT]

    def see(self, view: View, resumed: bool, conditions: Conditions) -> None:
        self.reporter.time, self.reporter.conditions, self._has_ended = view.time, conditions, False
        if (shift := self._background.landmarks.shift(view.coarse, self._changed)) is not None:
            self._shift(shift, view)
        compared = FramePair.of(self._background.coarse, view.coarse, self._changed)
        scene = Scene(view, compared, self._motion.see(view, compared, resumed))
        self._changed = compared.foreground
        with self.lock:
            self._scene = scene
            self.regions.see(scene, self._motion.moving)
            due, resting = self.regions.let_go(scene), self.regions.to_survey(scene)
        if (due or resting is not None) and self._handle_large_move(scene):
            return
        with self.lock:
            for place in due[: settings.MOST_WAITING - len(self.jobs)]:
                self._add_look(scene, place)
            if resting is not None:
                self.jobs.add(Job(Urgency.SURVEY, scene, resting))
            self.jobs.see(scene)
            self._advance(view.time)
        if not self.jobs and self._looking.acquire(blocking=False):
            try:
                if self._background.refresh(scene):
                    self._motion.relight(compared.light)
            finally:
                self._looking.release()

    def work(self) -> Iterator[Event]:
        """Runs jobs until none is left, yielding each event as soon as it is decided. A failed job is retried once."""
        while self.has_work:
            try:
                yield from self._one_job()
            except Exception:
                log.exception("A look at the table failed")

    def hurry(self) -> None:
        """Tells the tracker that no more frames will come, so that no job is held back."""
        self._has_ended = True

    def finish(self) -> None:
        """Ends the stream: objects that have left their places are marked as removed."""
        with self.lock:
            self._advance(self.reporter.time + settings.LEAVING + settings.STEP)

    def _one_job(self) -> Iterable[Event]:
        if self._happened:
            happened = self._happened.popleft()
            return (
                self.reporter.card_seen(happened) if isinstance(happened, SeenCard) else self.reporter.report(*happened)
            )
        if self.reporter.has_unobserved:
            return [self.reporter.catch_up()]
        if (detector := self.reporter.conditions.detector) is None:
            return []
        with self._looking:
            if first := self._first:
                self._first = None
                return self._begin(detector, *first)
            with self.lock:
                if self._happened or (job := self._next_job()) is None:  # `see` may have run since `has_work`
                    return []
                self.reporter.keep_only({it.id for it in self.tracks.objects})
            try:
                self._do(job, detector)
            except Exception:
                with self.lock:
                    if not job.has_failed:
                        self.jobs.add(replace(job, has_failed=True))
                raise
            finally:
                with self.lock:
                    self.jobs.remove(job)
                    self._advance(self.reporter.time)
        self._name_ahead()
        return []

    def _next_job(self) -> Job | None:
        """The next job. One that is not urgent is held back while an object is about to be reported."""
        job, now = self.jobs.next(), self.reporter.time
        is_settling = not self._has_ended and any(0 <= now - it.since < settings.REST for it in self._tentative)
        return None if job and is_settling and min(it.urgency for it in self.jobs) > Urgency.OBJECT else job

    @property
    def _tentative(self) -> list[Track]:
        return [it for it in self.tracks.objects if it.state is TrackState.TENTATIVE]

    def _name_ahead(self) -> None:
        with self.lock:
            is_idle = not self._happened and self._next_job() is None
            unnamed = [(it, self.tracks.free_card(it.region)) for it in self._tentative if self.reporter.is_unnamed(it)]
        for track, card in unnamed[:1] if is_idle else ():
            self.reporter.name(track, card)

    def _begin(self, detector: Detector, view: View, expected: Mapping[int, Box]) -> list[Event]:
        """Finds the people in the first frame, and recovers the expected objects that are still there."""
        whole = detector.search(self._background.full, view.bounds, settings.VIEW_PATCHES[1])
        self._background.keep(whole.wide, np.zeros_like(self._changed))
        self.regions.arms.remembered = view.mask(Region(view.bounds, whole.people))
        tracks = recovered(detector, view, expected)
        with self.lock:
            self.tracks.objects += tracks
        for track in tracks:
            self.reporter.picture(track, view)
        return [Moved(view.time, it.id, it.region.box) for it in tracks]

    def _do(self, job: Job, detector: Detector) -> None:
        if job.paper:
            in_mirror = any(it.advice == "mirrored" for it in self.reporter.cards_read)
            found = read_paper(self._readers, job.paper, in_mirror)
            self._take([it.transformed(scaled(job.shift, job.scene.view)) for it in found], job, job.scene.view)
            return
        scene, place = job.against(self._background)
        if job.urgency is Urgency.PREFETCH:
            self._prefetch(detector, scene, place)
            return
        if job.urgency is Urgency.SURVEY:
            surveyed = survey(detector, self._background, scene, place, self.regions.unseen(scene))
            with self.lock:
                self._note_people(scene, surveyed.people, surveyed.absorbed)
                for place in surveyed.places:
                    self._add_look(scene, place)
            return
        with self.lock:
            known = self.tracks.known
        look = Look(detector, self._readers, self._background, scene, place)
        look.take(known, self.reporter.conditions.zones)
        with self.lock:
            self._note_people(scene, look.people, look.absorbed)
            self.regions.postpone(look.undecided, scene)
            # A card under an object is urgent, as the verdict needs it. Others can be read while the player is away.
            urgency = Urgency.OBJECT if any(it.cause is Cause.OBJECT for it in look.findings) else Urgency.OTHER
            for paper in look.papers:
                self.jobs.add(Job(urgency, scene, scene.view.mask(paper.region), paper, job.has_rested))
        self._take(look.findings, job, scene.view)

    def _take(self, findings: list[Finding], job: Job, view: View) -> None:
        with self.lock:
            self.reporter.decisions.extend((self.reporter.time, it) for it in findings)
            earlier = {it: it.region for it in self.tracks.objects}
            happened = list(self.tracks.update(findings, view.time))
            self._happened.extend(happened)
            for card in (it for it in happened if isinstance(it, SeenCard) and it.text):
                self._add_prefetch(self._scene or job.scene, card)
            for track in self.tracks.objects:
                if track.state is TrackState.TENTATIVE and track.region is not earlier.get(track):
                    track.has_rested = job.has_rested
                    self.reporter.picture(track, view)

    def _add_look(self, scene: Scene, place: Mask) -> None:
        self.regions.note_look(place)
        is_plain = masks.area(place) >= settings.PLAIN_AREA / 2
        self.jobs.add(Job(Urgency.OBJECT if is_plain else Urgency.OTHER, scene, place))

    def _add_prefetch(self, scene: Scene, card: SeenCard) -> None:
        """An object will come on a new card, and its look is quicker if the background there is already mapped."""
        if not self.reporter.ignores(card.box):
            expected = card.box.square(settings.EXPECTED_LENGTH * card_width(card)).slid_into(scene.view.bounds)
            self.jobs.add(Job(Urgency.PREFETCH, scene, scene.view.mask(Region.of_box(expected))))

    def _prefetch(self, detector: Detector, scene: Scene, place: Mask) -> None:
        box = scene.view.region(place).box
        with self.lock:
            has_come = any(it.region.share_in(Region.of_box(box)) > 0.5 for it in self.tracks.objects)
        if not has_come and scene.compared.is_same_mode:  # a map made in another mode is never reused
            map_background(detector, self._background, scene, box, place)

    def _note_people(self, scene: Scene, people: Mask, absorbed: Mask) -> None:
        arms, latest = self.regions.arms, self._scene or scene
        arms.seen = arms.seen | people & (latest.still_for >= latest.view.time - scene.view.time)
        arms.remembered = arms.remembered & ~absorbed

    def _advance(self, time: float) -> None:
        if (scene := self._scene) is None:
            return

        def is_decided(track: Track) -> bool:
            """Whether the track has rested, and no waiting job could show that it moved, returned or is on a card."""
            mask = scene.view.mask(track.region)
            waiting = [it for it in self.jobs.at(Box.around(mask)) if not track.has_rested or it.paper]
            if track.state is TrackState.LEAVING or waiting:
                return not self.jobs.at(Box.around(mask))
            # Not every pixel must be still: compression makes some flicker for ever, and a shadow may cross a corner.
            return track.has_rested or not mask.any() or masks.share(scene.still_for >= settings.REST, mask) > 0.75

        self._happened.extend(self.tracks.advance(time, is_decided))

    def _handle_large_move(self, scene: Scene) -> bool:
        """Handles a widespread change by realigning or setting `is_lost`. True if the frame must then be skipped."""
        changed = self.regions.unexplained(scene)
        if not is_widespread(changed):
            return False
        if move := relocated(scene, changed):
            self._shift(move.shift, scene.view, move.beyond)
            with self.lock:
                self.regions.forget_looks()
            return True
        self.is_lost = is_another_view(scene, changed)
        return self.is_lost

    def _shift(self, shift: Array, view: View, beyond: Mask | None = None) -> None:
        if beyond is None and is_far(shift, view.coarse.shape):
            self.moved_at = view.time
        with self._looking, self.lock:
            self._background.shift(shift, view, beyond)
            self._motion.shift(shift, view)
            self.regions.arms.shift(shift)
            self.tracks.shift(scaled(shift, view))
            for job in self.jobs:
                job.shift = shift @ job.shift
