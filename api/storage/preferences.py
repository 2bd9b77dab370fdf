"""What the app remembers between starts besides games: the camera, the phones, the user's decks."""

import json
from typing import Any

from api.storage.database import Database


class Preferences:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Any:
        with self._database.reading() as connection:
            row = connection.execute("SELECT value FROM preferences WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def set(self, key: str, value: object) -> None:
        with self._database.writing() as connection:
            connection.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", [key, json.dumps(value)])


class DeckStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, tuple[str, dict[str, Any]]]:
        """Each deck's name and record, by id."""
        with self._database.reading() as connection:
            rows = connection.execute("SELECT id, name, cards FROM decks ORDER BY name").fetchall()
        return {key: (name, json.loads(cards)) for key, name, cards in rows}

    def save(self, deck_id: str, name: str, record: dict[str, Any]) -> None:
        with self._database.writing() as connection:
            connection.execute("INSERT OR REPLACE INTO decks VALUES (?, ?, ?)", [deck_id, name, json.dumps(record)])

    def delete(self, deck_id: str) -> bool:
        with self._database.writing() as connection:
            return connection.execute("DELETE FROM decks WHERE id = ?", [deck_id]).rowcount > 0
