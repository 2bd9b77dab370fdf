import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier.knowledge.sounds import rhyme, sound_key, syllables


def pairs(language, text):
    return [(*pair.split("/"), language) for pair in text.split()]


@pytest.mark.parametrize(
    ("one", "other", "language"),
    pairs("fr", "chapo/chapeau sitron/citron boutèy/bouteille pinso/pinceau jirafe/girafe krèyon/crayon fone/faune")
    + pairs("en", "rench/wrench lite/light pensil/pencil kup/cup tee/tea"),
)
def test_two_spellings_of_one_word_sound_alike(one, other, language):
    assert sound_key(one, language) == sound_key(other, language)


@pytest.mark.parametrize(
    ("one", "other", "language"),
    pairs("fr", "brique/briquet pain/bain bol/boule coussin/cousin ballon/balle") + pairs("en", "cap/cape ball/bell"),
)
def test_other_words_do_not(one, other, language):
    assert sound_key(one, language) != sound_key(other, language)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("fr", "clé1 pied1 poire1 citron2 assiette2 cuillère2 bouteille2 tablier3 parapluie3 ordinateur4"),
        ("en", "key1 plate1 grapes1 apple2 glasses2 boxes2 notebook2 banana3 pineapple3 calculator4"),
    ],
)
def test_syllables_are_counted_as_they_are_spoken(language, words):
    assert [f"{word[:-1]}{syllables(word[:-1], language)[0]}" for word in words.split()] == words.split()


@pytest.mark.parametrize(
    ("answer", "cases"),
    [
        (True, pairs("fr", "stylo/bateau lapin/main clé/panier verre/hiver") + pairs("en", "key/tree plate/eight")),
        (False, pairs("fr", "pomme/citron tasse/chat") + pairs("en", "hammer/paper cup/cat book/spoon")),
        (None, pairs("en", "bread/red")),
    ],
)
def test_rhymes(answer, cases):
    assert [case for case in cases if rhyme(*case) is not answer] == []


@given(st.text(max_size=20), st.text(max_size=20), st.sampled_from(["fr", "en"]))
def test_any_text_has_a_sound_and_rhymes_both_ways(one, other, language):
    assert rhyme(one, other, language) is rhyme(other, one, language)
    assert syllables(one, language)[0] >= 0
