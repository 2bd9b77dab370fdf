import runpy
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "claims").is_dir():
        pytest.skip("needs the third-party test pictures in ../shared, which are not part of the project")
    return SHARED


@pytest.fixture(scope="session")
def scorer(shared):
    """The script that comes with the real spreads and clips."""
    return SimpleNamespace(**runpy.run_path(str(shared / "found.py")))


@pytest.fixture(scope="session", autouse=True)
def ctrl_c():
    """A background job starts with this signal ignored, and would pass that on to the programs that tests stop."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own data, or depends on the system's language."""
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def referee(tmp_path_factory):
    """The real model, prepared once in the user's model cache."""
    import dataclasses

    from api.services.check.referee import Referee
    from api.settings import Settings

    return Referee.open(dataclasses.replace(Settings.read(), home=tmp_path_factory.mktemp("home")))
