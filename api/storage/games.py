"""Games on disk: each is its entries, with the pictures and verdicts that they name."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from api.storage.database import Database
from engine.game.errors import InvalidRecord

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
    """For the list of games, which need not replay them all."""
    pictures: Sequence[StoredPicture] = ()
    verdicts: Mapping[str, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class StoredGame:
    options: Json
    deck: Json
    entries: list[Json]
    picture_facts: dict[str, Json]
    verdicts: dict[str, Json]
    lessons: set[str]


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, game_id: str, options: Json, deck: Json, addition: Addition, at: float) -> None:
        with self._database.writing() as connection:
            values = [game_id, at, at, json.dumps(options), json.dumps(deck), "{}"]
            connection.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?)", values)
            _add(connection, game_id, addition, at)

    def add(self, game_id: str, addition: Addition, at: float) -> None:
        with self._database.writing() as connection:
            _add(connection, game_id, addition, at)

    def load(self, game_id: str) -> StoredGame | None:
        with self._database.reading() as connection:

            def rows(query: str) -> list[Any]:
                return connection.execute(query, [game_id]).fetchall()

            games = rows("SELECT options, deck FROM games WHERE id = ?")
            entries = rows("SELECT record FROM entries WHERE game = ? ORDER BY number")
            pictures = rows("SELECT id, facts FROM pictures WHERE game = ?")
            verdicts = rows("SELECT id, record FROM verdicts WHERE game = ?")
            lessons = rows("SELECT id FROM lessons WHERE game = ?")
        if not games:
            return None
        return StoredGame(
            _parsed(games[0][0]),
            _parsed(games[0][1]),
            [_parsed(record) for (record,) in entries],
            {key: _parsed(facts) for key, facts in pictures},
            {key: _parsed(record) for key, record in verdicts},
            {key for (key,) in lessons},
        )

    def summaries(self) -> list[Json]:
        """The newest first."""
        with self._database.reading() as connection:
            query = "SELECT id, created_at, updated_at, summary FROM games ORDER BY created_at DESC, rowid DESC"
            rows = connection.execute(query).fetchall()
        return [
            {"id": key, "created_at": made, "updated_at": at, **_parsed(summary)} for key, made, at, summary in rows
        ]

    def picture(self, game_id: str, picture_id: str, part: Literal["jpeg", "thumbnail", "mask"]) -> bytes | None:
        with self._database.reading() as connection:
            query = f"SELECT {part} FROM pictures WHERE game = ? AND id = ?"
            row = connection.execute(query, [game_id, picture_id]).fetchone()
        return row[0] if row else None

    def note_lesson(self, game_id: str, lesson_id: str) -> None:
        """So that an object that the user has since forgotten is not learned again from this game."""
        with self._database.writing() as connection:
            query = "INSERT OR IGNORE INTO lessons SELECT id, ? FROM games WHERE id = ?"
            connection.execute(query, [lesson_id, game_id])

    def delete(self, game_id: str) -> bool:
        with self._database.writing() as connection:
            deleted = connection.execute("DELETE FROM games WHERE id = ?", [game_id]).rowcount > 0
        self._database.wipe_log()
        return deleted


def _add(connection: sqlite3.Connection, game_id: str, addition: Addition, at: float) -> None:
    run = connection.execute
    for number, entry in enumerate(addition.entries, addition.first_number):
        run("INSERT INTO entries VALUES (?, ?, ?)", [game_id, number, json.dumps(entry)])
    for picture in addition.pictures:
        values = [game_id, picture.id, json.dumps(picture.facts), picture.thumbnail, picture.mask, picture.jpeg]
        run("INSERT INTO pictures VALUES (?, ?, ?, ?, ?, ?)", values)
    for key, verdict in addition.verdicts.items():
        run("INSERT INTO verdicts VALUES (?, ?, ?)", [game_id, key, json.dumps(verdict)])
    run("UPDATE games SET updated_at = ?, summary = ? WHERE id = ?", [at, json.dumps(addition.summary), game_id])


def _parsed(text: str) -> Json:
    try:
        record: Json = json.loads(text)
    except ValueError:
        raise InvalidRecord("record_invalid", field="JSON") from None
    return record
