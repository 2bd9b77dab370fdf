"""What was seen in each photo, kept so that a review resumes where it stopped. It is safe to delete."""

import hashlib
import json
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

FILE_NAME = "review-cache-1.sqlite"
"""The number is the format's version: another version uses another file."""
KEEP_SECONDS = 60 * 24 * 3600
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class ReviewCache:
    """JSON values by key. Safe to share between threads and processes.

    It never raises: a damaged file is recreated, and on a full or read-only disk nothing is cached.
    """

    def __init__(self, home: Path) -> None:
        self._file = home / FILE_NAME
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def get(self, key: str) -> Any | None:
        with self._guarded():
            row = self._open().execute("SELECT value, checksum FROM entries WHERE key = ?", (key,)).fetchone()
            if row and isinstance(row[0], bytes) and zlib.crc32(row[0]) == row[1]:
                return json.loads(row[0])
        return None

    def put(self, key: str, value: object) -> None:
        data = json.dumps(value).encode()
        with self._guarded():
            entry = key, int(time.time()), zlib.crc32(data), data
            self._open().execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", entry)

    def forget(self, content: bytes) -> None:
        """Deletes every entry for the photo with this content. Their keys begin with its digest."""
        with self._guarded():
            self._open().execute("DELETE FROM entries WHERE key GLOB ?", (f"{digest_of(content)}*",))
            self._open().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._close()

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._file, timeout=2, isolation_level=None, check_same_thread=False)
            self._database.executescript(f"""
                PRAGMA auto_vacuum = FULL;
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = OFF;
                PRAGMA secure_delete = ON;
                CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, written INT, checksum INT, value BLOB);
                CREATE INDEX IF NOT EXISTS by_age ON entries (written);
                DELETE FROM entries WHERE written < {int(time.time()) - KEEP_SECONDS};
            """)
        return self._database

    def _close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                self._close()
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                    for suffix in ("", "-wal", "-shm"):
                        with suppress(OSError):
                            Path(f"{self._file}{suffix}").unlink()
