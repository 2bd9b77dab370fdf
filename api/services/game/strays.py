"""Objects that the camera saw and could give to nobody: questions for the table, kept until it answers."""

from contextlib import suppress
from dataclasses import replace

from api.services.common.errors import NotFound
from api.services.game.live_game import LiveGame, Stray
from api.storage.database import StorageError
from engine.game import actions, arrivals

MOST_STRAYS = 12
"""Beyond that the camera is seeing things, and the oldest question gives way."""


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
        action = replace(arrivals.answer(game.state, stray.question, player), picture=stray_id, occasion=occasion)
        game.play(action, picture=stray.picture)
        return next(placement.id for placement in game.state.placements if placement.picture == stray_id)
