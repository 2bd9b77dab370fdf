import pytest

from engine import Card, Deck, Problem, Tier


def test_a_deck_finds_its_piles_and_cards():
    cards = (Card(1, Tier.GREEN, "B"), Card(7, Tier.RED, "C + violet"))
    deck = Deck(cards)
    assert (deck.pile(Tier.RED), deck.pile(Tier.YELLOW)) == (cards[1:], ())
    assert (deck.card(7), deck.card(2)) == (cards[1], None)


@pytest.mark.parametrize(("ids", "code"), [((), "deck_empty"), ((1, 1), "deck_ids"), ((1, None), "deck_ids")])
def test_a_deck_needs_numbered_cards(ids, code):
    with pytest.raises(Problem, match=code):
        Deck(tuple(Card(number, Tier.GREEN, "B") for number in ids))


def test_a_card_has_at_most_two_traits():
    with pytest.raises(Problem, match="card_too_many_traits"):
        Card(None, Tier.RED, "A + B + C")
