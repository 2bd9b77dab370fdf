"""The review that is under way in the app: its photos, and what people have said about them.

Detections are in the review cache instead, so that a new model or lexicon redoes them and the fixes still apply.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from api.storage.database import StorageError
from api.storage.files import write_whole
from engine.cards.deck import Card
from engine.cards.words import Language
from engine.game.records import from_record, to_record
from engine.problem import Problem

VERSION = 3
_FORMER_FIELDS = ("counts", "counted")

Rectangle = tuple[int, int, int, int]
"""Left, top, width and height, in the pixels of the kept photo."""


@dataclass(frozen=True)
class Fix:
    """The players' corrections to one place in a photo. A field left as None is up to the referee."""

    anchor: Rectangle | None = None
    """Where the referee found something. None for an object that it missed."""
    area: Rectangle | None = None
    """Where people showed the object."""
    card: Card | None = None
    player: str | None = None
    counts: bool | None = None
    name: str | None = None
    """The name that the owner gives the object."""
    placement: str | None = None
    """The id of the object's placement in the final count. Once this is set, the count overrides the fix."""
    lesson: str = ""
    """A digest of what the referee had been taught about the object when the count last judged it."""
    ruling: bool | None = None
    """The table's ruling, carried over from a count that the photo was withdrawn from."""


@dataclass(frozen=True)
class DraftPhoto:
    id: str
    name: str
    size: tuple[int, int]
    taken_at: str | None = None
    in_folder: bool = False
    """Whether it came in a player's folder."""
    player: str | None = None
    game: int | None = None
    """The game number that the players chose, overriding the one inferred from the photo's time."""
    fixes: tuple[Fix, ...] = ()
    counted_in: str | None = None
    """The id of the game that the photo's objects were added to."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9a-f]+", self.id):  # the id is used in file names
            raise ValueError(self.id)
        if self.taken_at:
            datetime.fromisoformat(self.taken_at)


@dataclass(frozen=True)
class MissingPhoto:
    """A photo that was submitted but never arrived intact."""

    name: str
    player: str | None = None


@dataclass(frozen=True)
class Draft:
    language: Literal[Language, ""] = ""
    """Empty until a language is chosen or the first photo arrives. The page's language applies meanwhile."""
    deck: str | None = None
    players: tuple[str, ...] = ()
    photos: tuple[DraftPhoto, ...] = ()
    missing: tuple[MissingPhoto, ...] = ()


Migration = Callable[[Draft, dict[str, Any]], Draft]
"""Upgrades an older draft, given that draft and the stored fields that the current `Draft` lacks."""


class DamagedDraft(Problem):
    """The draft file cannot be parsed."""


class DraftStore:
    def __init__(self, home: Path) -> None:
        self._folder = home / "review"
        self._file = self._folder / "draft.json"
        self.problem: Problem | None = None
        """Tells the user where a damaged draft was moved."""

    def load(self, migrate: Migration | None = None) -> Draft:
        """Reads the draft. A damaged one is moved aside with its photos; one from a newer version is left alone."""
        try:
            return self.read(migrate)
        except DamagedDraft:
            with self._guarded():
                aside = self._folder.with_name(f"review.damaged-{datetime.now():%Y%m%d-%H%M%S}")
                self._folder.replace(aside)
            self.problem = Problem("aside_review", folder=aside)
            return Draft()

    def read(self, migrate: Migration | None = None) -> Draft:
        """With `migrate`, a draft of an earlier version is upgraded and saved."""
        with self._guarded():
            if not self._file.exists():
                return Draft()
            try:
                record = json.loads(self._file.read_bytes())
                if record["version"] == VERSION:
                    return from_record(Draft, record["draft"])
                if record["version"] < VERSION:
                    former = {key: record["draft"].pop(key, []) for key in _FORMER_FIELDS}
                    draft = from_record(Draft, record["draft"])
                    if migrate:
                        self.save(draft := migrate(draft, former))
                    return draft
            except StorageError:
                raise
            except (Problem, ValueError, TypeError, KeyError, AttributeError):
                raise DamagedDraft("review_draft_damaged", file=self._file) from None
        raise Problem("review_draft_newer", file=self._file)

    def save(self, draft: Draft) -> None:
        self._write(self._file, json.dumps({"version": VERSION, "draft": to_record(draft)}, indent=1).encode())

    def photo(self, photo_id: str) -> Path:
        return self._folder / f"{photo_id}.jpg"

    def preview(self, photo_id: str) -> Path:
        return self._folder / f"{photo_id}.small.jpg"

    def keep_photo(self, photo_id: str, whole: bytes, preview: bytes) -> None:
        self._write(self.photo(photo_id), whole)
        self._write(self.preview(photo_id), preview)

    def sweep(self, draft: Draft, forget: Callable[[bytes], None]) -> None:
        """Deletes pictures that are not in the draft, and half-written files. `forget` gets each one's content."""
        kept = {photo.id for photo in draft.photos}
        for file in (*self._folder.glob("*.jpg"), *self._folder.glob(".*.part")):
            if file.name.partition(".")[0] not in kept:
                with suppress(OSError):  # Windows cannot delete an open file: the next sweep retries
                    forget(file.read_bytes())
                    file.unlink()

    def erase_set_aside(self, photo_ids: Collection[str]) -> None:
        """Deletes these photos from the folders of damaged drafts."""
        for file in self._folder.parent.glob("review.damaged-*/*.jpg"):
            if file.name.partition(".")[0] in photo_ids:
                with suppress(OSError):
                    file.unlink()

    def _write(self, path: Path, data: bytes) -> None:
        with self._guarded():
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(path, data)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError("system", file=self._folder, cause=error.strerror or error) from error
