"""Checking the matches together, R15: verdicts, pleas, votes and rulings."""

from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.pieces import Placement
from engine.game.rules import challenges
from engine.game.rules.turn import Turn
from engine.game.setup import MAX_NAME_LENGTH, check_length
from engine.outcome import Outcome


def judge(turn: Turn, action: actions.Judge) -> None:
    placement = turn.state.find(action.placement)
    if placement is None or action.revision not in (None, placement.revision):
        return  # the table corrected it while the camera was thinking
    if placement.card is None:
        raise IllegalAction("R15", "card_unread")
    turn.record(events.Judged(placement.id, action.verdict, action.evidence))


def point_out_reuse(turn: Turn, action: actions.PointOutReuse) -> None:
    """Opens a dispute, with no penalty: one object may not be on two cards, but these may be two identical ones."""
    placement, other = turn.state.find(action.placement), turn.state.find(action.same_object_as)
    if placement and other and other.counts and placement.id != other.id and placement.same_object_as != other.id:
        turn.record(events.ReusePointedOut(placement.id, other.id))


def point_out_danger(turn: Turn, action: actions.PointOutDanger) -> None:
    """Opens a dispute. There is no penalty unless the table refuses the object."""
    placement = turn.state.find(action.placement)
    if placement and placement.danger is None and turn.state.setup.minds_danger:
        turn.record(events.DangerPointedOut(placement.id, action.danger))


def point_out_lateness(turn: Turn, action: actions.PointOutLateness) -> None:
    """Late objects go to the table for a ruling. Late discards would have been refused, so they are cancelled."""
    if not turn.state.ending:
        return
    for placement in filter(None, map(turn.state.find, action.placements)):
        if not placement.after_the_finish:
            turn.record(events.LatenessPointedOut(placement.id))
    for player in action.discards:
        turn.record(events.DiscardsDeclared(player, max(0, turn.state.seat(player).discards - 1)))


def plead(turn: Turn, action: actions.Plead) -> None:
    placement = _open_to_argument(turn, action.placement)
    check_length(action.claimed_name, MAX_NAME_LENGTH)
    if action.spot and not all(0 <= share <= 1 for share in action.spot):
        raise IllegalAction("R15", "spot_outside")
    name = placement.claimed_name if action.claimed_name is None else action.claimed_name.strip() or None
    picture = action.picture or placement.picture
    is_swap = picture != placement.picture
    # A new picture keeps the points that the old one earned. An unjudged object or a mere attempt had earned none.
    had_earned = placement.verdict is not None and placement.counts
    if not placement.doubt_forfeited and (placement.verdict is Outcome.NO or (is_swap and not had_earned)):
        turn.record(events.DoubtForfeited(placement.id))
    if is_swap and not placement.needs_consent:
        turn.record(events.ConsentAsked(placement.id, placement.picture))
    turn.record(
        events.Pleaded(placement.id, turn.id, name, picture, action.spot or (None if is_swap else placement.spot))
    )
    if placement.ruling is False or (placement.ruling and is_swap):  # the ruling holds until the table gives another
        turn.record(events.Disputed(placement.id, placement.player))


def dispute(turn: Turn, action: actions.Dispute) -> None:
    placement = _open_to_argument(turn, action.placement)
    if action.player is not None:
        turn.state.seat(action.player)
    if placement.is_settled or not placement.votes:  # a second objection must not wipe a vote under way
        turn.record(events.Disputed(placement.id, action.player))


def vote(turn: Turn, action: actions.Vote) -> None:
    """A majority of the other players decides. On a tie, or with only two sides, the camera's verdict does."""
    placement = _open_to_argument(turn, action.placement)
    if turn.state.seat(action.player).player == placement.player:
        raise IllegalAction("R15", "vote_own_object")
    if placement.is_settled:
        raise IllegalAction("R15", "vote_no_dispute")
    turn.record(events.Voted(placement.id, action.player, action.accept))
    votes = [accept for _, accept in turn.state.placement(placement.id).votes]
    voters = len(turn.state.seats) - 1
    has_majority = 2 * votes.count(action.accept) > voters
    # A lone opponent cannot overrule the camera, but can grant what the camera does not refuse.
    concedes = action.accept and placement.verdict is not Outcome.NO
    if has_majority and (voters > 1 or (concedes and (placement.needs_consent or not placement.stands))):
        _record_ruling(turn, placement, action.accept, by_vote=True)
    elif len(votes) == voters and (all(votes) or not _only_the_table_can_award(turn, placement)):
        turn.record(events.LeftToCamera(placement.id))


def rule(turn: Turn, action: actions.Rule) -> None:
    _record_ruling(turn, _open_to_argument(turn, action.placement), action.accept, by_vote=False)


def leave_to_camera(turn: Turn, action: actions.LeaveToCamera) -> None:
    chosen = turn.state.unsettled if action.placement is None else (_open_to_argument(turn, action.placement),)
    for placement in chosen:
        if placement.card is None and placement.counts and not placement.doubt_forfeited:
            turn.record(events.DoubtForfeited(placement.id))  # there was no card to judge the object against
        turn.record(events.LeftToCamera(placement.id))


def _only_the_table_can_award(turn: Turn, attempt: Placement) -> bool:
    """Whether an attempt needs a ruling. "Unsure" keeps a player's own card, but must not beat a sure match here."""
    challenge = turn.state.challenge_at(attempt.challenge) if attempt.challenge else None
    if challenge is None or not (challenge.is_on or challenge.passed_on) or attempt.ruling is not None:
        return False
    if attempt.awaits_verdict or attempt.verdict in (None, Outcome.UNSURE):
        return True
    return attempt.verdict is Outcome.YES and attempt.is_suspect


def _record_ruling(turn: Turn, placement: Placement, accept: bool, *, by_vote: bool) -> None:
    turn.record(events.Ruled(placement.id, accept, by_vote))
    challenges.overrule(turn, placement, accept)


def _open_to_argument(turn: Turn, placement_id: str) -> Placement:
    placement = turn.state.placement(placement_id)
    if not turn.state.shows_verdict(placement):
        raise IllegalAction("R15", "argument_too_early")
    return placement
