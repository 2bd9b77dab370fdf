import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cards.words import LANGUAGES, fold, initial, without_article

LATIN = st.text("abcXYZéÈçÇœŒæïÔ '’-!\u00a0", max_size=20)


def test_folding_drops_case_accents_ligatures_and_punctuation():
    assert fold("L’Œuf-Dur, ÉTÉ !") == "l oeuf dur ete"


@pytest.mark.parametrize(
    ("name", "language", "noun", "letter"),
    [
        ("une cuillère à soupe", "fr", "cuillère à soupe", "C"),
        ("L’Éponge", "fr", "Éponge", "E"),
        ("lʼéponge", "fr", "éponge", "E"),
        ("l´éponge", "fr", "éponge", "E"),
        ("l éponge", "fr", "éponge", "E"),
        ("un œuf", "fr", "œuf", "O"),
        ("de l'eau", "fr", "eau", "E"),
        ("de la  colle", "fr", "colle", "C"),
        ("c'est une tasse", "fr", "tasse", "T"),
        ("« une tasse »", "fr", "tasse", "T"),
        ("son stylo", "fr", "stylo", "S"),
        ("lampe", "fr", "lampe", "L"),
        ("des dés", "fr", "dés", "D"),
        ("dessous de verre", "fr", "dessous de verre", "D"),
        ("An apple.", "en", "apple", "A"),
        ("it's a mug", "en", "mug", "M"),
        ("the thermos", "en", "thermos", "T"),
        ("anorak", "en", "anorak", "A"),
        ("a", "en", "a", "A"),
        ("la lampe", "en", "la lampe", "L"),
    ],
)
def test_the_article_is_ignored(name, language, noun, letter):
    assert (without_article(name, language), initial(name, language)) == (noun, letter)


@given(st.text(max_size=30))
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@given(LATIN, st.sampled_from(LANGUAGES))
def test_case_and_the_way_accents_are_stored_do_not_matter(name, language):
    for other in (name.upper(), unicodedata.normalize("NFD", name)):
        assert (fold(other), initial(other, language)) == (fold(name), initial(name, language))
