"""What the app remembers between starts besides games: the camera, the phones, the user's decks and box."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, field_validator

from api.storage.database import Database, StorageError
from engine.cards.deck import Deck, Tier
from engine.cards.traits import parse_traits
from engine.game.records import from_record, to_record
from engine.problem import Problem

_Share = Annotated[float, Field(ge=0, le=1)]
_Polygon = Annotated[list[tuple[_Share, _Share]], Field(min_length=3)]


class _Zones(BaseModel):
    seats: list[_Polygon | tuple[()]]
    ignored: list[_Polygon]


class _Camera(BaseModel):
    source: str
    backend: str | None
    name: str


class _Phone(BaseModel, extra="forbid"):
    id: str
    number: int
    token_hash: Annotated[str, Field(pattern="^[0-9a-f]+$")]
    seats: list[str]


class _Phones(BaseModel):
    secret: str | None
    phones: list[_Phone]


class _OwnCard(BaseModel):
    tier: Tier
    text: str

    @field_validator("text")
    @classmethod
    def _is_a_card(cls, text: str) -> str:
        try:
            parse_traits(text)
        except Problem as error:
            raise ValueError(error.code) from None
        return text


class _Box(BaseModel):
    version: Literal[1]
    cards: dict[str, list[_OwnCard]]


_SHAPES: dict[str, TypeAdapter[Any]] = {
    "current_game": TypeAdapter(str | None),
    "zones": TypeAdapter(_Zones | None),
    "camera": TypeAdapter(_Camera | None),
    "phones": TypeAdapter(_Phones | None),
    "box": TypeAdapter(_Box | None),
}


class Preferences:
    def __init__(self, database: Database) -> None:
        self._database = database
        with suppress(StorageError):  # read every key, so that damage is reported at start-up
            for key in _SHAPES:
                self.get(key)

    def get(self, key: str) -> Any:
        """The stored value, or None if unset. An invalid value is moved to `damaged.<key>`, and reads as None."""
        with self._database.reading() as connection:
            row = connection.execute("SELECT value FROM preferences WHERE key = ?", [key]).fetchone()
        try:
            return _SHAPES[key].dump_python(_SHAPES[key].validate_json(row[0])) if row else None
        except ValidationError:
            self._database.set_aside[key] = Problem(f"aside_preference_{key}")
            with suppress(StorageError), self._database.writing() as connection:
                connection.execute("UPDATE OR REPLACE preferences SET key = ? WHERE key = ?", [f"damaged.{key}", key])
            return None

    def set(self, key: str, value: object) -> None:
        with self._database.writing() as connection:
            connection.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", [key, json.dumps(value)])


class DeckStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, tuple[str, Deck]]:
        """Each deck with its name, by id. An unreadable deck is moved to the preference `damaged.deck.<id>`."""
        with self._database.reading() as connection:
            rows = connection.execute("SELECT id, name, cards FROM decks ORDER BY name").fetchall()
        decks = {}
        for key, name, cards in rows:
            try:
                decks[key] = str(name), _deck(cards)
            except (Problem, ValueError, TypeError):
                self._database.set_aside[f"deck {key}"] = Problem("aside_deck", name=name)
                with suppress(StorageError), self._database.writing() as connection:
                    connection.execute(
                        "INSERT OR REPLACE INTO preferences VALUES (?, ?)", [f"damaged.deck.{key}", cards]
                    )
                    connection.execute("DELETE FROM decks WHERE id = ?", [key])
        return decks

    def save(self, deck_id: str, name: str, deck: Deck) -> None:
        with self._database.writing() as connection:
            values = [deck_id, name, json.dumps(to_record(deck))]
            connection.execute("INSERT OR REPLACE INTO decks VALUES (?, ?, ?)", values)

    def delete(self, deck_id: str) -> bool:
        with self._database.writing() as connection:
            return connection.execute("DELETE FROM decks WHERE id = ?", [deck_id]).rowcount > 0


@lru_cache(16)
def _deck(record: str) -> Deck:
    return from_record(Deck, json.loads(record))
