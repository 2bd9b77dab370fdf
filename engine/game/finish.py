"""R13: the game stops when the find that takes a pawn to the finish is laid, not when it is reported or judged."""

from collections import Counter

from engine.game import actions
from engine.game.game import Game
from engine.game.pieces import Placement
from engine.game.setup import FINISH, Pawns, Verdicts
from engine.game.state import Phase, State


def overtaken(game: Game) -> actions.PointOutLateness | None:
    """The action that flags the finds and discards which, given the last entry, came after the finish.

    A correction never triggers this, because the table chose to play on.
    """
    state = game.state
    if state.phase is not Phase.COUNTING or state.setup.is_hunt or state.setup.pawns is not Pawns.APP:
        return None
    news, finish = _reported(game), _finish(state)
    if news is None or finish is None:
        return None
    since = [entry for entry in game.history if entry.at > finish]
    # A challenge that has been called is played to its end.
    if any(isinstance(entry.action, actions.StartChallenge) for entry in since):
        return None
    late = tuple(it.id for it in state.placements if it.at > finish and _was_played(game, it))
    if news.at > finish:
        return actions.PointOutLateness((news.id,)) if news.id in late else None
    discards = Counter(it.action.player for it in since if isinstance(it.action, actions.Discard))
    for entry in since:
        if isinstance(entry.action, actions.PointOutLateness):
            discards.subtract(entry.action.discards)
    return actions.PointOutLateness(late, tuple(discards.elements()))


def _reported(game: Game) -> Placement | None:
    """The placement that the last entry added, or gave its first verdict."""
    entry = game.entries[-1]
    if isinstance(entry.action, actions.Judge) and game.state.setup.verdicts is Verdicts.INSTANT:
        judged = game.state.find(entry.action.placement)
        return judged if judged and judged.revision == judged.id else None
    return game.state.find(entry.id) if isinstance(entry.action, actions.Dated) and entry.action.laid else None


def _finish(state: State) -> float | None:
    squares = {player.name: player.head_start for player in state.setup.players}
    for placement in sorted(state.placements, key=lambda it: it.at):
        is_sure = placement.stands and (placement.is_decided or not placement.awaits_verdict)
        if placement.counts and (is_sure or state.setup.verdicts is Verdicts.CLASSIC):
            squares[placement.player] += placement.points
            if squares[placement.player] >= FINISH:
                return placement.at
    return None


def _was_played(game: Game, placement: Placement) -> bool:
    """Whether the placement was a find during play. One that the table added has no real timestamp."""
    action = entry.action if (entry := game.entry(placement.id)) else None
    return isinstance(action, actions.Place) or (isinstance(action, actions.AddObject) and action.laid is not None)
