"""The floors under the detector's figures on real photos. Each is a little below what `docs/benchmarks` states."""

import csv
from collections import Counter

import pytest

from api.services.cards.deck_files import load_deck
from api.services.check.spreads import SPREAD_SIDE, SpreadReader
from api.settings import Settings
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region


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
    assert total["found"] >= 0.93 * total["objects"] and total["false"] <= 0.07 * total["objects"], total


@pytest.mark.parametrize("photo", ["glare.jpg", "dotted-cloth.jpg"])  # the read-out was fitted on the third
def test_real_printed_cards(read, shared, photo):
    words = {row["word"] for row in rows(shared / "word-cards" / "words.csv") if row["photo"] == photo}
    pairings = read(shared / "word-cards" / photo)
    cards = [it.card for it in pairings if it.card and it.card.text]
    assert len(words & {card.text for card in cards}) >= 0.85 * len(words)
    assert not any(card.tier for card in cards)
    assert sum(it.observation is not None for it in pairings) <= 2


def test_foods_are_told_from_each_other_and_from_their_plate(read, shared):
    laid = rows(shared / "overhead" / "boxes.csv")
    for photo in sorted({row["photo"] for row in laid})[::2]:
        truths = [Box(*(int(row[side]) for side in Box._fields)) for row in laid if row["photo"] == photo]
        boxes = [pairing.box for pairing in read(shared / "overhead" / photo)]
        assert [sum(truth.iou(box) >= 0.5 for box in boxes) for truth in truths] == [1] * len(boxes), photo


def test_an_object_in_a_hand_is_the_one_object(read, shared):
    held = [row for row in rows(shared / "amateur" / "photos.csv") if row["setting"] == "hand"]
    assert [len(read(shared / "amateur" / row["photo"])) for row in held[-4:]] == [1] * 4


@pytest.mark.parametrize(
    ("photo", "cards"), [("mirrored-words.jpg", ["B + yellow", "S", "red", "round"]), ("letter-I.jpg", ["I"] * 4)]
)
def test_faults_24_and_32_mirrored_words_and_a_lone_i(read, shared, photo, cards):
    assert sorted(str(it.card.text) for it in read(shared / "reports" / photo) if it.observation and it.card) == cards


def test_an_object_on_its_card_is_found_once_and_alone(read, shared):
    assert sum(it.observation is not None for it in read(shared / "reports" / "count" / "covered.jpg")) == 6
    boxes = [it.box for it in read(shared / "spreads" / "27.jpg") if it.observation]
    (remote,) = (box for box in boxes if box.iou(Box(306, 225, 1, 1)))
    assert remote.x > 230  # its playing card starts at 200


def test_a_card_by_a_close_object_is_paired_with_it_and_not_with_its_own_drop(read, shared):
    for photo in sorted((shared / "reports" / "paint-drop").iterdir()):
        (pair,) = read(photo)
        assert pair.card.text == photo.stem.rpartition("-")[2] and not Region.of_box(
            Box(*map(round, pair.box.centre), 1, 1)
        ).share_in(pair.card.region)
