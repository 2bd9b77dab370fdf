"""The vocabulary of what shows on an object, and its grammar."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cards.words import LANGUAGES
from verifier.knowledge.details import Family
from verifier.knowledge.lexicon import shipped_rows, split_list
from verifier.knowledge.nodes import AllOf, Fact, Free, ManyColours, Not, Prepared, SomeColour, Visible, Written


def reading(knowledge, node):
    """In few words, with "-" for a denial."""
    match node:
        case Not(part):
            return f"-{reading(knowledge, part)}".removeprefix("--")
        case AllOf(parts):
            return " & ".join(reading(knowledge, part) for part in parts)
        case Prepared(_, meaning):
            return "-" * meaning.negated + meaning.key
        case Visible(_, senses, adjective, count):
            return " ".join(str(word) for word in (count, adjective, senses[0].id) if word)
        case Written(_, wanted):
            return f"says {wanted}"
        case SomeColour(_, colour):
            return f"some {colour}"
        case ManyColours(_, least):
            return f"{least}+ colours"
        case Fact(_, row):
            return knowledge.facts.wording(row, "en")
    return "?" if isinstance(node, Free) else type(node).__name__


READINGS = {
    "fr": {
        "hood": "avec une capuche|à capuche|qui a une capuche|On y voit une capuche|Trouve un objet muni d'une capuche",
        "-hood": "sans capuche|sans aucune capuche|pas de capuche|qui n'a pas de capuche|dépourvu de capuche",
        "-written": "sans aucune inscription|sans la moindre inscription|rien d'écrit dessus|sans rien d'écrit",
        "written": "avec du texte|Il y a quelque chose d'écrit dessus",
        "-dangerous": "sans danger|sans aucun danger",
        "handle": "avec un manche",
        "sleeves": "à manches|avec des manches",
        "-sleeves": "sans manches",
        "long_sleeves": "à manches longues",
        "wooden handle": "avec un manche en bois",
        "2 handle": "avec deux poignées",
        "motif a cat": "un chat dessus|avec un dessin de chat|Un chat est dessiné dessus",
        "motif a zebra": "avec un zèbre",
        "motif a star": "avec une étoile",
        "striped": "zébré|rayures",
        "grated": "râpée",
        "motif a banana": "une banane dessus",
        "motif a rose": "une rose est dessinée dessus",
        "Name": "une banane|un couvercle|une râpe",
        "open": "ouvert|ouverte|encore ouvert",
        "-open": "pas ouvert",
        "peeled": "épluché",
        "starry": "étoilé",
        "says w": "avec la lettre W écrite dessus|un W dessus",
        "says 7": "avec le chiffre 7|avec le chiffre sept",
        "says sport": "avec le mot « sport »|où il est écrit SPORT|Le mot sport est écrit dessus",
        "Spelling": "avec la lettre W",
        "some red": "avec du rouge|un peu de rouge|en partie rouge",
        "-some red": "sans rouge|pas de rouge|aucune trace de rouge",
        "-red": "pas rouge",
        "red & spotted": "rouge à pois",
        "some red & some blue": "avec du rouge et du bleu",
        "-2+ colours": "d'une seule couleur",
        "2+ colours & -3+ colours": "bicolore",
        "3+ colours": "avec au moins trois couleurs|plus de deux couleurs",
        "found in a pencil case": "qu'on met dans sa trousse d'école",
        "?": "dangereux pour un bébé|sans danger pour un bébé|un prénom écrit dessus|avec un manche cassé",
    },
    "en": {
        "-cable": "cordless|without any cable|hasn't got a cable",
        "holes": "has a hole in it",
        "Spelling": "has a P in it",
        "says love": 'says "love" on it|with the word LOVE on it',
        "picture": "with a picture on it",
        "leopard_print": "leopard print",
        "lit": "lit up|switched on right now",
        "red lid": "its lid is red",
        "-some black": "no black|not a trace of black",
        "Name": "a banana",
        "?": "has a % sign on it|keeps you warm in space|not safe for a goldfish",
    },
}


@pytest.mark.parametrize(
    ("language", "card", "expected"),
    [(it, card, read) for it in READINGS for read, cards in READINGS[it].items() for card in cards.split("|")],
)
def test_a_card_is_read(knowledge, language, card, expected):
    assert reading(knowledge, knowledge.parse(card, language)) == expected


def test_the_tables_are_whole_and_speak_of_known_things(knowledge):
    details = knowledge.details
    rows = [row for name in ("marks", "parts_*", "patterns", "states") for row in shipped_rows(f"details/{name}.csv")]
    assert len(details.listed) == len(rows) > 400
    for detail in details.listed.values():
        assert detail.noun or detail.adjective, detail.id
        assert all("mug" in text.format("mug") for text in (detail.having, detail.lacking, detail.question)), detail.id
        assert details.truths(detail).max() > 0, detail.id
        assert all(detail.id in details[rival].rivals for rival in detail.rivals), detail.id
        assert all(set(details[wider].within) <= set(detail.within) for wider in detail.within), detail.id
    assert {term.id for term in knowledge.properties.values() if term.is_visible} - set(details.listed) == {
        "multicoloured"
    }


def test_no_fact_answers_for_a_state_of_this_very_object(knowledge):
    wordings = [
        (wording, language)
        for row in shipped_rows("details/states.csv")
        for language in LANGUAGES
        for wording in split_list(row[f"also_{language}"])[:1]
    ]
    assert [it for it in wordings if isinstance(knowledge.parse(*it), Fact)] == []


def test_every_thing_can_be_a_motif(knowledge):
    for thing in knowledge.lexicon.things[::7]:
        for language, card in (("fr", "avec {} dessus"), ("en", "with {} on it")):
            node = knowledge.parse(card.format(thing.introduced[language]), language)
            assert knowledge.looked(node), (thing.id, language)


DENIALS = {
    "fr": ("avec {}", ["sans {}", "sans aucun {}", "pas de {}", "qui n'a pas de {}", "aucun {}"]),
    "en": ("with {}", ["without {}", "no {}", "without any {}", "doesn't have {}"]),
}


@given(st.data(), st.sampled_from(LANGUAGES))
def test_without_is_the_denial_of_with_for_any_part(knowledge, data, language):
    parts = [it for it in knowledge.details.listed.values() if it.family is Family.PART and it.noun]
    noun = data.draw(st.sampled_from(parts)).noun[LANGUAGES.index(language)]
    bare = noun.removeprefix("de l'").removeprefix("de la ")
    bare = bare.partition(" ")[2] if bare.split()[0] in ("un", "une", "des", "du", "a", "an") else bare
    having, denials = DENIALS[language]
    affirmed = reading(knowledge, knowledge.parse(having.format(bare), language))
    denied = reading(knowledge, knowledge.parse(data.draw(st.sampled_from(denials)).format(bare), language))
    assert denied == f"-{affirmed}" and affirmed != "?", bare
