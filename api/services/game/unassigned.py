"""Objects that the camera could not assign to a player. Each is kept as a question until the table answers."""

from contextlib import suppress
from dataclasses import replace

from api.services.common.errors import NotFound
from api.services.game.final_count import as_added
from api.services.game.live_game import LiveGame, UnassignedObject
from api.storage.database import StorageError
from engine.game import actions, arrivals


def ask(game: LiveGame, thing: UnassignedObject) -> None:
    with game.lock:
        game.stage.unassigned = {**game.stage.unassigned, thing.picture.id: thing}
        with suppress(StorageError):  # on a full disk, it can still be answered until the app stops
            game.store_unassigned(thing)
        game.changed()


def dismiss(game: LiveGame, object_id: str | None) -> None:
    """Dismisses one unassigned object, or all of them if `object_id` is None."""
    with game.lock:
        for dismissed in [object_id] if object_id else list(game.stage.unassigned):
            game.forget_unassigned(dismissed)
        game.changed()


def adopt(game: LiveGame, object_id: str, player: str, occasion: actions.Occasion | None = None) -> str | None:
    """Gives the object to a player. Returns its placement's id, or None if it was already assigned."""
    with game.lock:
        if object_id in game.pictures:
            return None
        if (thing := game.stage.unassigned.get(object_id)) is None:
            raise NotFound("placement_unknown")
        action = replace(arrivals.answer(game.state, thing.question, player), picture=object_id, occasion=occasion)
        game.play(as_added(game, action), picture=thing.picture)
        return next(placement.id for placement in game.state.placements if placement.picture == object_id)
