import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cards.traits import InvalidCard, Trait, parse_traits


@pytest.mark.parametrize(
    ("card", "texts"),
    [
        ("C + violet", ["C", "violet"]),
        ("c+violet", ["c", "violet"]),
        ("  blue\u00a0＋ made  of\nmetal ", ["blue", "made of metal"]),
        ("e\u0301pais", ["épais"]),
    ],
)
def test_a_card_has_one_trait_or_two(card, texts):
    assert [trait.text for trait in parse_traits(card)] == texts


@pytest.mark.parametrize(
    ("card", "code"),
    [
        ("", "card_empty"),
        (" + ", "card_empty"),
        ("?!", "card_empty"),
        ("C +", "card_trait_missing"),
        ("C ++ violet", "card_trait_missing"),
        ("C + violet + rond", "card_too_many_traits"),
        ("x" * 121, "card_too_long"),
    ],
)
def test_anything_else_is_refused_with_its_cause(card, code):
    with pytest.raises(InvalidCard) as caught:
        parse_traits(card)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("text", "letter"),
    [("c", "C"), ("É", "E"), ("Œ", "O"), ("ç", "C"), ("« B »", "B"), ("7", None), ("or", None), ("я", None)],
)
def test_one_letter_is_a_letter_trait(text, letter):
    assert Trait(text).letter == letter


@given(st.text(max_size=40) | st.text("aÉ +\u0301\u00a0.", max_size=8))
def test_any_text_is_refused_or_reads_back_the_same(card):
    try:
        traits = parse_traits(card)
    except InvalidCard:
        return
    assert 1 <= len(traits) <= 2
    assert parse_traits(" + ".join(trait.text for trait in traits)) == traits
    assert all(trait.letter is None or "A" <= trait.letter <= "Z" for trait in traits)
