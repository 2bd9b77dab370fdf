"""A network that gives labelled boxes, here a stand-in, with the real segmenter behind it."""

from types import SimpleNamespace

import numpy as np
import pytest

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.settings import Settings
from models.finders.features import FeatureNetwork
from models.finders.labelled_boxes import LabelledBox
from models.finders.segmenter import Segmenter
from verifier.detect.detector import Detector
from verifier.imaging.geometry import Box
from verifier.knowledge.knowledge import Knowledge


@pytest.fixture(scope="module")
def find():
    networks = FeatureNetwork(Settings.read().cache), Segmenter(Settings.read().cache)
    rgb = np.full((500, 500, 3), 220, np.uint8)
    y, x = np.ogrid[:500, :500]
    rgb[np.hypot(x - 100, y - 100) < 50], rgb[np.hypot(x - 225, y - 225) < 25] = (200, 30, 30), (30, 30, 200)
    readers = card_readers(load_deck(None, "en"), "en", Knowledge())

    def objects(*boxes):
        return Detector(*networks, SimpleNamespace(fingerprint="", detect=lambda _: boxes)).detect(rgb, readers).objects

    return objects


def test_a_box_is_cut_down_to_its_object(find):
    (ball,) = find(LabelledBox("apple", 0.9, (0.1, 0.1, 0.3, 0.3)))
    assert ball.box.iou(Box(50, 50, 100, 100)) > 0.9
    assert 0.7 < ball.mask.mean() < 0.85


def test_an_outline_is_followed(find):
    found = find(LabelledBox("pizza", 0.9, (0.5, 0.5, 0.9, 0.9), [[0.5, 0.5], [0.9, 0.5], [0.5, 0.9]]))
    (wedge,) = (it for it in found if it.box.x >= 250)  # a flat disc that no box names may pass for a piece of paper
    assert wedge.mask[5, 5] and not wedge.mask[-5, -5]


def test_surroundings_repeats_and_plates_are_not_objects(find):
    found = find(
        LabelledBox("dining table", 0.9, (0.5, 0.5, 1, 1)),
        LabelledBox("bowl", 0.9, (0.05, 0.05, 0.6, 0.6)),
        LabelledBox("apple", 0.8, (0.1, 0.1, 0.3, 0.3)),
        LabelledBox("orange", 0.3, (0.11, 0.1, 0.3, 0.31)),
        LabelledBox("cup", 0.7, (0.4, 0.4, 0.5, 0.5)),
        LabelledBox("kite", 0.7, (1.1, 0.4, 1.2, 0.5)),
    )
    assert [one.box.centre for one in found] == [pytest.approx(it, abs=4) for it in ((100, 100), (225, 225))]
