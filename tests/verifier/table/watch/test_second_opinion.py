import cv2
import numpy as np
import pytest

from verifier.imaging.geometry import Box
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.observation import Observation
from verifier.table.watch.happenings import Arrival, Doubt, Excerpt, TableCard
from verifier.table.watch.scene import Kind
from verifier.table.watch.second_opinion import CARD_LIKE, HAND_LIKE, PAWN_LIKE, mistaken_for

LEXICON = Knowledge().lexicon
BAND = [(10, 30), (50, 10), (58, 26), (18, 46)]
WEDGE = [(10, 10), (58, 30), (10, 40)]


def test_the_names_for_cards_hands_and_pawns_are_in_the_lexicon():
    assert (CARD_LIKE | HAND_LIKE | PAWN_LIKE) - set(LEXICON.position) == set()


@pytest.mark.parametrize(
    ("shape", "chance", "kind"), [(BAND, 0.5, Kind.CLUTTER), (BAND, 0.9, None), (WEDGE, 0.5, None)]
)
def test_the_coloured_band_of_a_card_is_no_object_unless_the_model_is_sure(shape, chance, kind):
    box, mask = Box(0, 0, 64, 64), cv2.fillPoly(np.zeros((64, 64), np.uint8), [np.array(shape)], 1) > 0
    excerpt, card = Excerpt(np.zeros((64, 64, 3), np.uint8), box), TableCard(np.zeros((4, 2)))
    things = chance * (np.arange(len(LEXICON)) == LEXICON.position["eraser"])
    seen = Observation(np.zeros(8), things, {}, {}, box, ())
    assert mistaken_for(Arrival(1, box, excerpt, mask, card, doubt=Doubt.ARTWORK), seen, LEXICON) is kind
