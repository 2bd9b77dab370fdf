"""The countdown, the hourglass and a hunt's clock, which must not run while the app is dead or the laptop asleep."""

from api.services.game.live_game import LiveGame
from engine.game import actions
from engine.game.state import Phase

ABSENCE = 4.0
"""A gap between ticks of more than this many seconds means sleep or a crash, not just a busy computer."""
_TURNS = (actions.Start, actions.StartChallenge, actions.ResumeHourglass, actions.Undo)


def tick(game: LiveGame) -> None:
    with game.lock:
        now, sand = game.clock(), game.state.challenge or game.state.timer
        _wait_for_stragglers(game, now)
        if any(half.until < now for half in game.stage.halves.values()):
            game.stage.halves = {player: half for player, half in game.stage.halves.items() if half.until >= now}
            game.changed()
        if sand and sand.deadline is not None and not game.state.ending:
            entries = game.game.entries
            turned = next(it for it in reversed(range(len(entries))) if isinstance(entries[it].action, _TURNS))
            last_seen = game.alive_at if turned < game.entries_when_alive else entries[turned].at
            was_away = turned < game.entries_when_loaded or abs(now - last_seen) > ABSENCE
            if was_away and last_seen < sand.deadline:
                game.play(actions.PauseHourglass(), at=last_seen)
            elif now >= sand.deadline and not game.stage.is_catching_up:
                game.play(actions.CheckHourglass())
        if game.stage.starts_at is not None and (now >= game.stage.starts_at or game.state.phase is not Phase.READY):
            if game.state.phase is Phase.READY:
                game.play(actions.Start())
            game.stage.starts_at = None
            game.changed()
        game.alive_at, game.entries_when_alive = now, len(game.game.entries)


def _wait_for_stragglers(game: LiveGame, now: float) -> None:
    stage = game.stage
    stage.expected = {key: it for key, it in stage.expected.items() if it.until > now}
    pleading = {key: until for key, until in stage.pleading.items() if until > now}
    end = _end(game) if stage.expected else None
    is_catching_up = end is not None and end <= now and any(it.moment < end for it in stage.expected.values())
    if (pleading, is_catching_up) != (stage.pleading, stage.is_catching_up):
        stage.pleading, stage.is_catching_up = pleading, is_catching_up
        game.changed()


def _end(game: LiveGame) -> float | None:
    """When play stopped, or when the clock that is running runs out."""
    if stop := game.game.stop:
        return stop.at
    sand = game.state.challenge or game.state.timer
    return sand.deadline if sand else None
