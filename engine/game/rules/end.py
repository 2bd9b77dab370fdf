"""The end of play (R13), and the declarations that the final count needs."""

from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.pieces import Ending
from engine.game.rules import challenges, hunt
from engine.game.rules.turn import Turn
from engine.game.setup import FINISH, MAX_NUMBER, check_range
from engine.game.state import State


def reason_to_stop(state: State) -> events.Ended | None:
    """R13: a pawn reaches square 16. Our own additions: nobody holds or can draw a card, or a hunt's time is up."""
    if state.timer and state.timer.paused_seconds == 0:
        return events.Ended(Ending.TIME)
    for seat in state.seats:
        if seat.pawn >= FINISH and not state.setup.is_hunt:
            return events.Ended(Ending.FINISH, seat.player)
    if any(it.hand or state.piles_from(state.square(it.player), it.player) for it in state.seats):
        return None
    return events.Ended(Ending.NO_CARDS)


def end_game(turn: Turn, action: actions.EndGame) -> None:
    if turn.state.ending:
        raise IllegalAction("R13", "game_stopped")
    if turn.state.challenge:
        challenges.interrupt(turn, turn.state.challenge)
    hunt.stop_clock(turn)
    turn.record(events.Ended(Ending.CALLED))


def resume_game(turn: Turn, action: actions.ResumeGame) -> None:
    require_stopped(turn)
    turn.record(events.Resumed())
    challenges.carry_on(turn)
    if not turn.state.challenge and reason_to_stop(turn.state):
        raise IllegalAction("R13", "game_cannot_resume")


def declare_pawn(turn: Turn, action: actions.DeclarePawn) -> None:
    require_stopped(turn)
    turn.state.seat(action.player)
    if action.square is not None:
        check_range("square", action.square, 0, MAX_NUMBER)
    turn.record(events.PawnDeclared(action.player, action.square))


def declare_discards(turn: Turn, action: actions.DeclareDiscards) -> None:
    turn.state.seat(action.player)
    check_range("count", action.count, 0, MAX_NUMBER)
    turn.record(events.DiscardsDeclared(action.player, action.count))


def close(turn: Turn, action: actions.Close) -> None:
    require_stopped(turn)
    if unsettled := turn.state.unsettled:
        raise IllegalAction("R15", "matches_unsettled", count=len(unsettled))
    turn.record(events.Closed(turn.state.ledger))


def require_stopped(turn: Turn) -> None:
    if not turn.state.ending:
        raise IllegalAction("R13", "game_not_stopped")
