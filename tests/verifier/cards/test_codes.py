"""Printed cards are a stored format: a failure here means that cards which people have cut out would stop working."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from api.services.cards.deck_files import load_deck
from engine import Card, Deck, Tier
from verifier.cards import layout
from verifier.cards.codes import FIRST_USER_ID, family, id_ranges, markings
from verifier.cards.markers import MAX_SEAL_ERRORS, MarkerReader
from verifier.imaging.decode import read_picture

USERS = Deck((Card(1, Tier.GREEN, "épais"), Card(2, Tier.RED, "C + violet"), Card(3, Tier.RED, "C + violet")))


def printed(deck):
    """A digest of every card's tier, text and cells."""
    lines = (
        f"{card.id} {card.tier} {card.text} {np.packbits(it.bits).tolist()}" for card, it in markings(deck).items()
    )
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def cells(deck, card_id):
    return np.array(markings(deck)[deck.card(card_id)].bits).tolist()


@pytest.mark.parametrize(("language", "digest"), [("fr", "affcf9d858f0cdb4"), ("en", "11daa0d4012fbff8")])
def test_the_built_in_cards_are_frozen(language, digest):
    deck = load_deck(None, language)
    assert markings(deck)[deck.card(1)].ids == (0, 1, 2, 3)
    assert markings(deck)[deck.card(108)].ids == (458, 459, 460, 461)
    assert printed(deck) == digest


def test_the_markers_of_users_cards_are_frozen():
    assert printed(USERS) == "d137be460dbe8969"


def test_the_layout_is_frozen():
    assert layout.OUTLINE[2].tolist() == [63, 88]
    corners = [(3.2, 3.2, 22.1, 22.1), (40.9, 3.2, 59.8, 22.1), (40.9, 65.9, 59.8, 84.8), (3.2, 65.9, 22.1, 84.8)]
    assert np.allclose([slot[[0, 2]].ravel() for slot in layout.SLOTS], corners)


def test_cards_printed_by_the_first_release_are_read():
    rgb = read_picture(Path(__file__).with_name("printed_version_1.png")).rgb
    for deck, texts in ((load_deck(None, "fr"), {"B", "long + transparent"}), (USERS, {"épais", "C + violet"})):
        assert {card.text for card in MarkerReader(deck).read(rgb) if card.text} == texts


def test_built_in_and_users_cards_keep_to_their_own_ranges():
    ours = [marker for marking in markings(load_deck(None, "en")).values() for marker in marking.ids]
    assert len(set(ours)) == 4 * 108
    assert max(ours) < FIRST_USER_ID <= min(id_ranges()[1])
    assert {marker for marking in markings(USERS).values() for marker in marking.ids} <= {None, *id_ranges()[1]}


def test_an_edited_copy_of_our_deck_is_a_users_deck():
    first, *others = load_deck(None, "en").cards
    edited = Deck((replace(first, text="Z"), *others))
    assert all(marking.ids[0] >= FIRST_USER_ID for marking in markings(edited).values())


def test_adding_moving_or_retyping_rows_leaves_printed_cards_valid():
    edited = Deck((Card(1, Tier.RED, "c + VIOLET"), Card(2, Tier.YELLOW, "B + rond"), Card(3, Tier.GREEN, "Epais")))
    assert (cells(edited, 1), cells(edited, 3)) == (cells(USERS, 2), cells(USERS, 1))
    assert cells(USERS, 2) != cells(USERS, 3)


def test_a_thousand_users_cards_can_be_told_apart_by_either_end():
    marked = markings(Deck(tuple(Card(number, Tier.GREEN, f"trait {number}") for number in range(1, 1001)))).values()
    for slot in (0, 2):
        ids = np.array([marking.ids[slot] for marking in marked])
        seals = np.array([marking.bits[slot + 1].ravel() for marking in marked])
        one, other = np.nonzero(np.triu(ids[:, None] == ids, 1))
        assert (seals[one] != seals[other]).sum(axis=1).min() > MAX_SEAL_ERRORS
        assert min(family().distances(marking.bits[slot + 1])[:FIRST_USER_ID].min() for marking in marked) >= 5
