"""Names as people say them, and the question "What is it?"."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cards.words import initial


@pytest.mark.parametrize(
    ("thing", "card", "language", "name", "expected"),
    [
        ("lemon", "C", "fr", "sitron", "yes"),
        ("lemon", "S", "fr", "Sitron", "no"),
        ("umbrella", "P", "fr", "un gro paraplui", "yes"),
        ("pencil", "P", "en", "pensil", "yes"),
        ("bucket", "S", "fr", "saut", "yes"),
        ("comb", "P", "fr", "pegine", "yes"),
        # Real words for other things.
        ("fork", "F", "fr", "fourmi", "no"),
        ("hammer", "M", "fr", "manto", "no"),
        ("spoon", "M", "en", "moon", "no"),
        ("hammer", "B", "en", "box of mints", "no"),
        # Familiar, children's, brand and regional names.
        ("pacifier", "T", "fr", "tototte", "yes"),
        ("hair-dryer", "F", "fr", "foehn", "yes"),
        ("floor-cloth", "W", "fr", "wassingue", "yes"),
        ("eraser", "E", "fr", "efface", "yes"),
        ("rain-boot", "W", "en", "wellies", "yes"),
        ("sticking-plaster", "B", "en", "Band-Aid", "yes"),
        ("toy-car", "B", "fr", "bagnol", "yes"),
        ("toy-car", "B", "fr", None, "no"),
        # Adjectives and complements.
        ("sock", "C", "fr", "ma vieille chaussette de ski", "yes"),
        ("sock", "V", "fr", "ma vieille chaussette de ski", "no"),
        ("sock", "G", "en", "Grandma's sock", "no"),
        ("milk-carton", "M", "en", "milk carton", "yes"),
        ("spoon", "D", "en", None, "unsure"),
        ("spoon", "D", "en", "dessert spoon", "yes"),
        # The other language gives no letter, but the table may allow the game's own word.
        ("lemon", "L", "fr", "lemon", "no"),
        ("lemon", "C", "fr", "lemon", "unsure"),
        # Unknown words.
        ("lemon", "Z", "fr", "zorglub", "unsure"),
        ("lemon", "C", "fr", "zorglub", "unsure"),
        ("lemon", "A", "fr", "agrume", "unsure"),
        ("shower-head", "P", "fr", "pomme d'arrosoir", "unsure"),
        # A bluff wins neither a trait nor its opposite.
        ("lemon", "ne commence pas par C", "fr", "banane", "no"),
        ("lemon", "6 lettres", "fr", "banane", "no"),
        ("lemon", "6 lettres", "fr", "sitrond", "yes"),
    ],
)
def test_a_plea(referee, seeing, thing, card, language, name, expected):
    assert referee.judge.decide(seeing({thing: 1}), card, language, name).outcome == expected


def test_a_doubt_about_the_name_becomes_a_question(referee, seeing):
    seen = seeing({"drinking-glass": 0.6, "mug": 0.3, "vase": 0.06, "bucket": 0.04})
    asked = referee.describe(referee.judge.decide(seen, "M", "fr"), "fr")
    assert (asked["verdict"], asked["suggested_names"]) == ("unsure", ["verre", "mug", "vase"])
    answers = [referee.judge.decide(seen, "M", "fr", name) for name in asked["suggested_names"]]
    assert [(answer.outcome, answer.suggested_names) for answer in answers] == [("no", ()), ("yes", ()), ("no", ())]


def test_an_unknown_word_brings_the_question(referee, seeing):
    assert referee.judge.decide(seeing({"lemon": 1}), "C", "fr", "czorglub").suggested_names == ("citron",)


@pytest.mark.parametrize("card", ["chaud", "violet foncé", "C + violet foncé", "C", "Z"])
def test_no_question_where_no_name_would_help(referee, seeing, card):
    verdict = referee.judge.decide(seeing({"spoon": 0.5, "key": 0.3, "scissors": 0.2}), card, "fr")
    assert "suggested_names" not in referee.describe(verdict, "fr")


@given(st.data(), st.sampled_from(["fr", "en"]), st.sampled_from(["{}", "pas {}", "heavy", "ends with E", "edible"]))
def test_an_offered_name_is_never_refused_nor_asked_about_again(referee, seeing, data, language, card):
    things = data.draw(st.lists(st.sampled_from(referee.knowledge.lexicon.things), min_size=3, max_size=3, unique=True))
    probabilities = data.draw(st.sampled_from([(0.6, 0.3, 0.1), (0.8, 0.15, 0.02), (0.2, 0.1, 0.05)]))
    seen = seeing({thing.id: chance for thing, chance in zip(things, probabilities, strict=True)})
    card = card.format(initial(things[1].names[language][0], language))
    for name in referee.judge.decide(seen, card, language).suggested_names:
        answer = referee.judge.decide(seen, card, language, name)
        assert answer.claim.outcome != "no" and not answer.suggested_names
