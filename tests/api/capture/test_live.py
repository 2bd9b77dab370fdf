import queue
import threading
import time

import pytest

from api.capture.live import LiveSource, Timeouts
from api.capture.source import CaptureError, Status
from api.translations import explain
from tests.api.capture.fakes import QUICK, FakeCamera, eventually


def watch(on_change=None, **backends):
    return LiveSource(backends, "0", on_change=on_change, patience=QUICK)


class QueueingCamera(FakeCamera):
    """Like a real driver, it keeps the four oldest pictures that nobody has read."""

    def __init__(self):
        super().__init__()
        self.waiting = queue.Queue(4)
        self.filmed = 0
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self):
        while not self.closed:
            if not self.waiting.full():
                self.waiting.put(self.film())
            self.filmed += 1
            time.sleep(0.03)

    def read(self):
        return self.waiting.get(timeout=1)


def test_a_slow_reader_gets_the_newest_frame_not_a_queued_one():
    camera = QueueingCamera()
    with watch(only=camera.open) as source:
        first = source.read(10)
        eventually(lambda: camera.filmed > 8)
        camera.level, filmed = 200, camera.filmed
        eventually(lambda: camera.filmed > filmed + 4)
        frame = source.read(10)
    assert frame.rgb.min() >= 200
    assert frame.index > first.index + 4
    assert frame.time > first.time


def test_a_snapshot_shows_what_was_put_down_before_the_request():
    camera = QueueingCamera()
    with watch(only=camera.open) as source:
        eventually(lambda: source.latest and source.latest.index > 5)
        camera.level = 200
        assert source.snapshot(10).rgb.min() >= 200


@pytest.mark.parametrize("fault", ["repeat", "fail-once", "fail", "raise", "block"])
def test_a_dead_camera_is_reported_gives_nothing_and_is_picked_up_again(fault):
    camera, told = FakeCamera(), []
    with watch(lambda status, problem: told.append(status), only=camera.open) as source:
        assert not source.read(10).resumed
        eventually(lambda: Status.LIVE in told)
        camera.fault = fault
        eventually(lambda: Status.LOST in told)
        assert source.problem.code == "camera_lost"
        assert (source.read(0.2), source.latest, source.snapshot(0.1)) == (None, None, None)
        camera.level, camera.fault = 200, None  # reads that blocked stay blocked
        eventually(lambda: source.latest and source.latest.rgb.min() >= 200)
        time.sleep(0.05)
        assert source.read(10).resumed
        assert not source.read(10).resumed
        assert (source.status, source.problem) == (Status.LIVE, None)
        camera.unblocked.set()
    eventually(lambda: camera.closed == camera.opened)


def test_by_default_a_loss_is_told_within_three_seconds():
    assert Timeouts().silence < 3


@pytest.mark.parametrize("video_codec", [False, True])
def test_a_still_table_raises_no_alarm(video_codec):
    camera, told = FakeCamera(), []
    camera.repeats_when_still = video_codec
    with watch(lambda status, problem: told.append(status), only=camera.open) as source:
        source.read(10)
        camera.fault = "repeat" if video_codec else None
        time.sleep(3 * QUICK.silence)
    assert told == [Status.LIVE]
    assert camera.opened == camera.closed == 1


def test_a_camera_that_is_slow_to_open_says_so_and_is_waited_for():
    camera, ready = FakeCamera(), threading.Event()
    with watch(only=lambda: ready.wait() and camera.open()) as source:
        assert (source.status, source.read(0)) == (Status.STARTING, None)
        eventually(lambda: source.problem)
        time.sleep(QUICK.opening)
        assert (source.status, source.problem.code) == (Status.STARTING, "camera_slow")
        ready.set()
        assert next(iter(source)).index >= 0
    assert camera.opened == 1


def mute():
    camera = FakeCamera()
    camera.read = lambda: None
    return camera


@pytest.mark.parametrize(
    "first",
    [lambda: None, lambda: 1 / 0, lambda: time.sleep(3), mute, lambda: FakeCamera(interval=0.42)],
    ids=["fails", "raises", "hangs", "opens but gives nothing", "gives two frames a second"],
)
def test_the_next_back_end_is_tried(first):
    with watch(first=first, second=FakeCamera().open) as source:
        eventually(lambda: source.backend == "second")
        assert source.read(10)


def test_a_slow_back_end_is_kept_when_no_other_works():
    camera = FakeCamera(interval=0.36)
    with watch(first=camera.open, second=lambda: None) as source:
        eventually(lambda: camera.opened == 2 and source.backend == "first")
        time.sleep(3 * QUICK.silence)
        assert (camera.opened, source.backend) == (2, "first")


def test_a_missing_camera_is_an_error_when_iterated_but_is_found_once_plugged_in():
    camera = FakeCamera()
    camera.fault = "fail"
    with watch(only=camera.open) as source:
        with pytest.raises(CaptureError) as raised:
            next(iter(source))
        assert "another number" in explain(raised.value, "en")
        camera.fault = None
        assert source.read(10)


def test_closing_ends_the_frames():
    with watch(only=FakeCamera().open) as source:
        for frame in source:
            if frame.index >= 3:
                source.close()
        assert (source.status, source.read()) == (Status.ENDED, None)
