from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.learning.lessons import learned_json, lesson_of, merged, understood
from api.storage.learned import LearnedObject
from engine import Problem
from engine.cards.words import without_article
from tests.api.web.fakes import FakeReferee, knowledge
from verifier.knowledge.lexicon import singular


def said(name=None, colour=None, traits=None, language="fr", taken_for="spoon"):
    things = np.zeros(len(knowledge().lexicon), np.float32)
    things[knowledge().lexicon.position[taken_for]] = 1
    seen = replace(FakeReferee().observe(np.zeros((8, 8, 3), np.uint8)), things=things)
    return understood(knowledge(), seen, language, name, colour, traits or {})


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
    assert learned == LearnedObject("a", None, "Zigomar", "fr", "red", {"thick": True, "round": False})
    assert (lesson_of(learned, "fr").name, lesson_of(learned, "en").name) == ("Zigomar", None)
    english = learned_json(learned, knowledge(), "en")
    assert (english["name"], english["colour_name"]) == ("Zigomar", "red")
    assert english["properties"] == [{"trait": "thick", "holds": True}, {"trait": "round", "holds": False}]


@pytest.mark.parametrize(
    ("taken_for", "word", "thing"),
    [
        ("plastic-punnet", "tray", "tray"),
        ("textbook", "book", "paperback-book"),
        ("loafer", "shoe", "dress-shoe"),
        ("beanie", "hat", "felt-hat"),
        ("mug", "cup", "teacup"),
        ("smartphone", "mobile", "smartphone"),
        ("bottle-cap", "cap", "bottle-cap"),
    ],
)
def test_the_tables_word_wins_over_the_name_that_it_corrects(taken_for, word, thing):
    learned = said(f"a {word}", language="en", taken_for=taken_for)
    assert (learned.thing, learned_json(learned, knowledge(), "en")["name"]) == (thing, word)


@given(st.data())
def test_any_name_of_a_thing_is_shown_back_as_it_was_taught(data):
    thing, language = data.draw(st.sampled_from(knowledge().lexicon.things)), data.draw(st.sampled_from(["fr", "en"]))
    word = data.draw(st.sampled_from([*thing.names[language], *thing.arguable[language]]))
    shown = learned_json(said(word, language=language, taken_for=thing.id), knowledge(), language)["name"]
    assert singular(shown) == singular(without_article(word, language))
