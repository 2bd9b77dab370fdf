"""Layers, on drawn pictures."""

import numpy as np
import pytest

from verifier.imaging.geometry import Box
from verifier.imaging.region import Region
from verifier.track.background import Background
from verifier.track.comparison import FramePair
from verifier.track.scene import Scene
from verifier.track.view import View

CARD, APPLE, BOOK = (Box(100, 80, 60, 84), 235), (Box(115, 100, 60, 40), 40), (Box(80, 60, 130, 130), 10)


class Table:
    def __init__(self):
        self.time, self.gain = 0, 1
        self.background = Background(self.view())

    def view(self, *things):
        rgb = np.full((270, 480, 3), (150, 120, 90), np.float32) + np.arange(480)[:, None] % 7
        for box, level in things:
            rgb[box.slices] = level
        return View.of((rgb * self.gain).astype(np.uint8), self.time)

    def scene(self, *things):
        view, still_for = self.view(*things), np.full((270, 480), 5, np.float32)
        changed = np.abs(view.coarse / self.gain - self.view().coarse / self.gain).max(axis=2) > 20
        return Scene(view, FramePair.of(self.background.coarse, view.coarse, changed), still_for)

    def lay(self, *things):
        for count, (box, _) in enumerate(things, start=1):
            scene = self.scene(*things[:count])
            self.background.absorb(scene, scene.view.mask(Region.of_box(box)), [Region.of_box(box)])
        return self

    def gone(self, *things):
        scene = self.scene(*things)
        return [it.box for it in self.background.peel_uncovered(scene, scene.foreground)]


@pytest.mark.parametrize(("left", "gone"), [([CARD], [APPLE]), ([], [CARD, APPLE]), ([APPLE], [CARD])])
def test_what_lay_under_a_thing_comes_back_whichever_is_lifted(left, gone):
    table = Table().lay(CARD, APPLE)
    assert table.gone(*left) == [box for box, _ in gone]
    assert not table.scene(*left).foreground.any()


def test_a_thing_that_is_covered_has_not_gone():
    assert Table().lay(CARD).gone(CARD, BOOK) == []


def test_a_layer_follows_the_light():
    table = Table().lay(APPLE)
    table.time, table.gain = 10, 0.7
    assert table.background.refresh(table.scene(APPLE))
    assert table.gone() == [APPLE[0]]
