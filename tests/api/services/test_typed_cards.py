import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.cards.typed import spelt_out
from engine.cards.traits import InvalidCard, parse_traits
from tests.api.web.fakes import knowledge


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        ("rond bleu", "rond + bleu"),
        ("S, bleu", "S + bleu"),
        ("s bleu", "s + bleu"),
        ("bleu S", "bleu + S"),
        ("A rouge", "A + rouge"),
        ("rond et bleu", "rond + bleu"),
        ("blanc / bleu", "blanc + bleu"),
        ("soft  pink", "soft + pink"),
        ("B - made of wood", "B + made of wood"),
        ("en bois rouge", "en bois + rouge"),
        ("S, qui fait rire mamie", "S + qui fait rire mamie"),
        ("C+violet", "C + violet"),
    ],
)
def test_two_traits_get_their_plus_sign(typed, card):
    assert spelt_out(typed, knowledge()) == card


@pytest.mark.parametrize(
    "typed",
    [
        *("rond", "en bois", "bleu clair", "bleu vert", "light blue", "pas rouge", "rouge ou vert"),
        *("ni rouge, ni vert", "A, B ou C", "a ball", "plus lourd qu'une pomme", "commence par S", "T-shirt"),
    ],
)
def test_one_trait_stays_whole(typed):
    assert spelt_out(typed, knowledge()) == typed


@given(st.lists(st.sampled_from(["rond", "bleu", "S", "a", "et", " ", ",", "+", "-", "é", "/"]), max_size=7))
def test_any_typing_is_refused_or_gives_a_card_that_stays_as_it_is(keys):
    try:
        parse_traits(typed := "".join(keys))
    except InvalidCard:
        return
    card = spelt_out(typed, knowledge())
    assert spelt_out(card, knowledge()) == card
