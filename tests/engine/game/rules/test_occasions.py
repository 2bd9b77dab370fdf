"""An action lands on what its sender saw, or not at all."""

import pytest

from engine import actions as a
from engine import from_record, to_record
from tests.engine.table import GREEN, NO, RED, YELLOW, Table


@pytest.mark.parametrize("kind", [a.Place, a.AddObject, a.Discard])
def test_an_action_for_one_card_does_not_land_on_the_next(kind):
    table = Table()
    table.do(a.Draw("Gina", GREEN))
    seen = a.Occasion(card=table.state.seat("Gina").hand.card.id)
    table.do(a.Discard("Gina", occasion=seen), a.Draw("Gina", RED))
    table.refuses(kind("Gina", occasion=seen), None, "card_changed")
    table.do(kind("Gina", occasion=a.Occasion(card=table.state.seat("Gina").hand.card.id)))


def test_an_object_given_to_an_empty_hand_does_not_take_a_card_drawn_meanwhile():
    table = Table()
    placement = table.find("Gina", GREEN)
    table.do(a.Draw("Léo", RED))
    table.refuses(a.Reassign(placement, "Léo", occasion=a.Occasion()), None, "card_changed")
    table.refuses(a.AddObject("Léo", occasion=a.Occasion()), None, "card_changed")


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        (a.StartChallenge, ()),
        (a.Bring, ("Léo",)),
        (a.AwardChallenge, ("Léo",)),
        (a.PauseHourglass, ()),
        (a.EndGame, ()),
    ],
)
def test_an_action_for_one_challenge_does_not_land_on_the_next(kind, arguments):
    table = Table()
    table.do(a.CallChallenge(), a.AwardChallenge("Gina", occasion=a.Occasion(challenge=GREEN)), a.CallChallenge())
    table.refuses(kind(*arguments, occasion=a.Occasion(challenge=GREEN)), None, "challenge_over")
    table.refuses(kind(*arguments, occasion=a.Occasion()), None, "challenge_called")
    assert table.state.challenge.line is YELLOW


def test_a_vote_or_ruling_on_one_picture_does_not_accept_another():
    table = Table()
    placement = table.find("Gina", RED, NO)
    seen = a.Occasion(revision=table.state.placement(placement).revision)
    table.do(a.EndGame(), a.Plead(placement, picture="another"))
    table.refuses(a.Vote(placement, "Léo", True, occasion=seen), None, "placement_changed")
    table.refuses(a.Rule(placement, True, occasion=seen), None, "placement_changed")


def test_an_occasion_is_stored_only_when_there_is_one():
    assert to_record(a.Discard("Gina")) == {"type": "discard", "player": "Gina"}
    action = a.Discard("Gina", occasion=a.Occasion(4, RED))
    assert from_record(a.Action, to_record(action)) == action
