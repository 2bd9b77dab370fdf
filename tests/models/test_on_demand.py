import threading

import pytest

from models import on_demand
from models.errors import ConversionFailed, DownloadFailed, NetworkMissing
from models.network import Role
from models.on_demand import OnDemand


class Source:
    """Each opening has the next of its results. `free` holds one up while it is clear."""

    def __init__(self, *results, is_prepared=False):
        self.results, self.openings, self.free = list(results), 0, threading.Event()
        self.free.set()
        self.steps = []
        self.network = OnDemand(Role.ANSWERER, lambda: is_prepared, self.open, lambda *step: self.steps.append(step))

    def open(self, progress):
        self.openings += 1
        progress("download_answerer", 0.5)
        self.free.wait(60)
        if isinstance(result := self.results.pop(0), Exception):
            raise result
        return result

    def missing(self):
        with pytest.raises(NetworkMissing) as raised:
            self.network.need()
        return raised.value


def finish_threads():
    for thread in threading.enumerate():
        if thread.name == "answerer network":
            thread.join()


def test_a_command_waits_for_the_download_and_shows_it():
    source = Source("network")
    assert source.openings == 0
    assert [source.network.need() for _ in range(2)] == ["network"] * 2
    assert (source.openings, source.steps) == (1, [("download_answerer", 0.5)])


def test_an_app_never_waits_and_hears_when_it_has_come():
    source, heard = Source("network"), threading.Semaphore(0)
    source.free.clear()
    source.network.never_wait(heard.release)
    assert source.missing().is_coming
    while source.network.step is None:
        assert heard.acquire(timeout=60)
    assert source.missing().is_coming and not source.network.is_at_hand
    source.free.set()
    finish_threads()
    assert (source.network.is_at_hand, source.network.need(), source.openings) == (True, "network", 1)


def test_an_app_does_wait_for_what_is_on_the_disk():
    source = Source("network", is_prepared=True)
    source.network.never_wait(tuple)
    assert source.network.need() == "network"


def test_a_download_is_tried_again_but_not_at_once(monkeypatch):
    source = Source(DownloadFailed("answerer_unreachable"), DownloadFailed("answerer_unreachable"), "network")
    assert [source.missing().is_coming for _ in range(3)] == [False] * 3
    assert source.openings == 1
    monkeypatch.setattr(on_demand, "RETRY_AFTER", 0)
    source.network.retry()
    finish_threads()
    assert (source.network.need(), source.network.failure) == ("network", None)


@pytest.mark.parametrize("failure", [ConversionFailed("answerer_conversion_failed"), OSError("WinError 4551")])
def test_any_other_failure_is_kept_with_its_cause_until_the_user_tries_again(monkeypatch, failure):
    monkeypatch.setattr(on_demand, "RETRY_AFTER", 0)
    source = Source(failure, "network")
    for _ in range(3):
        source.missing()
    assert source.openings == 1
    assert source.network.failure is failure or source.network.failure.values == {"cause": "WinError 4551"}
    source.network.retry()
    finish_threads()
    assert source.network.need() == "network"


def test_what_is_fetched_ahead_stays_out_of_memory_and_out_of_sight():
    source = Source("fetched", "loaded")
    source.network.fetch()
    assert not source.network.is_wanted
    assert source.network.need() == "loaded"
