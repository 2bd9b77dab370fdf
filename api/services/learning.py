"""The referee's memory of one home's objects."""

import io
import secrets
import threading
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL import Image

from api.services.knowledge import load_knowledge
from api.services.lessons import learned_json, lesson_of, merged, understood
from api.services.referee import Referee
from api.settings import Settings
from api.storage.learned import Crop, LearnedObject, LearnedStore, LearnedStoreError, StoredView
from engine.cards.words import Language
from verifier.imaging.decode import PictureError, decode_picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.observe import framing
from verifier.observe.learned import Appearance, Gallery, KnownObject, same_object
from verifier.observe.observation import Observation, Vector

_CROP_SIDE = 640
"""Room for a later model that looks at more pixels than today's 224."""
_VECTOR_TYPE = "<f4"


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
        """With the lesson of the learned object that it is, or with none. `language` is the game's."""
        try:
            recollection, self.problem = self._recollect(), None
        except LearnedStoreError as error:
            recollection, self.problem = _Recollection(), error
        known = recollection.gallery.recognise(observation)
        lesson = lesson_of(recollection.objects[known.id], language) if known else None
        return observation if lesson == observation.lesson else replace(observation, lesson=lesson)

    def teach(
        self,
        rgb_crop: Rgb,
        mask: Mask | None,
        observation: Observation,
        language: Language,
        name: str | None = None,
        colour: str | None = None,
        properties: Mapping[str, bool] | None = None,
    ) -> LearnedObject | None:
        """`observation` is this referee's, of this crop. `properties` says whether each trait, as written, holds.

        Returns all that is now known of the object, or None if nothing lasting was said.
        """
        referee = self._needed_referee()
        said = understood(referee.knowledge, observation, language, name, colour, properties or {})
        if said is None:
            return None
        crop = _packed(rgb_crop, mask)
        while True:
            recollection = self._recollect()  # may run the model, so never under the store's lock
            owner = recollection.gallery.owner_of(observation, lesson_of(said))
            learned = merged(recollection.objects[owner.id], said) if owner else replace(said, id=secrets.token_hex(8))
            with self._store.transaction(writing=True) as records:
                if records.revision() != recollection.revision:
                    continue
                records.save(learned)
                view = records.add_view(learned.id, crop, observation.colour_shares)
                records.cache_vector(view, referee.model_fingerprint, _bytes_of(observation.vector))
                return next(stored for stored in records.objects() if stored.id == learned.id)

    def objects(self) -> list[LearnedObject]:
        """The last taught first."""
        if not self._store.exists():
            return []
        with self._store.transaction() as records:
            return records.objects()

    def described(self, language: Language) -> list[dict[str, Any]]:
        """`objects()` in words, as JSON."""
        knowledge = self._referee.knowledge if self._referee else load_knowledge(self._settings)
        return [learned_json(learned, knowledge, language) for learned in self.objects()]

    def picture(self, object_id: str) -> bytes | None:
        """A JPEG with no metadata, or None for an unknown id."""
        if not (self._store.exists() and object_id.isascii()):
            return None
        with self._store.transaction() as records:
            return records.portrait(object_id)

    def forget(self, object_id: str) -> bool:
        """Whether there was such an object."""
        if not (self._store.exists() and object_id.isascii()):
            return False
        with self._store.transaction(writing=True) as records:
            return records.forget(object_id)

    @property
    def fingerprint(self) -> str:
        """Changes with anything learned or forgotten: for the keys of cached verdicts."""
        try:
            return self._revision() or "nothing"
        except LearnedStoreError:
            return "nothing"

    @staticmethod
    def same_object(one: Observation, other: Observation) -> bool:
        """For pointing out an object that was used twice. Two of the same make and colour look the same."""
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
        views = defaultdict(list)
        for view in stored_views:
            vector = np.frombuffer(view.vector, _VECTOR_TYPE) if view.vector else self._looked_at_again(view)
            if vector is not None:
                views[view.object].append(Appearance(vector, view.colour_shares))
        gallery = Gallery([KnownObject(learned.id, lesson_of(learned), views[learned.id]) for learned in objects])
        return _Recollection(revision, {learned.id: learned for learned in objects}, gallery)

    def _looked_at_again(self, view: StoredView) -> Vector | None:
        """For a view that was taught under another model."""
        referee = self._needed_referee()
        with self._store.transaction() as records:
            crop = records.crop(view.id)
        if crop is None:
            return None
        try:
            look, _ = referee.observer.look(*_unpacked(crop))
        except PictureError:
            return None
        with suppress(LearnedStoreError), self._store.transaction(writing=True) as records:  # only a cache
            records.cache_vector(view.id, referee.model_fingerprint, _bytes_of(look.vector))
        return look.vector


def _bytes_of(vector: Vector) -> bytes:
    return vector.astype(_VECTOR_TYPE).tobytes()


def _packed(rgb: Rgb, mask: Mask | None) -> Crop:
    if mask is not None and mask.any():
        frame = framing.square_around(Box.around(mask)).clipped(rgb.shape[1], rgb.shape[0])
        rgb, mask = rgb[frame.slices], mask[frame.slices]
    picture = Image.fromarray(rgb)
    picture.thumbnail((_CROP_SIDE, _CROP_SIDE))
    jpeg, png = io.BytesIO(), io.BytesIO()
    picture.save(jpeg, "JPEG", quality=95, subsampling=0)
    if mask is not None and mask.any():
        Image.fromarray(framing.resized_mask(mask, *picture.size)).save(png, "PNG")
    return Crop(jpeg.getvalue(), png.getvalue() or None)


def _unpacked(crop: Crop) -> tuple[Rgb, Mask | None]:
    return decode_picture(crop.picture).rgb, decode_picture(crop.mask).rgb[..., 0] > 127 if crop.mask else None
