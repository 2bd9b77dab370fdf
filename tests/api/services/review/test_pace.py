import threading

from api.services.review.pace import Pace
from api.services.review.pipeline import in_order


def test_photos_from_the_cache_do_not_make_the_rest_look_quick():
    pace = Pace(iter([0, 0, 1, 2, 5, 8]).__next__)
    pace.start("judging", 10)
    pace.advance(is_fresh=False)
    pace.advance(is_fresh=False)
    assert pace.time_left("en") is None
    pace.advance()
    pace.advance()
    assert pace.time_left("en") == "about 20 seconds left"


def test_work_runs_side_by_side_and_only_a_little_ahead():
    together, taken = threading.Barrier(2, timeout=60), []

    def work(number):
        together.wait()
        return number

    results = in_order(work, (taken.append(number) or number for number in range(100)), workers=2)
    assert (next(results), len(taken)) == (0, 8)
    assert list(results) == list(range(1, 100))
