"""Moving through the final count, and what every screen is told of it."""

from dataclasses import replace
from typing import Literal

from api.services.common.errors import Conflict
from api.services.game import running_order as order
from api.services.game.live_game import OWN_ID, LiveGame
from api.services.game.running_order import FINALE, Cursor, Stage
from api.storage.games import Json
from engine.game import actions, arrivals
from engine.game.errors import IllegalAction
from engine.game.game import Game
from engine.game.records import to_record
from engine.game.state import Phase, State

LONGEST_PLEA = 120.0
"""Seconds that the count waits for a phone that began a plea and then went silent."""

Move = Literal["next", "by_itself", "back", "examine", "hear", "pause", "play", "turn"]


def move(
    game: LiveGame, kind: Move, step: int | None = None, placement: str | None = None, player: str | None = None
) -> None:
    """`step` is the cursor step that the sender's screen shows. `by_itself` is an automatic "next"."""
    with game.lock:
        state, cursor = game.state, game.cursor
        if cursor is None:
            raise IllegalAction("R16", "game_closed") if state.result else IllegalAction("R13", "game_not_stopped")
        is_stale = step not in (None, cursor.step)
        if kind == "by_itself" and (is_stale or not _plays_itself(game, state, cursor)):
            return
        if is_stale and kind in ("next", "back"):
            raise Conflict("count_moved_on")
        match kind:
            case "next" | "by_itself" if order.on_show(state, cursor) == FINALE and not cursor.pleas:
                _crown(game)
            case "next" | "by_itself":
                if cursor.stage is Stage.POINTS and state.unpriced:
                    raise Conflict("card_points_needed")
                game.move_cursor(order.onward(state, cursor))
            case "back":
                game.move_cursor(order.back(state, cursor))
            case "examine":
                game.move_cursor(order.examined(state, cursor, placement or ""))
            case "hear":
                game.move_cursor(order.heard(cursor, state.placement(placement or "").id))
            case "turn":
                game.stage.halves = {name: it for name, it in game.stage.halves.items() if name != cursor.turn}
                game.move_cursor(replace(cursor, turn=state.seat(player or "").player))
            case "pause" | "play":
                game.move_cursor(replace(cursor, paused=kind == "pause"))


def require_winner(game: LiveGame) -> None:
    """Refuses to go on while unjudged objects could change who wins."""
    if game.state.phase is Phase.COUNTING and not game.state.ledger.winners:
        raise Conflict("count_unjudged")


def require_all_seen(game: LiveGame) -> None:
    if game.state.phase is Phase.COUNTING and game.state.unpriced:
        raise Conflict("card_points_needed")
    require_winner(game)
    if game.stage.is_catching_up:
        raise Conflict("count_still_looking")


def note_pleading(game: LiveGame, placement_id: str, is_pleading: bool) -> None:
    with game.lock:
        others = {key: until for key, until in game.stage.pleading.items() if key != placement_id}
        game.stage.pleading = others | ({placement_id: game.clock() + LONGEST_PLEA} if is_pleading else {})
        game.changed()


def note_plea(game: LiveGame, placement_id: str) -> None:
    """Brings an object before the table when a phone pleads, disputes or names its card during the count."""
    with game.lock:
        if game.cursor and game.cursor.stage in (Stage.PAIRS, Stage.SHOW):
            game.move_cursor(order.with_plea(game.state, game.cursor, placement_id))


def as_added(game: LiveGame, action: actions.Action) -> actions.Action:
    """R14: marks an object added after the pawns were checked as `forgotten`, so an undeclared pawn stays put."""
    has_seen_pawns = game.cursor is not None and game.cursor.stage in (Stage.DECLARE, Stage.SHOW)
    return replace(action, forgotten=True) if isinstance(action, actions.AddObject) and has_seen_pawns else action


def count_view(game: LiveGame, log: Game, cursor: Cursor) -> Json:
    state, beat = log.state, order.on_show(log.state, cursor)
    view = {
        "stage": cursor.stage.value,
        "step": cursor.step,
        "is_first": cursor.stage is order.stages(state, cursor)[0] and not (cursor.index or cursor.hearing),
        "asked": cursor.asked,
        "beat": to_record(beat),
        "pleas": cursor.pleas,
        "last_plea": _last_plea(log),
        "pleading": _pleaders(game, state),
        "squares": order.squares(state, cursor)
        if (beat or cursor.stage is Stage.PAIRS) and not state.setup.is_hunt
        else None,
        "turn": cursor.turn,
    }
    if cursor.stage is not Stage.SHOW:
        return view
    return view | {
        "beats": to_record(order.beats(state, cursor)),
        "index": cursor.index,
        "paused": cursor.paused,
        "plays_itself": _plays_itself(game, state, cursor),
        "awaits_table": _awaits_the_table(game, state, cursor),
        "eventful": [it.id for it in state.placements if order.is_eventful(state, cursor, it)],
        "questions_left": [it.id for it in order.questions_left(state, cursor)],
        "pawns_in_doubt": order.pawns_in_doubt(state),
    }


def _last_plea(game: Game) -> Json | None:
    """The last real plea. Teaching also plays `Plead`, to have an object judged again, and is skipped here."""
    for entry in reversed(game.history):
        if isinstance(plea := entry.action, actions.Plead) and (plea.picture or not entry.id.startswith(OWN_ID)):
            return {"id": entry.id, "placement": plea.placement}
    return None


def _crown(game: LiveGame) -> None:
    require_all_seen(game)
    if game.state.unsettled:
        game.play(actions.LeaveToCamera())
    game.play(actions.Close())


def _plays_itself(game: LiveGame, state: State, cursor: Cursor) -> bool:
    is_held = cursor.paused or game.stage.is_catching_up or _pleaders(game, state)
    return cursor.stage is Stage.SHOW and not (is_held or _awaits_the_table(game, state, cursor))


def _awaits_the_table(game: LiveGame, state: State, cursor: Cursor) -> bool:
    beat = order.on_show(state, cursor)
    has_unassigned = any(arrivals.is_open(state, it.question) for it in game.stage.unassigned.values())
    return beat is not None and (order.awaits_the_table(state, cursor, beat) or (beat == FINALE and has_unassigned))


def _pleaders(game: LiveGame, state: State) -> list[str]:
    return list(dict.fromkeys(it.player for it in map(state.find, game.stage.pleading) if it))
