import numpy as np
import pytest

from tests.verifier.table.spread.shapes import card
from verifier.imaging.geometry import Box
from verifier.table.spread.crowding import parted_by_cards
from verifier.table.spread.cutting import sharpened
from verifier.table.spread.found import Found
from verifier.table.spread.look import Look
from verifier.table.spread.pieces import separate_things
from verifier.table.spread.readout import CARD, KINDS, OBJECT, TABLE, Maps


def maps_of(*shapes):
    """Each shape is a disc or a bar with its place and half its length, and its looks as an angle in degrees."""
    chances, angles = np.zeros((80, 80, KINDS), np.float32), np.zeros((80, 80), np.float32)
    y, x = np.ogrid[:80, :80]
    for shape, middle, reach, looks in shapes:
        inside = np.hypot(x - middle, y - 12) < reach if shape == "disc" else (abs(x - middle) < reach) & (y // 2 == 6)
        chances[inside, OBJECT], angles[:, middle - reach :] = 1, np.radians(looks)
    return Maps(chances, np.dstack([np.cos(angles), np.sin(angles)])[::2, ::2])


@pytest.mark.parametrize(
    ("shapes", "count"),
    [
        pytest.param([], 0, id="nothing"),
        pytest.param([("disc", 12, 8, 0), ("disc", 26, 8, 45)], 2, id="an apple against an orange"),
        pytest.param([("disc", 12, 8, 0), ("disc", 26, 8, 10)], 1, id="a pair of glasses"),
        pytest.param([("disc", 12, 8, 0), ("disc", 29, 8, 0)], 2, id="two apples close together"),
        pytest.param([("disc", 12, 8, 0), ("bar", 30, 12, 45)], 1, id="a pan and its handle"),
        pytest.param([("disc", 12, 8, 0), ("bar", 30, 12, 85)], 2, id="a pen against an apple"),
        pytest.param([("bar", 12, 8, 0), ("bar", 29, 8, 20)], 1, id="a spoon with a gleam across it"),
        pytest.param([("bar", 12, 8, 0), ("bar", 40, 8, 0)], 2, id="two spoons"),
    ],
)
def test_things_are_counted(shapes, count):
    assert len(separate_things(maps_of(*shapes))) == count


@pytest.mark.parametrize(("places", "count"), [([70], 1), ([70, 220], 2), ([70, 600], 1)])
def test_twins_that_touch_are_parted_if_each_has_a_card(places, count):
    look = Look(Box(0, 0, 800, 800), None, maps_of(("disc", 12, 8, 0), ("disc", 26, 8, 0)))
    assert len(parted_by_cards(look, [card(x, 90) for x in places])) == count


@pytest.mark.parametrize(("place", "count"), [(140, 1), (30, 2)])
def test_two_bodies_on_one_card_are_one_object(place, count):
    look = Look(Box(0, 0, 800, 800), None, maps_of(("disc", 12, 8, 0), ("disc", 26, 8, 45)))
    assert len(parted_by_cards(look, [card(place, 90)])) == count


@pytest.mark.parametrize(("cards", "is_label"), [([], True), ([card(150, 50)], False)])
def test_print_inside_an_object_is_its_label_unless_a_card_lies_there(cards, is_label):
    look = Look(Box(0, 0, 800, 800), None, maps_of(("disc", 20, 10, 0)), cards)
    look.maps.chances[..., TABLE] = 1 - look.chance(OBJECT)
    look.maps.chances[9:15, 17:23] = np.eye(KINDS)[CARD]
    look.absorb_labels()
    assert look.things[0][12, 20] == is_label


def test_colours_move_a_coarse_edge_to_the_true_one():
    rgb, chance = np.full((112, 112, 3), 230, np.uint8), np.zeros((16, 16), np.float32)
    rgb[31:81, 31:81] = (200, 30, 30)
    chance[4:12, 4:12] = 0.7
    chance[5:11, 5:11] = 1
    assert Box.around(sharpened(rgb, chance)) == Box(31, 31, 50, 50)


def test_a_mask_keeps_its_place_at_any_resolution():
    mask = np.zeros((10, 10), bool)
    mask[2:6, 5:9] = True
    found = Found.within(Box(100, 200, 400, 400), mask)
    assert found.box == Box(300, 280, 160, 160)
    assert Box.around(found.drawn(Box(200, 200, 400, 400), 100, 100)) == Box(25, 20, 40, 40)
