import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.translations import catalogue
from engine.cards.words import LANGUAGES, fold
from verifier.knowledge.lexicon import shipped_rows
from verifier.knowledge.terms import Meaning, Term, TermKind

TERMS = [
    Term.from_row(row) for name in ("colours.csv", "properties.csv", "refinements.csv") for row in shipped_rows(name)
]
WORDS = [(word.rstrip("…"), term) for term in TERMS for words in term.words.values() for word in words]


def cases(table):
    return [(text, key) for key, texts in table.items() for text in texts.split("|")]


def test_every_prepared_word_means_its_own_term(knowledge):
    for word, term in WORDS:
        assert knowledge.meaning(word) == Meaning(term.kind, term.id), word
        if word != "salé":  # without its accent it is "sale"
            assert knowledge.meaning(fold(word).upper()) == Meaning(term.kind, term.id), word
    for term in TERMS:
        assert {knowledge.meaning(word) for word in term.antonyms} <= {Meaning(term.kind, term.id, negated=True)}


@pytest.mark.parametrize(
    ("text", "key"),
    cases(
        {
            "thick": "épais|EPAISSE|épaisses|très épais|e\u0301pais|Épais !",
            "wood": "en bois|bois|faite de bois|wooden|Made out of wood|made in wood|un objet en bois",
            "round": "de forme ronde|round in shape|a round object|quelque chose de rond|round right now",
            "edible": "qui se mange|ça se mange|qu'on peut manger|you can eat it|something to eat|comestibles",
            "wearable": "can be worn|you can wear it|something you wear|se porte|peut être portée",
            "electric": "uses electricity|électriques|qui fonctionne à l'électricité",
            "handle": "has a handle|with handles|a un manche|munie d’une poignée|avec une poignée",
            "sharp": "qui sert à couper|used for cutting|used to cut|qui coupe",
            "kitchen": "belongs in the kitchen|found in a kitchen|se trouve dans la cuisine",
            "heats": "sert à chauffer|gives off heat",
            "soft": "soft|it's soft|molles",
            "gentle": "soft to the touch|douce au toucher",
            "light": "light|a light object|légères",
            "lights": "a light|lights up",
            "salty": "salé|salés|très salé|salee",
            "dirty": "sale|sales",
            "purple": "violet|VIOLETTES|de couleur violette|purple colour",
            "orange": "orangé|oranges",
            "gold": "dorées|golden",
            "B": "b|B.|starts with B|la lettre b|son nom commence par un B",
            "E": "É|commence par é",
        }
    ),
)
def test_the_ways_to_say_a_trait(knowledge, text, key):
    meaning = knowledge.meaning(text)
    assert (meaning.key, meaning.negated) == (key, False)
    assert meaning.kind not in (TermKind.FREE, TermKind.UNSEEABLE)


@pytest.mark.parametrize(
    ("text", "key"),
    cases(
        {
            "edible": "non comestible|ne se mange pas|qui ne se mange pas|can't be eaten|inedible",
            "heavy": "not very heavy|pas lourd|n'est pas lourde",
            "lid": "sans couvercle|without a lid|has no lid",
            "transparent": "opaque|is opaque",
            "dirty": "clean|is clean|propres",
            "red": "not red|pas rouge",
        }
    ),
)
def test_the_ways_to_deny_one(knowledge, text, key):
    meaning = knowledge.meaning(text)
    assert (meaning.key, meaning.negated) == (key, True)


def test_a_denied_antonym_is_the_property(knowledge):
    assert knowledge.meaning("not opaque") == Meaning(TermKind.PROPERTY, "transparent")


@pytest.mark.parametrize(
    ("text", "key"),
    cases(
        {
            "temperature": "warm|warm right now|feels cold|chaude en ce moment|pas chaud",
            "smell": "smells good|smells of lemon|qui sent bon",
            "damp": "is wet now|mouillée",
            "history": "belongs to dad|emprunté à un voisin|volé",
            "moment": "nearby right now",
            "spelling": "commence comme ton prénom|rhymes with your own name|nom court",
        }
    ),
)
def test_what_no_picture_can_show_is_caught(knowledge, text, key):
    meaning = knowledge.meaning(text)
    assert (meaning.kind, meaning.key) == (TermKind.UNSEEABLE, key)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_of_those_has_its_reason(language):
    keys = {term.id for term in TERMS if term.kind is TermKind.UNSEEABLE} | {"moment"}
    assert {f"reason.unseeable_{key}" for key in keys} <= set(catalogue(language))


@pytest.mark.parametrize(
    "text",
    [
        *("keeps you warm", "tient chaud", "for hot drinks", "sert à refroidir", "for drying", "can be hot"),
        *("qui vole", "cassé", "fermé", "open", "a flower", "une rose", "a glass", "maison", "bleu clair"),
    ],
)
def test_uses_and_look_alike_words_stay_free_text(knowledge, text):
    assert knowledge.meaning(text) == Meaning(TermKind.FREE, fold(text))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("violt", "violet"),
        ("VIOLT", "violet"),
        ("rouje", "rouge"),
        ("vret", "vert"),
        ("bleau", "bleu"),
        ("jone", "jaune"),
        ("wite", "white"),
        ("epias", "épais"),
        ("métalique", "métallique"),
        ("transparant", "transparent"),
        ("en bios", "en bois"),
        ("made of metl", "made of metal"),
    ],
)
def test_a_slip_is_noticed(knowledge, typed, meant):
    assert knowledge.likely_typo(typed) == meant


@pytest.mark.parametrize(
    "text",
    [
        *("violet", "EPAISSE", "C", "warm", "spicy", "plain", "curly", "rusty", "violent", "flag", "for cooling"),
        *("plein", "rouillé", "fermé", "cassé", "coupé", "verni", "courant", "sert à voler", "keeps you warm"),
    ],
)
def test_an_ordinary_word_is_no_typo(knowledge, text):
    assert knowledge.likely_typo(text) is None


@given(st.sampled_from(WORDS), st.sampled_from(["{}", " {} ", "{}.", "« {} »"]), st.sampled_from([str, str.title]))
def test_case_and_punctuation_change_no_meaning(knowledge, entry, frame, case):
    word, term = entry
    assert knowledge.meaning(frame.format(case(word))) == Meaning(term.kind, term.id)


@given(st.text(max_size=60) | st.lists(st.sampled_from(["not", "de", "a", "can", "with", "now", "red"])).map(" ".join))
def test_any_text_has_a_meaning_and_a_suggestion_is_known(knowledge, text):
    meaning, meant = knowledge.meaning(text), knowledge.likely_typo(text)
    assert meant is None or (meaning.kind is TermKind.FREE and knowledge.meaning(meant).kind is not TermKind.FREE)
