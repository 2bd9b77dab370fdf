"""The one draft of a home, and everything that can be done to it."""

import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from api.services.cards.decks import Decks
from api.services.cards.typed import spelt_out
from api.services.common.errors import NotFound
from api.services.common.pictures import Area, box_of, jpeg
from api.services.game.cards import given_card
from api.services.game.games import Games
from api.services.learning.memory import HomeMemory
from api.services.review.copies import Originals, Sketch, sketch
from api.services.review.draft import counting, players
from api.services.review.draft.reading import Readings
from api.services.review.draft.recount import Recount, with_counts_of_version_1
from api.services.review.draft.spots import Laid, lay_out
from api.services.worker import ModelWorker
from api.settings import Settings
from api.storage.review_cache import ReviewCache
from api.storage.review_draft import Draft, DraftPhoto, DraftStore, Fix, Rectangle
from api.translations import one_line
from engine.cards.deck import Card, Deck
from engine.cards.words import Language
from engine.game.setup import MAX_NAME_LENGTH
from engine.problem import Problem
from verifier.imaging.decode import Picture

MOST_PHOTOS = 500
MOST_FIXES = 100
_KEPT_QUALITY, _PREVIEW_SIDE = 95, 1600
_SMALLEST_AREA = 8


class Workbench:
    """Each change is on disk before it is answered, so a closed tab or a restart loses nothing."""

    def __init__(self, games: Games, decks: Decks, model: ModelWorker, memory: HomeMemory, settings: Settings) -> None:
        self._games, self._decks, self._memory, self._settings = games, decks, memory, settings
        self._knowledge, self._lock = model.knowledge, threading.RLock()
        self._store, self._cache = DraftStore(settings.home), ReviewCache(settings.home)
        self._sketches: dict[str, Sketch] = {}
        self._draft: Draft | None = None
        self.readings = Readings(model, self._cache, settings)

    @property
    def draft(self) -> Draft:
        """Read at its first use: one that cannot be opened must not keep the family from playing."""
        with self._lock:
            if self._draft is None:
                self._draft = with_counts_of_version_1(self._store.load(), self._games)
            return self._draft

    def close(self) -> None:
        self._cache.close()

    def laid_out(self) -> tuple[Draft, list[Laid]]:
        """Also sets the reading going."""
        with self._lock:
            draft, language = self.draft, self._language
            self.readings.want(
                [self._store.photo(it.id) for it in draft.photos], self._deck(), language, self._memory.fingerprint
            )
            return draft, lay_out(draft, language, lambda photo: self.readings.of(self._store.photo(photo.id)))

    def choose_cards(self, language: Language, deck: str | None) -> None:
        self._decks.load(deck, language)
        self._change(lambda draft: replace(draft, language=language, deck=deck))

    def clear(self) -> None:
        self._change(lambda draft: Draft())

    def add_player(self, name: str) -> None:
        self._change(lambda draft: players.with_player(draft, name)[0])

    def rename_player(self, name: str, new_name: str | None) -> None:
        self._change(lambda draft: players.renamed(draft, name, new_name))

    def add_photo(self, picture: Picture, name: str, player: str | None, language: Language) -> str | None:
        """A copy is left out, and its original's name returned. What is kept is upright, and has no metadata."""
        whole, preview = jpeg(picture.rgb, quality=_KEPT_QUALITY), jpeg(picture.rgb, _PREVIEW_SIDE)
        height, width = picture.rgb.shape[:2]
        photo = DraftPhoto(
            secrets.token_hex(8), name, (width, height), picture.taken_at.isoformat() if picture.taken_at else None
        )
        del picture  # other photos may be ahead of it at the lock
        with self._lock:
            draft = self.draft
            if len(draft.photos) >= MOST_PHOTOS:
                raise Problem("review_too_many_photos", limit=MOST_PHOTOS)
            try:
                self._store.keep_photo(photo.id, whole, preview)
                if original := self._original_of(photo):
                    return original.name
                if player:
                    draft, player = players.with_player(draft, player[:MAX_NAME_LENGTH])
                photos = (*draft.photos, replace(photo, player=player, in_folder=bool(player)))
                self._change(lambda _: replace(draft, photos=photos, language=draft.language or language))
                return None
            finally:
                self._sweep()

    def preview(self, photo_id: str) -> bytes:
        try:
            return self._store.preview(self._photo(photo_id).id).read_bytes()
        except OSError:
            raise NotFound("review_photo_unknown") from None

    def remove_photo(self, photo_id: str) -> None:
        self._change(lambda draft: replace(draft, photos=tuple(it for it in draft.photos if it.id != photo_id)))

    def give_photo(self, photo_id: str, player: str | None) -> None:
        with self._lock:
            self._put(replace(self._photo(photo_id), player=player and players.known_player(self.draft, player)))

    def move_photo(self, photo_id: str, game: int) -> None:
        with self._lock:
            self._put(replace(self._photo(photo_id), game=game))

    def join_games(self) -> None:
        self._change(lambda draft: replace(draft, photos=tuple(replace(it, game=1) for it in draft.photos)))

    def fix(self, photo_id: str, number: int | None, said: Mapping[str, Any]) -> None:
        """`said` has any of `card`, `area`, `player`, `counts` and `name`. With no number, it is a missed object."""
        with self._lock:
            photo = self._photo(photo_id)
            spots = next(it.spots for it in self.laid_out()[1] if it.photo is photo)
            if number is not None and not 1 <= number <= len(spots):
                raise NotFound("review_object_unknown")
            old = Fix() if number is None else spots[number - 1].fix
            readers: dict[str, Callable[[Any], object]] = {
                "card": self._card,
                "area": lambda area: _rectangle(area, photo),
                "player": lambda player: players.known_player(self.draft, player),
                "counts": bool,
                "name": lambda name: " ".join(one_line(name).split()) or None,
            }
            changes: dict[str, Any] = {key: readers[key](value) for key, value in said.items()}
            fixes = list(photo.fixes)
            if number is not None and old in fixes:
                fixes[fixes.index(old)] = replace(old, **changes)
            elif len(fixes) < MOST_FIXES:
                fixes.append(replace(old, **changes))
            else:
                raise Problem("review_too_many_objects", limit=MOST_FIXES)
            self._put(replace(photo, fixes=tuple(fixes)))

    def recount(self, draft: Draft, everything: Sequence[Laid], number: int) -> Recount:
        return Recount(self._games, draft, everything, number, self._language, self.deck_id)

    def count(self, number: int) -> str:
        """The id of a game in its final count: the same one as last time, with the fixes made since."""
        with self._lock:
            recount = self.recount(*self.laid_out(), number)
            if not recount.photos:
                raise NotFound("game_unknown")
            counting.require_ready(recount.photos)
            game_id, draft = recount.count(self._store)
            self._change(lambda _: draft)
            return game_id

    @property
    def set_aside(self) -> Problem | None:
        """Until another review is begun."""
        return None if self.draft.photos else self._store.problem

    @property
    def deck_id(self) -> str | None:
        """A deck that was deleted meanwhile gives way to ours."""
        deck = self.draft.deck
        return deck if deck and any(it["id"] == deck for it in self._decks.listed()) else None

    @property
    def _language(self) -> Language:
        return self.draft.language or self._settings.language

    def _deck(self) -> Deck:
        return self._decks.load(self.deck_id, self._language)

    def _card(self, typed: Mapping[str, Any]) -> Card:
        """Its points owe nothing to those of the card that it replaces."""
        if isinstance(text := typed.get("text"), str) and typed.get("id") is None:
            typed = {**typed, "text": spelt_out(text, self._knowledge)}
        return given_card(self._deck(), typed, None)

    def _photo(self, photo_id: str) -> DraftPhoto:
        if (photo := next((it for it in self.draft.photos if it.id == photo_id), None)) is None:
            raise NotFound("review_photo_unknown")
        return photo

    def _original_of(self, photo: DraftPhoto) -> DraftPhoto | None:
        by_path: dict[Path, DraftPhoto] = {self._store.photo(it.id): it for it in (*self.draft.photos, photo)}
        for path, it in by_path.items():
            if it.id not in self._sketches:
                with suppress(Problem):  # its reading will say that it is gone
                    taken_at = datetime.fromisoformat(it.taken_at) if it.taken_at else None
                    self._sketches[it.id] = replace(sketch(path, self._cache), taken_at=taken_at)
        known = Originals(self._sketches[it.id] for it in self.draft.photos if it.id in self._sketches)
        original = known.original_of(self._sketches[photo.id])
        return by_path[original.path] if original else None

    def _put(self, photo: DraftPhoto) -> None:
        self._change(
            lambda draft: replace(draft, photos=tuple(photo if it.id == photo.id else it for it in draft.photos))
        )

    def _change(self, change: Callable[[Draft], Draft]) -> None:
        with self._lock:
            before, draft = self.draft, change(self.draft)
            self._store.save(draft)
            self._draft = draft
            if len(draft.photos) < len(before.photos):
                self._sweep()

    def _sweep(self) -> None:
        self._store.sweep(self.draft)
        self._sketches = {it.id: self._sketches[it.id] for it in self.draft.photos if it.id in self._sketches}


def _rectangle(area: Area, photo: DraftPhoto) -> Rectangle:
    x, y, width, height = box_of(area, photo.size)
    if min(width, height) < _SMALLEST_AREA:
        raise Problem("review_area_too_small")
    return x, y, width, height
