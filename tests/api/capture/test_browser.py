import numpy as np
import pytest

from api.capture.browser import BrowserSource

PICTURE = np.zeros((4, 4, 3), np.uint8)


class Page:
    """Its clock has another origin than the server's."""

    def __init__(self):
        self.now = 50.0
        self.source = BrowserSource("", lambda: self.now)

    def send(self, filmed, transit, page="one", origin=7000):
        self.now = 50 + filmed + transit
        assert self.source.receive(page, "", PICTURE, origin + filmed)
        return self.source.read(0).time


def test_a_frame_is_dated_by_when_it_was_filmed_however_long_it_took_to_come():
    page = Page()
    times = [page.send(*frame) for frame in ((0, 0.02), (0.1, 0.5), (0.7, 0.02), (0.8, 0.9))]
    assert times == pytest.approx([0.02, 0.12, 0.72, 0.82])


def test_time_never_runs_back_and_a_reloaded_page_brings_a_new_clock():
    page = Page()
    first, second = page.send(0, 0.8), page.send(0.85, 0.01)
    assert first <= second == pytest.approx(0.86)
    assert page.send(10, 0.03, page="two", origin=0) == pytest.approx(10.03)
