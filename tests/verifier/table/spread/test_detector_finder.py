from types import SimpleNamespace

import numpy as np

from models.finders.detection import Detection
from tests.verifier.table.spread.shapes import card
from verifier.imaging.geometry import Box
from verifier.table.spread.detector_finder import DetectorFinder


def find(*detections, cards=()):
    rgb = np.full((1000, 1000, 3), 220, np.uint8)
    y, x = np.ogrid[:1000, :1000]
    rgb[np.hypot(x - 200, y - 200) < 100] = (200, 30, 30)
    return DetectorFinder(SimpleNamespace(fingerprint="", detect=lambda _: detections)).find(rgb, cards).objects


def test_a_box_is_cut_down_to_its_object():
    (ball,) = find(Detection("apple", 0.9, (0.1, 0.1, 0.3, 0.3)))
    assert ball.box.overlap(Box(100, 100, 200, 200)) > 0.9
    assert 0.7 < ball.mask.mean() < 0.85


def test_an_outline_is_followed():
    (wedge,) = find(Detection("pizza", 0.9, (0.5, 0.5, 0.9, 0.9), [[0.5, 0.5], [0.9, 0.5], [0.5, 0.9]]))
    assert wedge.mask[5, 5] and not wedge.mask[-5, -5]


def test_surroundings_cards_repeats_and_plates_are_not_objects():
    found = find(
        Detection("dining table", 0.9, (0.5, 0.5, 1, 1)),
        Detection("book", 0.9, (0.7, 0.1, 0.8, 0.24)),
        Detection("bowl", 0.9, (0.05, 0.05, 0.6, 0.6)),
        Detection("apple", 0.8, (0.1, 0.1, 0.3, 0.3)),
        Detection("orange", 0.3, (0.11, 0.1, 0.3, 0.31)),
        Detection("cup", 0.7, (0.4, 0.4, 0.5, 0.5)),
        Detection("kite", 0.7, (1.1, 0.4, 1.2, 0.5)),
        cards=[card(700, 100)],
    )
    assert [tuple(round(place, -2) for place in one.box.centre) for one in found] == [(200, 200), (400, 400)]
