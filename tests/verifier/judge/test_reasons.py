"""Reasons state a fact, and agree with the heading and the bars beside them."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.check.reasons import reason_text
from api.services.check.wording import verdict_json
from api.translations import catalogue
from verifier import Reason
from verifier.observe.observation import Lesson


@pytest.mark.parametrize(
    ("thing", "card", "name", "language", "reason"),
    [
        ("table-knife", "C", "couto", "fr", "Ça s'écrit « couteau », avec un C : gagné !"),
        ("lemon", "S", "sitron", "fr", "Ça s'écrit « citron », avec un C, pas avec un S."),
        ("apple", "A", None, "fr", "C'est une pomme : « pomme » commence par P, pas par A."),
        ("ballpoint-pen", "dur", None, "fr", "Un stylo, c'est dur."),
        ("lemon", "de poche", None, "fr", "Un citron, ça tient dans la poche."),
        ("scissors", "edible", None, "en", "Scissors cannot be eaten."),
        ("scissors", "hard", None, "en", "Scissors are hard."),
        ("toothpaste", "edible", None, "en", "Toothpaste cannot be eaten."),
        ("hammer", "plus lourd qu'une pomme", None, "fr", "Un marteau, ça pèse environ 3 fois plus qu'une pomme."),
        ("key", "under 20 cm", None, "en", "A key measures about 6 cm."),
        ("hammer", "finit par E", "marteau", "fr", "« Marteau » finit par U, pas par E."),
    ],
)
def test_a_reason_says_the_fact(referee, seeing, thing, card, name, language, reason):
    verdict = referee.judge.decide(seeing({thing: 1}), card, language, name)
    assert referee.describe(verdict, language)["traits"][0]["reason"] == reason


@pytest.mark.parametrize("language", ["fr", "en"])
def test_every_sentence_can_be_said(referee, language):
    values = {
        "thing": "scissors",
        "than": "apple",
        "heading": "key",
        "property": "wheels",
        "colour": "red",
        "main": "blue",
    }
    values |= dict.fromkeys(("name", "word", "text", "meant", "other", "letter", "letters"), "x")
    values |= dict.fromkeys(("words", "wanted", "known", "percent"), "x")
    values |= {"form": "noun", "habit": "usual", "shares": "red 60 blue 30"}
    values |= dict.fromkeys(("count", "times", "cm", "grams", "their_cm", "their_grams"), "2")
    for key in catalogue(language):
        if key.startswith("reason."):
            sentence = reason_text(Reason(key.removeprefix("reason."), values), referee.knowledge, language)
            assert re.fullmatch(r"[^{}]+[.!?]", sentence), key


def test_every_predicate_belongs_to_a_property_and_has_its_denial(referee):
    keys = {key for key in catalogue("fr") if key.startswith("property.")} - {"property.not"}
    worded = {key.split(".")[1] for key in keys}
    assert worded <= set(referee.knowledge.properties)
    assert keys == {f"property.{name}{ending}" for name in worded for ending in ("", ".not")}


def test_a_taught_name_is_the_one_that_the_reason_uses(referee, seeing):
    seen = replace(seeing({"plastic-punnet": 1}), lesson=Lesson(thing="tray", name="plateau-repas"))
    worded = referee.describe(referee.judge.decide(seen, "dur", "fr"), "fr")
    assert worded["object"]["name"] in worded["traits"][0]["reason"]


THINGS = ["spoon", "fork", "key", "hammer", "apple", "scissors"]
COLOURS = ["red", "blue", "grey", "silver", "white"]
CARDS = ["C", "F", "S", "edible", "sharp", "under 12 cm", "a fork", "ends with N", "tiny", "grey", "red", "red + blue"]


def distributions(names):
    weights = st.dictionaries(st.sampled_from(names), st.integers(1, 20), min_size=1)
    return weights.map(lambda found: {name: weight / sum(found.values()) for name, weight in found.items()})


@given(distributions(THINGS), distributions(COLOURS), distributions(COLOURS), st.sampled_from(CARDS))
def test_a_reason_agrees_with_the_heading_and_the_bars(referee, seeing, things, colours, shares, card):
    verdict = referee.judge.decide(seeing(things, colours, shares), card, "en")
    worded = verdict_json(verdict, referee.knowledge, "en", details=True)
    heading = worded["object"]
    assert heading["likely_names"][0]["name"] == heading["name"]
    bars = {bar["colour"]: bar["share"] for bar in heading["colour_shares"]}
    assert bars[heading["colour"]] == max(bars.values())
    for trait in worded["traits"]:
        reason = trait["reason"].lower()
        assert heading["name"] in reason or not any(thing in reason for thing in THINGS)
        assert re.findall(r"mainly (\w+)", reason) in ([], [heading["colour"]])
