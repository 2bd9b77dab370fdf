"""Challenges, R11 and R12."""

from engine.cards.deck import Card, Tier
from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.pieces import Challenge, Placement, Stage
from engine.game.rules import play
from engine.game.rules.turn import Turn
from engine.game.setup import LINES, MAX_NAME_LENGTH, MAX_SECONDS, Pawns, check_length, check_range


def call(turn: Turn, action: actions.CallChallenge) -> None:
    """R11: a call by button, for pawns on a board that the app cannot see. R12: one challenge of each colour."""
    turn.require_open_play()
    if action.caller is not None:
        turn.state.seat(action.caller)
    unplayed = [line for line in LINES if not turn.state.challenge_at(line) and action.line in (None, line)]
    if not unplayed:
        raise IllegalAction("R12", "challenge_played")
    line = unplayed[0]
    turn.record(events.ChallengeCalled(line, turn.state.setup.challenge_tier(line), action.caller, by_hand=True))


def start(turn: Turn, action: actions.StartChallenge) -> None:
    """R12: the caller turns the hourglass and draws a card of the line's colour."""
    challenge = _current(turn)
    if challenge.stage is Stage.RUNNING:
        raise IllegalAction("R12", "challenge_started")
    card = action.card or challenge.card or turn.state.challenge_card(challenge.tier)
    if card:
        set_card(turn, challenge, card)
    elif turn.deals:
        raise IllegalAction("R2", "pile_empty")
    house = turn.state.setup.house
    if not house.keep_cards_in_challenge:
        for seat in turn.state.seats:
            if seat.hand:
                turn.record(events.HandPlayed(seat.player))
                turn.release(seat.hand.card)
    deadline = None if house.hourglass_seconds is None else turn.at + house.hourglass_seconds
    turn.record(events.ChallengeStarted(challenge.line, deadline))


def name_card(turn: Turn, action: actions.NameChallengeCard) -> None:
    set_card(turn, _chosen(turn, action.line), action.card)


def set_card(turn: Turn, challenge: Challenge, card: Card) -> None:
    card = play.coloured(card, challenge.tier) or card
    if card.tier is not challenge.tier:
        raise IllegalAction("R12", "challenge_card_colour", card=card.text)
    if card == challenge.card:
        return
    turn.take(card)
    if challenge.stage is not Stage.LOST:
        turn.release(challenge.card)
    else:  # a lost challenge's former card is already out of play
        turn.release(card)
    turn.record(events.ChallengeCardKnown(challenge.line, card))
    for attempt in turn.state.attempts(challenge.line):
        turn.record(events.CardNamed(attempt.id, card, card.tier, attempt.points, new_revision(turn, attempt, card)))


def new_revision(turn: Turn, placement: Placement, card: Card | None) -> str | None:
    """A new revision if the card's text changes, else None. A ruling on an unread card holds: the table saw it."""
    if placement.card is None:
        return turn.id if card and placement.ruling is None else None
    return None if card and card.text == placement.card.text else turn.id


def bring(turn: Turn, action: actions.Bring) -> None:
    """R12: an attempt takes its place in line by when it was laid, even if the challenge has ended since."""
    challenge = _chosen(turn, action.line)
    if challenge.stage is Stage.CALLED:
        raise IllegalAction("R12", "challenge_not_started")
    turn.state.seat(action.player)
    check_length(action.claimed_name, MAX_NAME_LENGTH)
    if challenge.is_over and action.laid is None:
        raise IllegalAction(None, "challenge_over")
    if challenge.seconds_left(turn.moment_of(action)) == 0:
        raise IllegalAction("R12", "sand_ran_out")
    _record_attempt(turn, challenge, action)
    first = next(it for it in turn.state.attempts(challenge.line) if it.won or it.id == turn.id)
    if challenge.is_over and not (first.won or challenge.passed_on):
        turn.record(events.ChallengePassedOn(challenge.line))


def award(turn: Turn, action: actions.AwardChallenge) -> None:
    """The table's decision is final, even on a challenge that it played without telling the app."""
    challenge = _chosen(turn, action.line)
    if action.player is None:
        lose(turn, challenge, "nobody")
        return
    turn.state.seat(action.player)
    theirs = [attempt for attempt in turn.state.attempts(challenge.line) if attempt.player == action.player]
    if theirs:
        best = (attempt for attempt in theirs if attempt.won or attempt.stands)
        winner = max(best, key=lambda attempt: attempt.won, default=theirs[-1]).id
        if action.picture and turn.state.placement(winner).picture is None:
            turn.record(events.Pleaded(winner, turn.id, turn.state.placement(winner).claimed_name, action.picture))
    else:
        winner = turn.id
        _record_attempt(turn, challenge, actions.Bring(action.player, action.picture))
    turn.record(events.Ruled(winner, accept=True))
    win(turn, challenge, turn.state.placement(winner))


def check_hourglass(turn: Turn, action: actions.CheckHourglass) -> None:
    """Does nothing itself: `settle` runs after every action."""


def pause(turn: Turn, action: actions.PauseHourglass) -> None:
    challenge = _running(turn)
    if challenge.deadline is None:
        raise IllegalAction("R12", "hourglass_still")
    turn.record(events.HourglassSet(challenge.line, None, challenge.seconds_left(turn.at)))


def resume(turn: Turn, action: actions.ResumeHourglass) -> None:
    challenge = _running(turn)
    seconds = challenge.paused_seconds if action.seconds is None else action.seconds
    if seconds is None:
        raise IllegalAction("R12", "hourglass_not_paused")
    check_range("seconds", seconds, 0, MAX_SECONDS)
    turn.record(events.HourglassSet(challenge.line, turn.at + seconds, None))


def settle(turn: Turn, *, by_the_clock: bool) -> None:
    """R12: the first object that was brought and matches wins, however soon a later one is judged."""
    challenge = turn.state.challenge
    if challenge is None or challenge.stage is not Stage.RUNNING:
        return
    for attempt in turn.state.attempts(challenge.line):
        if attempt.is_in_question:
            return  # it came in time, so wait for a verdict or a ruling, even past the deadline
        if attempt.stands:
            win(turn, challenge, attempt)
            return
    if by_the_clock and challenge.seconds_left(turn.at) == 0:
        lose(turn, challenge, "timed_out")


def overrule(turn: Turn, attempt: Placement, accept: bool) -> None:
    """The table rules on an object after its challenge is over. The first one brought that matches still wins."""
    challenge = turn.state.challenge_at(attempt.challenge) if attempt.challenge else None
    if challenge is None or not challenge.is_over:
        return
    attempts = turn.state.attempts(challenge.line)
    if accept:
        if not next(other for other in attempts if other.won or other.id == attempt.id).won:
            win(turn, challenge, attempt)
    elif attempt.won and not turn.state.ending:  # in the final count it is a false match like any other, by R15
        pass_on(turn, challenge)


def pass_on(turn: Turn, challenge: Challenge) -> None:
    """Gives a challenge whose winner was refused to the next matching object. Nobody wins while that is undecided."""
    heir = next_in_line(turn, challenge)
    card_is_gone = challenge.stage is Stage.LOST and turn.deals and challenge.card and turn.is_on_table(challenge.card)
    if heir is None or card_is_gone:
        lose(turn, challenge, "game_ended" if challenge.interrupted else "nobody")
    elif heir.won or not heir.is_in_question:
        win(turn, challenge, heir)
    elif not challenge.passed_on:
        lose(turn, challenge, "nobody")
        turn.record(events.ChallengePassedOn(challenge.line))


def next_in_line(turn: Turn, challenge: Challenge) -> Placement | None:
    return next((it for it in turn.state.attempts(challenge.line) if it.is_in_question or it.stands), None)


def win(turn: Turn, challenge: Challenge, attempt: Placement) -> None:
    if challenge.stage is Stage.LOST and challenge.card:
        turn.take(challenge.card)
    turn.record(events.ChallengeWon(challenge.line, attempt.player, attempt.id))
    if turn.state.setup.pawns is Pawns.PLAYERS and not attempt.won:
        turn.record(events.MoveAllowed(attempt.player, attempt.id))


def lose(turn: Turn, challenge: Challenge, reason: str) -> None:
    """R12: the card is discarded, at no cost to anybody."""
    turn.record(events.ChallengeLost(challenge.line, reason))
    if challenge.stage is not Stage.LOST:
        turn.release(challenge.card)


def interrupt(turn: Turn, challenge: Challenge) -> None:
    """Ends a challenge because the game was stopped. The time left is kept, in case the game is resumed."""
    if challenge.deadline is not None and (seconds := challenge.seconds_left(turn.at)):
        turn.record(events.HourglassSet(challenge.line, None, seconds))
    lose(turn, challenge, "game_ended")
    if any(attempt.awaits_verdict for attempt in turn.state.attempts(challenge.line)):  # it came in time
        turn.record(events.ChallengePassedOn(challenge.line))


def carry_on(turn: Turn) -> None:
    """A challenge that was interrupted is on again, unless its card has since been given to an object."""
    challenge = next((it for it in turn.state.challenges if it.interrupted), None)
    if challenge is None or (challenge.card and turn.deals and turn.is_on_table(challenge.card)):
        return
    if challenge.card:
        turn.take(challenge.card)
    turn.record(events.ChallengeResumed(challenge.line))


def _record_attempt(turn: Turn, challenge: Challenge, brought: actions.Bring) -> None:
    points, moment = turn.state.setup.house.challenge_points, turn.moment_of(brought)
    later = (it.id for it in turn.state.attempts(challenge.line) if brought.laid is not None and it.at > moment)
    turn.record(
        events.Placed(
            turn.id,
            brought.player,
            challenge.card,
            challenge.tier,
            challenge.tier.points if points is None else points,
            moment,
            brought.picture,
            brought.claimed_name,
            challenge.line,
            ahead_of=next(later, None),
        )
    )


def _current(turn: Turn) -> Challenge:
    if turn.state.challenge is None:
        raise IllegalAction("R11", "challenge_none")
    return turn.state.challenge


def _running(turn: Turn) -> Challenge:
    challenge = _current(turn)
    if challenge.stage is not Stage.RUNNING:
        raise IllegalAction("R12", "challenge_not_started")
    return challenge


def _chosen(turn: Turn, line: Tier | None) -> Challenge:
    challenge = turn.state.challenge_at(line) if line else _current(turn)
    if challenge is None or challenge.stage is Stage.DUE:
        raise IllegalAction("R11", "challenge_none")
    return challenge
