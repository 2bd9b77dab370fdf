"""Objects that the camera saw and could give to nobody: questions for the table, kept until it answers."""

from contextlib import suppress
from dataclasses import replace

from api.services.live.errors import NotFound
from api.services.live.game import LiveGame, Stray
from api.storage.database import StorageError
from engine.cards.deck import Card
from engine.game import actions
from engine.game.pieces import Challenge, Stage
from engine.game.state import State

MOST_STRAYS = 12
"""Beyond that the camera is seeing things, and the oldest question gives way."""
_ATTEMPTS = ("no_seat", "sand_ran_out", "not_saved")


def ask(game: LiveGame, stray: Stray) -> None:
    with game.lock:
        game.stage.strays = {**game.stage.strays, stray.picture.id: stray}
        with suppress(StorageError):  # on a full disk, it can still be answered until the app stops
            game.store_stray(stray)
            for oldest in list(game.stage.strays)[:-MOST_STRAYS]:
                game.forget_stray(oldest)
        game.changed()


def dismiss(game: LiveGame, stray_id: str) -> None:
    with game.lock:
        game.forget_stray(stray_id)
        game.changed()


def adopt(game: LiveGame, stray_id: str, player: str, occasion: actions.Occasion | None = None) -> str | None:
    """Returns the placement that it became, or None if it had been adopted already."""
    with game.lock:
        if stray_id in game.pictures:
            return None
        if (stray := game.stage.strays.get(stray_id)) is None:
            raise NotFound("placement_unknown")
        action = replace(_arrival(game.state, stray, player), picture=stray_id, occasion=occasion)
        game.play(action, picture=stray.picture)
        return next(placement.id for placement in game.state.placements if placement.picture == stray_id)


def is_open(state: State, stray: Stray) -> bool:
    """An attempt at a challenge that is over no longer matters, unless it may be the object that won."""
    challenge = _challenge_of(state, stray)
    is_spent = challenge and challenge.is_over and stray.reason in _ATTEMPTS and not unseen_winner(state, stray)
    return not (state.result or is_spent)


def unseen_winner(state: State, stray: Stray) -> str | None:
    """Who won the stray's challenge by a tap, with an object that the game has no picture of."""
    challenge = _challenge_of(state, stray)
    if challenge is None or not may_be_for(challenge, stray.card):
        return None
    return next((it.player for it in state.attempts(challenge.line) if it.won and it.picture is None), None)


def may_be_for(challenge: Challenge, card: Card | None) -> bool:
    """Whether an object that lies on this card, or on none, may have been brought to the challenge."""
    if card is None:
        return True
    if challenge.card:
        return card.text == challenge.card.text
    return card.tier is challenge.tier if card.tier_known else challenge.tier.points > 1


def _arrival(state: State, stray: Stray, player: str) -> actions.Bring | actions.AwardChallenge | actions.AddObject:
    challenge = _challenge_of(state, stray)
    if challenge and challenge.stage is Stage.RUNNING and stray.reason in _ATTEMPTS:
        return actions.Bring(player)
    if player == unseen_winner(state, stray):
        return actions.AwardChallenge(player, stray.challenge)
    return actions.AddObject(player, stray.card)


def _challenge_of(state: State, stray: Stray) -> Challenge | None:
    return state.challenge_at(stray.challenge) if stray.challenge else None
