"""Recording an object by the moment at which it came, however late it is reported, or else asking the table."""

from dataclasses import replace

from api.services.common.pictures import NewPicture
from api.services.game.live_game import Expected, LiveGame
from api.storage.database import StorageError
from engine.game import actions, arrivals
from engine.game.errors import IllegalAction

LONGEST_WAIT = 30.0
"""Seconds for which a clock or a count waits for an object on its way. Six players may be in line at the laptop."""


def expect(game: LiveGame, key: str, moment: float | None) -> None:
    """Something that came at `moment` is yet to be reported. None withdraws that."""
    with game.lock:
        others = {other: it for other, it in game.stage.expected.items() if other != key}
        game.stage.expected = others | ({} if moment is None else {key: Expected(moment, moment + LONGEST_WAIT)})


def moment_of(game: LiveGame, claimed: float | None) -> float:
    """Within the game's life, whatever the sender's clock says."""
    now = game.clock()
    return now if claimed is None else max(game.game.entries[0].at, min(claimed, now))


def record(
    game: LiveGame, action: arrivals.Arrival, action_id: str | None, picture: NewPicture
) -> arrivals.Question | None:
    """What the table must be asked, if it could not be recorded."""
    try:
        reopen(game)
        game.play(replace(action, picture=picture.id), action_id, picture=picture)
    except (IllegalAction, StorageError) as error:
        known = error.code in ("hand_empty", "sand_ran_out", "card_on_table")
        reason = error.code if known else "not_saved" if isinstance(error, StorageError) else "refused"
        return arrivals.question_of(game.state, action, reason)
    return None


def reopen(game: LiveGame) -> None:
    """A winner who was crowned without an object that came in time was crowned too soon."""
    if game.state.result:
        game.play(actions.Undo())
