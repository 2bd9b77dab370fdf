import pytest

from engine import Card, Cards, HouseRules, Pawns, Phase, Verdicts, events
from engine import actions as a
from tests.engine.table import DECK, GREEN, NO, RED, YELLOW, YES, Table, deck_of

SPOON_CARD = Card(None, RED, "C + violet")


def test_a_paper_card_read_late_moves_the_pawn_by_the_rest():
    table = Table(cards=Cards.PAPER)
    placement = table.do(a.Place("Gina"))
    assert (table.state.square("Gina"), len(table.state.unread), table.state.awaiting_verdict) == (1, 1, ())
    table.do(a.EndGame(), a.NameCard(placement, SPOON_CARD))
    assert (table.points()["Gina"], table.state.unread, len(table.state.awaiting_verdict)) == (3, (), 1)


def test_an_unread_card_does_not_pull_an_honest_pawn_back():
    table = Table(cards=Cards.PAPER, pawns=Pawns.PLAYERS)
    placement = table.do(a.Place("Gina"))
    table.do(a.EndGame(), a.DeclarePawn("Gina", 3), a.Rule(placement, accept=True))
    assert table.points()["Gina"] == 3
    table.do(a.NameCard(placement, tier=YELLOW))
    assert table.points()["Gina"] == 2


def test_other_words_void_the_verdict_but_another_colour_does_not():
    table = Table(cards=Cards.PAPER)
    placement = table.do(a.Place("Gina", SPOON_CARD))
    table.do(a.Judge(placement, NO), a.NameCard(placement, tier=YELLOW))
    assert (table.state.square("Gina"), table.state.placement(placement).verdict) == (2, NO)
    table.do(a.NameCard(placement, Card(None, GREEN, "rond")))
    assert (table.state.square("Gina"), table.state.placement(placement).verdict) == (1, None)


def test_one_paper_card_seen_twice_is_pointed_out():
    table = Table(cards=Cards.PAPER)
    table.do(a.Place("Gina", DECK.cards[0]), a.Place("Léo", DECK.cards[0]))
    assert table.last(events.Warned) == [events.Warned("R2", "card_seen_twice", "Léo")]


def test_a_false_object_gives_the_card_back_and_withdraws_its_challenge():
    table = Table()
    table.find("Gina", RED)
    table.do(a.RemoveObject(table.find("Gina", YELLOW)))
    assert (table.state.square("Gina"), table.state.challenges) == (3, ())
    assert table.state.seat("Gina").hand.card == DECK.pile(YELLOW)[0]


def test_play_resumes_once_the_false_object_that_ended_it_is_removed():
    table = Table()
    table.run("Gina", *[RED] * 6)
    table.refuses(a.ResumeGame(), "R13", "game_cannot_resume")
    table.do(a.RemoveObject(table.state.placements[-1].id), a.ResumeGame())
    assert (table.state.square("Gina"), table.state.phase) == (15, Phase.PLAYING)


def test_an_object_in_the_wrong_zone_goes_to_its_finders_card():
    table = Table()
    table.do(a.Draw("Léo", YELLOW))
    placement = table.find("Gina", RED, NO)
    table.do(a.Reassign(placement, "Léo"))
    assert table.points() == {"Léo": 2, "Gina": 0}
    assert (table.state.seat("Gina").hand.tier, table.state.seat("Léo").hand) == (RED, None)


def test_a_paper_card_follows_its_object_to_the_right_player():
    table = Table(cards=Cards.PAPER)
    table.do(a.Reassign(table.do(a.Place("Gina", SPOON_CARD)), "Léo"))
    assert table.points() == {"Léo": 3, "Gina": 0}


def test_a_dealt_card_cannot_lie_under_two_objects():
    table = Table()
    table.find("Gina", RED)
    table.refuses(a.NameCard(table.find("Léo", GREEN), DECK.pile(RED)[0]), "R2", "card_on_table")


def test_a_game_is_counted_from_its_photos():
    table = Table(cards=Cards.PAPER, pawns=Pawns.PLAYERS, start=False)
    table.do(a.EndGame())
    for player, verdict in (("Gina", YES), ("Gina", YES), ("Léo", NO)):
        table.do(a.Judge(table.do(a.AddObject(player, SPOON_CARD)), verdict))
    table.do(a.DeclareDiscards("Gina", 1), a.LeaveToCamera(), a.Close())
    assert table.points() == {"Gina": 5, "Léo": 0}


def test_the_game_ends_when_nobody_has_a_card_left():
    table = Table(deck=deck_of(1, 1, 0))
    table.do(a.Draw("Léo", YELLOW))
    table.find("Gina", GREEN)
    table.refuses(a.Draw("Gina", GREEN), "R2", "pile_empty")
    table.do(a.Discard("Léo"))
    assert table.state.ending == "no_cards"


def test_house_rules_may_charge_for_a_card_in_hand_and_keep_scores_on_the_board():
    table = Table(house=HouseRules(card_in_hand_cost=2, keep_scores_on_board=True))
    table.run("Gina", GREEN)
    table.do(a.Draw("Gina", RED), a.EndGame())
    assert table.steps("Gina")[-2:] == [("R16", "card_in_hand", -2), ("R16", "edge_of_board", 1)]


def test_a_paper_card_scores_once_unless_the_table_says_otherwise():
    table = Table(cards=Cards.PAPER)
    first, second = (table.do(a.Place(player, DECK.cards[0])) for player in ("Gina", "Léo"))
    table.do(a.Judge(first, YES), a.Judge(second, YES), a.EndGame())
    assert (table.points(), [it.id for it in table.state.unsettled]) == ({"Gina": 1, "Léo": 0}, [second])
    for mend, ginas in ((a.Rule(first, accept=False), 0), (a.RemoveObject(first), 0), (a.Rule(second, True), 1)):
        table.do(mend)
        assert table.points() == {"Gina": ginas, "Léo": 1}
        table.do(a.Undo())


@pytest.mark.parametrize("verdicts", Verdicts)
@pytest.mark.parametrize("mend", [a.RemoveObject, lambda it: a.Reassign(it, "Léo")], ids=["removed", "given away"])
def test_the_real_object_gets_the_card_that_a_false_one_had_taken(verdicts, mend):
    table = Table(verdicts=verdicts)
    table.do(a.Draw("Léo", GREEN))
    false, real = table.find("Gina", RED), table.do(a.AddObject("Gina"))
    table.do(mend(false))
    assert (table.state.placement(real).card, table.state.seat("Gina").hand) == (DECK.pile(RED)[0], None)
    assert table.state.square("Gina") == (0 if verdicts is Verdicts.INSTANT else 3)
    table.do(a.Judge(real, YES))
    assert table.points()["Gina"] == 3


def test_a_card_read_without_its_colour_is_judged_but_stays_unpriced():
    table = Table(cards=Cards.PAPER, pawns=Pawns.PLAYERS)
    placement = table.do(a.Place("Gina", Card(None, YELLOW, "C + violet", tier_known=False)))
    table.do(a.Judge(placement, YES), a.EndGame(), a.DeclarePawn("Gina", 3))
    assert ([it.id for it in table.state.unpriced], table.points()["Gina"]) == ([placement], 3)
    table.do(a.NameCard(placement, tier=YELLOW))
    assert (table.state.unpriced, table.state.unsettled, table.points()["Gina"]) == ((), (), 2)


@pytest.mark.parametrize("stopped", [False, True])
def test_a_removed_winner_leaves_the_challenge_to_the_next_object_that_matches(stopped):
    table = Table()
    table.do(a.CallChallenge(), a.StartChallenge())
    first, second = table.do(a.Bring("Gina")), table.do(a.Bring("Léo"))
    table.do(a.Judge(first, YES), *[a.EndGame()] * stopped, a.RemoveObject(first))
    assert [it.id for it in table.state.awaiting_verdict] == [it.id for it in table.state.runners_up] == [second]
    table.do(a.Judge(second, YES))
    assert table.points() == {"Léo": 1, "Gina": 0}


@pytest.mark.parametrize("auto_draw", [False, True])
@pytest.mark.parametrize("order", [1, -1], ids=["given first", "removed first"])
def test_an_object_given_back_ends_on_the_card_that_a_false_one_had_taken(auto_draw, order):
    table = Table(auto_draw=auto_draw)
    table.do(*([] if auto_draw else [a.Draw("Gina", GREEN), a.Draw("Léo", YELLOW)]), a.ChoosePile("Léo", YELLOW))
    hers, his = (table.state.seat(it).hand.card for it in ("Gina", "Léo"))
    false, real = table.do(a.Place("Gina")), table.do(a.Place("Léo"))
    table.do(*[a.Reassign(real, "Gina"), a.RemoveObject(false)][::order])
    assert ([(it.player, it.card) for it in table.state.placements], table.state.seat("Léo").hand.card) == (
        [("Gina", hers)],
        his,
    )


def test_players_and_the_language_are_put_right_only_in_the_count_and_rulings_hold():
    table = Table(3, cards=Cards.PAPER, language="en")
    kept, gone = table.do(a.Place("Gina", Card(7, GREEN, "round"))), table.do(a.Place("Ana", SPOON_CARD))
    table.refuses(a.RenamePlayer("Gina", "Gigi"), "R13", "game_not_stopped")
    table.do(a.EndGame(), a.Judge(kept, NO), a.Vote(kept, "Ana", True), a.Rule(kept, accept=True))
    table.refuses(a.RenamePlayer("Gina", "leo"), "R1", "player_twice")
    table.do(a.RenamePlayer("Gina", "Gigi"), a.RemovePlayer("Ana"), a.AddPlayer("Tom"))
    table.do(a.SetLanguage("fr", (Card(7, GREEN, "rond"),)))
    (left,) = table.state.awaiting_verdict
    assert (left.card.text, left.ruling, left.votes, table.state.find(gone)) == ("rond", True, (), None)
    assert table.points() == {"Gigi": 1, "Léo": 0, "Tom": 0}


@pytest.mark.parametrize(("lead", "winners"), [(3, ()), (4, ("Gina",))])
def test_an_unread_card_scores_nothing_and_no_winner_is_named_while_it_could_change_that(lead, winners):
    table = Table(cards=Cards.PAPER, pawns=Pawns.PLAYERS, start=False)
    table.do(a.EndGame(), *[a.AddObject("Gina", Card(None, GREEN, "rond"))] * lead, a.AddObject("Léo"))
    assert (table.points(), table.state.ledger.winners) == ({"Gina": lead, "Léo": 0}, winners)
    table.do(a.LeaveToCamera(), a.Close())
    assert table.points() == {"Gina": lead, "Léo": 0}
