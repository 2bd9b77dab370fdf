from contextlib import closing

import pytest

from api.services.review.copies import Originals, sketch
from api.storage.review_cache import ReviewCache
from tests.api.services.review.scenes import real_spread, saved


@pytest.fixture
def is_copy(tmp_path):
    def compare(*photos):
        known = Originals()
        with closing(ReviewCache(tmp_path)) as store:
            for number, data in enumerate(photos):
                (tmp_path / f"{number}.jpg").write_bytes(data)
                original = known.original_of(sketch(tmp_path / f"{number}.jpg", store))
        return original is not None

    return compare


def test_a_photo_sent_through_a_messaging_app_is_a_copy(is_copy):
    photo = real_spread(("mug", "S"))
    assert is_copy(saved(photo, taken_at="20:00"), saved(photo, "WEBP", side=700))


def test_the_same_scene_with_another_card_or_at_another_time_is_not(is_copy):
    photo = real_spread(("mug", "S"))
    assert not is_copy(photo, real_spread(("mug", "C")))
    assert not is_copy(saved(photo, taken_at="20:00"), saved(photo, taken_at="20:01"))
