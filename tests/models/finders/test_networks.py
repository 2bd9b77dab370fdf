import numpy as np
import pytest

from api.settings import Settings
from models.agreement import MIN_AGREEMENT, agreement
from models.finders.networks import finder_network
from models.finders.segmenter import Segmenter


@pytest.fixture(scope="module")
def reference():
    cache = Settings.read().cache
    Segmenter(cache)
    with np.load(finder_network("segmenter", cache).folder.path / "reference.npz") as stored:
        return dict(stored)


@pytest.mark.parametrize("output", ["point_logits", "point_qualities", "box_logits", "box_qualities"])
@pytest.mark.parametrize("spoil", [np.zeros_like, lambda it: it * np.nan, lambda it: it / 2], ids=["0", "nan", "half"])
def test_the_segmenter_is_checked_on_a_point_a_box_and_their_qualities(reference, output, spoil):
    assert agreement(reference, reference) > 0.999
    assert agreement(reference | {output: spoil(reference[output])}, reference) < MIN_AGREEMENT
