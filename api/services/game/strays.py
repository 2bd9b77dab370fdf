"""Objects that the camera saw and could give to nobody: questions for the table, kept until it answers."""

from contextlib import suppress
from dataclasses import replace

from api.services.common.errors import NotFound
from api.services.game.final_count import as_added
from api.services.game.live_game import LiveGame, Stray
from api.storage.database import StorageError
from engine.game import actions, arrivals


def ask(game: LiveGame, stray: Stray) -> None:
    with game.lock:
        game.stage.strays = {**game.stage.strays, stray.picture.id: stray}
        with suppress(StorageError):  # on a full disk, it can still be answered until the app stops
            game.store_stray(stray)
        game.changed()


def dismiss(game: LiveGame, stray_id: str | None) -> None:
    """With None, all of them."""
    with game.lock:
        for dismissed in [stray_id] if stray_id else list(game.stage.strays):
            game.forget_stray(dismissed)
        game.changed()


def adopt(game: LiveGame, stray_id: str, player: str, occasion: actions.Occasion | None = None) -> str | None:
    """Returns the placement that it became, or None if it had been adopted already."""
    with game.lock:
        if stray_id in game.pictures:
            return None
        if (stray := game.stage.strays.get(stray_id)) is None:
            raise NotFound("placement_unknown")
        action = replace(arrivals.answer(game.state, stray.question, player), picture=stray_id, occasion=occasion)
        game.play(as_added(game, action), picture=stray.picture)
        return next(placement.id for placement in game.state.placements if placement.picture == stray_id)
