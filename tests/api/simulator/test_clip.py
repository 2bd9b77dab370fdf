import dataclasses
import math
from pathlib import Path

import numpy as np
import pytest

from api.capture.opening import open_source
from api.simulator.camera import CHEAP, VirtualCamera
from api.simulator.clip import Clip
from api.simulator.faces import text_face
from api.simulator.script import Script
from api.simulator.sprites import Sprite
from verifier.imaging.geometry import Box

SMALL = VirtualCamera(640, 360, noise=0, quality=None)
BLOCK = Sprite(np.full((60, 120, 4), (20, 40, 240, 255), dtype=np.uint8), "block", "blue", size=180)


def blue(rgb):
    return (rgb[..., 2] > 150) & (rgb[..., 0] < 70)


def change(clip, first, second):
    return np.abs(clip.at(first).astype(int) - clip.at(second)).max(axis=2)


def one_turn():
    script = Script(6)
    card = script.lay_card(0.2, 4, text_face("B + blue"), (900, 750))
    block = script.place(2, 4, BLOCK, card, angle=30)
    script.remove(4, block, with_card=True)
    return script


@pytest.mark.parametrize("camera", [SMALL, dataclasses.replace(CHEAP, width=640, height=360)], ids=["above", "slant"])
def test_the_truth_is_what_the_frames_show(camera):
    clip = Clip(one_turn(), camera)
    placed, removed = clip.truth
    assert (placed.event, placed.name, placed.card, placed.player) == ("placed", "block", "B + blue", 4)
    assert (removed.event, removed.box) == ("removed", placed.box)
    assert 0.7 < placed.card_shown < 1.4
    whole = blue(clip.at(3.6))
    assert Box.around(whole).iou(placed.box) > 0.88
    assert blue(clip.at(placed.touched + 0.1))[whole].mean() < 0.7
    assert blue(clip.at(placed.hand_left))[whole].mean() > 0.97
    assert not blue(clip.at(removed.hand_left))[whole].any()
    assert placed.touched < placed.hand_left == placed.in_view < 3.2


def test_arms_enter_from_outside_and_leave_no_trace():
    clip = Clip(one_turn(), dataclasses.replace(SMALL, slant=45, quality=70))
    assert not change(clip, 0, 0.2).any()
    assert change(clip, 0, 0.8)[-1].any()  # the arm reaches the player's own edge
    assert not change(clip, 0, 0.8)[0].any()
    assert not change(clip, 0, clip.seconds).any()


def test_frames_do_not_depend_on_the_order_in_which_they_are_asked_for():
    script = one_turn()
    script.lamp(1, 1.2)
    script.bump(3.4)
    camera = VirtualCamera(640, 360)
    played = {frame.index: frame.rgb for frame in Clip(script, camera) if frame.index % 13 == 0}
    other = Clip(script, camera)
    assert all(np.array_equal(other.frame(index).rgb, played[index]) for index in reversed(played))


def test_a_still_table_has_fresh_noise_of_the_stated_strength():
    clip = Clip(Script(), VirtualCamera(640, 360, noise=3))
    difference = clip.frame(0).rgb.astype(int) - clip.frame(1).rgb
    assert difference.std() / math.sqrt(2) == pytest.approx(3, rel=0.1)
    assert clip.frame(0).rgb.mean() == pytest.approx(Clip(Script(), SMALL).frame(0).rgb.mean(), abs=1)


def test_lamps_step_and_exposure_ramps():
    script = Script()
    script.lamp(1, 1.4)
    script.exposure(2, 1 / 1.4, seconds=1)
    clip = Clip(script, SMALL, "walnut")
    levels = [clip.at(time).mean() / clip.at(0).mean() for time in (0.97, 1, 2.5, 3)]
    assert levels == pytest.approx([1, 1.4, math.sqrt(1.4), 1], abs=0.02)


def test_a_shadow_is_local_and_passes():
    script = Script()
    script.shadow(1, (960, 540), seconds=2, depth=0.4)
    clip = Clip(script, SMALL)
    assert clip.at(2)[180, 320] == pytest.approx(0.6 * clip.at(0)[180, 320], abs=2)
    assert not change(clip, 0, 2)[:60].any()
    assert not change(clip, 0, 3.1).any()


def test_a_bump_moves_the_picture_and_the_truth_together():
    script = one_turn()
    script.bump(3.3, (12, -8), 0)
    clip = Clip(script, SMALL)
    placed, removed = clip.truth
    assert np.subtract(removed.box, placed.box) == pytest.approx((12, -8, 0, 0), abs=1)
    assert Box.around(blue(clip.at(3.9))).iou(removed.box) > 0.88


def test_only_objects_that_come_or_go_are_in_the_truth():
    script = Script(2)
    block = script.scenery(BLOCK, (400, 300))
    script.nudge(0, block, (90, 0))
    script.nudge(2, script.pawn(1, (1200, 300), at=0), (80, 0))
    script.piles((900, 600), at=0)
    script.discard(4, 1, (1500, 800))
    script.lay_card(4, 0, text_face("A"), (300, 800))
    script.rest_hand(6, 0, (490, 300))
    clip = Clip(script, SMALL)
    assert clip.truth == []
    assert Box.around(blue(clip.at(12)[:140, :300])).centre == pytest.approx((490 / 3, 100), abs=1.5)


def test_a_neighbours_hand_delays_the_view_and_one_gesture_never_shows_the_card():
    script = Script(6)
    script.place_with_card(0, 4, BLOCK, text_face("A"), (900, 750))
    script.rest_hand(0.2, 3, (900, 750), seconds=3)
    (placed,) = Clip(script, SMALL).truth
    assert placed.hand_left < 1.2 < 3.7 < placed.in_view
    assert placed.card_shown == 0


def test_an_impossible_script_is_refused():
    script = Script(2)
    with pytest.raises(ValueError, match="not on the table"):
        script.remove(0, script.place(5, 0, BLOCK, (400, 400)))
    with pytest.raises(ValueError, match="player"):
        script.rest_hand(0, 2, (0, 0))


def test_a_written_clip_reads_back(tmp_path):
    clip = Clip(one_turn(), dataclasses.replace(SMALL, fps=10))
    with open_source(clip.write(tmp_path / "été.mp4")) as video:
        frames = list(video)
    assert len(frames) == len(clip)
    assert Box.around(blue(frames[36].rgb)).iou(clip.truth[0].box) > 0.85


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/simulator.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(manual.split("```python")[1].split("```")[0], {})
    with open_source("game.mp4") as video:
        assert video.read().rgb.shape == (1080, 1920, 3)
