"""Traits that are parsed, then calculated."""

import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine import Problem
from verifier import Verdict
from verifier.knowledge.nodes import is_read

CASES = {
    # A red apple, of 8 cm and 170 g.
    ("apple", "fr", "yes"): (
        "pas bleu|ni bleu ni vert|n'est ni long ni en métal|tout sauf vert|rouge ou vert|sucré ou salé"
        "|jaune, vert ou rouge|soit un fruit soit un légume|rouge mais pas long|un fruit sauf une poire"
        "|sans pile ni moteur|commence par A ou P|ne commence ni par A ni par B|rond rouge|rouje|une pomme"
        "|une pomme rouge|pomme|pas une poire|plus petit qu'une main|plus lourd qu'une clé|moins de 1,5 kg"
        "|pas plus de 20cm|entre 4 et 15 cm|pèse plus de cent grammes|plus petit qu'un éléphant|tient dans un seau"
        "|de la taille d'une orange|commence par une consonne|commence par PO|finit par E|contient un M"
        "|contient deux M|sans la lettre A|nom de cinq lettres|moins de 6 lettres|une syllabe|rime avec gomme"
        "|nom féminin|a une lettre double|on entend le son [o]"
        "|son nom ne contient pas de S|commence comme poire|la deuxième lettre est un O|initiale entre N et Z"
        "|un nombre impair de lettres|nom plus court que banane|se dit avec la|s'écrit sans accent|un E à la fin"
        "|d'une autre couleur que le vert|pas bleu du tout|monosyllabe"
    ),
    ("apple", "fr", "no"): (
        "pas rouge|ni rouge ni vert|tout sauf du rouge|bleu ou vert|rouge et en métal|autre que rouge"
        "|ne commence pas par P|une banane|une fourmi|des ciseaux|plus lourd qu'une guitare|plus grand que ta tête"
        "|plus de 30 cm|plus lourd que dix pommes|tient dans un dé à coudre|commence par une voyelle"
        "|commence par CH|finit par -ette|contient un Z|7 lettres|trois syllabes|rime avec ballon|nom masculin"
        "|avec un accent|on entend [on]|carré|énorme"
        "|commence et finit par la même lettre|nom en plusieurs mots|au moins deux P|sans P au début|on dit un"
    ),
    ("apple", "fr", "unsure"): (
        "plus gros qu'une orange|moins de 8 cm|plus de 150 g|plus grand qu'un zorglub|deux syllabes"
        "|rouge et chaud|bleu ou chaud|plus haut qu'une clé USB|commence comme ton prénom|a une lettre muette"
    ),
    ("apple", "en", "yes"): (
        "neither blue nor green|anything but green|not blue or green|either round or long|a red apple"
        "|no bigger than a football|under 6 inches|weighs less than a pound|starts with a vowel|ends in LE"
        "|a five-letter word|two syllables|has a P in it|doesn't contain an S|does not exceed 40 cm"
        "|starts with the same letter as ant|starts with a letter from A to M|second letter is P"
    ),
    ("apple", "en", "no"): (
        "everything except red and blue|not red|heavier than a brick|over a foot long|rhymes with cat|plate"
    ),
    ("apple", "en", "unsure"): ("feminine"),
}
CARDS = [
    (thing, language, card, expected)
    for (thing, language, expected), cards in CASES.items()
    for card in cards.split("|")
]


@pytest.mark.parametrize(("thing", "language", "card", "expected"), CARDS)
def test_a_trait_is_read_and_calculated_without_the_text_encoder(
    referee, seeing, monkeypatch, thing, language, card, expected
):
    monkeypatch.setattr(referee.concepts, "_texts", None)
    assert referee.judge.decide(seeing({thing: 1}, "red"), card, language).outcome == expected


def test_between_two_colours_is_surely_one_of_them(referee, seeing):
    seen = seeing({"apple": 1}, {"red": 0.3, "orange": 0.3, "yellow": 0.4})
    assert [referee.judge.decide(seen, card, "en").outcome for card in ("red", "red or orange")] == ["unsure", "yes"]


def test_an_unknown_noun_is_never_a_yes(referee, seeing):
    assert referee.judge.decide(seeing({"banana": 1}), "une nèfle", "fr").outcome != "yes"


@pytest.mark.parametrize("text", ["a du chien et du charme", "keeps the doctor away", "plus long que large"])
def test_what_is_not_read_stays_whole_as_free_text(referee, text):
    assert referee.knowledge.parse(text, "fr").text == text


LEAVES = st.one_of(
    st.sampled_from(
        ["rouge", "bleu", "foncé", "rond", "carré", "en bois", "comestible", "opaque", "une pomme", "juteux"]
    ),
    st.builds(
        "plus {} qu'{}".format, st.sampled_from(["grand", "léger", "long"]), st.sampled_from(["une main", "un bol"])
    ),
    st.builds(
        "{} de {} {}".format,
        st.sampled_from(["plus", "moins"]),
        st.integers(1, 60),
        st.sampled_from(["cm", "g", "lettres"]),
    ),
    st.builds("{} {}".format, st.sampled_from(["commence par", "finit par", "contient un"]), st.sampled_from("BCEPS")),
    st.sampled_from(["rime avec bateau", "nom féminin", "2 syllabes"]),
)
THINGS = st.dictionaries(
    st.sampled_from(["apple", "mug", "key", "hammer", "sock", "plate"]), st.floats(0.01, 1), min_size=1
)
NAMES = st.sampled_from([None, None, "pomme", "mug", "klé", "zorglub", "hammer"])


@pytest.fixture(scope="module")
def judged(referee, seeing):
    def judged(things, card, name=None):
        total = max(1, sum(things.values()))
        seen = seeing(
            {thing: chance / total for thing, chance in things.items()}, {"red": 0.7, "blue": 0.2, "black": 0.1}
        )
        assert is_read(referee.knowledge.parse(card, "fr")), card
        return referee.judge.decide(seen, card, "fr", name).outcome

    return judged


@settings(max_examples=300)
@given(THINGS, LEAVES, NAMES, st.sampled_from(["pas {}", "tout sauf {}", "not {}"]))
def test_a_trait_and_its_negation_are_never_both_yes(judged, things, trait, name, negation):
    outcomes = {judged(things, card, name) for card in (trait, negation.format(trait))}
    assert outcomes != {"yes"}
    assert name or outcomes in ({"yes", "no"}, {"unsure"})


@given(THINGS, LEAVES, LEAVES)
def test_neither_is_the_opposite_of_either_in_any_order(judged, things, one, other):
    assume("une pomme" not in (one, other) or "qu'" not in one + other)  # "plus grand qu'un bol ou une pomme"
    either = judged(things, f"{one} ou {other}")
    assert either == judged(things, f"{other} ou {one}")
    assert {either, judged(things, f"ni {one} ni {other}")} in ({"yes", "no"}, {"unsure"})
    assert either == "yes" or judged(things, one) != "yes"


@given(THINGS, st.integers(1, 2000), st.sampled_from(["mm", "cm", "g"]))
def test_nothing_is_both_over_and_under_a_limit(judged, things, limit, unit):
    assert {judged(things, f"{side} de {limit} {unit}") for side in ("plus", "moins")} != {"yes"}


PIECES = (
    "ni ou or et pas ne sauf but not plus moins de que qu' than 0 1,5 cm kg ² "
    "lettres commence par rime avec le son [ ] a un rouge pomme , - é ß 字"
)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join) | st.text(max_size=40),
    NAMES | st.text(max_size=20),
    st.sampled_from(["fr", "en"]),
)
def test_any_text_gets_a_verdict_that_can_be_worded_and_stored(referee, seeing, card, name, language):
    try:
        verdict = referee.judge.decide(seeing({"apple": 0.7, "mug": 0.3}), card, language, name)
    except Problem as problem:
        assert problem.code.startswith("card_")
    else:
        assert all(trait["reason"] for trait in referee.describe(verdict, language)["traits"])
        assert Verdict.from_record(json.loads(json.dumps(verdict.to_record()))) == verdict
