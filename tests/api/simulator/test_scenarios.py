import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from api.simulator.camera import TABLE_HEIGHT, TABLE_WIDTH
from api.simulator.faces import Face
from api.simulator.scenarios import Habits, random_script
from tests.api.simulator.test_clip import BLOCK
from verifier.track.zones import Zones

FACES = [Face(np.zeros((14, 10, 3), np.uint8), "A")]


@settings(max_examples=30)
@given(st.integers(0, 10_000), st.integers(1, 6), st.booleans())
def test_a_random_game_could_be_played_by_people(seed, players, pile_up):
    script = random_script([BLOCK], FACES, 30, players, seed, Habits(pile_up=pile_up))
    objects = [piece for piece in script.pieces if piece.kind == "object"]
    assert len(objects) == 30
    for piece in objects:
        first = piece.rests[0]
        assert Zones.for_seats(players).seat_at(first.pose.x / TABLE_WIDTH, first.pose.y / TABLE_HEIGHT) == piece.player
        assert first.end - first.start >= 2
        assert not pile_up or piece.pose_at(script.end)
    for player in range(players):
        times = [
            time for gesture in script.gestures if gesture.player == player for time in (gesture.start, gesture.end)
        ]
        assert times == pytest.approx(sorted(times))  # one arm each


def test_the_seed_decides_the_game():
    def game(seed):
        return [(gesture.start, gesture.spot) for gesture in random_script([BLOCK], FACES, seed=seed).gestures]

    assert game(1) == game(1) != game(2)


def test_a_long_game_has_every_distraction_and_all_six_reach_in_at_once():
    script = random_script([BLOCK], lambda sprite, chance: FACES[0], 200)
    assert {piece.kind for piece in script.pieces} == {"object", "card", "discard", "pawn", "pile", "board"}
    assert {piece.kind for gesture in script.gestures for piece, *_ in gesture.slides} == {"object", "pawn"}
    assert {light.seconds > 0 for light in script.lights} == {True, False}
    assert script.shadows and script.bumps
    assert max(sum(one.start <= other.start < one.end for one in script.gestures) for other in script.gestures) == 6
