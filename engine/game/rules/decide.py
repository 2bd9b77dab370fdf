"""From an action to its events."""

from collections.abc import Callable
from typing import Any

from engine.game import actions
from engine.game.errors import IllegalAction
from engine.game.rules import challenges, consequences, corrections, disputes, end, hunt, occasions, play, players
from engine.game.rules.turn import Turn
from engine.game.state import State

RULES_VERSION = 1

_RULES: dict[type[actions.Action], Callable[[Turn, Any], None]] = {
    actions.Start: play.start,
    actions.Draw: play.draw,
    actions.ChoosePile: play.choose_pile,
    actions.Place: play.place,
    actions.MovePawn: play.move_pawn,
    actions.Discard: play.discard,
    actions.CallChallenge: challenges.call,
    actions.StartChallenge: challenges.start,
    actions.NameChallengeCard: challenges.name_card,
    actions.Bring: challenges.bring,
    actions.AwardChallenge: challenges.award,
    actions.CheckHourglass: challenges.check_hourglass,
    actions.PauseHourglass: challenges.pause,
    actions.ResumeHourglass: challenges.resume,
    actions.Judge: disputes.judge,
    actions.PointOutReuse: disputes.point_out_reuse,
    actions.PointOutDanger: disputes.point_out_danger,
    actions.PointOutLateness: disputes.point_out_lateness,
    actions.Plead: disputes.plead,
    actions.Dispute: disputes.dispute,
    actions.Vote: disputes.vote,
    actions.Rule: disputes.rule,
    actions.LeaveToCamera: disputes.leave_to_camera,
    actions.AddObject: corrections.add_object,
    actions.RemoveObject: corrections.remove_object,
    actions.NameCard: corrections.name_card,
    actions.Reassign: corrections.reassign,
    actions.EndGame: end.end_game,
    actions.ResumeGame: end.resume_game,
    actions.DeclarePawn: end.declare_pawn,
    actions.DeclareDiscards: end.declare_discards,
    actions.AddPlayer: players.add,
    actions.RenamePlayer: players.rename,
    actions.RemovePlayer: players.remove,
    actions.SetLanguage: players.set_language,
    actions.Close: end.close,
}
_HUNT_RULES: dict[type[actions.Action], Callable[[Turn, Any], None]] = {
    **_RULES,
    actions.CheckHourglass: hunt.check_clock,
    actions.PauseHourglass: hunt.pause,
    actions.ResumeHourglass: hunt.resume,
    actions.CallChallenge: hunt.refuse,
    actions.Draw: hunt.refuse,
    actions.DeclarePawn: hunt.refuse,
}


def decide(state: State, action: actions.Action, action_id: str, at: float) -> Turn:
    turn = Turn(state, action_id, at)
    if state.result:
        if isinstance(action, actions.Automatic):
            return turn
        raise IllegalAction("R16", "game_closed")
    occasions.check(state, action)
    (_HUNT_RULES if state.setup.is_hunt else _RULES)[type(action)](turn, action)
    # Only the clock times a challenge out, so that no stray action does so after a restart, before players return.
    consequences.follow(turn, by_the_clock=isinstance(action, actions.CheckHourglass))
    return turn
