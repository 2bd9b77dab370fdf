"""Levels, head starts, pictured cards, cards that come by themselves, and dangerous things."""

import pytest

from engine import Cards, Game, IllegalAction, Level, Pawns, Phase, Player, Setup, Variant, Verdicts, events
from engine import actions as a
from tests.engine.table import DECK, GREEN, RED, YELLOW, YES, Table, deck_of

CHILD, EXPERT = Player("Gina", level=Level.CHILD), Player("Léo", level=Level.EXPERT)


def hand(table, player):
    return table.state.holder(player).hand.card


def test_a_level_shuts_a_pile_until_its_own_are_empty():
    table = Table((CHILD, EXPERT), deck=deck_of(1, 0, 3))
    table.refuses(a.Draw("Gina", RED), None, "level_child")
    table.refuses(a.Draw("Léo", GREEN), None, "level_expert")
    table.find("Gina", GREEN)
    assert table.state.drawable("Gina") == (RED,)


def test_a_child_is_spared_the_extreme_side():
    table = Table((CHILD, Player("Léo")), variant=Variant.EXTREME)
    table.run("Gina", *[YELLOW] * 5)
    assert (table.state.square("Gina"), table.state.drawable("Gina")) == (10, (GREEN, YELLOW))


def test_a_paper_card_off_the_level_is_played_with_a_warning():
    table = Table((CHILD, EXPERT), cards=Cards.PAPER)
    table.do(a.Place("Gina", tier=RED))
    assert (table.state.square("Gina"), table.last(events.Warned)) == (3, [events.Warned("R7", "level_child", "Gina")])


def test_only_a_childs_discards_are_free():
    table = Table((CHILD, EXPERT))
    table.do(a.Draw("Gina", YELLOW), a.Discard("Gina"), a.Draw("Léo", YELLOW), a.Discard("Léo"), a.EndGame())
    assert table.points() == {"Gina": 0, "Léo": -1}
    assert table.steps("Gina")[-1] == ("R16", "free_discards", 0)


@pytest.mark.parametrize(("pawn", "points"), [(9, 6), (6, 6), (5, 5), (None, 6)])
def test_a_head_start_joins_the_sum_in_r14(pawn, points):
    table = Table((Player("Gina", head_start=4), Player("Léo")), pawns=Pawns.PLAYERS)
    table.find("Gina", YELLOW, YES)
    table.do(a.EndGame(), a.DeclarePawn("Gina", pawn))
    assert table.points() == {"Gina": points, "Léo": 0}
    assert ("R14", "head_start", 0) in table.steps("Gina")


def test_a_head_start_calls_no_challenge_until_the_pawn_moves():
    table = Table((Player("Gina", head_start=4), Player("Léo")))
    assert (table.state.square("Gina"), table.state.phase) == (4, Phase.PLAYING)
    table.find("Gina", GREEN)
    assert table.state.challenge.caller == "Gina"


@pytest.mark.parametrize("squares", [-1, 5])
def test_a_head_start_is_from_none_to_four_squares(squares):
    with pytest.raises(IllegalAction) as refusal:
        Player("Gina", head_start=squares)
    assert refusal.value.code == "game_number_range"


def test_who_does_not_read_gets_pictured_cards_and_so_does_the_challenge():
    table, setup = Table(), Setup((Player("Gina", reads=False), Player("Léo")))
    table.game = Game.new(setup, DECK, pictured={7, 9})
    table.do(a.Start(), a.Draw("Gina", GREEN), a.Draw("Léo", GREEN), a.CallChallenge(), a.StartChallenge())
    assert (hand(table, "Gina").id, hand(table, "Léo").id, table.state.challenge.card.id) == (7, 1, 9)
    assert table.state.drawable("Gina") == ()
    with pytest.raises(IllegalAction) as refusal:
        Game.new(setup, DECK)
    assert refusal.value.code == "no_pictured_cards"


def test_the_next_card_comes_from_the_chosen_pile_or_the_nearest():
    table = Table((Player("Gina"), Player("Léo", pile=RED)), deck=deck_of(5, 5, 1), auto_draw=True)
    assert (hand(table, "Gina").tier, hand(table, "Léo").tier) == (GREEN, RED)
    table.do(a.ChoosePile("Gina", YELLOW))
    assert hand(table, "Gina").tier is GREEN
    table.do(a.Place("Gina"), a.Discard("Léo"))
    assert (hand(table, "Gina").tier, hand(table, "Léo").tier) == (YELLOW, YELLOW)


def test_no_card_comes_by_itself_unless_asked_nor_during_a_challenge():
    assert Table().state.seat("Gina").hand is None
    table = Table((Player("Gina", head_start=4), Player("Léo")), auto_draw=True)
    table.do(a.Place("Gina"))
    assert table.state.seat("Gina").hand is None
    table.pass_challenges()
    assert hand(table, "Gina").tier is GREEN


def test_a_false_find_gives_its_card_back_and_the_next_one_returns_to_its_pile():
    table = Table(auto_draw=True)
    before = table.state
    table.do(a.RemoveObject(table.do(a.Place("Gina"))))
    assert (hand(table, "Gina"), table.state.stock) == (before.seat("Gina").hand.card, before.stock)


@pytest.mark.parametrize("accept", [True, False])
def test_the_table_decides_whether_a_dangerous_thing_counts(accept):
    table = Table((CHILD, EXPERT), verdicts=Verdicts.INSTANT)
    knife = table.find("Léo", RED, YES)
    table.do(a.PointOutDanger(knife, "knife"), a.EndGame())
    table.refuses(a.Close(), "R15", "matches_unsettled")
    table.do(a.Rule(knife, accept), a.Close())
    assert table.points()["Léo"] == (3 if accept else 0)


def test_a_dangerous_thing_wins_no_challenge_by_itself():
    table = Table((CHILD, EXPERT))
    knife = table.do(a.CallChallenge(), a.StartChallenge(), a.Bring("Gina"))
    table.do(a.PointOutDanger(knife, "knife"), a.Judge(knife, YES))
    assert table.state.phase is Phase.CHALLENGE


def test_grown_ups_may_bring_what_they_like():
    table = Table()
    knife = table.find("Léo", RED, YES)
    table.do(a.PointOutDanger(knife, "knife"))
    assert table.state.placement(knife).is_settled
