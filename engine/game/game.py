"""A game is an append-only list of entries, and its state is derived from them."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from engine.cards.deck import Card, Deck
from engine.game import actions
from engine.game.errors import IllegalAction, InvalidRecord
from engine.game.events import Created, Event, Undone
from engine.game.evolve import evolve, initial_state
from engine.game.records import from_record, to_record
from engine.game.rules.decide import RULES_VERSION, decide
from engine.game.setup import Cards, Setup
from engine.game.state import State

RECORD_VERSION = 1
FIRST_ENTRY = "created"


@dataclass(frozen=True)
class Entry:
    """One action and all that followed from it: the unit that is stored, and undone."""

    id: str
    at: float
    action: actions.Action | None
    events: tuple[Event, ...]

    def to_record(self) -> dict[str, Any]:
        return {"version": RECORD_VERSION, **to_record(self)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Entry":
        version = record.get("version") if isinstance(record, Mapping) else None
        if type(version) is not int or version < 1:
            raise InvalidRecord("record_invalid", field="entry.version")
        if version > RECORD_VERSION:
            raise InvalidRecord("record_newer")
        return from_record(cls, {key: value for key, value in record.items() if key != "version"})


@dataclass(frozen=True)
class Game:
    """Immutable: `play` returns a new game, which the caller adopts once its last entry is safely stored."""

    entries: tuple[Entry, ...]
    state: State

    @classmethod
    def new(
        cls,
        setup: Setup,
        deck: Deck | None = None,
        shuffle: Callable[[list[Card]], None] | None = None,
        *,
        at: float = 0.0,
        pictured: Collection[int] = (),
    ) -> "Game":
        """R2: each pile is shuffled on its own. Paper cards need no deck; without `shuffle`, its order is kept.

        `pictured` are the numbers of the cards that can be dealt to a player who does not read.
        """
        stock: list[Card] = []
        kept: tuple[int, ...] = ()
        if setup.cards is Cards.DEALT:
            for tier in setup.tiers:
                pile = list(deck.pile(tier) if deck else ())
                if shuffle:
                    shuffle(pile)
                stock += pile
            if not stock:
                raise IllegalAction("R2", "no_cards_to_deal")
            if child := next((player for player in setup.players if not player.reads), None):
                kept = tuple(sorted(card.id for card in stock if card.id is not None and card.id in pictured))
                if not kept:
                    raise IllegalAction("R2", "no_pictured_cards", player=child.name)
        return cls.replay([Entry(FIRST_ENTRY, at, None, (Created(RULES_VERSION, setup, tuple(stock), kept),))])

    @classmethod
    def replay(cls, entries: Iterable[Entry]) -> "Game":
        entries = tuple(entries)
        return cls(entries, _state_after(_in_force(entries)))

    def play(self, action: actions.Action, *, id: str, at: float) -> "Game":
        """The game after an action, or this very game if the action was already counted or came too late to matter."""
        if not math.isfinite(at):
            raise ValueError("the time must be a finite number of seconds")
        if earlier := self.entry(id):
            if earlier.action != action:
                raise IllegalAction(None, "action_id_reused")
            return self
        if isinstance(action, actions.Undo):
            return self.replay((*self.entries, Entry(id, at, action, (Undone(self._to_undo(action.entry)),))))
        turn = decide(self.state, action, id, at)
        if not turn.events and isinstance(action, actions.Automatic):
            return self
        return Game((*self.entries, Entry(id, at, action, tuple(turn.events))), turn.state)

    def entry(self, entry_id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == entry_id), None)

    @property
    def history(self) -> tuple[Entry, ...]:
        """The entries in force: without those that were undone, or the undoing."""
        return _in_force(self.entries)

    @property
    def undoable(self) -> Entry | None:
        """What a plain `Undo` would take back."""
        return next(self._undoable(), None)

    def _undoable(self) -> Iterator[Entry]:
        by_people = (entry for entry in reversed(self.history[1:]) if not isinstance(entry.action, actions.Automatic))
        return (entry for entry in by_people if entry.events)

    def _to_undo(self, entry_id: str | None) -> tuple[str, ...]:
        """The entry, and the automatic ones that rest on it. What people did since must stay just as it was."""
        target = next((entry for entry in self._undoable() if entry_id in (None, entry.id)), None)
        if target is None:
            raise IllegalAction(None, "undo_nothing")
        history = self.history
        place = history.index(target)
        state, undone = _state_after(history[:place]), [target.id]
        for entry in history[place + 1 :]:
            if (repeated := _repeat(state, entry)) is not None:
                state = repeated
            elif isinstance(entry.action, actions.Automatic) or not entry.events:
                undone.append(entry.id)
            else:
                raise IllegalAction(None, "undo_blocked")
        return tuple(undone)


def _repeat(state: State, entry: Entry) -> State | None:
    """The state after the entry, if its action would have the same outcome here."""
    try:
        turn = decide(state, entry.action, entry.id, entry.at) if entry.action else None
    except IllegalAction:
        return None
    return turn.state if turn and tuple(turn.events) == entry.events else None


def _in_force(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    void: set[str] = set()
    for entry in entries:
        if entry.events and isinstance(undone := entry.events[0], Undone):
            void.update((entry.id, *undone.entries))
    return tuple(entry for entry in entries if entry.id not in void)


def _state_after(history: tuple[Entry, ...]) -> State:
    events = (event for entry in history for event in entry.events)
    created = next(events, None)
    if not isinstance(created, Created):
        raise InvalidRecord("record_invalid", field="entry.events")
    if created.rules_version > RULES_VERSION:
        raise InvalidRecord("record_newer")
    state = initial_state(created)
    try:
        for event in events:
            state = evolve(state, event)
    except (IllegalAction, TypeError) as error:  # an entry is missing, or out of order
        raise InvalidRecord("record_invalid", field="entry.events") from error
    return state
