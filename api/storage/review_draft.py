"""The review that is under way in the app: its photos, and what people have said about them.

What the referee saw is not here but in the cache, so that a new model or lexicon looks again and the fixes still hold.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from api.storage.database import StorageError
from engine.cards.deck import Card
from engine.cards.words import Language
from engine.game.records import from_record, to_record
from engine.problem import Problem

VERSION = 1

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

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9a-f]+", self.id):  # it names files
            raise ValueError(self.id)


@dataclass(frozen=True)
class Draft:
    language: Literal[Language, ""] = ""
    """Until it is chosen, or the first photo comes, it is the page's."""
    deck: str | None = None
    players: tuple[str, ...] = ()
    photos: tuple[DraftPhoto, ...] = ()
    counted: tuple[tuple[str, str], ...] = ()
    """The digest of what was sent to a final count, and that game's id."""


class DraftStore:
    def __init__(self, home: Path) -> None:
        self._folder = home / "review"
        self._file = self._folder / "draft.json"

    def load(self) -> Draft:
        """A damaged draft is put aside, and a newer one left untouched."""
        with self._guarded():
            if not self._file.exists():
                return Draft()
            try:
                record = json.loads(self._file.read_bytes())
                if record["version"] <= VERSION:
                    return from_record(Draft, record["draft"])
            except (Problem, ValueError, TypeError, KeyError):
                self._file.replace(self._file.with_name("draft.damaged.json"))
                return Draft()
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

    def sweep(self, draft: Draft) -> None:
        """Deletes the pictures that are not the draft's."""
        kept = {photo.id for photo in draft.photos}
        for file in self._folder.glob("*.jpg"):
            if file.name.partition(".")[0] not in kept:
                with suppress(OSError):  # Windows keeps a file that is being read: the next sweep takes it
                    file.unlink()

    def _write(self, path: Path, data: bytes) -> None:
        part = path.with_name(f"{path.stem}.part{path.suffix}")
        with self._guarded():
            self._folder.mkdir(parents=True, exist_ok=True)
            with part.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            part.replace(path)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError("system", file=self._folder, cause=error.strerror or error) from error
