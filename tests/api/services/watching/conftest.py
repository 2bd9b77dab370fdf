import logging
from collections import Counter

import pytest

from models.finders.features import FeatureNetwork
from models.finders.segmenter import Segmenter
from verifier.cards.text import TextReader
from verifier.observe.observer import Observer


@pytest.fixture(autouse=True)
def no_job_fails(caplog):
    """The watcher outlives a job's fault, so a test would not notice one."""
    yield
    assert [it.exc_text for it in caplog.get_records("call") if it.levelno >= logging.ERROR] == []


@pytest.fixture
def calls(monkeypatch):
    """How often each network has run."""
    counts = Counter()

    def count(name, owner, method):
        run = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *given, **named: counts.update([name]) or run(*given, **named))

    count("features", FeatureNetwork, "describe")
    count("segmenter", Segmenter, "encode")
    count("naming", Observer, "observe")
    count("words", TextReader, "read")
    return counts
