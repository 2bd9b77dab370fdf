import json

import numpy as np
import pytest

from api.capture.opening import open_source
from api.cli.main import main
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from tests.api.services.watching.tables import SPOT, film


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    script = Script()
    script.remove(1.8, script.place(0, 0, drawn_object("banana"), SPOT))
    return film(script).write(tmp_path_factory.mktemp("clips") / "soirée.mp4")


@pytest.fixture
def watch(referee, monkeypatch, capfd):
    monkeypatch.setattr("api.cli.watch.Referee.open", lambda settings, progress: referee)

    def run(*words):
        return main(["watch", *map(str, words)]), *capfd.readouterr()

    return run


def test_a_video_gives_the_same_json_events_every_time(watch, video):
    words = video, "--card", "B + jaune", "--json", "--language", "fr", "--seats", "2"
    status, out, _ = watch(*words)
    placed, removed = map(json.loads, out.splitlines())
    assert status == 0
    assert (placed["event"], placed["card"], placed["verdict"], placed["seat"]) == ("placed", "B + jaune", "yes", 1)
    assert (placed["object"]["name"], placed["object"]["colour"]) == ("banane", "yellow")
    assert (removed["event"], removed["id"]) == ("removed", placed["id"])
    assert removed["object"]["box"] == pytest.approx(placed["object"]["box"], abs=4)
    assert 0.4 < placed["laid"] < 0.9 < placed["time"] < removed["time"]
    assert watch(*words)[1] == out


def test_with_no_card_the_object_is_still_named(watch, video):
    status, out, err = watch(video, "--language", "en")
    assert status == 0
    assert "object 1 placed" in out and "banana" in out and "object 1 removed" in out
    assert "Objects placed: 1. Removed: 1." in err


def test_the_overlay_draws_on_the_video_and_never_replaces_it(watch, video, tmp_path):
    assert watch(video, "--overlay", tmp_path / "why.mp4")[0] == 0
    with open_source(video) as plain, open_source(tmp_path / "why.mp4") as drawn:
        pairs = [(frame.time, frame.rgb) for frame in plain], [(frame.time, frame.rgb) for frame in drawn]
    plain, drawn = (next(rgb for time, rgb in frames if time >= 1.7) for frames in pairs)
    assert 0.001 < np.mean(np.abs(plain.astype(int) - drawn).max(axis=2) > 60) < 0.1

    before = video.read_bytes()
    status, _, err = watch(video, "--overlay", video)
    assert (status, len(err.splitlines()), video.read_bytes()) == (1, 1, before)


def test_a_file_that_is_no_video_gets_one_line_that_names_it(watch, tmp_path):
    (path := tmp_path / "notes.mp4").write_text("Buy some milk.")
    status, out, err = watch(path, "--language", "en")
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert "notes.mp4" in err


def test_a_camera_that_does_not_exist_is_said_to(watch):
    status, out, err = watch("97", "--language", "en")
    assert (status, out) == (1, "")
    assert "97" in err and "Traceback" not in err


@pytest.mark.parametrize("area", ["1,2,3", "0.2,0.2,0,0.5", "nan,0,1,1", "left"])
def test_a_bad_area_is_a_wrong_call(watch, video, area):
    with pytest.raises(SystemExit, match="2"):
        watch(video, "--ignore", area)
