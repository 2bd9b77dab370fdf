"""Seeded random games in each of the 24 modes. REFEREE_TEST_GAMES sets how many a mode."""

import itertools
import json
import os
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Cards, Entry, Game, HouseRules, IllegalAction, Pawns, Phase, Player, Setup, Variant, Verdicts, events
from engine import actions as a
from tests.engine.game.invariants import check_fair
from tests.engine.game.random_play import any_action, likely_action
from tests.engine.table import NAMES, deck_of

GAMES_A_MODE = int(os.environ.get("REFEREE_TEST_GAMES", "85"))
MODES = list(itertools.product(Variant, Verdicts, Cards, Pawns))
DECKS = (deck_of(12, 12, 12), deck_of(3, 3, 3), deck_of(0, 4, 1))
HOUSES = (HouseRules(), HouseRules(), HouseRules(None, 4, False, 1, keep_scores_on_board=True))


@pytest.mark.parametrize("mode", MODES, ids="-".join)
@settings(max_examples=GAMES_A_MODE)
@given(seed=st.integers(0, 2**32))
def test_a_random_game_keeps_every_promise_and_ends(mode, seed):
    random = Random(f"{mode}{seed}")
    teams = random.random() < 0.2
    players = [Player(name, members=(f"{name} 1", f"{name} 2") * teams) for name in NAMES[: random.randint(2, 6)]]
    deck = random.choice(DECKS)
    game = Game.new(Setup(tuple(players), "fr", *mode, house=random.choice(HOUSES)), deck, random.shuffle)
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
    assert Game.replay(map(Entry.from_record, json.loads(stored))) == game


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
            standing = sum(placement.points for placement in state.cards_of(seat.player) if placement.stands)
            assert account.points == standing - seat.discards
    best = max(account.points for account in ledger.accounts)
    assert set(ledger.winners) == {account.player for account in ledger.accounts if account.points == best}
