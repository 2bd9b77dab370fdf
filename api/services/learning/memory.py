"""The referee's memory of one home's objects."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from api.services.check.referee import Referee
from api.services.common.knowledge import load_knowledge
from api.services.learning import views
from api.services.learning.lessons import learned_json, lesson_of, merged, understood
from api.settings import Settings
from api.storage.learned import LearnedObject, LearnedStore, LearnedStoreError, StoredView
from engine.cards.words import Language
from verifier.imaging.decode import PictureError
from verifier.imaging.geometry import Mask, Rgb
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.learned import (
    RESEMBLES_FROM,
    Appearance,
    Gallery,
    KnownObject,
    is_recognisable,
    same_object,
    ways_to_see,
)
from verifier.observe.observation import Observation


@dataclass(frozen=True)
class _Recollection:
    revision: str = ""
    objects: dict[str, LearnedObject] = field(default_factory=dict)
    gallery: Gallery = field(default_factory=Gallery)


class HomeMemory:
    """Safe to share between threads, and follows what other processes teach or forget.

    Without a referee it can only list, show and forget.
    """

    def __init__(self, settings: Settings, referee: Referee | None = None) -> None:
        self._settings, self._referee = settings, referee
        self._store = LearnedStore(settings.home)
        self._lock = threading.Lock()
        self._recollection = _Recollection()
        self.problem: LearnedStoreError | None = None
        """Why the last `recognise` had to do without the store. A game must not stop for that."""

    def recognise(self, observation: Observation, language: Language | None = None) -> Observation:
        """The observation, with the lesson of the learned object it matches, if any. `language` is the game's."""
        try:
            recollection, self.problem = self._recollect(), None
        except LearnedStoreError as error:
            recollection, self.problem = _Recollection(), error
        known = recollection.gallery.recognise(observation)
        lesson = lesson_of(recollection.objects[known.id], language) if known else None
        return observation if lesson == observation.lesson else replace(observation, lesson=lesson)

    def likeliest(self, observation: Observation) -> tuple[LearnedObject, bool] | None:
        """The closest learned object, and whether it is recognised. If it only looks similar, ask the table."""
        try:
            recollection = self._recollect()
        except LearnedStoreError:
            return None
        if known := recollection.gallery.recognise(observation):
            return recollection.objects[known.id], True
        matches = recollection.gallery.matches(observation, RESEMBLES_FROM)
        return (recollection.objects[matches[0].known.id], False) if matches else None

    def teach(
        self,
        rgb_crop: Rgb,
        mask: Mask | None,
        observation: Observation,
        language: Language,
        name: str | None = None,
        colour: str | None = None,
        properties: Mapping[str, bool] | None = None,
        same_as: str | None = None,
    ) -> LearnedObject | None:
        """`observation` must come from this referee and crop. `properties` says whether each trait, as written, holds.

        `same_as` is the id of a learned object that the table says this is. Returns all that is now known of the
        object, or None if nothing lasting was said, or the picture is too poor to know it again.
        """
        referee = self._needed_referee()
        said = understood(referee.knowledge, observation, language, name, colour, properties or {})
        if not (said or same_as) or not is_recognisable(observation):
            return None
        crop = views.packed(rgb_crop, mask)
        appearances = views.bytes_of(
            [Appearance.of(observation), *ways_to_see(referee.observer, *views.unpacked(crop))]
        )
        while True:
            recollection = self._recollect()  # may run the model, so never under the store's lock
            owner = recollection.objects.get(same_as or "")
            if said and not owner and (match := recollection.gallery.owner_of(observation, lesson_of(said))):
                owner = recollection.objects[match.id]
            if owner:
                learned = merged(owner, said) if said else owner
            elif said:
                learned = replace(said, id=secrets.token_hex(8))
            else:
                return None
            with self._store.transaction(writing=True) as records:
                if records.revision() != recollection.revision:
                    continue
                records.save(learned)
                view = records.add_view(learned.id, crop)
                records.cache_appearances(view, referee.model_fingerprint, appearances)
                return next(stored for stored in records.objects() if stored.id == learned.id)

    def objects(self) -> list[LearnedObject]:
        """Every learned object, the most recently taught first."""
        if not self._store.exists():
            return []
        with self._store.transaction() as records:
            return records.objects()

    def described(self, language: Language, knowledge: Knowledge | None = None) -> list[dict[str, Any]]:
        """`objects()` in words, as JSON."""
        knowledge = knowledge or (self._referee.knowledge if self._referee else load_knowledge(self._settings))
        return [learned_json(learned, knowledge, language) for learned in self.objects()]

    def picture(self, object_id: str) -> bytes | None:
        """A JPEG with no metadata, or None for an unknown id."""
        if not (self._store.exists() and object_id.isascii()):
            return None
        with self._store.transaction() as records:
            return records.portrait(object_id)

    def forget(self, object_id: str) -> bool:
        """Forgets an object, and returns whether it existed."""
        if not (self._store.exists() and object_id.isascii()):
            return False
        with self._store.transaction(writing=True) as records:
            return records.forget(object_id)

    def forget_all(self) -> int:
        """Forgets every object, and returns how many there were."""
        if not self._store.exists():
            return 0
        with self._store.transaction(writing=True) as records:
            return records.forget_all()

    @property
    def fingerprint(self) -> str:
        """A token that changes whenever anything is learned or forgotten, for use in cache keys."""
        try:
            return self._revision() or "nothing"
        except LearnedStoreError:
            return "nothing"

    @staticmethod
    def same_object(one: Observation, other: Observation) -> bool:
        """Whether two observations show one object, to detect reuse. Two of the same make and colour also match."""
        return same_object(one, other)

    def _needed_referee(self) -> Referee:
        if self._referee is None:
            raise RuntimeError("recognising and teaching need a referee")
        return self._referee

    def _revision(self) -> str:
        if not self._store.exists():
            return ""
        with self._store.transaction() as records:
            return records.revision()

    def _recollect(self) -> _Recollection:
        revision = self._revision()
        with self._lock:
            if revision != self._recollection.revision:
                self._recollection = self._load() if revision else _Recollection()
            return self._recollection

    def _load(self) -> _Recollection:
        with self._store.transaction() as records:
            revision, objects = records.revision(), records.objects()
            stored_views = records.views(self._needed_referee().model_fingerprint)
        objects = [learned for learned in objects if not learned.damaged]
        appearances: dict[str, list[Appearance]] = defaultdict(list)
        for view in stored_views:
            appearances[view.object] += views.appearances_in(view.appearances) or self._looked_at_again(view)
        gallery = Gallery([KnownObject(learned.id, lesson_of(learned), appearances[learned.id]) for learned in objects])
        return _Recollection(revision, {learned.id: learned for learned in objects}, gallery)

    def _looked_at_again(self, view: StoredView) -> list[Appearance]:
        """Recomputes and caches a view's appearances, as when it was taught under another model."""
        referee = self._needed_referee()
        with self._store.transaction() as records:
            crop = records.crop(view.id)
        if crop is None:
            return []
        try:
            appearances = ways_to_see(referee.observer, *views.unpacked(crop))
        except PictureError:
            return []
        with suppress(LearnedStoreError), self._store.transaction(writing=True) as records:  # only a cache
            records.cache_appearances(view.id, referee.model_fingerprint, views.bytes_of(appearances))
        return appearances
