import re
from collections import Counter

import pytest

from engine.cards.words import LANGUAGES, initial, without_article
from verifier.knowledge.additions import LEXICON_COLUMNS
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import shipped_rows, singular, split_list
from verifier.knowledge.sizes import sizes

ROWS = shipped_rows("lexicon/*.csv")


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def test_there_are_enough_things_each_once():
    assert len(ROWS) >= 1200
    assert not repeated(row["id"] for row in ROWS)
    assert not repeated(look for row in ROWS for look in split_list(row["looks"]))


def test_facts_speak_of_known_things_and_properties(knowledge):
    for row in range(len(knowledge.facts.rows)):
        assert 0 < knowledge.facts.truths(row).max() <= 1
    for fact in knowledge.facts.rows:
        assert fact["en"] and fact["fr"] and (fact["things"] or fact["properties"] or fact["sizes"])
        assert re.fullmatch(r"((cm|grams)[<>][\d.]+ ?)*", fact["sizes"]), fact["en"]
        assert all(thing in knowledge.lexicon for thing in f"{fact['things']} {fact['except']}".split()), fact["en"]
        assert set(fact["properties"].split()) <= set(knowledge.properties), fact["en"]


def test_every_row_is_whole(knowledge):
    for row in ROWS:
        assert tuple(row) == LEXICON_COLUMNS, row["id"]
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", row["id"])
        assert row["looks"] and row["is"] and row["common"] in ("1", "2", "3"), row["id"]
        assert 0 < float(row["cm"]) <= 300 and 0 < float(row["grams"]) <= 15_000, row["id"]
        assert set(row["colours"].split()) <= set(knowledge.colours), row["id"]
        properties = f"{row['is']} {row['may_be']}".split()
        assert set(properties) <= set(knowledge.properties) and not repeated(properties), row["id"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_the_first_name_has_an_article_and_none_is_repeated(language):
    for row in ROWS:
        first, *others = (*split_list(row[language]), *split_list(row[f"arguable_{language}"]))
        assert without_article(first, language) != first, row["id"]
        assert [without_article(name, language) for name in others] == others, row["id"]
        names = [without_article(first, language), *others]
        assert not repeated(map(singular, names)), row["id"]
        assert all(initial(name, language) for name in names), row["id"]


def test_no_name_is_too_vague_for_a_fair_table(knowledge):
    vague = {key for key, property_id in knowledge.broad_names.items() if not property_id}
    assert {("fr", "truc"), ("fr", "objet"), ("en", "thing")} <= vague
    assert not [name for language, name in vague if knowledge.lexicon.named(name, language)]
    assert set(knowledge.broad_names.values()) - {""} <= set(knowledge.properties)


def test_every_property_of_a_kind_has_things_on_both_sides(knowledge):
    assert len(knowledge.properties) >= 50
    for term in knowledge.listed_properties.values():
        holders = sum(term.id in thing.is_ for thing in knowledge.lexicon.things)
        assert term.family == "pattern" or 5 <= holders <= 0.7 * len(ROWS), term.id


@pytest.mark.parametrize(
    "pair",
    [
        "hard soft",
        "thin thick",
        "small big",
        "light heavy",
        "smooth rough",
        "round square",
        "edible electric",
        "absorbent metal",
    ],
)
def test_nothing_is_two_opposite_things(knowledge, pair):
    assert not [thing.id for thing in knowledge.lexicon.things if set(pair.split()) <= thing.is_]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("holds_liquid", "container"),
        ("clothing", "wearable"),
        ("footwear", "wearable"),
        ("jewellery", "wearable"),
        ("screen", "electric"),
        ("battery", "electric"),
        ("elastic", "flexible"),
        ("ceramic", "fragile"),
        ("wheels", "rolls"),
        ("utensil", "kitchen"),
        ("fruit", "edible"),
        ("plant", "natural"),
    ],
)
def test_what_follows_from_a_property_is_not_denied(knowledge, one, other):
    things = knowledge.lexicon.things
    assert not [thing.id for thing in things if one in thing.is_ and other not in thing.is_ | thing.may_be]


@pytest.mark.parametrize(
    ("name", "language", "thing"),
    [
        ("une cuillère à soupe", "fr", "spoon"),
        ("CUILLERES", "fr", "spoon"),
        ("tasse", "fr", "mug"),
        ("mug", "fr", "mug"),
        ("l'oeuf", "fr", "egg"),
        ("ciseau", "fr", "scissors"),
        ("sèche cheveux", "fr", "hair-dryer"),
        ("a bottle", "en", "wine-bottle"),
        ("shoes", "en", "running-shoe"),
        ("flashlight", "en", "torch"),
        ("boxes", "en", "cardboard-box"),
        ("brushes", "en", "hairbrush"),
        ("batteries", "en", "battery"),
        ("cookies", "en", "cookie"),
        ("glass", "en", "drinking-glass"),
        ("tomatoes", "en", "tomato"),
        ("kitchen knives", "en", "kitchen-knife"),
        ("tea pot", "en", "teapot"),
        ("journaux", "fr", "newspaper"),
    ],
)
def test_a_thing_is_found_under_its_names(knowledge, name, language, thing):
    assert knowledge.lexicon[thing] in knowledge.lexicon.named(name, language)


def test_names_keep_to_their_language_and_meaning(knowledge):
    lexicon = knowledge.lexicon
    assert not lexicon.named("spoon", "fr")
    assert lexicon["glasses"] not in lexicon.named("a glass", "en")
    assert lexicon["spoon"] not in lexicon.named("couvert", "fr")
    assert lexicon["spoon"] in lexicon.named("couvert", "fr", arguably=True)


@pytest.mark.parametrize(
    ("thing", "size", "answer"),
    [
        ("ballpoint-pen", "small", True),
        ("ballpoint-pen", "heavy", False),
        ("shoelace", "big", False),
        ("t-shirt", "big", None),
        ("suitcase", "big", True),
        ("dutch-oven", "heavy", True),
        ("smartphone", "pocket", True),
        ("banknote", "thick", False),
    ],
)
def test_sizes_are_as_a_table_means_them(knowledge, thing, size, answer):
    kind = knowledge.lexicon[thing]
    assert (True if size in kind.is_ else None if size in kind.may_be else False) is answer


def test_an_unknown_measure_settles_no_size():
    assert set(sizes(None, None, set()).values()) == {None}


def test_a_refinement_is_true_of_some_things_and_never_beyond_its_wider_property(knowledge):
    for term in knowledge.properties.values():
        if term.family == "refinement":
            truths = knowledge.truths(term.id)
            assert truths.any() and not (truths == 1).all(), term.id
            if term.within and knowledge.properties[term.within].family != "pattern":
                beyond = (truths == 1) & (knowledge.truths(term.within) == 0)
                assert not [thing.id for thing, odd in zip(knowledge.lexicon.things, beyond, strict=True) if odd], (
                    term.id
                )


@pytest.mark.parametrize(
    ("thing", "wider", "narrower"),
    [
        ("plate", "rond", "sphérique"),
        ("smartphone", "rectangulaire", "carré"),
        ("bank-card", "rectangular", "cubic"),
        ("table-knife", "avec un manche", "avec une anse"),
        ("drink-can", "en métal", "en inox"),
        ("apple", "végétal", "une plante"),
        ("sock", "se met aux pieds", "une chaussure"),
        ("portable-speaker", "fait de la musique", "un instrument de musique"),
    ],
)
def test_traits_that_differ_are_no_synonyms(knowledge, thing, wider, narrower):
    position = knowledge.lexicon.position[thing]
    truths = [knowledge.truths(knowledge.meaning(text).key)[position] for text in (wider, narrower)]
    assert truths[0] > truths[1] and truths[1] < 1


def test_stored_ids_and_users_words_keep_their_meaning():
    rows = [{"id": "tile", "fr": "un carreau", "is": "square"}, {"id": "boule", "fr": "une boule", "is": "sphérique"}]
    knowledge = Knowledge(("row", row) for row in rows)
    assert knowledge.properties["square"].label["fr"] == "rectangulaire"
    assert "square" in knowledge.lexicon["tile"].is_
    assert knowledge.truths("equal_sided")[knowledge.lexicon.position["tile"]] == 0.5
    assert {"round", "spherical"} <= knowledge.lexicon["boule"].is_


def test_familiar_names_are_those_of_known_things(knowledge):
    rows = shipped_rows("familiar_names.csv")
    assert not [thing for row in rows for thing in row["things"].split() if thing not in knowledge.lexicon]


def test_every_everyday_name_has_a_gender(knowledge):
    assert not [thing.id for thing in knowledge.lexicon.things if not knowledge.gender(thing.names["fr"][0])]
