import numpy as np
import pytest

from api.simulator.stills import still_photo
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region
from verifier.observe.room import Room

MUG, HAND = Region.of_box(Box(200, 200, 90, 110)), Region.of_box(Box(290, 240, 140, 240))
BARE = still_photo(None, cloth="flowers", size=(480, 480)).rgb


def with_(*things):
    rgb = BARE.copy()
    for thing in things:
        rgb[thing.box.slices] = (30, 60, 160) if thing is MUG else (150, 90, 70)
    return rgb


@pytest.mark.parametrize("gains", [(1, 1, 1), (0.7, 0.7, 0.7), (1.1, 0.95, 0.8)])
def test_what_stood_there_is_known_whatever_the_exposure_and_an_empty_hand_does_not_hold_it(gains):
    room = Room(np.clip(with_(MUG, HAND) * gains, 0, 255).astype(np.uint8), [with_(MUG)[::5, ::5]])
    assert (room.stood_before(MUG, [HAND]), room.is_new(MUG), room.is_new(HAND)) == (True, False, True)


def test_what_was_held_up_from_the_start_came_with_its_hand():
    assert not Room(with_(MUG, HAND), [with_(MUG, HAND)]).stood_before(MUG, [HAND])


def test_a_thing_stood_there_even_if_someone_hid_it_in_some_moments():
    assert Room(with_(MUG), [BARE, with_(MUG), BARE]).stood_before(MUG, [])


@pytest.mark.parametrize("earlier", [[], [0 * BARE], [255 - BARE]], ids=["none", "dark", "elsewhere"])
def test_without_a_picture_of_this_room_nothing_is_new_or_old(earlier):
    room = Room(with_(MUG), earlier)
    assert not room.is_new(MUG) and not room.stood_before(MUG, [])
