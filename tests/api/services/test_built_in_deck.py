"""Our own deck, proved against the lexicon."""

import statistics
from itertools import pairwise

import pytest

from api.services.cards.deck_files import load_deck
from benchmarks.deck import HAZARDS, answers, is_safe, safe_answers, safe_share
from engine import Card, Tier
from engine.cards.words import LANGUAGES
from models.record import find_record
from models.shipped_vectors import ShippedVectors
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.nodes import leaves
from verifier.knowledge.terms import TermKind
from verifier.observe.concepts import UNNAMED, Concepts

in_each_language = pytest.mark.parametrize("language", LANGUAGES)


@pytest.fixture(scope="module")
def knowledge():
    return Knowledge()


def meanings(card, knowledge):
    return [knowledge.meaning(trait.text) for trait in card.traits]


@in_each_language
def test_36_cards_a_tier_with_one_trait_on_green_and_two_on_the_others(language, knowledge):
    deck = load_deck(None, language)
    assert [card.id for card in deck.cards] == list(range(1, 109))
    for tier, traits in zip(Tier, (1, 2, 2), strict=True):
        assert [len(card.traits) for card in deck.pile(tier)] == [traits] * 36
    assert len({frozenset(meanings(card, knowledge)) for card in deck.cards}) == 108


def test_a_card_asks_for_the_same_known_traits_in_both_languages(knowledge):
    for french, english in zip(load_deck(None, "fr").cards, load_deck(None, "en").cards, strict=True):
        assert meanings(french, knowledge) == meanings(english, knowledge)
        assert {it.kind for it in meanings(french, knowledge)} <= {TermKind.LETTER, TermKind.COLOUR, TermKind.PROPERTY}


@in_each_language
def test_each_card_has_several_safe_answers_in_an_ordinary_home(language, knowledge):
    for card in load_deck(None, language).cards:
        assert safe_answers(card, knowledge, language) >= 3, card


@in_each_language
def test_the_tiers_rise_in_difficulty(language, knowledge):
    deck = load_deck(None, language)
    counts = [[safe_answers(card, knowledge, language) for card in deck.pile(tier)] for tier in Tier]
    for easier, harder in pairwise(counts):
        assert statistics.median(easier) > 2 * statistics.median(harder)
        assert min(easier) > statistics.median(harder)
        assert statistics.median(easier) > max(harder)


@in_each_language
def test_no_card_sends_a_child_for_something_dangerous(language, knowledge):
    assert set(knowledge.properties) >= HAZARDS
    for card in load_deck(None, language).cards:
        assert not HAZARDS & {meaning.key for meaning in meanings(card, knowledge)}, card
        assert safe_share(card, knowledge, language) > 0.5, card


def test_the_proof_would_catch_a_hopeless_card_and_a_dangerous_one(knowledge):
    assert safe_answers(Card(1, Tier.RED, "X + edible"), knowledge, "en") < 1
    knives = Card(1, Tier.RED, "sharp + for the kitchen")
    assert answers(knives, knowledge, "en")
    assert not any(map(is_safe, answers(knives, knowledge, "en")))


def test_its_close_looks_need_no_text_encoder(knowledge):
    record = find_record(None)
    shipped = ShippedVectors(record.vectors_file, record.revision)

    def texts(ensembles, progress=None):
        assert all(ensemble in shipped for ensemble in ensembles), "name its detail in concepts.py"
        return shipped(ensembles)

    concepts = Concepts(knowledge, texts)
    traits = {trait.text for card in load_deck(None, "en").cards for trait in card.traits}
    looks = {knowledge.looked(leaf) for trait in traits for leaf in leaves(knowledge.parse(trait, "en"))} - {None}
    names = [UNNAMED, *(thing.names["en"][0] for thing in knowledge.lexicon.things)]
    captions = [concepts.captions(detail, name) for look in looks for detail in look.senses for name in names]
    assert len(captions) >= len(names)
