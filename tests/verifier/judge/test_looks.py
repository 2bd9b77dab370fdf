"""The logic of the traits that a look decides, with instruments that say what the test tells them."""

import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.check.wording import verdict_json
from models.errors import NetworkMissing
from verifier import Verdict
from verifier.imaging.decode import Picture
from verifier.judge.judge import Judge
from verifier.observe.instruments import Instruments
from verifier.observe.observation import Lesson

GREY = Picture.of(np.full((12, 12, 3), 128, np.uint8))


@pytest.fixture(scope="module")
def judged(referee, seeing):
    def judged(thing, card, captions=0.0, answer=0.0, language="en", lesson=None):
        """`captions` and `answer` are log-odds, or give them for a text, or are an error to raise."""
        seen = replace(seeing({thing: 1}), lesson=lesson).in_picture(lambda: GREY)

        def said(what, text):
            if isinstance(what, Exception):
                raise what
            return what(text) if callable(what) else what

        class Told(Instruments):
            def captions(self, detail, name):
                return seen.vector * said(captions, detail.having) / 100

            def answer(self, view, question):
                return said(answer, question)

        instruments = Told(referee.encoder, referee.concepts, referee.observer.colours, referee.networks.ocr, None)
        return Judge(referee.knowledge, instruments, referee.encoder.record.thresholds()).decide(seen, card, language)

    return judged


OPPOSITES = [
    ("open", "closed"),
    ("empty", "full"),
    ("switched on", "switched off"),
    ("with long sleeves", "with short sleeves"),
    ("with long sleeves", "sleeveless"),
    ("with a lid", "without a lid"),
    ("has a cord", "cordless"),
    ("striped", "plain"),
    ("dirty", "clean"),
    ("with a wooden handle", "no handle"),
    ("with some red", "no red"),
    ("all one colour", "at least two colours"),
]
ODDS = st.lists(st.floats(-12, 12), min_size=7, max_size=7).map(
    lambda it: lambda text: it[zlib.crc32(text.encode()) % 7]
)


@given(st.sampled_from(["t-shirt", "jam-jar", "table-lamp", "power-drill"]), st.sampled_from(OPPOSITES), ODDS, ODDS)
def test_a_trait_and_its_opposite_are_never_both_yes(judged, thing, cards, captions, answer):
    assert {judged(thing, card, captions, answer).outcome for card in cards} != {"yes"}


def test_instruments_that_say_yes_to_everything_get_no_yes_for_either_of_two_rivals(judged):
    assert judged("t-shirt", "with a pocket", 12, 12).outcome == "yes"
    assert {judged("t-shirt", f"with {it} sleeves", 12, 12).outcome for it in ("long", "short")} == {"unsure"}


@given(st.dictionaries(st.sampled_from(["white", "pink", "red", "blue", "beige"]), st.integers(1, 20), min_size=2))
def test_two_main_colours_are_never_both_yes(referee, seeing, weights):
    seen = seeing({"plate": 1}, {name: weight / sum(weights.values()) for name, weight in weights.items()})
    assert sum(referee.judge.decide(seen, colour, "en").outcome == "yes" for colour in weights) <= 1


@pytest.mark.parametrize(
    ("thing", "card"),
    [("power-drill", "has a cord"), ("table-lamp", "lit"), ("t-shirt", "with a pocket"), ("jam-jar", "open")],
)
def test_what_varies_within_a_kind_goes_by_the_picture_alone(judged, thing, card):
    def only(sign):
        return lambda text: sign * (-9 if any(word in text for word in ("closed", "sealed", "off", "unlit")) else 9)

    outcomes = [judged(thing, card, *odds).outcome for odds in ((only(1),) * 2, (0, 0), (only(-1),) * 2)]
    assert outcomes == ["yes", "unsure", "no"]


@pytest.mark.parametrize(("thing", "card"), [("hammer", "heavy"), ("power-drill", "rechargeable")])
def test_a_property_or_a_fact_that_varies_within_a_kind_is_left_to_the_table(judged, thing, card):
    assert judged(thing, card).outcome == "unsure"


@pytest.mark.parametrize(
    "card",
    ["B + yellow", "edible", "has wheels", "a fruit", "grows on a tree", "bigger than a key", "safe for a ferret"],
)
def test_a_trait_of_the_kind_calls_for_no_further_network(judged, card):
    unwanted = AssertionError("a network was called for")
    assert judged("banana", card, unwanted, unwanted).awaits == ()


def test_a_thing_is_not_a_picture_of_itself(judged):
    assert judged("t-shirt", "with a banana on it", 12, 12).outcome == "yes"
    assert judged("banana", "with a banana on it", 12, 12).outcome == "unsure"


def test_the_second_opinion_is_asked_only_in_doubt(judged):
    assert judged("t-shirt", "with a pocket", 9, AssertionError("it was asked")).outcome == "yes"


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("is_coming", [True, False])
@pytest.mark.parametrize("role", ["text", "answerer"])
def test_a_missing_network_gives_an_unsure_that_says_so_and_can_be_stored(referee, judged, role, is_coming, language):
    missing = NetworkMissing(role, is_coming)
    verdict = judged("t-shirt", "sans poche", missing if role == "text" else 0, missing, language)
    assert (verdict.outcome, verdict.awaits) == ("unsure", (role,))
    assert verdict.traits[0].reason.code == f"{'awaits' if is_coming else 'lacks'}_{role}"
    assert verdict_json(verdict, referee.knowledge, language)["awaits"] == [role]
    assert Verdict.from_record(json.loads(json.dumps(verdict.to_record()))) == verdict


def test_a_card_that_fails_on_its_other_trait_awaits_nothing(judged):
    verdict = judged("t-shirt", "edible + with a pocket", NetworkMissing("text", True))
    assert (verdict.outcome, verdict.awaits) == ("no", ())


def test_what_the_table_taught_needs_no_look(judged):
    lesson, unwanted = Lesson(properties={"cable": False, "with a pocket": True}), AssertionError("it looked")
    cards = ("has a cord", "with a pocket")
    assert [judged("power-drill", card, unwanted, lesson=lesson).outcome for card in cards] == ["no", "yes"]


@pytest.mark.parametrize(
    ("thing", "card", "language", "reason"),
    [
        ("power-drill", "avec un fil", "fr", "Ça dépend des cas, alors j'ai bien regardé : je ne vois pas de fil."),
        ("t-shirt", "avec une étoile", "fr", "je ne vois pas d'étoile dessus."),
        ("jam-jar", "open", "en", "it does not look open."),
        ("rubber-duck", "sans danger pour un bébé", "fr", "à vous de décider."),
        ("kitchen-knife", "dangereux pour un bébé", "fr", "« dangereux », mais votre carte dit aussi « bébé »"),
    ],
)
def test_a_reason_says_what_was_looked_for_or_what_was_not_understood(referee, judged, thing, card, language, reason):
    verdict = judged(thing, card, -9, -9, language)
    worded = referee.describe(verdict, language)["traits"][0]["reason"]
    assert reason in worded and "avec danger" not in worded
