import pytest

from engine import Cards, IllegalAction, Level, Mode, Phase, Player
from engine import actions as a
from tests.engine.table import GREEN, NO, RED, UNSURE, YELLOW, YES, Table, deck_of


def hunt(players=2, **setup):
    return Table(players, mode=Mode.HUNT, **setup)


def test_hunters_share_one_card_and_a_point_a_find_and_skip_for_free():
    table = hunt()
    table.do(a.ChoosePile("Léo", RED), a.Discard("Léo"))
    assert table.state.holder("Gina").hand is table.state.holder("Léo").hand
    for player, verdict in (("Gina", YES), ("Léo", NO), ("Léo", UNSURE)):
        table.do(a.Judge(table.do(a.Place(player)), verdict))
    table.do(a.Place("Gina"))  # it scores once it is judged
    assert [placement.tier for placement in table.state.placements] == [RED] * 4
    assert table.state.finds == 2


def test_no_line_and_no_finish_stops_a_hunt_but_its_three_minutes_do():
    table = hunt(1)
    for _ in range(20):
        table.do(a.Judge(table.do(a.Place("Gina")), YES))
    table.now = 179.9
    table.do(a.CheckHourglass())
    assert table.state.phase is Phase.PLAYING
    table.now = 180
    table.do(a.CheckHourglass())
    table.refuses(a.ResumeGame(), "R13", "game_cannot_resume")
    table.do(a.Close())
    assert (table.state.ending, table.points()) == ("time", {"Gina": 20})


@pytest.mark.parametrize("stop", [[a.PauseHourglass()], [a.EndGame(), a.ResumeGame()]], ids=["pause", "end"])
def test_the_clock_keeps_what_was_left(stop):
    table = hunt()
    table.now = 100
    table.do(*stop)
    table.now = 1000
    table.do(a.CheckHourglass(), a.ResumeHourglass())
    assert table.state.timer.seconds_left(1010) == 70


def test_a_hunt_ends_with_its_cards():
    table = hunt(deck=deck_of(1, 1, 0))
    table.do(a.Discard("Gina"), a.Place("Léo"))
    assert table.state.ending == "no_cards"


def test_the_card_suits_the_youngest():
    table = hunt((Player("Gina", level=Level.EXPERT), Player("Léo", level=Level.CHILD, head_start=3)))
    assert (table.state.drawable("Gina"), table.state.square("Léo")) == ((GREEN, YELLOW), 0)


@pytest.mark.parametrize("action", [a.CallChallenge(), a.Draw("Gina", GREEN), a.DeclarePawn("Gina", 3)])
def test_a_hunt_has_no_board(action):
    hunt().refuses(action, None, "hunt_has_no_board")


@pytest.mark.parametrize(
    ("setup", "code"), [({"players": 0}, "hunter_count"), ({"cards": Cards.PAPER}, "hunt_is_dealt")]
)
def test_a_hunt_needs_a_player_and_dealt_cards(setup, code):
    with pytest.raises(IllegalAction) as refusal:
        hunt(**setup)
    assert refusal.value.code == code
