import pytest

from api.services.game.timekeeping import tick
from engine import Phase, actions


@pytest.fixture
def game(start_game):
    game = start_game()
    game.play(actions.CallChallenge())
    game.play(actions.StartChallenge())
    return game


def run(game, clock, seconds):
    for _ in range(seconds):
        clock.now += 1
        tick(game)


def test_the_sand_runs_out(game, clock):
    run(game, clock, 39)
    assert game.state.phase is Phase.CHALLENGE
    run(game, clock, 1)
    assert (game.state.phase, game.state.challenges[0].stage) == (Phase.PLAYING, "lost")


@pytest.mark.parametrize("jump", [600, -3600], ids=["the laptop slept", "the clock was put back"])
def test_the_hourglass_stops_where_it_was_last_seen(game, clock, jump):
    run(game, clock, 15)
    clock.now += jump
    run(game, clock, 60)
    assert game.state.challenge.paused_seconds == 25
    game.play(actions.ResumeHourglass())
    run(game, clock, 24)
    assert game.state.challenge.seconds_left(clock.now) == 1


@pytest.mark.parametrize("absence", [1, 600])
def test_after_a_restart_it_waits_with_the_sand_of_the_last_move(game, clock, open_app, absence):
    run(game, clock, 10)
    game.play(actions.Bring("Gina"))
    clock.now += absence
    reloaded = open_app().games.get(game.id)
    tick(reloaded)
    assert reloaded.state.challenge.paused_seconds == 30


def test_the_apps_own_pause_is_not_offered_for_undoing(app, game, clock):
    clock.now += 600
    tick(game)
    assert app.view(game)["challenge"]["paused"]
    assert app.view(game)["undo"] is None
