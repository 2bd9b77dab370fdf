import os
import struct
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from api.capture.opening import open_source
from api.capture.playback import Playback
from api.capture.recording import write_video
from api.capture.source import CaptureError, Frame, Status
from api.translations import explain


def film(path, count=20):
    """Red at the top left, and a grey that counts the frames."""
    frames = [np.full((96, 128, 3), 20 + 2 * index, dtype=np.uint8) for index in range(count)]
    for rgb in frames:
        rgb[:32, :32] = (220, 20, 20)
    write_video(path, frames, 20)
    return path


def frames_of(source):
    with open_source(source) as opened:
        return list(opened)


@pytest.mark.parametrize("name", ["a.mp4", "a.avi", "a.mkv", "Soirée d'été 100%d œ.MOV"])
def test_every_frame_comes_in_order_with_its_time_and_the_same_each_run(tmp_path, name):
    path = film(tmp_path / name)
    frames = frames_of(str(path))
    assert [frame.index for frame in frames] == list(range(20))
    assert [frame.time for frame in frames] == pytest.approx([index / 20 for index in range(20)])
    assert [frame.rgb[60:].mean() for frame in frames] == pytest.approx(range(20, 60, 2), abs=5)
    assert tuple(frames[5].rgb[10, 10]) == pytest.approx((220, 20, 20), abs=10)
    assert all(np.array_equal(a.rgb, b.rgb) for a, b in zip(frames, frames_of(path), strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", [b"cl\xe9.mp4", b"game:1.mp4"])
def test_odd_names(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    film(Path("a.mp4")).rename(os.fsdecode(name))
    assert len(frames_of(os.fsdecode(name))) == 20


def test_a_phone_held_upright_gives_upright_frames(tmp_path):
    data = bytearray(film(tmp_path / "a.mp4").read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -(1 << 16), 0)  # a quarter turn clockwise
    (tmp_path / "a.mp4").write_bytes(data)
    rgb = frames_of(tmp_path / "a.mp4")[0].rgb
    assert rgb.shape == (128, 96, 3)
    assert rgb[10, -10, 0] > 200


def test_the_real_clip(shared):
    with open_source(shared / "clips/bottles.mp4") as source:
        times = [frame.time for frame in source]
        assert source.problem is None
    assert times[-1] == pytest.approx(source.seconds, abs=0.1)
    assert np.diff(times) == pytest.approx(1 / source.fps, abs=0.002)


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("gone.mp4", None, "video_missing"),
        ("", None, "video_is_folder"),
        ("a.mp4", b"", "video_empty"),
        ("a.mp4", b"not a video", "video_unknown"),
        ("notes.txt", "Gina a gagné la partie.\n".encode() * 400, "video_unknown"),
        ("a.avi", np.random.default_rng(0).bytes(9000), "video_unknown"),
    ],
    ids=["missing", "folder", "empty", "words", "text that FFmpeg would play", "noise"],
)
def test_what_is_no_video_gets_one_clear_line(tmp_path, capfd, name, content, code):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CaptureError) as raised:
        open_source(str(tmp_path / name))
    assert raised.value.code == code
    assert all(name in explain(raised.value, language) for language in ("fr", "en"))
    assert tuple(capfd.readouterr()) == ("", "")


def test_half_a_video_gives_its_frames_and_says_that_it_is_cut(tmp_path, capfd):
    path = film(tmp_path / "a.avi", 100)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2])
    with open_source(path) as source:
        assert 30 < len(list(source)) < 60
        assert "of 5 s" in explain(source.problem, "en")
    assert tuple(capfd.readouterr()) == ("", "")


def test_closing_early_ends_the_frames(tmp_path):
    with open_source(film(tmp_path / "a.mp4")) as source:
        assert source.read().index == 0
    assert (source.status, source.read()) == (Status.ENDED, None)


def test_a_paced_video_waits_for_its_reader_then_keeps_time_and_skips(tmp_path):
    with open_source(film(tmp_path / "a.mp4"), paced=True) as source:
        time.sleep(0.1)
        assert source.started_at is None
        indices = []
        for frame in source:
            assert time.monotonic() - source.started_at >= frame.time - 0.02
            indices.append(frame.index)
            time.sleep(0.2)
    assert indices == sorted(set(indices))
    assert indices[-1] == 19
    assert len(indices) < 10


def test_a_fault_in_played_frames_reaches_the_reader():
    def frames():
        yield Frame(np.zeros((4, 4, 3), np.uint8), 0)
        raise KeyError

    with Playback(frames(), "clip") as source, pytest.raises(KeyError):
        list(source)


def test_a_photo_is_a_source_that_is_never_lost(tmp_path):
    path = tmp_path / "clé.mp4"  # told by its content
    Image.new("RGB", (40, 30), (10, 20, 200)).save(path, "PNG")
    assert tuple(frames_of(path)[-1].rgb[0, 0]) == (10, 20, 200)
    with open_source(path, paced=True) as source:
        assert next(frame for frame in source if frame.time > 2.2).rgb.shape == (30, 40, 3)
        assert (source.status, source.problem) == (Status.LIVE, None)
