"""The hunt's clock, which is controlled by the same actions as a challenge's hourglass."""

from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.rules.turn import Turn
from engine.game.setup import MAX_SECONDS, check_range


def check_clock(turn: Turn, action: actions.CheckHourglass) -> None:
    timer = turn.state.timer
    if timer and timer.seconds_left(turn.at) == 0:
        stop_clock(turn)


def pause(turn: Turn, action: actions.PauseHourglass) -> None:
    turn.require_not_stopped()
    if not stop_clock(turn):
        raise IllegalAction(None, "hourglass_still")


def resume(turn: Turn, action: actions.ResumeHourglass) -> None:
    turn.require_not_stopped()
    timer = turn.state.timer
    if timer is None or timer.paused_seconds is None:
        raise IllegalAction(None, "hourglass_not_paused")
    seconds = timer.paused_seconds if action.seconds is None else action.seconds
    check_range("seconds", seconds, 0, MAX_SECONDS)
    turn.record(events.TimerSet(turn.at + seconds, None))


def stop_clock(turn: Turn) -> bool:
    """Pauses the clock, and returns whether it was running."""
    timer = turn.state.timer
    if timer is None or timer.deadline is None:
        return False
    turn.record(events.TimerSet(None, timer.seconds_left(turn.at)))
    return True


def refuse(turn: Turn, action: actions.Action) -> None:
    raise IllegalAction(None, "hunt_has_no_board")
