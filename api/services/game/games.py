"""Every game in the data folder, and the one that is being played."""

import random
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from api.render.pictograms import is_pictured
from api.services.cards.decks import Decks
from api.services.common.errors import NotFound
from api.services.common.pictures import NewPicture
from api.services.game.live_game import Clock, LiveGame, Options, addition, as_stored, own_id, summary
from api.storage.database import StorageError
from api.storage.games import GameStore, Json, StoredGame
from api.storage.preferences import Preferences
from engine.cards.deck import Card, Deck
from engine.cards.words import Language, fold
from engine.game import actions
from engine.game.errors import InvalidRecord
from engine.game.game import Game
from engine.game.setup import HouseRules, Player, Setup
from engine.problem import Problem

PAWN_COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")


class Games:
    def __init__(
        self,
        store: GameStore,
        preferences: Preferences,
        decks: Decks,
        clock: Clock,
        on_change: Callable[[LiveGame], None],
    ) -> None:
        self.decks, self.clock = decks, clock
        self.current: LiveGame | None = None
        """The game that the camera and the phones follow."""
        self._store, self._preferences, self._on_change = store, preferences, on_change
        self._loaded: dict[str, LiveGame] = {}
        self._lock = threading.RLock()

    @property
    def loaded(self) -> tuple[LiveGame, ...]:
        return tuple(self._loaded.values())

    def deck_in_play(self, language: Language) -> Deck | None:
        game = self.current
        return game.deck if game and game.state.setup.language == language else None

    def resume(self) -> None:
        """A damaged game must not keep the app from starting."""
        if game_id := self._preferences.get("current_game"):
            with suppress(NotFound, InvalidRecord, StorageError):
                self.current = self.get(game_id)

    def create(self, setup: Setup, options: Options, first_card: str | None = None) -> LiveGame:
        def shuffle(pile: list[Card]) -> None:
            random.shuffle(pile)
            pile.sort(key=lambda card: fold(card.text) != fold(first_card or ""))

        deck, setup = self.decks.load(options.deck, setup.language), replace(setup, players=coloured(setup.players))
        pictured = {card.id for card in deck.cards if card.id is not None and is_pictured(card)}
        game = Game.new(setup, deck, shuffle, at=self.clock(), pictured=pictured)
        if options.origin == "shown":
            game = game.play(actions.EndGame(), id=own_id(), at=game.entries[0].at)
        if setup.is_hunt:
            options = replace(options, record=self.record(setup.house.hunt_seconds))
        return self.open(self.keep(game, options, deck).id)

    def record(self, seconds: int = HouseRules().hunt_seconds) -> int | None:
        """The most finds in a finished hunt of this length. Deleting that hunt takes its record away."""
        hunts = (it["hunt"] for it in self.summaries() if it.get("hunt") and it["phase"] == "closed")
        return max((hunt["finds"] for hunt in hunts if hunt["seconds"] == seconds), default=0) or None

    def keep(
        self,
        game: Game,
        options: Options,
        deck: Deck,
        pictures: Sequence[NewPicture] = (),
        game_id: str | None = None,
    ) -> LiveGame:
        """Stores a new game whole, or not at all."""
        game_id, stored = game_id or new_game_id(), as_stored(game, options, deck)
        live = self._live(game_id, stored)
        live.remember(pictures, {})
        whole = addition(game, 0, options, pictures, {})
        with self._lock:
            self._store.create(game_id, stored.options, stored.deck, whole, self.clock())
            self._loaded[game_id] = live
        self.decks.box.follow(game_id, None, game.state)
        live.changed()
        return live

    def get(self, game_id: str) -> LiveGame:
        if game := self._loaded.get(game_id):
            return game
        with self._lock:
            if game_id not in self._loaded:
                self._loaded[game_id] = self.read(game_id)
            game = self._loaded[game_id]
        game.changed()
        return game

    def read(self, game_id: str) -> LiveGame:
        """Loads a read-only copy from disk. A game that is damaged, or too new, is recorded as set aside."""
        try:
            if stored := self._store.load(game_id):
                if not (game := self._live(game_id, stored)).is_whole:
                    raise InvalidRecord("record_invalid", field="placement")
                return game
        except StorageError:
            raise
        except (Problem, LookupError, TypeError, ValueError, AttributeError) as error:
            is_newer = isinstance(error, Problem) and error.code == "record_newer"
            self._store.set_aside(game_id, "game_newer" if is_newer else "game_damaged")
            raise InvalidRecord("record_newer" if is_newer else "record_invalid", field="game") from error
        raise NotFound("game_unknown")

    def open(self, game_id: str) -> LiveGame:
        with self._lock:
            game = self.get(game_id)
            self._preferences.set("current_game", game.id)
            left, self.current = self.current, game
        if left and left is not game:
            left.stage.lying = {}
            left.changed()
        game.changed()
        return game

    def delete(self, game_id: str) -> None:
        with self._lock:
            game = self._loaded.get(game_id)
            with game.lock if game else self._lock:
                if not self._store.delete(game_id):
                    raise NotFound("game_unknown")
                if game:
                    del self._loaded[game_id]
                    game.deleted, self.current = True, None if self.current is game else self.current
                    game.changed()

    def summaries(self) -> list[Json]:
        """Every game's summary. An unreadable summary is rebuilt, and an unreadable game is marked `damaged`."""
        return [self._summarised(listed) for listed in self._store.summaries()]

    def _live(self, game_id: str, stored: StoredGame) -> LiveGame:
        return LiveGame(game_id, stored, self._store, self.decks.box, self.clock, self._on_change)

    def _summarised(self, listed: Json) -> Json:
        dates = {key: listed[key] for key in ("id", "created_at", "updated_at")}
        if listed.get("damaged"):
            with suppress(Problem), self._lock:
                game = self._loaded.get(listed["id"]) or self.read(listed["id"])
                listed = dates | (mended := summary(game.state, game.options))
                self._store.mend_summary(game.id, mended)
        if listed.get("damaged") or self._store.is_damaged(listed["id"]):
            return dates | {"damaged": True, "phase": None, "players": [], "winners": [], "objects": 0, "pictures": []}
        return listed


def new_game_id() -> str:
    return secrets.token_hex(6)


def coloured(players: Sequence[Player]) -> tuple[Player, ...]:
    """Each pawn without a colour gets one that is free."""
    free = (colour for colour in PAWN_COLOURS if all(player.colour.lower() != colour for player in players))
    return tuple(player if player.colour else replace(player, colour=next(free, "")) for player in players)
