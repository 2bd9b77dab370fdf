import pytest

from engine import Card, Cards, HouseRules, Pawns, Phase, Verdicts, events
from engine import actions as a
from tests.engine.table import GREEN, NO, RED, UNSURE, YELLOW, YES, Table, deck_of


@pytest.fixture(params=Verdicts)
def race(request):
    """Gina, then Léo, has brought an object to the green challenge."""
    table = Table(3, verdicts=request.param)
    table.do(a.Draw("Ana", RED), a.CallChallenge("Ana"), a.StartChallenge())
    return table, table.do(a.Bring("Gina")), table.do(a.Bring("Léo"))


@pytest.mark.parametrize(("verdict", "winner", "loser"), [(YES, "Gina", "Léo"), (NO, "Léo", "Gina")])
def test_the_first_match_brought_wins_whichever_is_judged_sooner(race, verdict, winner, loser):
    table, first, second = race
    table.do(a.Judge(second, YES))
    assert table.state.phase is Phase.CHALLENGE
    assert table.state.shows_verdict(table.state.placement(second))
    table.do(a.Judge(first, verdict))
    assert table.points() == {winner: 1, loser: 0, "Ana": 0}
    assert table.state.seat("Ana").hand.tier is RED


@pytest.mark.parametrize(("accept", "winner"), [(True, "Gina"), (False, "Léo")])
def test_an_unsure_goes_to_the_table_even_after_the_sand(race, accept, winner):
    table, first, second = race
    table.now = 60
    table.do(a.Judge(first, UNSURE), a.Judge(second, YES), a.CheckHourglass())
    assert table.state.phase is Phase.CHALLENGE
    table.do(a.Rule(first, accept))
    assert table.state.challenge_at(GREEN).winner == winner


def test_the_table_overrules_a_no_after_another_object_has_won(race):
    table, first, second = race
    table.do(a.Judge(first, NO), a.Judge(second, YES), a.Rule(first, accept=True))
    assert table.points() == {"Gina": 1, "Léo": 0, "Ana": 0}
    table.do(a.Rule(second, accept=True))
    assert table.state.challenge_at(GREEN).winner == "Gina"


def test_refusing_the_winner_during_play_passes_the_win_on(race):
    table, first, second = race
    table.do(a.Judge(second, YES), a.Judge(first, YES), a.Rule(first, accept=False))
    assert table.points() == {"Léo": 1, "Gina": 0, "Ana": 0}
    table.do(a.Rule(second, accept=False), a.Plead(first, "cuillère"))
    assert (table.state.challenge_at(GREEN).winner, table.state.square("Léo")) == (None, 0)
    assert [placement.id for placement in table.state.awaiting_verdict] == [first]


def test_a_plea_holds_the_challenge_until_it_is_judged(race):
    table, first, second = race
    table.do(a.Judge(first, NO), a.Plead(first, "cuillère"), a.Judge(second, YES))
    assert table.state.phase is Phase.CHALLENGE
    table.do(a.Judge(first, YES))
    assert table.state.challenge_at(GREEN).winner == "Gina"


def test_the_won_card_is_checked_with_the_others_at_the_end(race):
    table, first, _ = race
    table.do(a.Judge(first, YES), a.EndGame(), a.Dispute(first, "Ana"), a.Rule(first, accept=False), a.Close())
    assert table.steps("Gina")[-1] == ("R15", "false_match", -1)


def test_the_hourglass_survives_a_restart():
    table = Table()
    table.do(a.CallChallenge(), a.StartChallenge())
    table.now = 15
    table.do(a.PauseHourglass())
    table.now = 5000
    table.do(a.CheckHourglass())
    assert table.state.challenge.seconds_left(table.now) == 25
    table.do(a.ResumeHourglass())
    assert table.state.challenge.deadline == 5025
    table.refuses(a.ResumeHourglass(), "R12", "hourglass_not_paused")
    table.do(a.ResumeHourglass(40))
    assert table.state.challenge.deadline == 5040


def test_a_challenge_played_with_the_box_needs_two_taps():
    table = Table(cards=Cards.PAPER, pawns=Pawns.PLAYERS, house=HouseRules(hourglass_seconds=None))
    table.do(a.CallChallenge(), a.AwardChallenge("Léo"), a.CallChallenge(), a.StartChallenge())
    table.now = 9999
    table.do(a.CheckHourglass(), a.AwardChallenge("Léo"))
    assert table.points() == {"Léo": 3, "Gina": 0}
    table.do(a.AwardChallenge("Gina", YELLOW), a.AwardChallenge(None, GREEN))
    assert table.points() == {"Gina": 2, "Léo": 0}


def test_a_paper_challenge_card_may_be_named_after_objects_came():
    table = Table(cards=Cards.PAPER)
    attempt = table.do(a.CallChallenge(), a.StartChallenge(), a.Bring("Léo"))
    assert table.state.awaiting_verdict == ()
    table.refuses(a.NameChallengeCard(Card(None, RED, "B + bleu")), "R12", "challenge_card_colour")
    table.do(a.NameChallengeCard(Card(None, GREEN, "rond")))
    assert [(it.id, it.card.text) for it in table.state.awaiting_verdict] == [(attempt, "rond")]


def test_a_win_across_the_next_line_calls_its_challenge():
    table = Table(house=HouseRules(challenge_points=4))
    table.run("Gina", RED, YELLOW)
    table.do(a.AwardChallenge("Gina"))
    assert (table.state.square("Gina"), table.state.challenge.line) == (9, YELLOW)


def test_a_win_that_reaches_16_ends_the_game():
    table = Table()
    table.run("Gina", *[RED] * 4, GREEN)
    table.do(a.AwardChallenge("Gina"))
    assert table.last(events.Ended) == [events.Ended("finish", "Gina")]


def test_a_line_crossed_during_a_challenge_is_called_next_by_the_first_across():
    table = Table()
    table.do(a.CallChallenge())
    for player in ("Léo", "Gina"):
        table.do(*[a.AddObject(player, tier=RED)] * 3)
    table.do(a.AddObject("Gina", tier=GREEN), a.AwardChallenge(None))
    assert (table.state.challenge.line, table.state.challenge.caller) == (YELLOW, "Léo")


def test_a_challenge_with_an_empty_pile_is_passed():
    table = Table(deck=deck_of(green=0))
    table.run("Gina", RED, RED)
    assert (table.state.phase, table.state.challenge_at(GREEN).stage) == (Phase.PLAYING, "lost")


def test_house_rules_may_take_the_cards_in_hand():
    table = Table(house=HouseRules(keep_cards_in_challenge=False))
    table.do(a.Draw("Gina", RED), a.CallChallenge(), a.StartChallenge())
    assert (table.state.seat("Gina").hand, table.points()["Gina"]) == (None, 0)


@pytest.mark.parametrize("votes", [[False], [False, True]], ids=["two sides", "a tie"])
@pytest.mark.parametrize("doubt", ["unsure", "used twice"])
def test_a_vote_that_decides_nothing_leaves_a_doubtful_attempt_to_the_table(votes, doubt):
    table = Table(len(votes) + 1)
    earlier = table.find("Gina", GREEN, YES)
    table.do(a.CallChallenge(), a.StartChallenge())
    first, second = table.do(a.Bring("Gina")), table.do(a.Bring("Léo"))
    table.do(
        *([a.Judge(first, UNSURE)] if doubt == "unsure" else [a.PointOutReuse(first, earlier), a.Judge(first, YES)])
    )
    table.do(a.Judge(second, YES), *map(a.Vote, [first] * 2, ("Léo", "Ana"), votes))
    assert (table.state.phase, table.state.placement(first).is_disputed) == (Phase.CHALLENGE, True)
    table.do(a.Rule(first, accept=False))
    assert table.state.challenge_at(GREEN).winner == "Léo"


def test_the_other_side_can_concede_an_unsure_attempt():
    table = Table()
    attempt = table.do(a.CallChallenge(), a.StartChallenge(), a.Bring("Gina"))
    table.do(a.Judge(attempt, UNSURE), a.Vote(attempt, "Léo", True))
    assert table.state.challenge_at(GREEN).winner == "Gina"


@pytest.mark.parametrize("before", [None, UNSURE, NO])
@pytest.mark.parametrize(
    ("word", "winner"),
    [(lambda it: a.Rule(it, True), "Gina"), (lambda it: a.Rule(it, False), "Léo"), (a.LeaveToCamera, "Léo")],
)
def test_another_picture_wins_a_challenge_only_if_the_table_accepts_it(race, before, word, winner):
    table, first, second = race
    if before:
        table.do(a.Judge(first, before))
    table.now = 60
    table.do(a.Plead(first, picture="another"), a.Judge(second, YES), a.Judge(first, YES), a.CheckHourglass())
    assert table.state.phase is Phase.CHALLENGE
    table.do(word(first))
    assert table.state.challenge_at(GREEN).winner == winner


@pytest.mark.parametrize("is_running", [True, False])
def test_a_challenge_that_fin_cut_short_goes_on_with_the_game(is_running):
    table = Table()
    table.do(a.CallChallenge("Léo"), *[a.StartChallenge(), a.Bring("Gina")] * is_running)
    before = table.state
    table.now = 15
    table.do(a.EndGame())
    table.now = 500
    table.do(a.ResumeGame(), a.CheckHourglass())
    challenge = table.state.challenge
    assert (challenge.stage, challenge.card) == (before.challenge.stage, before.challenge.card)
    assert (table.state.out_of_play, table.state.awaiting_verdict) == ((), before.awaiting_verdict)
    assert challenge.seconds_left(table.now) == (25 if is_running else None)


def test_a_challenge_that_the_table_settled_after_fin_stays_settled():
    table = Table()
    table.do(a.CallChallenge(), a.EndGame(), a.AwardChallenge(None, GREEN), a.ResumeGame())
    assert table.state.phase is Phase.PLAYING
