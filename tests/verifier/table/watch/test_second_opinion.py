from verifier.knowledge.knowledge import Knowledge
from verifier.table.watch.second_opinion import CARD_LIKE, HAND_LIKE, PAWN_LIKE


def test_the_names_for_cards_hands_and_pawns_are_in_the_lexicon():
    assert (CARD_LIKE | HAND_LIKE | PAWN_LIKE) - set(Knowledge().lexicon.position) == set()
