"""The order of the final count, which is derived from the game, and the cursor that says how far it has got.

A beat is one screen. Players go from last to first: each has their haul, then only the beats that move their pawn or
need the table: their sum (R14), an object (R15), their discards (R16). What has been shown keeps its place, whatever
the table decides. If pairs are shown one by one, that comes first, and a verdict announced then gets no beat.
The cursor is stored beside the game's log: as an action, "Next" would be what Undo takes back.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from engine.game import events
from engine.game.count import LedgerLine
from engine.game.game import Entry, Game
from engine.game.pieces import Ending, Placement
from engine.game.setup import Cards, Pawns
from engine.game.state import Phase, State
from engine.outcome import Outcome


class Stage(StrEnum):
    PAIRS = "pairs"
    STOP = "stop"
    UNREAD = "unread"
    POINTS = "points"
    DECLARE = "declare"
    SHOW = "show"


@dataclass(frozen=True)
class Beat:
    kind: Literal["haul", "sum", "object", "total", "finale"]
    player: str | None = None
    id: str | None = None
    """The placement's id, for an "object" beat."""


FINALE = Beat("finale")


@dataclass(frozen=True)
class Cursor:
    since: str
    """The id of the entry that stopped play, or that closed the game before the count was reopened."""
    stage: Stage
    step: int = 0
    """Grows whenever the screen changes, so that a "Next" that was meant for an earlier one can be refused."""
    paused: bool = False
    asked: tuple[str, ...] = ()
    """The objects whose points were asked for. An answered one stays on screen, in case the answer was a slip."""
    players: tuple[str, ...] = ()
    seen: tuple[str, ...] = ()
    """The objects that have been on show, in order."""
    beat: Beat | None = None
    index: int = 0
    pleas: tuple[str, ...] = ()
    """The objects that phones have brought up, and that the table has yet to hear."""
    hearing: str | None = None
    """The pleaded object that is on show out of turn. While pairs are being shown, the latest pair."""
    gathers: bool = False
    """Whether the count starts empty, and players show it each pair."""
    turn: str | None = None
    """The player who is showing pairs to the laptop's camera."""


def followed(game: Game, cursor: Cursor | None, gathers: bool, news: Sequence[Entry] = ()) -> Cursor | None:
    """The cursor, updated for the new entries in `news`. None outside the final count."""
    state = game.state
    if state.phase is not Phase.COUNTING:
        return None
    stop = game.stop
    since = next(entry for entry in reversed(game.entries) if entry is stop or _crowns(entry))
    if cursor is None or cursor.since != since.id:
        cursor = Cursor(since.id, Stage.SHOW, paused=True, gathers=gathers)
        cursor = cursor if _crowns(since) else Cursor(since.id, stages(state, cursor)[0], gathers=gathers)
    for event in (event for entry in news for event in entry.events):
        if isinstance(event, events.PlayerRenamed):
            cursor = _renamed(cursor, event.player, event.name)
    return _settled(state, cursor)


def stages(state: State, cursor: Cursor) -> list[Stage]:
    is_needed = {
        Stage.PAIRS: cursor.gathers,
        Stage.STOP: state.started and state.ending is not Ending.TIME,
        Stage.UNREAD: bool(state.unread),
        Stage.POINTS: bool(state.unpriced),
        Stage.DECLARE: state.setup.cards is Cards.PAPER or state.setup.pawns is Pawns.PLAYERS,
        Stage.SHOW: True,
    }
    return [stage for stage in Stage if is_needed[stage] or stage is cursor.stage]


def beats(state: State, cursor: Cursor) -> list[Beat]:
    """Every beat of the count, in order. A hunt has one shared haul, and no pawn beats."""
    if state.setup.is_hunt:
        return [Beat("haul"), *_objects(state, None, cursor), FINALE]
    return [*(beat for player in cursor.players for beat in _turn_of(state, player, cursor)), FINALE]


def on_show(state: State, cursor: Cursor) -> Beat | None:
    if cursor.stage not in (Stage.PAIRS, Stage.SHOW):
        return None
    return _beat_of(state.placement(cursor.hearing)) if cursor.hearing else cursor.beat


def onward(state: State, cursor: Cursor) -> Cursor:
    """The cursor after "Next". Waiting pleas are heard before the next beat."""
    if cursor.stage is not Stage.SHOW:
        return _to_stage(state, cursor, 1)
    if cursor.pleas:
        return heard(cursor, cursor.pleas[0])
    is_resumed = cursor.hearing and cursor.beat and awaits_the_table(state, cursor, cursor.beat)
    return _to_beat(state, cursor, cursor.index + (not is_resumed))


def back(state: State, cursor: Cursor) -> Cursor:
    """The cursor after "Back". Going back a beat pauses the show, to leave time to look."""
    if cursor.stage is not Stage.SHOW:
        return _to_stage(state, cursor, -1)
    if cursor.hearing or cursor.index > 0:
        return _to_beat(state, replace(cursor, paused=True), cursor.index - (not cursor.hearing))
    return _to_stage(state, cursor, -1)


def examined(state: State, cursor: Cursor, placement_id: str) -> Cursor:
    """Jumps to an object, even one that would have had no beat."""
    placement = state.placement(placement_id)
    if cursor.stage is Stage.PAIRS:
        return replace(cursor, hearing=placement.id)
    cursor = _settled(state, replace(cursor, stage=Stage.SHOW))
    seen = tuple(dict.fromkeys((*cursor.seen, placement.id)))
    cursor = replace(cursor, seen=seen, paused=cursor.paused or not is_open(state, cursor, placement))
    return _to_beat(state, cursor, beats(state, cursor).index(_beat_of(placement)))


def heard(cursor: Cursor, placement_id: str) -> Cursor:
    pleas = tuple(it for it in cursor.pleas if it != placement_id)
    return replace(cursor, hearing=placement_id, pleas=pleas, step=cursor.step + 1)


def with_plea(state: State, cursor: Cursor, placement_id: str) -> Cursor:
    """Queues a plea. A plea for the object on show restarts its time on screen instead."""
    if cursor.stage is Stage.PAIRS:
        return examined(state, cursor, placement_id)
    if (beat := on_show(state, cursor)) and beat.id == placement_id:
        return replace(cursor, step=cursor.step + 1)
    return replace(cursor, pleas=tuple(dict.fromkeys((*cursor.pleas, placement_id))))


def restarted(state: State, cursor: Cursor) -> Cursor:
    """Restarts the count after objects were added, so that its questions are asked again."""
    first = stages(state, replace(cursor, stage=Stage.SHOW))[0]
    return _settled(state, Cursor(cursor.since, first, cursor.step + 1, pleas=cursor.pleas))


def is_open(state: State, cursor: Cursor, placement: Placement) -> bool:
    """Whether the table must still decide on the object. A no that was announced during play needs no decision."""
    if _was_shown(cursor, placement):
        return False
    was_heard = placement.held_back and placement.verdict is Outcome.NO
    return placement in state.unsettled and not (was_heard and not placement.is_in_question)


def is_eventful(state: State, cursor: Cursor, placement: Placement) -> bool:
    """Whether the object has a beat of its own."""
    moves = any(it.placement == placement.id for it in _moves(state, placement.player))
    return is_open(state, cursor, placement) or (moves and not _was_shown(cursor, placement))


def questions_left(state: State, cursor: Cursor) -> list[Placement]:
    """The objects still to settle at the finale. A no that nobody contested is taken as accepted."""
    return [it for it in state.unsettled if (it.stands or it.is_in_question) and not _was_shown(cursor, it)]


def pawns_in_doubt(state: State) -> list[str]:
    """The players whose undeclared pawn may already have moved for an object that was added later."""
    on_their_sums = state.setup.pawns is Pawns.PLAYERS and not state.moves_recorded
    undeclared = (seat.player for seat in state.seats if on_their_sums and seat.declared_pawn is None)
    return [player for player in undeclared if any(it.forgotten for it in state.cards_of(player))]


def awaits_the_table(state: State, cursor: Cursor, beat: Beat) -> bool:
    """Whether the show cannot go on by itself from this beat."""
    if beat.id:
        placement = state.placement(beat.id)
        return is_open(state, cursor, placement) or placement in state.unpriced
    return beat == FINALE and any((questions_left(state, cursor), state.unpriced, pawns_in_doubt(state)))


def squares(state: State, cursor: Cursor) -> dict[str, int]:
    """Where the pawns stand once the beats up to the cursor's have been shown."""
    if cursor.stage is Stage.PAIRS:
        scoring = [it for it in state.placements if it.stands and not (it.awaits_verdict and it.ruling is None)]
        return {seat.player: sum(it.points for it in scoring if it.player == seat.player) for seat in state.seats}
    to_come = set(beats(state, cursor)[cursor.index + 1 :])

    def is_shown(player: str, line: LedgerLine) -> bool:
        beat = Beat("object", player, line.placement) if line.placement else Beat("sum", player)
        return line.rule == "R13" or (Beat("total", player) if line.rule == "R16" else beat) not in to_come

    return {
        account.player: sum(line.squares for line in account.lines if is_shown(account.player, line))
        for account in state.ledger.accounts
    }


def _was_shown(cursor: Cursor, placement: Placement) -> bool:
    """Whether the verdict was announced while the pair was shown, and nobody objected."""
    has_verdict = placement.verdict is not None and not placement.awaits_verdict
    return cursor.gathers and has_verdict and not (placement.contested or placement.is_suspect)


def _crowns(entry: Entry) -> bool:
    return any(isinstance(event, events.Closed) for event in entry.events)


def _settled(state: State, cursor: Cursor) -> Cursor:
    """Repairs the cursor after objects or players were added, removed or reassigned."""
    pleas = tuple(filter(state.find, cursor.pleas))
    if cursor.hearing and not state.find(cursor.hearing):
        cursor = replace(cursor, hearing=None, step=cursor.step + 1)
    if cursor.stage is Stage.PAIRS and all(seat.player != cursor.turn for seat in state.seats):
        cursor = replace(cursor, turn=state.seats[0].player)
    if cursor.stage is Stage.POINTS:
        cursor = replace(cursor, asked=tuple(dict.fromkeys((*cursor.asked, *(it.id for it in state.unpriced)))))
    if cursor.stage is not Stage.SHOW:
        return replace(cursor, pleas=pleas)
    by_square = sorted((seat.player for seat in state.seats), key=state.square)
    players = dict.fromkeys((*(it for it in cursor.players if it in by_square), *by_square))
    cursor = replace(cursor, pleas=pleas, players=tuple(players))
    order = beats(state, cursor)
    if cursor.beat not in order:
        return _to_beat(state, cursor, cursor.index)
    index = order.index(cursor.beat)
    # A player who joins at the very end has their turn before the winner is crowned.
    is_unseen = cursor.beat == FINALE and index > cursor.index and order[cursor.index].kind == "haul"
    return _to_beat(state, cursor, cursor.index) if is_unseen else replace(cursor, index=index)


def _to_stage(state: State, cursor: Cursor, by: int) -> Cursor:
    order = stages(state, cursor)
    stage = order[max(0, order.index(cursor.stage) + by)]
    if stage is cursor.stage:
        return cursor
    if stage is Stage.PAIRS:  # more pairs may be added, so the show will restart
        cursor = Cursor(cursor.since, stage, cursor.step, gathers=True, turn=cursor.turn)
    return _settled(state, replace(cursor, stage=stage, step=cursor.step + 1, hearing=None))


def _to_beat(state: State, cursor: Cursor, index: int) -> Cursor:
    order = beats(state, cursor)
    index = min(index, len(order) - 1)
    beat, seen = order[index], dict.fromkeys((*cursor.seen, *(it.id for it in order[: index + 1] if it.id)))
    pleas = tuple(it for it in cursor.pleas if it != beat.id)
    return replace(cursor, beat=beat, index=index, seen=tuple(seen), pleas=pleas, hearing=None, step=cursor.step + 1)


def _renamed(cursor: Cursor, old: str, new: str) -> Cursor:
    beat = replace(cursor.beat, player=new) if cursor.beat and cursor.beat.player == old else cursor.beat
    players = tuple(new if it == old else it for it in cursor.players)
    return replace(cursor, beat=beat, players=players, turn=new if cursor.turn == old else cursor.turn)


def _turn_of(state: State, player: str, cursor: Cursor) -> Iterator[Beat]:
    """One player's beats. A count from photos shows even an empty haul, as a photo may have been forgotten."""
    rules = {line.rule for line in _moves(state, player)}
    if (state.cards_of(player) or not state.started) and not cursor.gathers:
        yield Beat("haul", player)
    if "R14" in rules:
        yield Beat("sum", player)
    yield from _objects(state, player, cursor)
    if "R16" in rules:
        yield Beat("total", player)


def _objects(state: State, player: str | None, cursor: Cursor) -> list[Beat]:
    """The object beats: those already shown come first, then the doubtful ones."""
    order = dict.fromkeys((*filter(None, map(state.find, cursor.seen)), *state.unsettled, *state.placements))
    own = (it for it in order if player in (None, it.player))
    return [_beat_of(it) for it in own if it.id in cursor.seen or is_eventful(state, cursor, it)]


def _moves(state: State, player: str) -> list[LedgerLine]:
    account = next(it for it in state.ledger.accounts if it.player == player)
    return [] if state.setup.is_hunt else [line for line in account.lines if line.squares]


def _beat_of(placement: Placement) -> Beat:
    return Beat("object", placement.player, placement.id)
