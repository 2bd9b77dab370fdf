"""Games on disk: each is its entries, with the pictures and verdicts that they name."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from api.storage.database import Database, StorageError
from api.storage.salvage import erase_game
from engine.game.errors import InvalidRecord
from engine.problem import Problem

Json = dict[str, Any]


@dataclass(frozen=True)
class StoredPicture:
    id: str
    facts: Json
    thumbnail: bytes
    mask: bytes | None
    jpeg: bytes


@dataclass(frozen=True)
class Addition:
    """What one transaction adds to a game."""

    first_number: int
    entries: Sequence[Json]
    summary: Json
    """Stored so that listing the games does not have to replay each one."""
    pictures: Sequence[StoredPicture] = ()
    verdicts: Mapping[str, Json] = field(default_factory=dict)
    cursor: Json | None = None
    """How far the final count has got, while it is on."""


@dataclass(frozen=True)
class StoredGame:
    options: Json
    deck: Json
    entries: list[Json]
    picture_facts: dict[str, Json]
    verdicts: dict[str, Json]
    unassigned: Sequence[tuple[Json, StoredPicture]] = ()
    """Objects that wait for the table to say whose they are, the oldest first."""
    cursor: Json | None = None


class _Score(BaseModel, extra="allow"):
    name: str
    colour: str
    points: int | None


class _Summary(BaseModel, extra="allow"):
    """What the list of games relies on."""

    phase: str
    players: list[_Score]
    winners: list[str]
    objects: int
    pictures: list[str]


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, game_id: str, options: Json, deck: Json, addition: Addition, at: float) -> None:
        with self._database.writing() as connection:
            values = [game_id, at, at, json.dumps(options), json.dumps(deck), "{}"]
            connection.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?)", values)
            _add(connection, game_id, addition, at)
        self._database.keep_reserve()

    def add(self, game_id: str, addition: Addition, at: float, cards: tuple[Json, Json] | None = None) -> None:
        """`cards` are the game's options and deck, if those change."""
        with self._database.writing() as connection:
            if cards:
                values = [*map(json.dumps, cards), game_id]
                connection.execute("UPDATE games SET options = ?, deck = ? WHERE id = ?", values)
            _add(connection, game_id, addition, at)

    def set_cursor(self, game_id: str, cursor: Json) -> None:
        with self._database.writing() as connection:
            _set_cursor(connection, game_id, cursor)

    def load(self, game_id: str) -> StoredGame | None:
        with self._database.reading() as connection:

            def rows(query: str) -> list[Any]:
                return connection.execute(query, [game_id]).fetchall()

            games = rows("SELECT options, deck FROM games WHERE id = ?")
            entries = rows("SELECT number, record FROM entries WHERE game = ? ORDER BY number")
            pictures = rows("SELECT id, facts FROM pictures WHERE game = ? ORDER BY rowid")
            verdicts = rows("SELECT id, record FROM verdicts WHERE game = ?")
            unassigned = rows(
                "SELECT record, id, facts, thumbnail, mask, jpeg FROM strays WHERE game = ? ORDER BY rowid"
            )
            cursors = rows("SELECT record FROM cursors WHERE game = ? AND json_valid(record)")
        if not games:
            return None
        # With an entry missing, the game could replay to another score.
        if [number for number, _ in entries] != list(range(len(entries))):
            raise InvalidRecord("record_invalid", field="entries")
        return StoredGame(
            _parsed(games[0][0]),
            _parsed(games[0][1]),
            [_parsed(record) for _, record in entries],
            {key: _parsed(facts) for key, facts in pictures},
            {key: _parsed(record) for key, record in verdicts},
            unassigned=[
                (_parsed(it), StoredPicture(key, _parsed(facts), *files)) for it, key, facts, *files in unassigned
            ],
            cursor=_parsed(cursors[0][0]) if cursors else None,
        )

    def summaries(self) -> list[Json]:
        """Every game's summary, newest first. An unreadable one has only its id, its dates and `damaged`."""
        with self._database.reading() as connection:
            query = "SELECT id, created_at, updated_at, summary FROM games ORDER BY created_at DESC, rowid DESC"
            rows = connection.execute(query).fetchall()
        return [
            {"id": key, "created_at": made, "updated_at": at, **_checked(summary)} for key, made, at, summary in rows
        ]

    def mend_summary(self, game_id: str, summary: Json) -> None:
        with self._database.writing() as connection:
            connection.execute("UPDATE games SET summary = ? WHERE id = ?", [json.dumps(summary), game_id])

    def picture(self, game_id: str, picture_id: str, part: Literal["jpeg", "thumbnail", "mask"]) -> bytes | None:
        with self._database.reading() as connection:
            query = f"SELECT {part} FROM pictures WHERE game = ? AND id = ?"
            row = connection.execute(query, [game_id, picture_id]).fetchone()
        return row[0] if row else None

    def set_aside(self, game_id: str, why: Literal["game_damaged", "game_newer"]) -> None:
        with self._database.reading() as connection:
            (made,) = connection.execute("SELECT created_at FROM games WHERE id = ?", [game_id]).fetchone()
        self._database.set_aside[game_id] = Problem(
            f"aside_{why}", date=f"{datetime.fromtimestamp(made):%Y-%m-%d %H:%M}"
        )

    def is_damaged(self, game_id: str) -> bool:
        problem = self._database.set_aside.get(game_id)
        return problem is not None and problem.code == "aside_game_damaged"

    def add_unassigned(self, game_id: str, record: Json, picture: StoredPicture) -> None:
        with self._database.writing() as connection:
            query = "INSERT INTO strays SELECT id, ?, ?, ?, ?, ?, ? FROM games WHERE id = ?"
            connection.execute(query, [*_columns(picture), json.dumps(record), game_id])

    def delete_unassigned(self, game_id: str, object_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM strays WHERE game = ? AND id = ?", [game_id, object_id])

    def delete(self, game_id: str) -> bool:
        """Deletes a game, also from the saved copies of damaged databases. Works even on a full disk."""
        try:
            is_deleted = self._delete(game_id)
        except StorageError:
            self._database.release_reserve()
            self._delete_pixels(game_id)
            is_deleted = self._delete(game_id)
        for copy in self._database.damaged_copies if is_deleted else ():
            erase_game(copy, game_id)
        self._database.set_aside.pop(game_id, None)
        self._database.keep_reserve()
        return is_deleted

    def _delete(self, game_id: str) -> bool:
        with self._database.writing() as connection:
            is_deleted = connection.execute("DELETE FROM games WHERE id = ?", [game_id]).rowcount > 0
        self._database.wipe_log()
        return is_deleted

    def _delete_pixels(self, game_id: str) -> None:
        """Empties one picture per transaction, since each frees the disk space that the next one needs."""
        for table in ("pictures", "strays"):
            with self._database.reading() as connection:
                keys = connection.execute(f"SELECT game, id FROM {table} WHERE game = ?", [game_id]).fetchall()
            for key in keys:
                with self._database.writing() as connection:
                    emptied = "thumbnail = x'', mask = NULL, jpeg = x''"
                    connection.execute(f"UPDATE {table} SET {emptied} WHERE game = ? AND id = ?", key)
                self._database.wipe_log()


def _add(connection: sqlite3.Connection, game_id: str, addition: Addition, at: float) -> None:
    run = connection.execute
    for number, entry in enumerate(addition.entries, addition.first_number):
        run("INSERT INTO entries VALUES (?, ?, ?)", [game_id, number, json.dumps(entry)])
    for picture in addition.pictures:
        run("DELETE FROM strays WHERE game = ? AND id = ?", [game_id, picture.id])  # the table has answered
        run("INSERT INTO pictures VALUES (?, ?, ?, ?, ?, ?)", [game_id, *_columns(picture)])
    for key, verdict in addition.verdicts.items():
        run("INSERT INTO verdicts VALUES (?, ?, ?)", [game_id, key, json.dumps(verdict)])
    _set_cursor(connection, game_id, addition.cursor)
    run("UPDATE games SET updated_at = ?, summary = ? WHERE id = ?", [at, json.dumps(addition.summary), game_id])


def _set_cursor(connection: sqlite3.Connection, game_id: str, cursor: Json | None) -> None:
    connection.execute("DELETE FROM cursors WHERE game = ?", [game_id])
    if cursor:
        connection.execute("INSERT INTO cursors SELECT id, ? FROM games WHERE id = ?", [json.dumps(cursor), game_id])


def _columns(picture: StoredPicture) -> list[object]:
    return [picture.id, json.dumps(picture.facts), picture.thumbnail, picture.mask, picture.jpeg]


def _parsed(text: str) -> Json:
    try:
        record: Json = json.loads(text)
    except (ValueError, TypeError):
        raise InvalidRecord("record_invalid", field="JSON") from None
    return record


def _checked(summary: str) -> Json:
    try:
        return _Summary.model_validate_json(summary).model_dump()
    except ValidationError:
        return {"damaged": True}
