"""A game is an append-only list of entries, and its state is derived from them."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from engine.cards.deck import Card, Deck
from engine.game import actions
from engine.game.errors import IllegalAction, InvalidRecord
from engine.game.events import Created, Ended, Event, Undone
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
    history: tuple[Entry, ...] = field(repr=False, compare=False)
    """The entries in force: all but the undone entries and the undo entries themselves."""
    _states: tuple[State, ...] = field(repr=False, compare=False)
    """The state after each entry of `history`, so that an undo replays only the later entries."""
    _by_id: Mapping[str, Entry] = field(repr=False, compare=False)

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
        history = _in_force(entries)
        states = tuple(_states_after(history))
        return cls(entries, states[-1], history, states, {entry.id: entry for entry in reversed(entries)})

    def play(self, action: actions.Action, *, id: str, at: float) -> "Game":
        """The game after an action. Returns `self` if the action was already played or came too late to matter."""
        if not math.isfinite(at):
            raise ValueError("the time must be a finite number of seconds")
        if earlier := self.entry(id):
            if earlier.action != action:
                raise IllegalAction(None, "action_id_reused")
            return self
        if isinstance(action, actions.Undo):
            return self._undo(action, id, at)
        turn = decide(self.state, action, id, at)
        if not turn.events and isinstance(action, actions.Automatic):
            return self
        entry = Entry(id, at, action, tuple(turn.events))
        return self._with(entry, (*self.history, entry), (*self._states, turn.state))

    def entry(self, entry_id: str) -> Entry | None:
        return self._by_id.get(entry_id)

    def as_of(self, moment: float) -> "Game":
        """The game as the players knew it at `moment`. Use it only to read the state or to try out an action."""
        known = len(self.history)
        while known > 1 and self.history[known - 1].at > moment:
            known -= 1
        if known == len(self.history):
            return self
        return Game(self.history[:known], self._states[known - 1], self.history[:known], self._states[:known], {})

    @property
    def stop(self) -> Entry | None:
        """The entry that stopped play, while it is stopped."""
        stops = (it for it in reversed(self.history) if any(isinstance(event, Ended) for event in it.events))
        return next(stops) if self.state.ending else None

    @property
    def undoable(self) -> Entry | None:
        """What a plain `Undo` would take back."""
        return next((self.history[place] for place in self._undoable_places()), None)

    def _undoable_places(self) -> Iterator[int]:
        for place in range(len(self.history) - 1, 0, -1):
            if (entry := self.history[place]).events and not isinstance(entry.action, actions.Automatic):
                yield place

    def _undo(self, action: actions.Undo, action_id: str, at: float) -> "Game":
        """Removes an entry and the automatic ones that depend on it. Refused if a later human action would change."""
        place = next((it for it in self._undoable_places() if action.entry in (None, self.history[it].id)), None)
        if place is None:
            raise IllegalAction(None, "undo_nothing")
        history, states, undone = list(self.history[:place]), list(self._states[:place]), [self.history[place].id]
        for entry in self.history[place + 1 :]:
            if (repeated := _repeat(states[-1], entry)) is not None:
                history.append(entry)
                states.append(repeated)
            elif isinstance(entry.action, actions.Automatic) or not entry.events:
                undone.append(entry.id)
            else:
                raise IllegalAction(None, "undo_blocked")
        return self._with(Entry(action_id, at, action, (Undone(tuple(undone)),)), tuple(history), tuple(states))

    def _with(self, entry: Entry, history: tuple[Entry, ...], states: tuple[State, ...]) -> "Game":
        return Game((*self.entries, entry), states[-1], history, states, {**self._by_id, entry.id: entry})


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


def _states_after(history: tuple[Entry, ...]) -> Iterator[State]:
    created = history[0].events[0] if history and history[0].events else None
    if not isinstance(created, Created):
        raise InvalidRecord("record_invalid", field="entry.events")
    if created.rules_version > RULES_VERSION:
        raise InvalidRecord("record_newer")
    state = initial_state(created)
    try:
        for events in (history[0].events[1:], *(entry.events for entry in history[1:])):
            state = reduce(evolve, events, state)
            yield state
    except (IllegalAction, TypeError) as error:  # an entry is missing, or out of order
        raise InvalidRecord("record_invalid", field="entry.events") from error
