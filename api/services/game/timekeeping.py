"""The countdown, the hourglass and a hunt's clock, which must not run while the app is dead or the laptop asleep."""

from api.services.game.live_game import LiveGame
from engine.game import actions
from engine.game.state import Phase

ABSENCE = 4.0
"""Seconds between two ticks that mean sleep or a crash, and not just a busy computer."""
_TURNS = (actions.Start, actions.StartChallenge, actions.ResumeHourglass, actions.Undo)


def tick(game: LiveGame) -> None:
    with game.lock:
        now, sand = game.clock(), game.state.challenge or game.state.timer
        if sand and sand.deadline is not None:
            entries = game.game.entries
            turned = next(it for it in reversed(range(len(entries))) if isinstance(entries[it].action, _TURNS))
            last_seen = game.alive_at if turned < game.entries_when_alive else entries[turned].at
            was_away = turned < game.entries_when_loaded or abs(now - last_seen) > ABSENCE
            if was_away and last_seen < sand.deadline:
                game.play(actions.PauseHourglass(), at=last_seen)
            elif now >= sand.deadline:
                game.play(actions.CheckHourglass())
        if game.stage.starts_at is not None and (now >= game.stage.starts_at or game.state.phase is not Phase.READY):
            if game.state.phase is Phase.READY:
                game.play(actions.Start())
            game.stage.starts_at = None
            game.changed()
        game.alive_at, game.entries_when_alive = now, len(game.game.entries)
