"""The review that is under way in the app: its photos, and what people have said about them.

What the referee saw is not here but in the cache, so that a new model or lexicon looks again and the fixes still hold.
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
    """What people said of one place in a photo. None leaves the matter to the referee."""

    anchor: Rectangle | None = None
    """Where the referee found something. None for an object that it missed."""
    area: Rectangle | None = None
    """Where people showed the object."""
    card: Card | None = None
    player: str | None = None
    counts: bool | None = None
    name: str | None = None
    """What its owner calls it."""
    placement: str | None = None
    """What it became in its photo's count, which has had the last word on it since."""
    lesson: str = ""
    """A digest of what the referee had been taught about it when that count last judged it."""
    ruling: bool | None = None
    """The table's, in a count that its photo has left."""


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
    """Set by people, against its time."""
    fixes: tuple[Fix, ...] = ()
    counted_in: str | None = None
    """The game that its objects were handed to."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9a-f]+", self.id):  # it names files
            raise ValueError(self.id)
        if self.taken_at:
            datetime.fromisoformat(self.taken_at)


@dataclass(frozen=True)
class MissingPhoto:
    """One that was given, and never arrived whole."""

    name: str
    player: str | None = None


@dataclass(frozen=True)
class Draft:
    language: Literal[Language, ""] = ""
    """Until it is chosen, or the first photo comes, it is the page's."""
    deck: str | None = None
    players: tuple[str, ...] = ()
    photos: tuple[DraftPhoto, ...] = ()
    missing: tuple[MissingPhoto, ...] = ()


Migration = Callable[[Draft, dict[str, Any]], Draft]
"""Is given a draft of an earlier version, and the fields of its record that today's draft lacks."""


class DamagedDraft(Problem):
    """The file holds no draft."""


class DraftStore:
    def __init__(self, home: Path) -> None:
        self._folder = home / "review"
        self._file = self._folder / "draft.json"
        self.problem: Problem | None = None
        """Says where a damaged draft went."""

    def load(self, migrate: Migration | None = None) -> Draft:
        """A damaged draft is put aside with its photos, and a newer one left untouched."""
        try:
            return self.read(migrate)
        except DamagedDraft:
            with self._guarded():
                aside = self._folder.with_name(f"review.damaged-{datetime.now():%Y%m%d-%H%M%S}")
                self._folder.replace(aside)
            self.problem = Problem("aside_review", folder=aside)
            return Draft()

    def read(self, migrate: Migration | None = None) -> Draft:
        """With `migrate`, one of an earlier version is brought up to date, on disk too."""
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
        """Deletes the pictures that are not the draft's, and what a crash left half written. `forget` is given each."""
        kept = {photo.id for photo in draft.photos}
        for file in (*self._folder.glob("*.jpg"), *self._folder.glob(".*.part")):
            if file.name.partition(".")[0] not in kept:
                with suppress(OSError):  # Windows keeps a file that is being read: the next sweep takes it
                    forget(file.read_bytes())
                    file.unlink()

    def erase_set_aside(self, photo_ids: Collection[str]) -> None:
        """These photos, in the folders of damaged drafts."""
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
