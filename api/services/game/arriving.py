"""Recording an object at the time it arrived, however late it is reported, or else asking the table about it."""

from dataclasses import replace

from api.services.common.pictures import NewPicture
from api.services.game.live_game import Expected, LiveGame
from api.storage.database import StorageError
from engine.game import actions, arrivals
from engine.game.errors import IllegalAction

LONGEST_WAIT = 30.0
"""Seconds that the clock or the count waits for an object still to be reported. Six players may queue at the laptop."""


def expect(game: LiveGame, key: str, moment: float | None) -> None:
    """Notes that an object which arrived at `moment` is still to be reported. None cancels the note."""
    with game.lock:
        others = {other: it for other, it in game.stage.expected.items() if other != key}
        game.stage.expected = others | ({} if moment is None else {key: Expected(moment, moment + LONGEST_WAIT)})


def moment_of(game: LiveGame, claimed: float | None) -> float:
    """The sender's timestamp, clamped between the game's creation and now."""
    now = game.clock()
    return now if claimed is None else max(game.game.entries[0].at, min(claimed, now))


def record(
    game: LiveGame, action: arrivals.Arrival, action_id: str | None, picture: NewPicture
) -> arrivals.Question | None:
    """Plays the arrival. If that fails, returns the question to ask the table."""
    try:
        reopen(game)
        game.play(replace(action, picture=picture.id), action_id, picture=picture)
    except (IllegalAction, StorageError) as error:
        known = error.code in ("hand_empty", "sand_ran_out", "card_on_table")
        reason = error.code if known else "not_saved" if isinstance(error, StorageError) else "refused"
        return arrivals.question_of(game.state, action, reason)
    return None


def reopen(game: LiveGame) -> None:
    """Reopens a closed game, because an object that came in time was missing from its count."""
    if game.state.result:
        game.play(actions.Undo())
