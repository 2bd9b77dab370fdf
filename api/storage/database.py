"""The app's SQLite file: its schema, its versions, and transactions that are on disk when they return."""

import errno
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from api.storage.files import write_whole
from api.storage.salvage import copy_readable, is_sound
from engine.problem import Problem

FILE_NAME = "games.sqlite3"
RESERVE_BYTES = 3_000_000
_LOG_PAGES = 200  # 4 kB pages after which the write-ahead log is checkpointed. The reserve must hold twice this much

# Step N takes a file from version N to N + 1, all or nothing. Released steps never change.
MIGRATIONS: tuple[Sequence[str], ...] = (
    (
        """CREATE TABLE games (id TEXT PRIMARY KEY, created_at REAL NOT NULL, updated_at REAL NOT NULL,
            options TEXT NOT NULL, deck TEXT NOT NULL, summary TEXT NOT NULL)""",
        """CREATE TABLE entries (game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
            record TEXT NOT NULL, PRIMARY KEY (game, number))""",
        """CREATE TABLE pictures (game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, id TEXT NOT NULL,
            facts TEXT NOT NULL, thumbnail BLOB NOT NULL, mask BLOB, jpeg BLOB NOT NULL, PRIMARY KEY (game, id))""",
        """CREATE TABLE verdicts (game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, id TEXT NOT NULL,
            record TEXT NOT NULL, PRIMARY KEY (game, id))""",
        # No longer read or written.
        """CREATE TABLE lessons (game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, id TEXT NOT NULL,
            PRIMARY KEY (game, id))""",
        "CREATE TABLE decks (id TEXT PRIMARY KEY, name TEXT NOT NULL, cards TEXT NOT NULL)",
        "CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    (
        """CREATE TABLE strays (game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, id TEXT NOT NULL,
            facts TEXT NOT NULL, thumbnail BLOB NOT NULL, mask BLOB, jpeg BLOB NOT NULL, record TEXT NOT NULL,
            PRIMARY KEY (game, id))""",
    ),
    ("CREATE TABLE cursors (game TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, record TEXT NOT NULL)",),
    (
        """UPDATE preferences SET value = json_insert(value, '$.name', '')
            WHERE key = 'camera' AND json_valid(value) AND value LIKE '{%'""",
    ),
)


class StorageError(Problem):
    """The games database cannot be read or written. Nothing was changed."""


class Database:
    """Safe to share between threads."""

    def __init__(self, home: Path, migrations: Sequence[Sequence[str]] = MIGRATIONS, *, on_copy: bool = False) -> None:
        """With `on_copy`, everything runs on a temporary copy, as a dry run."""
        self.path = home / FILE_NAME
        self._reserve = home / "games.reserve"
        self.set_aside: dict[str, Problem] = {}
        """The items found damaged since the database was opened. Everything else is still served."""
        self._lock = threading.RLock()
        with self._explained():
            home.mkdir(parents=True, exist_ok=True)
            self._open(migrations, on_copy)
            if not is_sound(self._connection):
                self._salvage(migrations, on_copy)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as connection:
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def keep_reserve(self) -> None:
        """Creates a file that reserves disk space, because even deleting a game needs room for the log."""
        with suppress(OSError):
            if not self._reserve.exists():
                write_whole(self._reserve, os.urandom(RESERVE_BYTES))  # zeros would be compressed to nothing

    def release_reserve(self) -> None:
        with suppress(OSError):
            self._reserve.unlink()
        self.wipe_log()

    @property
    def damaged_copies(self) -> list[Path]:
        return sorted(self.path.parent.glob("games.damaged-*.sqlite3"))

    def wipe_log(self) -> None:
        """Truncates the write-ahead log. Call it after a deletion, so that deleted pictures do not survive there."""
        with suppress(StorageError), self.reading() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _open(self, migrations: Sequence[Sequence[str]], on_copy: bool) -> None:
        self._connection = sqlite3.connect("" if on_copy else self.path, isolation_level=None, check_same_thread=False)
        # The caller then reports invalid text as damage.
        self._connection.text_factory = lambda data: data.decode(errors="replace")
        try:
            if on_copy:
                with closing(sqlite3.connect(self.path)) as original:
                    original.backup(self._connection)
            self._prepare(migrations)
        except BaseException:
            self._connection.close()
            raise

    def _salvage(self, migrations: Sequence[Sequence[str]], on_copy: bool) -> None:
        """Copies what is readable to a new file, because a damaged page would make later games fail too."""
        self.set_aside["file"] = Problem("aside_file_damaged", file=self.path)
        if on_copy:
            return
        kept = self.path.with_name(f"games.damaged-{datetime.now():%Y%m%d-%H%M%S}.sqlite3")
        # If there is no room for a copy, the undamaged games are still read from the old file.
        with suppress(OSError, sqlite3.Error, StorageError), TemporaryDirectory(dir=self.path.parent) as folder:
            with closing(Database(Path(folder), migrations)) as new, new.writing() as connection:
                copy_readable(self._connection, connection)
            self._connection.close()
            try:
                shutil.copyfile(self.path, Path(folder, kept.name)).replace(kept)
                new.path.replace(self.path)
                self.set_aside["file"] = Problem("aside_file_salvaged", file=kept)
            finally:
                self._open(migrations, on_copy)

    def _prepare(self, migrations: Sequence[Sequence[str]]) -> None:
        run = self._connection.execute
        version = int(run("PRAGMA user_version").fetchone()[0])
        if version > len(migrations):
            raise StorageError("games_newer", file=str(self.path))
        if version == 0:
            run("PRAGMA auto_vacuum = FULL")  # deleting a game shrinks the file
        # FULL syncs every commit. macOS also needs fullfsync for a commit to survive a power cut.
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "foreign_keys = ON"):
            run(f"PRAGMA {pragma}")
        run("PRAGMA secure_delete = ON")
        run(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
        for step in range(version, len(migrations)):
            with self.writing():
                for statement in migrations[step]:
                    run(statement)
                run(f"PRAGMA user_version = {step + 1}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, sqlite3.ProgrammingError, OSError) as error:
            full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            if full or getattr(error, "errno", None) == errno.ENOSPC:
                raise StorageError("disk_full", folder=str(self.path.parent)) from error
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise StorageError("games_unusable", file=str(self.path), cause=cause) from error
        except sqlite3.DatabaseError as error:
            raise StorageError("games_damaged", file=str(self.path)) from error
