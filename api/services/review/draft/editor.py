"""The data folder's single review draft, and every operation on it."""

import secrets
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from api.services.cards.decks import Decks
from api.services.cards.typed import as_typed
from api.services.common.errors import NotFound
from api.services.common.pictures import Area, box_of, jpeg
from api.services.game.cards import given_card
from api.services.game.games import Games
from api.services.learning.memory import HomeMemory
from api.services.review.copies import Originals, Sketch, sketch
from api.services.review.draft import counting, players
from api.services.review.draft.migration import migrated
from api.services.review.draft.reading import Readings
from api.services.review.draft.revision import Revision
from api.services.review.draft.spots import PhotoContents, lay_out, with_changes
from api.services.worker import ModelWorker
from api.settings import Settings
from api.storage.database import StorageError
from api.storage.review_cache import ReviewCache
from api.storage.review_draft import Draft, DraftPhoto, DraftStore, Fix, MissingPhoto, Rectangle
from engine.cards.deck import Card, Deck
from engine.cards.words import Language, visible
from engine.game.setup import MAX_NAME_LENGTH
from engine.problem import Problem
from verifier.imaging.decode import Picture

MOST_PHOTOS = 500
MOST_FIXES = 100
_KEPT_QUALITY, _PREVIEW_SIDE = 95, 1600
_SMALLEST_AREA = 8

Confirmed = Collection[str]
"""The codes of the refusals that the table has seen, and answered with "do it anyway"."""


class DraftEditor:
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
        """Loaded on first use, so that an unreadable draft does not keep the family from playing."""
        with self._lock:
            if self._draft is None:
                self._draft = self._store.load(partial(migrated, self._games))
            return self._draft

    def close(self) -> None:
        self._cache.close()

    def laid_out(self) -> tuple[Draft, list[PhotoContents]]:
        """The draft and its photos' contents. Also starts reading any unread photos in the background."""
        with self._lock:
            draft, language = self.draft, self._language
            self.readings.want(
                [self._store.photo(it.id) for it in draft.photos], self._deck(), language, self._memory.fingerprint
            )
            counts = partial(counting.count_of, self._games)
            return draft, lay_out(draft, language, lambda photo: self.readings.of(self._store.photo(photo.id)), counts)

    def choose_cards(self, language: Language, deck: str | None, confirmed: Confirmed = ()) -> None:
        with self._revising(confirmed) as revision:
            revision.set_cards(language, deck)

    def clear(self) -> None:
        with self._revising() as revision:
            revision.draft = Draft()

    def add_player(self, name: str) -> None:
        with self._revising() as revision:
            revision.draft = players.with_player(revision.draft, name)[0]

    def rename_player(self, name: str, new_name: str | None, confirmed: Confirmed = ()) -> None:
        with self._revising(confirmed) as revision:
            old, renamed = players.known_player(self.draft, name), players.renamed(self.draft, name, new_name)
            revision.rename(old, None if new_name is None else players.known_player(renamed, new_name))
            revision.draft = players.renamed(revision.draft, name, new_name)

    def add_photo(self, picture: Picture, name: str, player: str | None, language: Language) -> str | None:
        """Stores a photo, upright and without metadata. A copy is skipped, and its original's name is returned."""
        whole, preview = jpeg(picture.rgb, quality=_KEPT_QUALITY), jpeg(picture.rgb, _PREVIEW_SIDE)
        height, width = picture.rgb.shape[:2]
        photo = DraftPhoto(
            secrets.token_hex(8), name, (width, height), picture.taken_at.isoformat() if picture.taken_at else None
        )
        del picture  # free the pixels before waiting for the lock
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
                # A photo that was noted as missing may arrive in another format, and without its player's folder.
                missing = (
                    it
                    for it in draft.missing
                    if Path(it.name).stem != Path(name).stem or player not in (None, it.player)
                )
                self._adopt(replace(draft, photos=photos, missing=tuple(missing), language=draft.language or language))
                return None
            finally:
                self._sweep()

    def preview(self, photo_id: str) -> bytes:
        try:
            return self._store.preview(self._photo(photo_id).id).read_bytes()
        except OSError:
            raise NotFound("review_photo_unknown") from None

    def note_missing(self, name: str, player: str | None) -> None:
        """Records a photo that never arrived. No winner is named without it, unless the table confirms."""
        with self._revising() as revision:
            if len(revision.draft.missing) >= MOST_PHOTOS:
                raise Problem("review_too_many_photos", limit=MOST_PHOTOS)
            draft, player = players.with_player(revision.draft, player) if player else (revision.draft, None)
            revision.draft = replace(draft, missing=tuple(dict.fromkeys((*draft.missing, MissingPhoto(name, player)))))

    def remove_photo(self, photo_id: str, confirmed: Confirmed = ()) -> None:
        with self._revising(confirmed) as revision:
            for photo in (it for it in self.draft.photos if it.id == photo_id):
                revision.withdraw(photo)
            revision.draft = replace(self.draft, photos=tuple(it for it in self.draft.photos if it.id != photo_id))

    def give_photo(self, photo_id: str, player: str | None, confirmed: Confirmed = ()) -> None:
        with self._revising(confirmed) as revision:
            revision.give(self._photo(photo_id), player and players.known_player(self.draft, player))

    def regroup(self, game: int, photo_id: str | None = None, confirmed: Confirmed = ()) -> None:
        """Moves one photo, or all, to this game. A count that would lose a photo, or gain another's, is given up."""
        with self._revising(confirmed) as revision:
            everything, photo = self.laid_out()[1], photo_id and self._photo(photo_id)
            moved = [laid for laid in everything if not photo or laid.photo is photo]
            counts = dict.fromkeys(laid.count for laid in moved if laid.count and (laid.game != game or not photo))
            for count in counts if photo or len(counts) > 1 else ():
                revision.give_up(count)
            ids = {laid.photo.id for laid in moved}
            photos = (replace(it, game=game) if it.id in ids else it for it in revision.draft.photos)
            revision.draft = replace(revision.draft, photos=tuple(photos))

    def fix(self, photo_id: str, number: int | None, said: Mapping[str, Any], confirmed: Confirmed = ()) -> None:
        """`said` has any of `card`, `area`, `player`, `counts` and `name`. With no `number`, adds a missed object."""
        with self._revising(confirmed) as revision:
            photo = self._photo(photo_id)
            laid = next(it for it in self.laid_out()[1] if it.photo is photo)
            if number is not None and not 1 <= number <= len(laid.spots):
                raise NotFound("review_object_unknown")
            readers: dict[str, Callable[[Any], object]] = {
                "card": self._card,
                "area": lambda area: _rectangle(area, photo),
                "player": lambda player: players.known_player(self.draft, player),
                "counts": bool,
                "name": lambda name: visible(name) or None,
            }
            changes: dict[str, Any] = {key: readers[key](value) for key, value in said.items()}
            spot = None if number is None else laid.spots[number - 1]
            mended = with_changes(laid, spot, changes, self._language)
            fix = revision.mend_spot(laid, spot.fix if spot else Fix(), changes, mended) if laid.count else mended.fix
            fixes = list(photo.fixes)
            if spot and spot.said in fixes:
                fixes[fixes.index(spot.said)] = fix
            elif len(fixes) < MOST_FIXES:
                fixes.append(fix)
            else:
                raise Problem("review_too_many_objects", limit=MOST_FIXES)
            revision.put(replace(photo, fixes=tuple(fixes)))

    def count(self, number: int, confirmed: Confirmed = ()) -> str:
        """Starts this game's final count, or adds the newer photos to its existing one. Returns the game's id."""
        with self._revising(confirmed) as revision:
            draft, everything = self.laid_out()
            if not (game := [laid for laid in everything if laid.game == number]):
                raise NotFound("game_unknown")
            return revision.count(game, counting.seated(draft, everything, game), self._language, self.deck_id)

    def delete_game(self, game_id: str) -> None:
        """Deletes a game and the photos that it was counted from, even if the game or the draft is unreadable."""
        with self._lock:
            draft, scenes = None, set()
            with suppress(Problem):
                draft = self.draft
            with suppress(Problem):
                scenes = {facts.scene for facts in self._games.get(game_id).pictures.values() if facts.scene}
            self._games.delete(game_id)
            self._store.erase_set_aside(scenes)
            if draft and any(photo.counted_in == game_id for photo in draft.photos):
                photos = tuple(photo for photo in draft.photos if photo.counted_in != game_id)
                self._draft = replace(draft, photos=photos) if photos else Draft()
                self._sweep()  # before saving, since this frees disk space
                self._store.save(self._draft)

    @property
    def set_aside(self) -> Problem | None:
        """The notice that a damaged draft was moved aside, until another review is begun."""
        return None if self.draft.photos else self._store.problem

    @property
    def deck_id(self) -> str | None:
        """The draft's deck, or None (the built-in deck) if it has been deleted."""
        deck = self.draft.deck
        return deck if deck and any(it["id"] == deck for it in self._decks.listed()) else None

    @property
    def _language(self) -> Language:
        return self.draft.language or self._settings.language

    def _deck(self) -> Deck:
        return self._decks.load(self.deck_id, self._language)

    def _card(self, typed: Mapping[str, Any]) -> Card:
        """Parses a typed card. Its tier is never inherited from the card that it replaces."""
        return given_card(self._deck(), as_typed(typed, self._knowledge), None)

    def _photo(self, photo_id: str) -> DraftPhoto:
        if (photo := next((it for it in self.draft.photos if it.id == photo_id), None)) is None:
            raise NotFound("review_photo_unknown")
        return photo

    def _original_of(self, photo: DraftPhoto) -> DraftPhoto | None:
        by_path: dict[Path, DraftPhoto] = {self._store.photo(it.id): it for it in (*self.draft.photos, photo)}
        for path, it in by_path.items():
            if it.id not in self._sketches:
                with suppress(Problem):  # a missing file is reported when it is read
                    taken_at = datetime.fromisoformat(it.taken_at) if it.taken_at else None
                    self._sketches[it.id] = replace(sketch(path, self._cache), taken_at=taken_at)
        known = Originals(self._sketches[it.id] for it in self.draft.photos if it.id in self._sketches)
        original = known.original_of(self._sketches[photo.id])
        return by_path[original.path] if original else None

    @contextmanager
    def _revising(self, confirmed: Confirmed = ()) -> Iterator[Revision]:
        """Saves the draft first, and rolls it back if a count then cannot be saved."""
        with self._lock, Revision(self._games, self._store, before := self.draft, confirmed) as revision:
            yield revision
            self._adopt(revision.draft)
            try:
                revision.commit()
            except Problem:
                with suppress(StorageError):
                    self._adopt(before)
                raise
            if len(revision.draft.photos) < len(before.photos):
                self._sweep()

    def _adopt(self, draft: Draft) -> None:
        self._store.save(draft)
        self._draft = draft

    def _sweep(self) -> None:
        self._store.sweep(self.draft, self._cache.forget)
        self._sketches = {it.id: self._sketches[it.id] for it in self.draft.photos if it.id in self._sketches}


def _rectangle(area: Area, photo: DraftPhoto) -> Rectangle:
    x, y, width, height = box_of(area, photo.size)
    if min(width, height) < _SMALLEST_AREA:
        raise Problem("review_area_too_small")
    return x, y, width, height
