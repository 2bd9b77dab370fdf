import pytest

from engine import Cards, Pawns, Phase, Variant, Verdicts
from engine import actions as a
from tests.engine.table import GREEN, NAMES, NO, RED, UNSURE, YELLOW, YES, Table


def test_classic_advances_and_keeps_the_verdict_secret():
    table = Table()
    placement = table.find("Gina", RED, NO)
    assert (table.state.square("Gina"), table.state.unsettled) == (3, ())
    assert not table.state.shows_verdict(table.state.placement(placement))
    table.do(a.EndGame())
    assert table.state.shows_verdict(table.state.placement(placement))


@pytest.mark.parametrize(("verdict", "square"), [(YES, 3), (UNSURE, 3), (NO, 0)])
def test_instant_moves_the_pawn_when_the_verdict_comes(verdict, square):
    table = Table(verdicts=Verdicts.INSTANT)
    placement = table.find("Gina", RED)
    assert table.state.square("Gina") == 0
    table.do(a.Judge(placement, verdict))
    assert table.state.square("Gina") == table.points()["Gina"] == square


def test_instant_calls_no_challenge_for_a_no_until_the_table_overrules_it():
    table = Table(verdicts=Verdicts.INSTANT)
    table.find("Gina", RED, YES)
    refused = table.find("Gina", RED, NO)
    assert table.state.phase is Phase.PLAYING
    table.do(a.Rule(refused, accept=True))
    assert (table.state.square("Gina"), table.state.phase) == (6, Phase.CHALLENGE)


@pytest.mark.parametrize(("pawns", "declared"), [(Pawns.APP, None), (Pawns.PLAYERS, 2), (Pawns.PLAYERS, 5)])
@pytest.mark.parametrize(("accept", "points"), [(True, 5), (False, 2)])
def test_an_instant_no_is_neither_paid_twice_nor_lost_if_overruled_at_the_end(pawns, declared, accept, points):
    table = Table(verdicts=Verdicts.INSTANT, pawns=pawns)
    table.find("Gina", YELLOW, YES)
    refused = table.find("Gina", RED, NO)
    table.do(a.EndGame(), a.DeclarePawn("Gina", declared), a.Rule(refused, accept), a.Close())
    assert table.points()["Gina"] == points


def test_an_instant_verdict_that_comes_after_the_end_still_scores():
    table = Table(verdicts=Verdicts.INSTANT)
    placement = table.find("Gina", RED)
    table.do(a.EndGame(), a.Judge(placement, YES), a.Close())
    assert table.steps("Gina")[-1] == ("R15", "scored_late", 3)


def test_left_to_the_camera_only_a_no_loses():
    table = Table()
    yes, no, unjudged, unsure = (table.find("Gina", GREEN, verdict) for verdict in (YES, NO, None, UNSURE))
    table.do(a.EndGame())
    assert [placement.id for placement in table.state.unsettled] == [unsure, no, unjudged]
    table.do(a.Dispute(yes, "Léo"))
    assert len(table.state.unsettled) == 4
    table.do(a.LeaveToCamera(), a.Close())
    assert table.points()["Gina"] == 3


@pytest.mark.parametrize(("accept", "verdict"), [(True, NO), (False, YES)])
def test_the_tables_ruling_beats_even_a_later_verdict(accept, verdict):
    table = Table()
    placement = table.find("Gina", RED)
    table.do(a.EndGame(), a.Rule(placement, accept), a.Judge(placement, verdict), a.Close())
    assert table.points()["Gina"] == 3 * accept


def test_a_plea_is_judged_anew_and_a_verdict_on_the_old_question_is_ignored():
    table = Table()
    placement = table.find("Gina", RED, NO)
    plea = table.do(a.EndGame(), a.Plead(placement, "cuillère"))
    assert [(it.claimed_name, it.revision) for it in table.state.awaiting_verdict] == [("cuillère", plea)]
    table.do(a.Judge(placement, YES, revision=plea), a.Judge(placement, NO, revision=placement), a.Close())
    assert table.points()["Gina"] == 3


@pytest.mark.parametrize(
    ("players", "verdict", "votes", "stands"),
    [
        (4, NO, [True, True], True),
        (4, UNSURE, [False, True, False], False),
        (3, NO, [True, False], False),
        (3, UNSURE, [True, False], True),
        (2, NO, [True], False),
        (2, UNSURE, [False], True),
        (6, NO, [True, False, True, False, True], True),
    ],
)
def test_a_majority_of_the_others_decides_or_else_the_camera(players, verdict, votes, stands):
    table = Table(players)
    placement = table.find("Gina", RED, verdict)
    table.do(a.EndGame())
    table.refuses(a.Vote(placement, "Gina", True), "R15", "vote_own_object")
    for voter, accept in zip(NAMES[1:], votes, strict=False):
        assert table.state.unsettled
        table.do(a.Vote(placement, voter, accept))
    table.refuses(a.Vote(placement, "Léo", True), "R15", "vote_no_dispute")
    table.do(a.Close())
    assert table.points()["Gina"] == 3 * stands


def test_a_player_has_one_vote_and_a_second_objection_keeps_it():
    table = Table(4)
    placement = table.find("Gina", RED, NO)
    table.do(a.EndGame(), a.Vote(placement, "Léo", True), a.Vote(placement, "Léo", True), a.Dispute(placement, "Ana"))
    assert table.state.placement(placement).votes == (("Léo", True),)


def test_one_object_on_two_cards_goes_to_the_table():
    table = Table()
    first, second = table.find("Gina", GREEN, YES), table.find("Gina", RED, YES)
    table.do(a.PointOutReuse(second, first), a.EndGame())
    assert ([it.id for it in table.state.unsettled], table.points()["Gina"]) == ([second], 4)
    table.do(a.RemoveObject(first))
    assert table.state.unsettled == ()


def test_an_unread_card_cannot_be_judged():
    table = Table(cards=Cards.PAPER)
    table.refuses(a.Judge(table.do(a.Place("Gina")), NO), "R15", "card_unread")


def test_r19_counts_the_objects_that_await_their_verdict():
    table = Table(variant=Variant.EXTREME, verdicts=Verdicts.INSTANT)
    found = [table.find("Gina", GREEN) for _ in range(5)]
    assert (table.state.square("Gina"), table.state.drawable("Gina")) == (0, (YELLOW, RED))
    table.refuses(a.Draw("Gina", GREEN), "R19", "extreme_too_easy")
    table.do(a.Judge(found[0], NO), a.Draw("Gina", GREEN))


@pytest.mark.parametrize("verdicts", Verdicts)
@pytest.mark.parametrize(
    ("before", "plea", "after", "points"),
    [
        (NO, {"claimed_name": "cuillère"}, YES, 3),
        (NO, {"claimed_name": "zorglub"}, UNSURE, 0),
        (UNSURE, {"claimed_name": "zorglub"}, UNSURE, 3),
        (NO, {"picture": "another"}, YES, 0),
        (None, {"picture": "another"}, YES, 0),
        (UNSURE, {"picture": "another"}, YES, 3),
        (UNSURE, {"picture": "another"}, NO, 0),
    ],
)
def test_a_plea_wins_back_points_only_by_a_yes_on_the_same_picture(verdicts, before, plea, after, points):
    table = Table(verdicts=verdicts)
    placement = table.find("Gina", RED, before)
    table.do(a.EndGame(), a.Plead(placement, **plea), a.Judge(placement, after))
    assert bool(table.state.unsettled) == ("picture" in plea or after is UNSURE)
    table.do(a.LeaveToCamera())
    assert table.points()["Gina"] == points
    table.do(a.Rule(placement, accept=True), a.Close())
    assert table.points()["Gina"] == 3


def test_a_second_plea_launders_neither_a_no_nor_a_picture():
    table = Table(verdicts=Verdicts.INSTANT)
    named, shown = table.find("Gina", GREEN, NO), table.do(a.Draw("Gina", GREEN), a.Place("Gina", picture="first"))
    table.do(a.Judge(shown, NO))
    for name in ("one", "two"):
        table.do(a.Plead(named, name), a.Judge(named, UNSURE), a.Plead(shown, picture=name), a.Judge(shown, YES))
    table.do(a.Plead(shown, "cuillère"), a.Judge(shown, YES))
    assert (table.state.square("Gina"), table.state.placement(shown).former_picture) == (0, "first")


@pytest.mark.parametrize(
    ("votes", "points"), [([True], 3), ([False], 0), ([True, True], 3), ([True, False], 0), ([False, False], 0)]
)
@pytest.mark.parametrize("lost_by", ["a ruling", "a no, then a doubt", "a no, then another picture"])
def test_the_others_votes_can_grant_a_plea(votes, points, lost_by):
    table = Table(len(votes) + 1)
    placement = table.find("Gina", RED, NO)
    table.do(a.EndGame(), *[a.Rule(placement, accept=False)] * (lost_by == "a ruling"))
    table.do(a.Plead(placement, "cuillère", "another" if "picture" in lost_by else None))
    table.do(a.Judge(placement, UNSURE if "doubt" in lost_by else YES))
    assert (table.points()["Gina"], table.state.placement(placement).is_disputed) == (0, True)
    table.do(*map(a.Vote, [placement] * 2, NAMES[1:], votes), a.Close())
    assert table.points()["Gina"] == points
