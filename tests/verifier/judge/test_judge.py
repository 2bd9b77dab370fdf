"""The judge's logic, on observations made up from the lexicon."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.check.wording import verdict_json
from engine import Outcome, Problem
from verifier import Verdict
from verifier.imaging.geometry import Box
from verifier.observe.observation import Lesson, PictureFault


@pytest.mark.parametrize(
    ("things", "card", "language", "expected"),
    [
        ({"spoon": 1}, "C", "fr", "yes"),
        ({"spoon": 1}, "F", "en", "no"),
        ({"spoon": 1}, "U", "fr", "no"),
        ({"mug": 1}, "T", "fr", "yes"),
        ({"mug": 1}, "M", "fr", "yes"),
        ({"mug": 1}, "O", "fr", "no"),
        ({"egg": 1}, "O", "fr", "yes"),
        ({"scarf": 1}, "E", "fr", "yes"),
        ({"spoon": 0.25, "table-knife": 0.25, "scissors": 0.25, "key": 0.25}, "C", "fr", "yes"),
        ({"spoon": 0.7, "fork": 0.3}, "F", "fr", "unsure"),
        ({"spoon": 0.15}, "C", "fr", "unsure"),
        ({"spoon": 0.15}, "B", "fr", "unsure"),
    ],
)
def test_r4_a_letter_weighs_every_fair_name_of_every_likely_thing(referee, seeing, things, card, language, expected):
    assert referee.judge.decide(seeing(things), card, language).outcome == expected


@pytest.mark.parametrize(
    ("card", "name", "expected", "reason"),
    [
        ("C", "une cuillère à soupe", "yes", "named_yes"),
        ("C", "CUILLERES", "yes", "named_yes"),
        ("S", "cuillère", "no", "named_no"),
        ("F", "fourchette", "no", "claim_no"),
        ("T", "un truc", "no", "claim_vague"),
        ("R", "rouge cuillère", "no", "named_no"),
        ("S", "spoon", "no", "foreign_no"),
    ],
)
def test_a_claimed_name_must_fit_both_the_letter_and_the_object(referee, seeing, card, name, expected, reason):
    (trait,) = referee.judge.decide(seeing({"spoon": 1}), card, "fr", name).traits
    assert (trait.outcome, trait.reason.code) == (expected, reason)


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        ("C + VIOLETTE", "yes"),
        ("purple + C", "yes"),
        ("C + rouge", "no"),
        ("pas rouge", "yes"),
        ("comestible", "no"),
        ("C + sent bon", "unsure"),
        ("F + sent bon", "no"),
        ("warm right now", "unsure"),
        ("violet foncé", "unsure"),
        ("light green", "no"),
    ],
)
def test_a_card_is_no_if_any_trait_is_then_unsure_if_any_is(referee, seeing, card, expected):
    assert referee.judge.decide(seeing({"spoon": 1}), card, "fr").outcome == expected


@pytest.mark.parametrize(
    ("letter", "language", "reason"),
    [("S", "en", "These are scissors, with an S."), ("C", "fr", "Ce sont des ciseaux, avec un C.")],
)
def test_a_plural_name_is_worded_as_one(referee, seeing, letter, language, reason):
    verdict = referee.judge.decide(seeing({"scissors": 1}), letter, language)
    assert referee.describe(verdict, language)["traits"][0]["reason"] == reason


@pytest.mark.parametrize(
    ("thing", "card", "expected"),
    [
        ("frying-pan", "bigger than your hand", "yes"),
        ("frying-pan", "smaller than your hand", "no"),
        ("key", "qui est plus petit que la main", "yes"),
        ("key", "PLUS GRAND QUE LA MAIN", "no"),
        ("microwave", "weighs more than a kilo", "yes"),
        ("key", "weighs more than a kilo", "no"),
        ("smartphone", "smaller than your hand", "unsure"),
    ],
)
def test_a_comparison_is_not_taken_for_its_opposite(referee, seeing, thing, card, expected):
    assert referee.judge.decide(seeing({thing: 1}), card, "en").outcome == expected


@pytest.mark.parametrize("card", ["bigger than your hand", "used for gluing", "not used for gluing"])
def test_no_fact_is_asserted_of_an_unknown_thing(referee, seeing, card):
    assert referee.judge.decide(seeing({"spoon": 0.02}), card, "en").outcome == "unsure"


@pytest.mark.parametrize(
    ("card", "expected"),
    [("C, violet", "yes"), ("C / VERT", "no"), ("F violet", "no"), ("long et violet", "yes"), ("C & chaud", "unsure")],
)
def test_two_traits_without_their_plus_sign_must_both_hold(referee, seeing, card, expected):
    verdict = referee.judge.decide(seeing({"spoon": 1}), card, "fr")
    assert [(trait.trait, trait.outcome) for trait in verdict.traits] == [(card, expected)]


def test_the_rulebooks_banknote_is_not_thick(referee, seeing):
    assert referee.judge.decide(seeing({"banknote": 1}), "épais", "fr").outcome is Outcome.NO


@pytest.mark.parametrize("fault", PictureFault)
def test_a_picture_that_cannot_be_trusted_is_unsure_and_says_why(referee, seeing, fault):
    verdict = referee.judge.decide(replace(seeing({"spoon": 1}), fault=fault), "C + violet", "fr")
    assert verdict.outcome is Outcome.UNSURE
    assert {trait.reason.code for trait in verdict.traits} == {f"see_{fault}"}


def test_what_the_table_taught_beats_what_the_model_sees(referee, seeing):
    taught = replace(seeing({"spoon": 1}), lesson=Lesson(thing="fork", colour="red"))
    assert referee.judge.decide(taught, "F + rouge", "fr").outcome is Outcome.YES


TRAITS = st.sampled_from(
    ["C", "é", "bleu", "not red", "doré", "lourd", "en bois", "rayé", "violt", "chaud", "{x}", "<b>"]
)


@given(
    traits=st.lists(TRAITS, min_size=1, max_size=2),
    thing=st.sampled_from(["spoon", "scissors", "banana", "sock"]),
    chance=st.floats(0.01, 1),
    name=st.sampled_from([None, "", "  ", "!", "l'", "cuillère", "{name}", "objet", "fruit"]),
    language=st.sampled_from(["fr", "en"]),
)
def test_every_verdict_can_be_worded_and_stored(referee, seeing, traits, thing, chance, name, language):
    verdict = referee.judge.decide(seeing({thing: chance}), " + ".join(traits), language, name)
    worded = verdict_json(verdict, referee.knowledge, language)
    assert [trait["trait"] for trait in worded["traits"]] == traits
    assert all(trait["reason"] and 0.5 <= trait["confidence"] < 1 for trait in worded["traits"])
    assert Verdict.from_record(json.loads(json.dumps(verdict.to_record()))) == verdict


def test_a_verdict_stored_in_version_1_opens():
    record = json.loads("""{"version": 1, "card": "C", "outcome": "yes", "claim": null,
        "seen": {"thing": "spoon", "colour": "purple", "box": [1, 2, 3, 4], "outline": [[1, 2]],
                 "likely_things": [["spoon", 0.9]], "colour_shares": [["purple", 1.0]], "taught_name": null},
        "traits": [{"trait": "C", "outcome": "yes", "confidence": 0.97,
                    "reason": {"code": "letter_yes", "values": {"thing": "spoon", "letter": "C"}}}]}""")
    verdict = Verdict.from_record(record)
    assert (verdict.outcome, verdict.seen.box, verdict.confidence) == (Outcome.YES, Box(1, 2, 3, 4), 0.97)


def test_an_endless_name_is_refused(referee, seeing):
    with pytest.raises(Problem, match="name_too_long"):
        referee.judge.decide(seeing({"spoon": 1}), "C", "fr", "c" * 200)
