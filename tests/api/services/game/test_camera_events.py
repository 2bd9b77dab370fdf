"""What the camera sees, scripted event by event, becomes the right actions."""

import itertools

import numpy as np
import pytest

from api.services.common.errors import Conflict
from api.services.game import moves, unassigned
from api.services.game.camera_events import CameraEvents
from engine import Cards, Tier, actions
from engine.game.arrivals import GRACE, PUT_BACK_WITHIN, STRAGGLERS
from tests.api.web.fakes import FakeReferee
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.track import events as seen

SIZE = (1000, 500)
GINA, LEO = 0, 1


def card(text, tier=None, x=100):
    corners = np.array([(x, 100), (x + 60, 100), (x + 60, 190), (x, 190)], np.float32)
    return SeenCard(corners, text, tier, None, "text")


class Table:
    def __init__(self, game):
        self.game, self.camera_events, self._numbers = game, CameraEvents(game), itertools.count(1)

    def drop(self, seat, on=None, x=100, looks=None, event=seen.Placed, ago=0):
        crop, box = np.zeros((40, 40, 3), np.uint8), Box(x, 100, 50, 50)
        placed = seen.Placement(next(self._numbers), -ago, box, seat, crop, np.ones((40, 40), bool), box, on, looks)
        self.camera_events.take(event(0, placed), SIZE)
        return placed

    def lift(self, placed):
        self.camera_events.take(seen.Removed(0, placed.id, placed.box, placed.seat), SIZE)

    def show(self, shown):
        self.camera_events.take(seen.CardSeen(0, shown, None), SIZE)

    @property
    def cards(self):
        return [(it.player, it.card and it.card.text, it.points) for it in self.game.state.placements]

    @property
    def unassigned(self):
        return [thing.question.reason for thing in self.game.stage.unassigned.values()]


@pytest.fixture
def dealt(start_game):
    return Table(start_game())


@pytest.fixture
def paper(start_game):
    return Table(start_game(cards=Cards.PAPER))


def test_an_object_goes_to_the_card_that_its_zones_player_holds(app, dealt):
    dealt.game.play(actions.Draw("Léo", Tier.RED))
    held = dealt.game.state.seat("Léo").hand.card
    placed = dealt.drop(LEO, on=card("words on its label"))
    assert dealt.cards == [("Léo", held.text, 3)]
    assert app.view(dealt.game)["placements"][0]["area"] == (0.1, 0.2, 0.05, 0.1)
    dealt.lift(placed)
    assert app.view(dealt.game)["placements"][0]["area"] is None


def test_an_object_that_is_nobodys_waits_for_a_tap(app, dealt):
    dealt.game.play(actions.Draw("Gina", Tier.YELLOW))
    dealt.drop(LEO), dealt.drop(None)
    assert (dealt.cards, dealt.unassigned) == ([], ["hand_empty", "no_seat"])
    first, second = app.view(dealt.game)["unassigned"]
    assert first["text"].startswith("Léo holds no card")
    for _ in range(2):
        app.assign_object(dealt.game, first["id"], "Gina")
    unassigned.dismiss(dealt.game, second["id"])
    assert (dealt.game.state.square("Gina"), dealt.unassigned) == (2, [])
    assert dealt.game.picture_file(first["id"])


def test_a_doubtful_thing_is_a_question_only_where_it_may_be_a_find(app, dealt):
    dealt.game.play(actions.Draw("Gina", Tier.YELLOW))
    for seat in (LEO, None, GINA):
        dealt.drop(seat, event=seen.Doubted)
    assert (dealt.cards, dealt.unassigned) == ([], ["doubtful"])
    (question,) = app.view(dealt.game)["unassigned"]
    app.assign_object(dealt.game, question["id"], "Gina")
    assert dealt.game.state.square("Gina") == 2


def test_among_paper_cards_a_doubtful_thing_is_a_pawn_but_in_a_challenge(paper):
    paper.drop(GINA, event=seen.Doubted)
    assert paper.unassigned == []
    for action in (actions.CallChallenge(), actions.StartChallenge()):
        paper.game.play(action)
    paper.drop(GINA, event=seen.Doubted)
    assert (paper.cards, paper.unassigned) == ([], ["doubtful"])


def test_an_object_that_is_only_moved_counts_once(app, dealt, clock):
    spoon, other = (FakeReferee().observe(np.full((40, 40, 3), shade, np.uint8)) for shade in (101, 102))
    dealt.game.play(actions.Draw("Gina", Tier.GREEN))
    dealt.lift(dealt.drop(GINA, looks=spoon))
    moved = dealt.drop(GINA, x=300, looks=spoon)
    assert (len(dealt.cards), dealt.unassigned, app.view(dealt.game)["placements"][0]["area"][0]) == (1, [], 0.3)

    dealt.game.play(actions.Draw("Gina", Tier.GREEN))
    dealt.lift(moved)
    dealt.lift(dealt.drop(GINA, looks=spoon))
    assert (len(dealt.cards), dealt.unassigned) == (1, ["put_back"])
    dealt.drop(GINA, looks=other)
    clock.now += PUT_BACK_WITHIN
    dealt.game.play(actions.Draw("Léo", Tier.GREEN))
    dealt.drop(LEO, looks=spoon)
    assert len(dealt.cards) == 3


def test_one_paper_card_scores_once(paper):
    first = paper.game.deck.card(1)
    marked = SeenCard(card("").corners, first.text, first.tier, first.id, "marker")
    paper.lift(paper.drop(GINA, marked))
    paper.drop(GINA, marked)
    assert (len(paper.cards), paper.unassigned) == (1, [])
    paper.drop(GINA, marked)
    assert (len(paper.cards), paper.unassigned) == (1, ["card_on_table"])


def test_an_object_laid_as_a_challenge_is_called_counts_and_a_later_one_does_not(paper, clock):
    paper.game.play(actions.CallChallenge())
    paper.drop(GINA, card("B"))
    clock.now += GRACE
    paper.drop(LEO, card("P"))
    assert (paper.cards, paper.unassigned) == ([("Gina", "B", 1)], ["challenge_on"])


def test_the_loser_of_a_race_does_not_lose_the_card_in_hand(dealt, clock):
    for action in (actions.Draw("Léo", Tier.RED), actions.CallChallenge(), actions.AwardChallenge("Gina")):
        dealt.game.play(action)
    dealt.drop(LEO)
    assert (dealt.game.state.square("Léo"), dealt.unassigned) == (0, ["challenge_over"])
    clock.now += STRAGGLERS
    dealt.drop(LEO, x=300)
    assert dealt.game.state.square("Léo") == 3


def test_the_challenge_card_is_the_one_shown_that_has_its_colour(paper):
    game = paper.game
    paper.drop(GINA, card("B"))
    game.play(actions.CallChallenge())
    for other in (card("C + noir"), card("rond", Tier.RED), card("B")):
        paper.show(other)
    assert game.state.challenge.card is None
    paper.show(card("plat"))  # somebody's own card, put down at the call
    game.play(actions.StartChallenge())
    paper.show(card("bleu"))
    paper.show(card("long"))
    paper.drop(LEO)
    assert (paper.cards[-1], game.state.placements[-1].challenge) == (("Léo", "bleu", 1), Tier.GREEN)


def test_a_typed_challenge_card_is_not_replaced(paper):
    paper.game.play(actions.CallChallenge())
    moves.act(paper.game, {"type": "name_challenge_card", "card": {"text": "rond"}}, "typed", None)
    paper.show(card("bleu"))
    assert paper.game.state.challenge.card.text == "rond"


@pytest.mark.parametrize("text", ["Z + doré", "L + black"], ids=["new words", "words of our deck"])
def test_the_table_is_asked_for_the_points_of_a_card_whose_colour_was_not_seen(app, paper, text):
    paper.drop(GINA, card(text))
    view = app.view(paper.game)
    (placement,) = view["unpriced"]
    assert (view["unread"], view["placements"][0]["card"]["points"]) == ([], None)
    paper.game.play(actions.EndGame()), paper.game.play(actions.LeaveToCamera())
    with pytest.raises(Conflict, match="card_points_needed"):
        moves.act(paper.game, {"type": "close"}, None, None)
    moves.act(paper.game, {"type": "name_card", "placement": placement, "tier": "yellow"}, None, ["Gina"])
    assert (paper.cards, app.view(paper.game)["unpriced"]) == ([("Gina", text, 2)], [])


def test_a_question_outlives_a_restart_and_an_answered_one_does_not(open_app, paper):
    for seat in range(3):
        paper.drop(None, card("B + bleu", Tier.RED), x=100 * seat)
    dismissed, adopted, waiting = paper.game.stage.unassigned
    picture = paper.game.picture_file(waiting)
    unassigned.dismiss(paper.game, dismissed), unassigned.adopt(paper.game, adopted, "Gina")
    restarted = open_app()
    game = restarted.games.get(paper.game.id)
    assert ([it["id"] for it in restarted.view(game)["unassigned"]], game.picture_file(waiting)) == ([waiting], picture)
    restarted.assign_object(game, waiting, "Léo")
    assert Table(game).cards == [("Gina", "B + bleu", 3), ("Léo", "B + bleu", 3)]
    assert open_app().games.get(game.id).stage.unassigned == {}


@pytest.mark.parametrize("on", [None, card("rond")], ids=["on the table", "on the challenge's card"])
@pytest.mark.parametrize("seat", [LEO, None])
@pytest.mark.parametrize("lands", ["before the tap", "after the tap"])
def test_the_object_that_won_a_challenge_by_a_tap_scores_once(app, paper, clock, lands, seat, on):
    game = paper.game
    game.play(actions.CallChallenge())
    clock.now += 20
    if lands == "before the tap":
        paper.drop(seat, on)
    game.play(actions.AwardChallenge("Léo"))
    if lands == "after the tap":
        paper.drop(seat, on)
    (question,) = app.view(game)["unassigned"]
    assert "won the challenge" in question["text"]
    clock.now += 20
    app.assign_object(game, question["id"], "Léo")
    assert [(it.player, it.points, it.picture, it.is_settled) for it in game.state.placements] == [
        ("Léo", 1, question["id"], True)
    ]
    paper.drop(GINA, x=500)
    assert (len(paper.cards), paper.unassigned) == (2, [])


def test_an_object_on_the_winners_own_card_is_not_taken_for_the_one_that_won(app, paper, clock):
    paper.game.play(actions.CallChallenge())
    clock.now += 20
    paper.drop(LEO, card("B + bleu", Tier.RED))
    paper.game.play(actions.AwardChallenge("Léo"))
    app.assign_object(paper.game, *paper.game.stage.unassigned, "Léo")
    assert paper.game.state.square("Léo") == 4


def test_a_won_challenges_card_does_not_score_again_later(paper, clock):
    paper.game.play(actions.CallChallenge())
    paper.show(card("rond"))
    paper.game.play(actions.AwardChallenge("Léo"))
    clock.now += 20
    paper.drop(LEO, card("rond"))
    assert (len(paper.cards), paper.unassigned) == (1, ["card_on_table"])


def test_sliding_objects_off_at_the_count_reads_their_cards_and_adds_nothing(paper, clock):
    followed, _ = paper.drop(GINA), paper.drop(LEO, x=700)
    paper.game.play(actions.EndGame())
    clock.now += GRACE
    uncovered = seen.Placement(**{**vars(followed), "card": card("C + violet", Tier.RED)})
    paper.camera_events.take(seen.CardRead(0, uncovered), SIZE)
    restarted = Table(paper.game)
    restarted.drop(LEO, x=850)
    restarted.show(card("long", x=400)), restarted.show(card("épais", x=690))
    assert (paper.cards, paper.unassigned) == ([("Gina", "C + violet", 3), ("Léo", "épais", 1)], [])


def test_the_table_can_ask_for_an_object_or_its_card_to_be_shown(paper):
    game = paper.game
    paper.drop(GINA)
    game.play(actions.EndGame())
    (before,) = game.state.placements
    moves.await_showing(game, before.id, "card")
    paper.show(card("rond", x=800))
    moves.await_showing(game, before.id, "object")
    paper.drop(None, x=500)
    assert (paper.cards, game.stage.showing) == ([("Gina", "rond", 1)], None)
    assert game.state.placements[0].picture != before.picture
