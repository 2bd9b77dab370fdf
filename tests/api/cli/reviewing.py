import json
from dataclasses import dataclass

import pytest

from api.cli.main import main
from tests.api.services.review.scenes import ScriptedReader


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def column(self, key):
        return [line.get(key) for line in self.lines]


@pytest.fixture
def run(referee, tmp_path, monkeypatch, capsys):
    """Runs the command in a fresh folder that holds `files`, on the model that the tests have loaded already."""
    monkeypatch.setattr("api.cli.review.open_referee", lambda *_, **__: referee)
    monkeypatch.chdir(tmp_path)

    def run(*words, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Ran(main(words), *capsys.readouterr())

    return run


@pytest.fixture
def reader(referee, monkeypatch):
    reader = ScriptedReader(referee)
    monkeypatch.setattr("api.cli.review.SpreadReader", lambda *_: reader)
    return reader
