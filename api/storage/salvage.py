"""Recovering what is still readable from a games database with damaged pages."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

_PICTURE_WITHOUT_PIXELS = "game, id, facts, x'', NULL, x''"


def is_sound(connection: sqlite3.Connection) -> bool:
    try:
        return bool(connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])
    except sqlite3.DatabaseError:
        return False


def copy_readable(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """`new` has the same tables, empty. A game that lost an entry keeps none, as it could replay to a wrong score."""
    tables = [name for (name,) in new.execute("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid")]
    for table in tables:
        keys = [name for _, name, *_, place in new.execute(f"PRAGMA table_info({table})") if place]
        found = dict(_keys(old, table, keys))
        lost = [key for rowid, key in sorted(found.items()) if not _copy_row(old, new, table, rowid, keys, key)]
        for first, *_ in lost:
            if table == "games":  # keep a stub, so that the game is listed as damaged
                new.execute("INSERT OR IGNORE INTO games VALUES (?1, ?2, ?2, '', '', '')", [first, time.time()])
            elif table == "entries":
                new.execute("DELETE FROM entries WHERE game = ?", [first])
                new.execute("UPDATE games SET summary = '' WHERE id = ?", [first])


def erase_game(damaged: Path, game_id: str) -> None:
    """Erases a game from the copy of a damaged database. If any trace of it remains, the whole copy is deleted."""
    with suppress(OSError):
        if game_id.encode() not in damaged.read_bytes():
            return
        with suppress(sqlite3.Error), closing(sqlite3.connect(damaged, isolation_level=None)) as connection:
            connection.executescript(
                "PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON"
            )
            connection.execute("DELETE FROM games WHERE id = ?", [game_id])
            connection.execute("DELETE FROM preferences WHERE value = ?", [f'"{game_id}"'])
        if game_id.encode() in damaged.read_bytes():
            damaged.unlink()


def _keys(old: sqlite3.Connection, table: str, keys: list[str]) -> Iterator[tuple[int, list[Any]]]:
    """Scans the keys in the table and in its index, each from both ends, as a damaged page stops only some scans."""
    select = f"SELECT {', '.join(['rowid', *keys])} FROM {table}"
    queries = [f"{select} NOT INDEXED ORDER BY rowid {way}" for way in ("ASC", "DESC")]
    queries += [f"{select} ORDER BY {', '.join(f'{key} {way}' for key in keys)}" for way in ("ASC", "DESC")]
    for query in queries:
        with suppress(sqlite3.DatabaseError):
            yield from ((rowid, key) for rowid, *key in old.execute(query))


def _copy_row(
    old: sqlite3.Connection, new: sqlite3.Connection, table: str, rowid: int, keys: list[str], key: list[Any]
) -> bool:
    is_that_row = "".join(f" AND +{name} = ?" for name in keys)  # the unary plus stops SQLite from using the index
    for columns in ("*", _PICTURE_WITHOUT_PIXELS) if table == "pictures" else ("*",):
        row = None
        with suppress(sqlite3.DatabaseError):
            query = f"SELECT {columns} FROM {table} WHERE rowid = ?{is_that_row}"
            row = old.execute(query, [rowid, *key]).fetchone()
        if row:
            with suppress(sqlite3.IntegrityError):
                new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
                return True
    return False
