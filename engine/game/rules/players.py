"""Putting right who played, and in which language, once play has stopped."""

from engine.game import actions, events
from engine.game.rules import corrections, play
from engine.game.rules.end import require_stopped
from engine.game.rules.turn import Turn
from engine.game.setup import Player


def add(turn: Turn, action: actions.AddPlayer) -> None:
    require_stopped(turn)
    turn.record(events.PlayerAdded(Player(action.player, action.colour)))


def rename(turn: Turn, action: actions.RenamePlayer) -> None:
    require_stopped(turn)
    turn.record(events.PlayerRenamed(turn.state.seat(action.player).player, Player(action.name).name))


def remove(turn: Turn, action: actions.RemovePlayer) -> None:
    require_stopped(turn)
    for placement in turn.state.placements:
        if placement.player == action.player:
            corrections.remove_object(turn, actions.RemoveObject(placement.id))
    hand = turn.state.seat(action.player).hand
    turn.record(events.PlayerRemoved(action.player))
    turn.release(hand.card if hand else None)


def set_language(turn: Turn, action: actions.SetLanguage) -> None:
    require_stopped(turn)
    is_new, by_number = action.language != turn.state.setup.language, {it.id: it for it in action.cards if it.id}
    turn.record(events.LanguageSet(action.language))
    for placement in turn.state.placements:
        if (old := placement.card) is None:
            continue
        card = old if turn.deals or placement.challenge or old.id is None else by_number.get(old.id, old)
        points = placement.points if card == old else play.points_of(turn, card, play.tier_of(card, None))
        if is_new or card != old:
            turn.record(events.CardReworded(placement.id, card, points, turn.id))
