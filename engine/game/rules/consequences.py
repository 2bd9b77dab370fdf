"""What follows from any action: a challenge is decided, pawns move, a line is crossed, the game stops."""

from engine.cards.deck import Card
from engine.game import events
from engine.game.pieces import Stage
from engine.game.rules import challenges, end, play
from engine.game.rules.turn import Turn
from engine.game.setup import LINES, Pawns, Verdicts
from engine.game.state import Phase


def follow(turn: Turn, *, by_the_clock: bool) -> None:
    challenges.settle(turn, by_the_clock=by_the_clock)
    for challenge in turn.state.challenges:
        if challenge.passed_on and not turn.state.result:
            challenges.pass_on(turn, challenge)
    if not turn.deals and not turn.state.result:
        _point_out_repeated_cards(turn)
    if turn.state.setup.verdicts is Verdicts.INSTANT and not turn.state.ending:
        _hold_back_refused_matches(turn)
    if turn.state.setup.pawns is Pawns.APP:
        _move_pawns(turn)
    if turn.state.started and not turn.state.ending:
        if not turn.state.setup.is_hunt:
            _watch_lines(turn)
        _go_on(turn)
    if turn.deals_by_itself and turn.state.phase is Phase.PLAYING:
        play.fill_hands(turn)


def _point_out_repeated_cards(turn: Turn) -> None:
    """Flags a numbered paper card that scores twice. The table may overrule: it was printed twice, or misread."""
    holders: dict[Card, str] = {}
    for placement in turn.state.placements:
        card = placement.card if placement.counts and placement.card and placement.card.id is not None else None
        holder = holders.get(card) if card else None
        if holder != placement.same_card_as:
            turn.record(events.CardRepeated(placement.id, holder))
            placement = turn.state.placement(placement.id)
        if card and holder is None and placement.stands:
            holders[card] = placement.id


def _hold_back_refused_matches(turn: Turn) -> None:
    """Instant mode: a no does not score. A pawn that waits for a verdict goes on waiting."""
    for placement in turn.state.placements:
        waits = placement.held_back and placement.awaits_verdict and not placement.is_decided
        held_back = placement.counts and (waits or not placement.stands)
        if held_back != placement.held_back:
            turn.record(events.HeldBack(placement.id, held_back))


def _move_pawns(turn: Turn) -> None:
    """R8: pawns that the app moves always stand on their due square, so they also follow every correction."""
    for seat in turn.state.seats:
        if squares := turn.state.due_square(seat.player) - seat.pawn:
            turn.record(events.PawnMoved(seat.player, squares))


def _watch_lines(turn: Turn) -> None:
    """R11: the first pawn across a line calls its challenge. A call that a correction made groundless is withdrawn."""
    leader = max(turn.state.seats, key=lambda seat: seat.pawn)
    for line, square in LINES.items():
        challenge = turn.state.challenge_at(line)
        if challenge is None:
            if leader.pawn >= square:
                turn.record(events.LineCrossed(line, turn.state.setup.challenge_tier(line), leader.player))
        elif leader.pawn < square and challenge.stage in (Stage.DUE, Stage.CALLED) and not challenge.by_hand:
            turn.record(events.ChallengeWithdrawn(line))
            turn.release(challenge.card)


def _go_on(turn: Turn) -> None:
    """Once no challenge is in progress, ends the game if it is over, or else calls the next challenge that is due."""
    while not turn.state.challenge:
        if ended := end.reason_to_stop(turn.state):
            turn.record(ended)
            return
        due = next((challenge for challenge in turn.state.challenges if challenge.stage is Stage.DUE), None)
        if due is None:
            return
        turn.record(events.ChallengeCalled(due.line, due.tier, due.caller, by_hand=False))
        if turn.deals and turn.state.top_card(due.tier) is None:
            challenges.lose(turn, due, "no_card")
