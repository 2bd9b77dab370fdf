import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verifier.detect.shapes import block, card
from verifier.detect.pairing import FARTHEST, gap, pair_up
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

TIDY = [block(0, 1000), block(400, 1000), block(800, 1000)], [card(120, 1000), card(520, 1000), card(920, 1000)]


@pytest.mark.parametrize(
    ("objects", "cards", "expected"),
    [
        pytest.param([block(0, 0)], [], {}, id="no card"),
        pytest.param([], [card(0, 0)], {}, id="no object"),
        pytest.param([block(20, 20)], [card(125, 0), card(0, 0)], {0: 1}, id="under beats beside"),
        pytest.param([block(105, 0), block(30, 50, 30, 30)], [card(0, 0)], {1: 0}, id="a ring on it beats a neighbour"),
        pytest.param([block(0, 0)], [card(300, 0)], {0: 0}, id="a lone pair may lie well apart"),
        pytest.param([block(0, 0)], [card(900, 0)], {}, id="but not across the table"),
        pytest.param(
            [block(0, 0), block(270, 0), block(540, 0)],
            [card(140, 0), card(410, 0), card(680, 0)],
            {0: 0, 1: 1, 2: 2},
            id="a row is settled by its ends, though each card is nearer the next object",
        ),
        pytest.param(
            [block(0, 0), block(550, 0), block(1100, 0)],
            [card(320, 0), card(870, 0), card(1420, 0)],
            {0: 0, 1: 1, 2: 2},
            id="and so is a loose one",
        ),
        pytest.param(
            [block(0, 0), block(150, 0), block(300, 0)],
            [card(150, 0), card(300, 0), card(450, 0)],
            {1: 0, 2: 1},
            id="a hidden card and a bare one do not shift the row between them",
        ),
        pytest.param(
            [*TIDY[0], block(0, 0)],
            [*TIDY[1], card(270, 0)],
            {0: 0, 1: 1, 2: 2},
            id="a bare card is not given to an object whose own is hidden",
        ),
        pytest.param(
            [block(0, 0), block(370, 0)],
            [card(125, 0), card(0, 200)],
            {0: 0},
            id="nor is a plain pair broken up to serve them both",
        ),
    ],
)
def test_pairs(objects, cards, expected):
    assert pair_up(objects, cards) == expected


def test_distance_is_from_the_object_and_not_from_its_box():
    diagonal = Region(Box(0, 0, 600, 600), np.eye(30, dtype=bool))
    assert pair_up([diagonal], [card(480, 0), card(560, 610)]) == {0: 1}


places = st.lists(st.tuples(st.integers(0, 900), st.integers(0, 900)), max_size=5)


@given(places, places)
def test_no_card_serves_twice_or_from_afar(object_places, card_places):
    objects, cards = [block(*place) for place in object_places], [card(*place) for place in card_places]
    pairs = pair_up(objects, cards)
    assert len(set(pairs.values())) == len(pairs)
    assert all(gap(objects[one], cards[its]) <= FARTHEST for one, its in pairs.items())
