"""The floors under the detector's figures on real photos. Each is a little below what `docs/benchmarks` states."""

import csv
from collections import Counter

import pytest

from api.services.cards.deck_files import load_deck
from api.services.check.spreads import SPREAD_SIDE, SpreadReader
from api.settings import Settings
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Box


@pytest.fixture(scope="module")
def read(referee):
    reader = SpreadReader(referee, load_deck(None, "en"), "en", Settings.read())
    return lambda path: reader.read(read_picture(path, SPREAD_SIDE))


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_real_spreads(read, shared, scorer):
    total = Counter()
    for name, truth in scorer.truths(shared / "spreads").items():
        total.update(scorer.tally(truth, [it.box for it in read(shared / "spreads" / name) if it.observation]))
    assert total["found"] >= 0.9 * total["objects"] and total["false"] <= 0.08 * total["objects"], total


@pytest.mark.parametrize("photo", ["glare.jpg", "dotted-cloth.jpg"])  # the read-out was fitted on the third
def test_real_printed_cards(read, shared, photo):
    words = {row["word"] for row in rows(shared / "word-cards" / "words.csv") if row["photo"] == photo}
    pairings = read(shared / "word-cards" / photo)
    cards = [it.card for it in pairings if it.card and it.card.text]
    assert len(words & {card.text for card in cards}) >= 0.8 * len(words)
    assert not any(card.tier for card in cards)
    assert sum(it.observation is not None for it in pairings) <= 2


def test_foods_are_told_from_each_other_and_from_their_plate(read, shared):
    laid = rows(shared / "overhead" / "boxes.csv")
    for photo in sorted({row["photo"] for row in laid})[::2]:
        truths = [Box(*(int(row[side]) for side in Box._fields)) for row in laid if row["photo"] == photo]
        boxes = [pairing.box for pairing in read(shared / "overhead" / photo)]
        assert [sum(truth.overlap(box) >= 0.5 for box in boxes) for truth in truths] == [1] * len(boxes), photo


def test_an_object_in_a_hand_is_the_one_object(read, shared):
    held = [row for row in rows(shared / "amateur" / "photos.csv") if row["setting"] == "hand"]
    assert [len(read(shared / "amateur" / row["photo"])) for row in held[-4:]] == [1] * 4
