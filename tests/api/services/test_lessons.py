from dataclasses import replace

import numpy as np
import pytest

from api.services.lessons import learned_json, lesson_of, merged, understood
from api.storage.learned import LearnedObject
from engine import Problem
from tests.api.web.fakes import FakeReferee, knowledge


def said(name=None, colour=None, traits=None, language="fr"):
    spoon = FakeReferee().observe(np.zeros((8, 8, 3), np.uint8))
    return understood(knowledge(), spoon, language, name, colour, traits or {})


@pytest.mark.parametrize(
    ("name", "thing", "word"),
    [
        ("une FOURCHETTE", "fork", None),
        ("cuilleres", "spoon", None),
        ("le Zigomar", None, "Zigomar"),
        ("fork", "fork", "fork"),
    ],
)
def test_a_name_is_a_thing_of_the_lexicon_or_the_tables_own_word(name, thing, word):
    learned = said(name)
    assert (learned.thing, learned.name) == (thing, word)


@pytest.mark.parametrize(
    ("traits", "colour", "properties"),
    [
        ({"EPAISSE": True}, None, {"thick": True}),
        ({"pas épais": True}, None, {"thick": False}),
        ({"violette + rond": True}, "purple", {"round": True}),
        ({"sert le dimanche": False}, None, {"sert le dimanche": False}),
    ],
)
def test_a_ruling_on_a_card_is_remembered_trait_by_trait(traits, colour, properties):
    learned = said(traits=traits)
    assert (learned.colour, learned.properties) == (colour, properties)


@pytest.mark.parametrize(
    "traits", [{"C": True}, {"rouge": False}, {"chaud": True}, {"rond + épais": False}, {"blanc + bleu": True}]
)
def test_some_rulings_say_nothing_lasting(traits):
    assert said(" ", traits=traits) is None


def test_an_unknown_colour_is_named():
    with pytest.raises(Problem, match="learned_colour_unknown"):
        said(colour="rond")


def test_a_later_lesson_changes_only_what_it_mentions():
    first = replace(said("fourchette", "rouge", {"épais": True, "rond": True}), id="a")
    learned = merged(first, said("Zigomar", traits={"rond": False}))
    assert learned == LearnedObject("a", "fork", "Zigomar", "fr", "red", {"thick": True, "round": False})
    assert (lesson_of(learned, "fr").name, lesson_of(learned, "en").name) == ("Zigomar", None)
    english = learned_json(learned, knowledge(), "en")
    assert (english["name"], english["colour_name"]) == ("fork", "red")
    assert english["properties"] == [{"trait": "thick", "holds": True}, {"trait": "round", "holds": False}]
