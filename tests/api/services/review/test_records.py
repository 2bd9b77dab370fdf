import json
from dataclasses import fields, replace

import numpy as np

from api.services.check.referee import load_photo
from api.services.review.records import card_from, card_record, observation_from, observation_record
from engine.cards.deck import Tier
from tests.api.services.review.scenes import close_up
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.observe.observation import Observation, PictureFault


def assert_kept(value, to_record, from_record, but=()):
    record = json.loads(json.dumps(to_record(value)))
    assert set(record) == {field.name for field in fields(value)} - set(but), "a field is missing from records.py"
    np.testing.assert_equal(vars(from_record(record)), vars(value))


def test_an_observation_comes_back_whole(referee):
    seen = replace(referee.observe_picture(load_photo(close_up("banana"))), fault=PictureFault.DARK, view=None)
    assert_kept(seen, observation_record, observation_from, but=["lesson", "view"])


def test_a_card_comes_back_whole():
    corners = np.float32([(0.1, 0), (63, 0), (63, 88), (0, 88)])
    card = SeenCard(corners, "C + violet", Tier.RED, 7, "marker", (250.5, 240.0, 230.0), 0.75, "covered")
    assert_kept(card, card_record, card_from)


def test_numpys_own_numbers_are_stored_as_plain_ones():
    corner, vector = tuple(np.int32([1, 2])), np.float32([0.5])
    seen = Observation(vector, vector, {"red": np.float32(0.5)}, {}, Box(*np.int64([1, 2, 3, 4])), (corner,))
    record = json.loads(json.dumps(observation_record(seen)))
    assert [record[key] for key in ("vector", "colours", "box", "outline")] == [
        "AAAAPw==",
        {"red": 0.5},
        [1, 2, 3, 4],
        [[1, 2]],
    ]
