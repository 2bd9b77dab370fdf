"""The countdown and the hourglass, which must not run while the app is dead or the laptop asleep."""

from api.services.live.game import LiveGame
from engine.game import actions
from engine.game.state import Phase

ABSENCE = 4.0
"""Seconds between two ticks that mean sleep or a crash, and not just a busy computer."""
_TURNS = (actions.StartChallenge, actions.ResumeHourglass, actions.Undo)


def tick(game: LiveGame) -> None:
    with game.lock:
        now, challenge = game.clock(), game.state.challenge
        if challenge and challenge.deadline is not None:
            turned_at = next(it.at for it in reversed(game.game.entries) if isinstance(it.action, _TURNS))
            last_seen = max(game.alive_at, turned_at)
            was_away = turned_at < game.loaded_at or abs(now - last_seen) > ABSENCE
            if was_away and last_seen < challenge.deadline:
                game.play(actions.PauseHourglass(), at=last_seen)
            elif now >= challenge.deadline:
                game.play(actions.CheckHourglass())
        if game.stage.starts_at is not None and (now >= game.stage.starts_at or game.state.phase is not Phase.READY):
            if game.state.phase is Phase.READY:
                game.play(actions.Start())
            game.stage.starts_at = None
            game.changed()
        game.alive_at = now
