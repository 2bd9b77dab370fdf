"""Seeded random games in each of the 24 modes, and hunts. REFEREE_TEST_GAMES sets how many a mode."""

import itertools
import json
import os
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import (
    Cards,
    Entry,
    Game,
    HouseRules,
    IllegalAction,
    Level,
    Mode,
    Pawns,
    Phase,
    Player,
    Setup,
    Variant,
    Verdicts,
    events,
)
from engine import actions as a
from tests.engine.game.invariants import check_fair
from tests.engine.game.random_play import any_action, any_choices, likely_action
from tests.engine.table import NAMES, deck_of

GAMES_A_MODE = int(os.environ.get("REFEREE_TEST_GAMES", "85"))
MODES = list(itertools.product(Variant, Verdicts, Cards, Pawns))
DECKS = (deck_of(12, 12, 12), deck_of(3, 3, 3), deck_of(0, 4, 1))
PICTURED = range(1, 100, 2)
HOUSES = (HouseRules(), HouseRules(), HouseRules(None, 4, False, 1, keep_scores_on_board=True))


@pytest.mark.parametrize("mode", MODES, ids="-".join)
@settings(max_examples=GAMES_A_MODE)
@given(seed=st.integers(0, 2**32))
def test_a_random_game_keeps_every_promise_and_ends(mode, seed):
    random = Random(f"{mode}{seed}")
    teams = random.random() < 0.2
    is_family = random.random() < 0.5
    players = tuple(
        Player(name, members=(f"{name} 1", f"{name} 2") * teams, **(any_choices(random) if is_family else {}))
        for name in NAMES[: random.randint(2, 6)]
    )
    play_out(Setup(players, "fr", *mode, house=random.choice(HOUSES), auto_draw=random.random() < 0.4), random)


@settings(max_examples=2 * GAMES_A_MODE)
@given(seed=st.integers(0, 2**32))
def test_a_random_hunt_scores_a_point_a_find_and_ends(seed):
    random = Random(seed)
    players = tuple(Player(name, **any_choices(random)) for name in NAMES[: random.randint(1, 6)])
    state = play_out(Setup(players, variant=random.choice(list(Variant)), mode=Mode.HUNT), random).state
    assert sum(account.points for account in state.ledger.accounts) == state.finds
    assert state.finds == sum(placement.stands for placement in state.placements)
    assert (state.challenges, state.ledger.winners) == ((), NAMES[: len(players)])


def play_out(setup, random):
    deck = random.choice(DECKS)
    game = Game.new(setup, deck, random.shuffle, pictured=PICTURED)
    dealt = Counter(card.id for card in game.state.stock)
    wild_steps = random.randrange(100)
    for step in range(2000):
        if game.state.phase is Phase.CLOSED:
            break
        action = any_action(game, deck, random) if step < wild_steps else likely_action(game.state, random)
        try:
            before, game = game, game.play(action, id=str(step), at=7.0 * step)
        except IllegalAction:
            continue
        if game is not before:
            check_deal(before.state, game)
        if game is not before and step < wild_steps:
            check_cards(game.state, dealt)
            check_challenges(game)
            assert game.play(action, id=str(step), at=0) is game
            if random.random() < 0.05:
                check_undo(before, game)
                check_ledger(game.state)
                check_fair(game)
    assert game.state.phase is Phase.CLOSED
    check_cards(game.state, dealt)
    check_challenges(game)
    check_ledger(game.state)
    check_fair(game)
    stored = json.dumps([entry.to_record() for entry in game.entries])
    replayed = Game.replay(map(Entry.from_record, json.loads(stored)))
    assert (replayed, replayed.history) == (game, game.history)
    return game


def check_deal(before, game):
    """Cards suit their player while there are any that do, and one that comes by itself leaves no hand empty."""
    state, setup = game.state, game.state.setup
    if setup.cards is Cards.PAPER:
        return
    for drawn in (event for event in game.entries[-1].events if isinstance(event, events.Drawn)):
        player, card = setup.dealt_as(drawn.player), drawn.hand.card
        assert player.reads or card.id in PICTURED
        if card.tier not in player.level.tiers and setup.variant is not Variant.EXTREME:
            left = [it for it in state.stock if it in before.stock and (player.reads or it.id in PICTURED)]
            assert [it for it in left if it.tier in player.level.tiers] == []
    if setup.auto_draw and state.phase is Phase.PLAYING:
        assert all(state.holder(it.player).hand or not state.drawable(it.player) for it in state.seats)


def check_undo(before, game):
    last = game.entries[-1]
    if game.undoable is last:
        assert game.play(a.Undo(), id="undo", at=last.at).state == before.state


def check_cards(state, dealt):
    """No card is lost or doubled."""
    if state.setup.cards is Cards.PAPER:
        return
    cards = [
        *state.stock,
        *state.out_of_play,
        *(seat.hand.card for seat in state.seats if seat.hand),
        *(placement.card for placement in state.placements if placement.counts),
        *(challenge.card for challenge in state.challenges if not challenge.is_over),
    ]
    found = Counter(card.id for card in cards if card and card.id)
    assert found >= dealt
    assert set(found.values()) == {1}


def check_challenges(game):
    state = game.state
    assert len({challenge.line for challenge in state.challenges}) == len(state.challenges)
    assert sum(challenge.is_on for challenge in state.challenges) <= (state.ending is None)
    for challenge in state.challenges:
        winners = [attempt.player for attempt in state.attempts(challenge.line) if attempt.won]
        assert winners == ([challenge.winner] if challenge.stage == "won" else [])
    if state.phase is Phase.CLOSED:
        happened = [event for entry in game.history for event in entry.events]
        started = [event.line for event in happened if isinstance(event, events.ChallengeStarted)]
        assert len(started) == len(set(started))


def check_ledger(state):
    """The lines add up and, where our pawns moved, the score is simply what stands less the discards."""
    ledger = state.ledger
    for account in ledger.accounts:
        assert [line.square for line in account.lines] == list(itertools.accumulate(it.squares for it in account.lines))
        assert account.points == account.lines[-1].square
        assert [line.rule for line in account.lines] == sorted(line.rule for line in account.lines)
        seat = state.seat(account.player)
        if state.setup.pawns is Pawns.APP and seat.declared_pawn is None and state.setup.house == HouseRules():
            standing = sum(it.points for it in state.cards_of(seat.player) if it.stands and it not in state.unjudged)
            player = state.setup.player(seat.player)
            is_free = player.level is Level.CHILD or state.setup.is_hunt
            assert account.points == player.head_start + standing - (0 if is_free else seat.discards)
    best = max(account.points for account in ledger.accounts)
    leaders = {it.player for it in ledger.accounts if it.points == best or state.setup.is_hunt}
    assert set(ledger.winners) == leaders or (state.unjudged and not ledger.winners)
