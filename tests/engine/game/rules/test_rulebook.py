"""R1 to R19 and the rulebook's examples. Whether an object has a trait is seen by the verifier, and tested there."""

import random

import pytest

from engine import Card, Cards, Game, IllegalAction, Outcome, Pawns, Phase, Player, Setup, Tier, Variant, events
from engine import actions as a
from engine.cards.words import initial
from tests.engine.table import DECK, GREEN, NAMES, NO, RED, UNSURE, YELLOW, YES, Table

PAIR = (Player("Gina"), Player("Léo"))


@pytest.mark.parametrize("count", range(2, 7))
def test_r1_two_to_six_pawns_start_on_square_0(count):
    assert [Table(count).state.square(name) for name in NAMES[:count]] == [0] * count


@pytest.mark.parametrize(
    ("players", "code"),
    [
        (PAIR[:1], "player_count"),
        (tuple(Player(name) for name in (*NAMES, "Eve")), "player_count"),
        ((Player("Léo"), Player(" LEO")), "player_twice"),
        ((Player("Gina", "red"), Player("Léo", "Red")), "pawn_colour_twice"),
    ],
)
def test_r1_refuses_other_tables(players, code):
    with pytest.raises(IllegalAction) as refusal:
        Setup(players)
    assert (refusal.value.rule, refusal.value.code) == ("R1", code)


def test_r2_three_piles_are_shuffled_separately():
    state = Game.new(Setup(PAIR), DECK, random.Random(1).shuffle).state
    for tier in Tier:
        assert state.pile(tier) != DECK.pile(tier)
        assert set(state.pile(tier)) == set(DECK.pile(tier))
    assert [tier.points for tier in Tier] == [1, 2, 3]


@pytest.mark.parametrize(("traits", "card"), [((YES, YES), YES), ((YES, NO), NO), ((UNSURE, YES), UNSURE)])
def test_r2_both_traits_must_hold(traits, card):
    assert Outcome.of_all(traits) is card


def test_r3_the_language_and_rooms_are_agreed_first():
    setup = Table(language="fr", rooms="cuisine, salon").game.entries[0].events[0].setup
    assert (setup.language, setup.rooms) == ("fr", "cuisine, salon")
    with pytest.raises(IllegalAction, match="R3"):
        Setup(PAIR, language="de")


@pytest.mark.parametrize(
    ("name", "language", "letter"),
    [("une cuillère", "fr", "C"), ("a spoon", "en", "S"), ("l'éponge", "fr", "E"), ("Œuf", "fr", "O")],
)
def test_r4_a_letter_starts_the_name_in_the_games_language(name, language, letter):
    assert initial(name, language) == Card(None, GREEN, letter.lower()).traits[0].letter


def test_r5_a_property_is_a_trait():
    assert [(trait.text, trait.letter) for trait in Card(None, GREEN, "épais").traits] == [("épais", None)]


def test_r6_a_card_may_pair_two_colours():
    card = Card(None, RED, "blanc + bleu")
    assert ([trait.text for trait in card.traits], card.points) == (["blanc", "bleu"], 3)


def test_r7_everyone_draws_one_card_after_the_signal_in_any_order():
    table = Table(start=False)
    table.refuses(a.Draw("Gina", RED), "R7", "game_not_started")
    table.do(a.Start(), a.Draw("Léo", RED), a.Draw("Gina", RED))
    assert [table.state.seat(name).hand.card for name in ("Léo", "Gina")] == list(DECK.pile(RED)[:2])
    table.refuses(a.Draw("Gina", GREEN), "R7", "hand_full")
    table.refuses(a.Start(), "R7", "game_started")


def test_r8_the_finder_moves_by_the_cards_points_and_draws_again():
    table = Table()
    table.refuses(a.Place("Gina"), "R8", "hand_empty")
    table.find("Gina", YELLOW)
    table.find("Gina", GREEN)
    assert (table.state.square("Gina"), table.state.seat("Gina").hand) == (3, None)
    table.refuses(a.MovePawn("Gina"), "R8", "pawns_move_themselves")


def test_r9_a_forgotten_move_is_lost():
    table = Table(pawns=Pawns.PLAYERS)
    table.find("Gina", RED)
    table.do(a.Draw("Gina", GREEN))
    table.refuses(a.MovePawn("Gina"), "R9", "move_too_late")
    table.do(a.Place("Gina"), a.MovePawn("Gina"))
    table.refuses(a.MovePawn("Gina"), "R9", "move_too_late")
    table.do(a.EndGame())
    assert table.points()["Gina"] == 1


def test_r10_a_discard_at_any_time_costs_a_point_only_at_the_end():
    table = Table()
    table.refuses(a.Discard("Gina"), "R10", "hand_empty")
    table.do(a.Draw("Gina", RED), a.Discard("Gina"), a.Draw("Gina", RED), a.CallChallenge(), a.Discard("Gina"))
    assert table.state.square("Gina") == 0
    table.do(a.EndGame())
    assert table.points()["Gina"] == -2


def test_r11_the_first_pawn_across_each_line_calls_and_everyone_stops():
    table, calls = Table(), {}
    for square in range(1, 16):
        table.find("Gina", GREEN)
        if challenge := table.state.challenge:
            calls[square] = (challenge.line, challenge.caller)
            table.refuses(a.Draw("Léo", GREEN), "R11", "challenge_on")
            table.refuses(a.Place("Léo"), "R11", "challenge_on")
            table.pass_challenges()
    assert calls == {5: (GREEN, "Gina"), 9: (YELLOW, "Gina"), 13: (RED, "Gina")}


def test_r12_the_first_match_advances_and_play_resumes():
    table = Table()
    table.run("Gina", RED, YELLOW)
    table.refuses(a.Bring("Léo"), "R12", "challenge_not_started")
    table.do(a.StartChallenge())
    assert table.state.challenge.card == DECK.pile(GREEN)[0]
    table.do(a.Judge(table.do(a.Bring("Léo")), YES))
    assert (table.state.square("Léo"), table.state.phase) == (1, Phase.PLAYING)


def test_r12_when_the_sand_runs_out_nobody_wins_or_pays():
    table = Table()
    table.do(a.CallChallenge(), a.StartChallenge())
    table.now = 39.9
    table.do(a.CheckHourglass())
    assert table.state.phase is Phase.CHALLENGE
    table.now = 40
    table.refuses(a.Bring("Léo"), "R12", "sand_ran_out")
    table.do(a.CheckHourglass())
    assert table.last(events.ChallengeLost) == [events.ChallengeLost(GREEN, "timed_out")]
    assert (table.state.out_of_play, table.points()) == (DECK.pile(GREEN)[:1], {"Gina": 0, "Léo": 0})


def test_r12_there_is_one_challenge_of_each_colour():
    table = Table()
    table.run("Gina", RED, YELLOW)
    table.run("Léo", RED, YELLOW)
    assert table.state.challenge is None
    table.refuses(a.CallChallenge(line=GREEN), "R12", "challenge_played")


@pytest.mark.parametrize(("last", "square"), [(GREEN, 16), (RED, 18)])
def test_r13_the_game_stops_on_or_past_square_16(last, square):
    table = Table()
    table.do(a.Draw("Léo", RED))
    table.run("Gina", *[RED] * 5, last)
    assert (table.state.phase, table.points()) == (Phase.COUNTING, {"Gina": square, "Léo": 0})
    table.refuses(a.Place("Léo"), "R13", "game_stopped")


@pytest.mark.parametrize(("pawn", "step"), [(6, ("ahead", -1)), (5, ("level", 0)), (4, ("behind", 0))])
def test_r14_a_pawn_goes_back_to_its_sum_but_never_forward(pawn, step):
    table = Table(pawns=Pawns.PLAYERS)
    table.run("Gina", RED, YELLOW)
    table.do(a.EndGame(), a.DeclarePawn("Gina", pawn))
    assert (table.steps("Gina")[1], table.points()["Gina"]) == (("R14", *step), min(pawn, 5))


def test_r15_a_false_match_moves_back_after_r14():
    table = Table(pawns=Pawns.PLAYERS)
    table.find("Gina", RED, YES)
    false = table.find("Gina", YELLOW, NO)
    table.refuses(a.Rule(false, accept=False), "R15", "argument_too_early")
    table.do(a.EndGame(), a.DeclarePawn("Gina", 4))
    table.refuses(a.Close(), "R15", "matches_unsettled")
    table.do(a.Rule(false, accept=False), a.Close())
    assert table.points()["Gina"] == 2


def test_r16_discards_come_last_and_the_furthest_pawn_wins():
    table = Table()
    table.run("Gina", RED)
    table.run("Léo", YELLOW)
    table.do(a.EndGame(), a.DeclareDiscards("Gina", 1))
    assert table.state.ledger.winners == ("Gina", "Léo")
    table.do(a.DeclareDiscards("Gina", 2), a.Close())
    assert (table.steps("Gina")[-1], table.state.ledger.winners) == (("R16", "discards", -2), ("Léo",))
    table.refuses(a.DeclareDiscards("Gina", 0), "R16", "game_closed")


def test_r17_a_team_of_two_shares_a_pawn_and_a_card():
    table = Table((Player("Foxes", members=("Gina", "Léo")), Player("Owls", members=("Ana", "Bob"))))
    table.run("Foxes", RED)
    assert table.points() == {"Foxes": 3, "Owls": 0}
    with pytest.raises(IllegalAction, match="R17"):
        Player("Crowd", members=NAMES[:3])


def test_r18_a_gentle_game_has_no_red_card_even_in_the_red_challenge():
    table = Table(variant=Variant.GENTLE)
    table.refuses(a.Draw("Gina", RED), "R18", "gentle_no_red")
    table.run("Gina", *[YELLOW] * 7)
    table.do(a.StartChallenge())
    assert (table.state.challenge.line, table.state.challenge.card.tier) == (RED, YELLOW)


def test_r18_a_red_paper_card_on_the_table_is_pointed_out():
    table = Table(variant=Variant.GENTLE, cards=Cards.PAPER)
    table.do(a.Place("Gina", tier=RED))
    assert table.last(events.Warned) == [events.Warned("R18", "gentle_no_red", "Gina")]


def test_r19_the_square_sets_the_easiest_card():
    table = Table(variant=Variant.EXTREME)
    table.run("Gina", RED, GREEN, GREEN)
    table.pass_challenges()
    assert table.state.drawable("Gina") == (YELLOW, RED)
    table.refuses(a.Draw("Gina", GREEN), "R19", "extreme_too_easy")
    table.run("Gina", YELLOW, YELLOW)
    table.pass_challenges()
    table.refuses(a.Draw("Gina", YELLOW), "R19", "extreme_too_easy")
    assert (table.state.drawable("Gina"), table.state.drawable("Léo")) == ((RED,), tuple(Tier))


def test_r19_only_warns_on_the_players_own_board():
    table = Table(variant=Variant.EXTREME, pawns=Pawns.PLAYERS)
    table.run("Gina", RED, RED)
    table.do(a.Draw("Gina", GREEN))
    assert table.last(events.Warned) == [events.Warned("R19", "extreme_too_easy", "Gina")]
    assert table.state.seat("Gina").hand.tier is GREEN


def test_example_the_spoon_with_a_violet_handle_advances_3_squares():
    table = Table(cards=Cards.PAPER, language="fr")
    card = Card(None, RED, "C + violet")
    spoon = table.do(a.Place("Gina", card, claimed_name="cuillère"))
    assert card.traits[0].letter == initial("cuillère", "fr")
    table.do(a.Judge(spoon, YES), a.EndGame(), a.Close())
    assert table.points()["Gina"] == 3


def test_example_15_points_of_cards_leave_the_pawn_on_14():
    table = Table(pawns=Pawns.PLAYERS)
    table.run("Gina", *[GREEN] * 3, *[YELLOW] * 3, *[RED] * 2)
    table.do(a.EndGame(), a.DeclarePawn("Gina", 14), a.Close())
    account = table.state.ledger.accounts[0]
    assert (account.card_sum, account.points) == (15, 14)


def test_example_a_banknote_is_not_thick_and_goes_back_1_square():
    table = Table(cards=Cards.PAPER, language="fr")
    note = table.do(a.Place("Gina", Card(None, GREEN, "épais"), claimed_name="billet de 10 €"))
    table.do(a.Judge(note, NO), a.EndGame(), a.LeaveToCamera(), a.Close())
    assert table.steps("Gina") == [("R13", "pawn", 1), ("R14", "level", 0), ("R15", "false_match", -1)]
