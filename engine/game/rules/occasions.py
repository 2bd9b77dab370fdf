"""Refusing stale actions: those whose card, challenge or placement has changed since the sender saw it."""

from engine.game import actions
from engine.game.errors import IllegalAction
from engine.game.setup import Cards
from engine.game.state import State


def check(state: State, action: actions.Action) -> None:
    if (seen := action.occasion) is None:
        return
    if state.setup.cards is Cards.DEALT and (player := _whose_hand(action)):
        hand = state.holder(player).hand
        if seen.card != (hand.card.id if hand and hand.card else None):
            raise IllegalAction(None, "card_changed", player=player)
    if _rests_on_challenge(action) and seen.challenge is not (state.challenge.line if state.challenge else None):
        raise IllegalAction(None, "challenge_over" if seen.challenge else "challenge_called")
    placement = action.placement if isinstance(action, actions.Rule | actions.Vote | actions.LeaveToCamera) else None
    if placement and seen.revision not in (None, state.placement(placement).revision):
        raise IllegalAction(None, "placement_changed")


def _whose_hand(action: actions.Action) -> str | None:
    match action:
        case actions.Place(card=None) | actions.AddObject(card=None) | actions.Reassign(keep_card=False):
            return action.player
        case actions.Discard():
            return action.player
    return None


def _rests_on_challenge(action: actions.Action) -> bool:
    match action:
        case actions.AwardChallenge() | actions.NameChallengeCard() | actions.Bring():
            return action.line is None
        case actions.StartChallenge() | actions.PauseHourglass() | actions.ResumeHourglass():
            return True
    return isinstance(action, actions.EndGame)
