"""Learned objects, in one SQLite file. Pictures and lessons are the source of truth; appearances are a cache."""

import json
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from api.storage.salvage import is_sound
from engine.cards.words import Language
from engine.problem import Problem

FILE_NAME = "learned.sqlite3"
MAX_VIEWS = 12
"""An object keeps its first view, which is its portrait, and its latest ones."""
_WAIT_SECONDS = 30

# Step N takes a file from version N to N + 1. Released steps never change.
_MIGRATIONS = (
    (
        """CREATE TABLE objects (id TEXT PRIMARY KEY, thing TEXT, name TEXT, language TEXT, colour TEXT,
            properties TEXT NOT NULL, wording TEXT NOT NULL, taught_at TEXT NOT NULL)""",
        """CREATE TABLE views (id INTEGER PRIMARY KEY AUTOINCREMENT,
            object TEXT NOT NULL REFERENCES objects ON DELETE CASCADE,
            picture BLOB NOT NULL, mask BLOB)""",
        "CREATE INDEX views_of_object ON views (object)",
        """CREATE TABLE appearances (view INTEGER NOT NULL REFERENCES views ON DELETE CASCADE, model TEXT NOT NULL,
            data BLOB NOT NULL, PRIMARY KEY (view, model))""",
        "CREATE TABLE revision (token TEXT NOT NULL)",
        "INSERT INTO revision VALUES ('')",
    ),
)
VERSION = len(_MIGRATIONS)


class LearnedStoreError(Problem):
    """The file of learned objects cannot be used."""


@dataclass(frozen=True)
class LearnedObject:
    id: str
    thing: str | None = None
    """A lexicon id."""
    name: str | None = None
    """The players' own name for the object, unless that is the lexicon's everyday name."""
    language: Language | None = None
    """The language of `name`."""
    colour: str | None = None
    properties: dict[str, bool] = field(default_factory=dict)
    wording: dict[str, str] = field(default_factory=dict)
    """Free-text properties as they were written."""
    taught_at: str = ""
    views: int = 0
    damaged: bool = False


def _learned_object(row: Sequence[Any]) -> LearnedObject:
    key, thing, name, language, colour, properties, wording, at, views = row
    with suppress(ValueError, TypeError):
        if all(isinstance(word, str | None) for word in (thing, name, language, colour)):
            said = dict(json.loads(properties)), dict(json.loads(wording))
            return LearnedObject(key, thing, name, language, colour, *said, str(at), views)
    return LearnedObject(key, taught_at=str(at), views=views, damaged=True)


class Crop(NamedTuple):
    picture: bytes
    mask: bytes | None


class StoredView(NamedTuple):
    id: int
    object: str
    appearances: bytes | None


class Records:
    """The store during one transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def revision(self) -> str:
        """A token that changes whenever an object is taught or forgotten. Empty while there are no objects."""
        row = self._database.execute("SELECT token FROM revision WHERE EXISTS (SELECT 1 FROM objects)").fetchone()
        return str(row[0]) if row else ""

    def check(self) -> None:
        if not is_sound(self._database):
            raise sqlite3.DatabaseError

    def objects(self) -> list[LearnedObject]:
        """Every object, latest first. An unreadable one is marked `damaged`, and can only be forgotten."""
        rows = self._database.execute(
            """SELECT id, thing, name, language, colour, properties, wording, taught_at,
                (SELECT count(*) FROM views WHERE object = objects.id) FROM objects ORDER BY taught_at DESC"""
        )
        return [_learned_object(row) for row in rows]

    def views(self, model: str) -> list[StoredView]:
        rows = self._database.execute(
            "SELECT id, object, data FROM views LEFT JOIN appearances ON view = id AND model = ?", [model]
        )
        return [StoredView(*row) for row in rows]

    def crop(self, view: int) -> Crop | None:
        row = self._database.execute("SELECT picture, mask FROM views WHERE id = ?", [view]).fetchone()
        return Crop(*row) if row else None

    def portrait(self, object_id: str) -> bytes | None:
        row = self._database.execute("SELECT picture FROM views WHERE object = ? ORDER BY id", [object_id]).fetchone()
        return bytes(row[0]) if row else None

    def save(self, learned: LearnedObject) -> None:
        said = [learned.thing, learned.name, learned.language, learned.colour]
        said += [json.dumps(learned.properties), json.dumps(learned.wording), datetime.now(UTC).isoformat()]
        self._database.execute(
            """INSERT INTO objects VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                thing = excluded.thing, name = excluded.name, language = excluded.language, colour = excluded.colour,
                properties = excluded.properties, wording = excluded.wording, taught_at = excluded.taught_at""",
            [learned.id, *said],
        )
        self._revise()

    def add_view(self, object_id: str, crop: Crop) -> int:
        """Stores a view and returns its id. A picture that is already stored is not added again."""
        run = self._database.execute
        if row := run("SELECT id FROM views WHERE object = ? AND picture = ?", [object_id, crop.picture]).fetchone():
            return int(row[0])
        run("INSERT INTO views VALUES (NULL, ?, ?, ?)", [object_id, *crop])
        views = [int(view) for (view,) in run("SELECT id FROM views WHERE object = ? ORDER BY id", [object_id])]
        self._database.executemany("DELETE FROM views WHERE id = ?", [[old] for old in views[1 : 1 - MAX_VIEWS]])
        self._revise()
        return views[-1]

    def cache_appearances(self, view: int, model: str, data: bytes) -> None:
        """Does nothing if the view has been forgotten meanwhile."""
        self._database.execute(
            "INSERT OR REPLACE INTO appearances SELECT id, ?, ? FROM views WHERE id = ?", [model, data, view]
        )

    def forget(self, object_id: str) -> bool:
        found = self._database.execute("DELETE FROM objects WHERE id = ?", [object_id]).rowcount > 0
        if found:
            self._revise()
        return found

    def forget_all(self) -> int:
        return self._database.execute("DELETE FROM objects").rowcount

    def _revise(self) -> None:
        self._database.execute("UPDATE revision SET token = ?", [secrets.token_hex(8)])


class LearnedStore:
    """Each transaction has its own connection, so threads and processes share nothing but SQLite's lock."""

    def __init__(self, home: Path) -> None:
        self.path = home / FILE_NAME

    def exists(self) -> bool:
        return self.path.is_file()

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[Records]:
        """Commits everything when the block ends, or nothing if it raises."""
        try:
            if writing:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
                database.execute("PRAGMA foreign_keys = ON")
                database.execute("PRAGMA secure_delete = ON")  # a forgotten picture leaves no trace in the file
                outdated = self._version(database) < VERSION
                database.execute("BEGIN IMMEDIATE" if writing or outdated else "BEGIN")
                self._migrate(database)
                yield Records(database)
                database.execute("COMMIT")
        except (sqlite3.OperationalError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise LearnedStoreError("learned_unusable", file=str(self.path), cause=cause) from error
        except sqlite3.DatabaseError as error:
            raise LearnedStoreError("learned_damaged", file=str(self.path)) from error

    def _version(self, database: sqlite3.Connection) -> int:
        version = int(database.execute("PRAGMA user_version").fetchone()[0])
        if version > VERSION:
            raise LearnedStoreError("learned_newer", file=str(self.path))
        return version

    def _migrate(self, database: sqlite3.Connection) -> None:
        for version in range(self._version(database), VERSION):  # read again: another process may have migrated first
            for statement in _MIGRATIONS[version]:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {version + 1}")
